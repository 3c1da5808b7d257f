import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from deskwork.cli import main
from tests.server.serving import OPERATOR, TASK, ok, send, serving, wait_until


def test_a_token_is_made_up_and_live_episodes_are_limited(tmp_path):
    with serving(tmp_path, "--max-episodes", 2, token="") as server, ThreadPoolExecutor(6) as pool:
        token = server.process.stdout.readline().strip().removeprefix("DESKWORK_TOKEN=")
        url, operator = f"{server.url}/episodes", {"Authorization": f"Bearer {token}"}
        assert ok("GET", f"{server.url}/health") == {"status": "ok"}
        opened = list(pool.map(lambda _: send("POST", url, {"task": TASK}, operator), range(6)))
        assert sorted(status for status, _ in opened) == [200, 200, 429, 429, 429, 429]
        ok("DELETE", f"{url}/{next(body['id'] for _, body in opened if 'id' in body)}", headers=operator)
        assert ok("POST", url, {"task": TASK}, operator)["id"]


def test_an_idle_episode_expires_and_one_in_a_long_call_does_not(tmp_path):
    with serving(tmp_path, "--idle-timeout", 1) as server, ThreadPoolExecutor() as pool:
        busy = server.open()
        busy.start_endless_call(pool)
        idle = server.open()
        wait_until(lambda: not Path(idle.workspace).exists())
        assert send("GET", idle.url)[0] == 404
        ok("DELETE", busy.operator_url, headers=OPERATOR)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_leaves_no_process_or_folder(tmp_path, stop):
    with serving(tmp_path) as server, ThreadPoolExecutor() as pool:
        episode = server.open("documents/expense-summary/0/en")
        episode.call("shell_run", {"command": "sleep 1000 > /dev/null 2>&1 &"})
        endless = episode.start_endless_call(pool)
        children = psutil.Process(server.process.pid).children(recursive=True)
        server.process.send_signal(stop)
        assert server.process.wait() == 0
    assert endless.result()[0] < 500
    assert children and not [child for child in children if child.is_running()]
    assert not list(server.temp.iterdir())


def test_wrong_options_get_one_message(server, capsys):
    taken = server.url.rpartition(":")[2]
    for options in (["--port", taken], ["--port", "70000"], ["--idle-timeout", "nan"], ["--host", ""]):
        assert main(["serve", "--sandbox", "none", *options]) == 2
        assert len(capsys.readouterr().err.splitlines()) == 1
