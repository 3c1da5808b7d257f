from pathlib import Path

import pytest

from tests.server.serving import OPERATOR, TASK, TOKEN, ok, send


def test_an_agent_cannot_use_the_operators_routes(server, episode):
    key = episode.url.rpartition("/")[2]
    routes = [("POST", ""), ("DELETE", f"/{episode.id}")]
    routes += [("POST", f"/{name}/{action}") for name in (episode.id, key) for action in ("grade", "reply")]
    for method, path in routes:
        for headers in ({}, *({"Authorization": f"Bearer {guess}"} for guess in (key, "", "é"))):
            assert send(method, f"{server.url}/episodes{path}", {"task": TASK}, headers)[0] == 401
    for path in ("grade", "reply", "episodes", "../../episodes"):
        assert send("POST", f"{episode.url}/{path}", {})[0] == 404
    assert send("GET", f"{server.url}/agent/{episode.id}")[0] == 404


def test_the_token_is_not_in_the_environment_of_an_agents_code(episode):
    assert TOKEN not in episode.call("shell_run", {"command": "env"})


def test_no_path_or_link_leads_to_another_episodes_files(server, episode):
    other = Path(server.open().workspace)
    (other / "secret.txt").write_text("theirs")
    Path(episode.workspace, "folder").symlink_to(other)
    Path(episode.workspace, "file").symlink_to(other / "secret.txt")
    climbing = f"../../{other.parent.name}/workspace/secret.txt"
    for path in (climbing, climbing.replace("/", "%2F"), other / "secret.txt", "folder/secret.txt", "file"):
        assert send("GET", f"{episode.url}/files/{path}")[0] in (400, 404)
        assert send("PUT", f"{episode.url}/files/{path}", b"mine")[0] == 400
    assert (other / "secret.txt").read_text() == "theirs"
    assert "secret" not in str(ok("GET", f"{episode.url}/files"))


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://page.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "page.example"},
        {"Host": "page.example", "Origin": "http://page.example"},
        {"Host": "127.0.0.1.page.example"},
        {"Host": "["},
    ],
    ids=str,
)
def test_a_web_page_is_refused_on_every_route(server, episode, headers):
    for url in (f"{server.url}/episodes", f"{episode.url}/tools/clock_now", episode.mcp_url):
        assert send("POST", url, {}, headers | OPERATOR)[0] == 403
    assert send("GET", episode.url, headers=headers)[0] == 403


@pytest.mark.parametrize("host", ["localhost:9", "[::1]:9", "bench.example"])
def test_urls_use_the_name_that_the_server_was_reached_by(server, host):
    opened = ok("POST", f"{server.url}/episodes", {"task": TASK}, OPERATOR | {"Host": host})
    assert opened["url"].startswith(f"http://{host}/agent/")


def test_a_large_body_is_refused_before_it_is_sent(server, episode):
    headers = OPERATOR | {"Content-Length": str(2**30), "Content-Type": "application/json"}
    for url in (f"{server.url}/episodes", f"{episode.url}/tools/files_write", episode.mcp_url):
        assert send("POST", url, headers=headers)[0] == 413
    assert send("PUT", f"{episode.url}/files/a", headers=headers)[0] == 413


def test_a_body_of_unstated_length_is_limited_too(episode):
    assert send("POST", f"{episode.url}/tools/files_write", iter([b" " * 2**20] * 9))[0] == 413


def test_an_episode_cannot_fill_the_disk_with_uploads(episode):
    statuses = [send("PUT", f"{episode.url}/files/a", bytes(45 * 2**20))[0] for _ in range(5)]
    assert statuses == [200, 200, 200, 200, 429]
    ok("DELETE", episode.operator_url, headers=OPERATOR)
