import asyncio
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.exceptions import HTTPException

import deskwork
from deskwork.cli import main
from deskwork.runs.folder import RunFolder
from deskwork.runs.served import ServedRun
from deskwork.sandbox import SandboxError
from deskwork.server.episode import LiveEpisode
from deskwork.tasks.catalogue import find_task
from deskwork.tasks.protocols import Confinement
from tests.server.serving import TASK, TOKEN, ok, send, serving

LABELS = ("--model", "acme/large", "--harness", "mine")


def test_graded_episodes_make_a_run_that_a_restart_adds_to(tmp_path, capsys):
    out = tmp_path / "run"
    with serving(tmp_path, "--out", out, *LABELS) as server, ThreadPoolExecutor() as pool:
        solved, idle, _never_graded = server.open(), server.open(), server.open()
        answer = solved.solution().next_answer()
        assert all(pool.map(lambda _: solved.operate("grade", answer=answer)["passed"], range(3)))
        assert idle.operate("grade") == idle.operate("grade", answer="Another try.")
    with serving(tmp_path, "--out", out, *LABELS) as server:
        server.open().operate("grade")

    assert [(*result.job, result.status, result.passed) for result in deskwork.load(out)] == [
        (TASK, "acme/large", "mine", repeat, "finished", repeat == 0) for repeat in range(3)
    ]
    assert len((out / "results.jsonl").read_text().splitlines()) == 3
    assert TOKEN not in (out / "run.json").read_text()
    assert main(["report", str(out), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["cells"][0]["episodes"] == 3
    assert main(["regrade", str(out), "--out", str(tmp_path / "again")]) == 0
    assert "0 of 3 verdicts differ" in capsys.readouterr().out

    (out / "results.jsonl").write_text(
        (out / "results.jsonl").read_text().replace('"grader":"', '"grader":"x')
    )
    assert main(["serve", "--port", "0", "--sandbox", "none", "--out", str(out)]) == 2
    assert "grader" in capsys.readouterr().err


def test_the_trajectory_holds_every_call_message_and_answer(tmp_path):
    out = tmp_path / "run"
    with serving(tmp_path, "--out", out) as server:
        episode = server.open("assistant/out-of-office/0/en")
        now = episode.call("clock_now", {})
        send("POST", f"{episode.url}/tools/mail_search", b"{oops")
        ok("PUT", f"{episode.url}/files/note.txt", b"kept")
        follow_up = episode.operate("reply", answer="First.")["message"]
        episode.operate("reply", answer="Second.")
        episode.operate("grade", answer="Second.")

    folder = out / deskwork.load(out)[0].path
    steps = json.loads((folder / "trajectory.json").read_text())["steps"]
    assert [(step["source"], step["message"]) for step in steps] == [
        *[("system", episode.system_prompt), ("user", episode.instruction)],
        *[("agent", ""), ("agent", ""), ("agent", "First.")],
        *[("system", episode.system_prompt), ("user", follow_up), ("agent", "Second.")],
    ]
    assert steps[2]["tool_calls"][0]["function_name"] == "clock_now"
    assert json.loads(steps[2]["observation"]["results"][0]["content"]) == now
    assert steps[3]["extra"] == {"broken_arguments": {"call_2": "{oops"}, "failed_calls": ["call_2"]}
    assert json.loads((folder / "outcome.json").read_text())["answers"] == ["First.", "Second."]
    assert (folder / "workspace" / "note.txt").read_bytes() == b"kept"


def test_a_sandbox_that_cannot_start_is_recorded_as_an_error(tmp_path):
    async def attempt(record):
        episode = LiveEpisode(find_task(TASK), Confinement("absent"), record)
        with pytest.raises(HTTPException, match="500"):
            await episode.call("python_run", {"code": "1"})
        with pytest.raises(HTTPException, match="no fair chance"):
            await episode.grade("")
        await episode.close()

    with RunFolder(tmp_path) as folder:
        asyncio.run(attempt(ServedRun(folder, "model", "harness", Confinement("absent")).record))
    (result,) = deskwork.load(tmp_path)
    assert (result.status, result.reason.partition(":")[0]) == ("error", "set-up")


def test_a_failure_to_collect_the_work_is_recorded_as_an_error(tmp_path, monkeypatch):
    def collect(answer):
        raise SandboxError("The hidden tests did not start.")

    async def attempt(record):
        episode = LiveEpisode(find_task(TASK), Confinement(), record)
        monkeypatch.setattr(episode.desk.environment, "collect", collect)
        with pytest.raises(HTTPException, match="no fair chance"):
            await episode.grade("")
        await episode.close()

    with RunFolder(tmp_path) as folder:
        asyncio.run(attempt(ServedRun(folder, "model", "harness", Confinement()).record))
    assert [result.reason for result in deskwork.load(tmp_path)] == [
        "set-up: The hidden tests did not start."
    ]


def test_the_example_runs(server, pytestconfig):
    example = pytestconfig.rootpath / "examples" / "served_agent.py"
    printed = subprocess.check_output(
        [sys.executable, example, server.url], env={"DESKWORK_TOKEN": TOKEN}, text=True
    )
    assert printed.count("User:") == 2 and "passed: False" in printed
