import io
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from PIL import Image

from tests.server.serving import OPERATOR, ok, send


def test_the_reference_solution_passes_and_doing_nothing_fails(server):
    solved, idle = server.open(), server.open()
    verdict = solved.operate("grade", answer=solved.solution().next_answer())
    assert (verdict["passed"], verdict["score"]) == (True, 1)
    assert set(verdict["checks"][0]) == {"name", "kind", "weight", "ok", "detail"}
    assert idle.operate("grade")["score"] == 0


def test_the_url_tells_an_agent_all_it_needs_and_nothing_of_the_task(server):
    episode = server.open("errands/settle-dinner/987654321/ru")
    briefing, tools, openapi = (ok("GET", episode.url + path) for path in ("", "/tools", "/openapi.json"))
    assert briefing["system_prompt"] == episode.system_prompt
    assert briefing["instruction"] == episode.instruction
    assert f"POST {episode.url}/tools/NAME" in briefing["how_to"]["call a tool"]
    assert briefing["tools"] == [tool["name"] for tool in tools]
    assert list(openapi["paths"]) == [f"/tools/{name}" for name in briefing["tools"]]
    assert openapi["servers"] == [{"url": episode.url}]
    assert "query" in ok("GET", f"{episode.url}/tools/mail_search")["parameters"]["properties"]
    shown = json.dumps([briefing, tools, openapi, episode.workspace])
    assert not [secret for secret in ("settle-dinner", "987654321", episode.id) if secret in shown]


@pytest.mark.parametrize(
    ("tool", "body", "status", "said"),
    [
        ("mail_serch", {}, 404, "Did you mean mail_search"),
        ("mail_read", {}, 400, "`mail_id` is required"),
        ("mail_search", b"[1]", 400, "not a valid JSON object"),
        ("mail_search", b"\xff{", 400, "not a valid JSON object"),
        ("mail_search", b'{"query":' + b"[" * 40 + b"]" * 40 + b"}", 400, "nest"),
        ("mail_search", b"[" * 100_000, 400, "not a valid JSON object"),
    ],
    ids=range(6),
)
def test_a_wrong_call_is_refused_and_the_episode_goes_on(episode, tool, body, status, said):
    got, content = send("POST", f"{episode.url}/tools/{tool}", body)
    assert (got, said in content["error"]) == (status, True)
    assert episode.call("clock_now", None)


@pytest.mark.parametrize("body", [b"", b"{", {"task": 1}, {"task": "errands"}, {"task": "no/such/0/en"}])
def test_opening_needs_one_whole_task_id(server, body):
    status, content = send("POST", f"{server.url}/episodes", body, OPERATOR)
    assert (status, list(content)) == (400, ["error"])


def test_files_go_up_and_down(episode):
    path = "%D0%BE%D1%82%D1%87%D1%91%D1%82/a%20b.bin"
    assert ok("PUT", f"{episode.url}/files/{path}", b"\0\xff") == {"path": "отчёт/a b.bin", "size": 2}
    assert {"path": "отчёт/a b.bin", "size": 2} in ok("GET", f"{episode.url}/files")
    assert ok("GET", f"{episode.url}/files/{path}") == b"\0\xff"
    assert Path(episode.workspace, "отчёт/a b.bin").read_bytes() == b"\0\xff"
    assert send("GET", f"{episode.url}/files/absent.txt")[0] == 404


def test_a_picture_in_a_result_comes_as_a_link(episode):
    Image.new("RGB", (7, 5)).save(Path(episode.workspace, "a.png"))
    (link,) = episode.call("files_read", {"path": "a.png"})["pictures"]
    assert Image.open(io.BytesIO(ok("GET", link))).size == (7, 5)


def test_a_follow_up_replaces_the_instruction_and_says_that_it_starts_afresh(server):
    episode = server.open("assistant/out-of-office/0/en")
    solution = episode.solution()
    follow_up = episode.operate("reply", answer=solution.next_answer())
    briefing = ok("GET", episode.url)
    assert follow_up == {"message": briefing["instruction"], "afresh": True}
    assert episode.instruction != briefing["instruction"]
    assert episode.operate("reply", answer=solution.next_answer()) == {"message": None, "afresh": False}
    assert episode.operate("grade")["passed"]


def test_calls_to_one_episode_take_turns(episode):
    episode.call("python_run", {"code": "import time; count = 0"})
    code = "seen = count; time.sleep(0.01); count = seen + 1; print(count)"
    with ThreadPoolExecutor(8) as pool:
        outputs = pool.map(lambda _: episode.call("python_run", {"code": code}), range(16))
    assert sorted(map(int, outputs)) == list(range(1, 17))


def test_an_endless_call_holds_up_no_other_episode_and_grading_stops_it(server, episode):
    with ThreadPoolExecutor() as pool:
        endless = episode.start_endless_call(pool)
        assert server.open().call("python_run", {"code": "6 * 7"}).strip() == "42"
        assert not endless.done()
        assert not episode.operate("grade")["passed"]
    assert send("POST", f"{episode.url}/tools/clock_now")[0] == 409
    assert send("PUT", f"{episode.url}/files/late.txt", b"x")[0] == 409


def test_deleting_frees_the_episode(episode):
    ok("DELETE", episode.operator_url, headers=OPERATOR)
    assert not Path(episode.workspace).exists()
    assert send("GET", episode.url)[0] == send("DELETE", episode.operator_url, headers=OPERATOR)[0] == 404
