"""Stopping a run in every way, and going on."""

import json
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

import deskwork
from deskwork import UsageError
from deskwork.runs.folder import RunFolder
from deskwork.runs.saved import load_episode
from deskwork.sandbox import choose_backend
from deskwork.tasks.seeded import SeededTask
from deskwork.world import Draws
from tests.model_server import Fail, Say
from tests.runs.serving import QUICK, gives_up, lines, models, never_stops

RESULTS = Path("out", "results.jsonl")


def run(**options):
    return deskwork.run(QUICK, **{"models": "m", "out": "out", "probe": False} | options)


def start(seeds):
    command = [
        sys.executable,
        "-m",
        "deskwork",
        "run",
        QUICK,
        "--seeds",
        seeds,
        "--model",
        "m",
        "--out",
        "out",
    ]
    return subprocess.Popen(
        [*command, "--concurrency", "3"], stderr=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )


def whole_lines():
    return RESULTS.read_bytes().split(b"\n")[:-1] if RESULTS.exists() else []


def wait_for_lines(process, count):
    while len(whole_lines()) < count and process.poll() is None:
        time.sleep(0.002)


def slowly_gives_up(seen):
    return Say("No.", delay=0.03)


def test_a_killed_run_loses_repeats_and_doubles_nothing():
    draws, finished = Draws("kill"), []
    with models(slowly_gives_up, "m") as server:
        for _ in range(3):
            process = start("0-59")
            wait_for_lines(process, len(finished) + draws.integer(1, 9))
            time.sleep(draws.integer(0, 30) / 1000)
            process.kill()
            process.communicate()
            assert whole_lines()[: len(finished)] == finished
            finished = whole_lines()
        assert len(finished) < 60
        RESULTS.write_bytes(b"\n".join([*finished, finished[0][:200]]))  # As if killed in mid-line.
        assert len(deskwork.load("out")) == len(finished)
        asked_before = len(server.requests)
        results = run(seeds="0-59")
    assert whole_lines()[: len(finished)] == finished and len(server.requests) - asked_before == 60 - len(
        finished
    )
    assert sorted(line["seed"] for line in lines()) == list(range(60))
    assert all(Path("out", result.path, "trajectory.json").exists() for result in results)


def test_a_last_line_that_lacks_only_its_newline_is_kept():
    with models(gives_up, "m") as server:
        run(seeds=0)
        RESULTS.write_bytes(RESULTS.read_bytes().rstrip())
        run(seeds="0-1")
    assert len(server.requests) == len(lines()) == 2


def test_ctrl_c_stops_cleanly_and_says_how_to_resume(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with models(slowly_gives_up, "m"):
        process = start("0-499")
        wait_for_lines(process, 2)
        process.send_signal(signal.SIGINT)
        _, said = process.communicate()
    assert process.returncode == 130 and "same command again to resume" in said and "Traceback" not in said
    assert 2 <= len(lines()) < 500 and not list(tmp_path.glob("desk-*"))


def test_adding_models_tasks_or_repeats_runs_only_the_new_work():
    with models(gives_up, "m", "n") as server:
        counts = []
        for options in [
            {"seeds": "0-1"},
            {"seeds": "0-1"},
            {"models": ["m", "n"]},
            {"seeds": 0, "repeats": 2, "concurrency": 1},
        ]:
            run(**options)
            counts.append(len(server.requests))
    assert counts == [2, 2, 6, 7] and len(deskwork.load("out")) == 7
    manifest = json.loads(Path("out", "run.json").read_text())
    assert (manifest["format"], list(manifest["models"]), len(manifest["tasks"])) == (1, ["m", "n"], 3)


@pytest.mark.parametrize(
    ("options", "settings", "message"),
    [
        ({"max_steps": 5}, "", "--max-steps was 100, and now it is 5"),
        ({"sandbox": "none"}, "", f"--sandbox was '{choose_backend().name}'"),
        ({"system_prompt": "Cheat."}, "", "--system-prompt was unset"),
        ({}, "temperature = 1.5", "m's sampling was"),
    ],
)
def test_what_would_make_results_incomparable_is_refused(options, settings, message):
    with models(gives_up, "m"):
        run(seeds=0)
    before = Path("out", "run.json").read_bytes()
    with models(gives_up, "m", settings=settings), pytest.raises(UsageError, match=message):
        run(**options)
    assert len(lines()) == 1 and Path("out", "run.json").read_bytes() == before


@pytest.mark.parametrize(
    ("field", "message"),
    [("digest", "made by Deskwork 0.1"), ("world", "its world"), ("grader", "deskwork regrade")],
)
def test_results_of_another_release_are_not_mixed_in(field, message):
    with models(gives_up, "m"):
        run(seeds=0)
        RESULTS.write_text(json.dumps(lines()[0] | {field: "old"}) + "\n")
        with pytest.raises(UsageError, match=message):
            run()


def test_a_second_run_on_the_folder_is_refused():
    with RunFolder(Path("out")), pytest.raises(UsageError, match="Another run is using out"):
        deskwork.run(QUICK, harnesses="idle", out="out")


def test_a_provider_error_is_run_again_and_a_bad_answer_is_not():
    answers = [Fail(503), Say("Wrong."), Say("Wrong again.")]
    with models(lambda seen: answers.pop(0), "m"):
        assert Counter(r.status for r in run(seeds="0-1", concurrency=1)) == {"error": 1, "finished": 1}
        assert [r.status for r in run(seeds="0-1")] == ["finished"] * 2
    assert len(lines()) == 3 and lines()[0]["reason"].startswith("provider:")


def test_a_grader_error_is_only_graded_again(monkeypatch):
    with models(never_stops, "m") as server:
        with monkeypatch.context() as broken:
            broken.setattr(SeededTask, "grade", lambda *_: 1 / 0)
            (failed,) = run(seeds=0, max_steps=2)
        (mended,) = run(seeds=0, max_steps=2)
    assert (failed.status, mended.status, mended.reason, mended.tokens_in) == ("error", "limit", "steps", 200)
    assert len(server.requests) == 2 and mended.checks


def test_a_budget_leaves_a_fair_sample_pending_and_holds_across_resumes():
    def two_steps(seen):
        return gives_up(seen) if seen.tool_results else never_stops(seen)

    with models(two_steps, "m", "n") as server:
        for _ in range(2):
            with pytest.warns(UserWarning, match="budget is spent, with 2 episodes pending"):
                results = run(models=["m", "n"], budget=9, concurrency=1)
        assert len(server.requests) == 9
        assert set(Counter(result.task for result in results).values()) == {2}
        assert [result.status for result in run(models=["m", "n"], budget=20)] == ["finished"] * 6


def test_a_small_budget_is_not_spread_over_more_episodes_than_it_can_finish():
    with models(never_stops, "m"), pytest.warns(UserWarning, match="budget is spent"):
        assert len(run(seeds="0-15", max_steps=4, budget=10, concurrency=8)) == 2


def test_a_model_that_refuses_for_good_is_stopped_and_the_others_go_on():
    def script(seen):
        return (
            gives_up(seen) if seen.model == "n" else Fail(401, {"error": {"message": "The key was revoked"}})
        )

    with models(script, "m", "n"), pytest.warns(UserWarning, match="revoked") as warned:
        results = run(models=["m", "n"], seeds="0-9")
    assert (
        Counter((r.model, r.status) for r in results) == {("m", "error"): 1, ("n", "finished"): 10}
        and len(warned) == 1
    )


def test_a_run_of_format_1_opens_whole():
    fixture = Path(__file__).with_name("format-1")
    results = deskwork.load(shutil.copytree(fixture, "old"))
    assert [(r.harness, r.passed, r.trap) for r in sorted(results, key=lambda r: r.harness)] == [
        ("careless", False, "equal-split"),
        ("reference", True, None),
    ]
    assert results.to_dataframe().shape[0] == 2
    for result in results:
        ending, outcome = load_episode(fixture, result.path)
        assert ending.status == "finished" and len(outcome.calls) == result.tool_calls and outcome.changes
