"""Runs that are spread over processes."""

import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

import deskwork
from deskwork import UsageError
from deskwork.runs.folder import spent_in
from deskwork.runs.workers import staffing
from tests.model_server import Fail, Say
from tests.runs.serving import QUICK, gives_up, lines, models, never_stops, verdicts

OWN_HARNESS = """
import os

class Own:
    name, version, configuration = "own", "1", {configuration}

    def start(self, desk):
        return self

    async def send(self, text):
        print("Harnesses print.")
        {action}
        return str(os.getpid())
"""


def run(**options):
    defaults = {"models": "m", "out": "out", "probe": False, "workers": 2}
    return deskwork.run(QUICK, **defaults | options)


def own_harness(module, action="pass", configuration="{}"):
    Path(f"{module}.py").write_text(OWN_HARNESS.format(action=action, configuration=configuration))
    return f"{module}:Own"


def workers_of(process):
    return [child for child in process.children() if "deskwork.runs.workers.process" in child.cmdline()]


def test_two_workers_give_the_verdicts_and_files_of_one():
    chosen = QUICK, "errands/fridge-note", "workflows/probation-letter"
    for workers in (1, 2):
        harnesses = ["reference", "careless", "idle"]
        deskwork.run(*chosen, seeds=0, harnesses=harnesses, workers=workers, out=str(workers))
    assert verdicts("1") == verdicts("2") and sum(line["passed"] for line in lines("2")) == 3
    one, two = ({path.relative_to(out) for path in Path(out).rglob("*")} for out in "12")
    assert one == two and not workers_of(psutil.Process())


def test_a_large_run_gets_workers_unless_its_harness_is_the_users_own(monkeypatch):
    monkeypatch.setattr(staffing, "LARGE_RUN", 4)
    monkeypatch.setattr(staffing, "usable_cores", lambda: 2)
    seen = []

    def counts_workers(request):
        seen.append(len(workers_of(psutil.Process())))
        return Say("No.")

    with models(counts_workers, "m"):
        run(seeds="0-2", workers=None, out="small")
        run(seeds="0-3", workers=None, out="large")
        run(seeds="0-3", workers=None, out="own", harnesses=["tools", own_harness("stays")])
    assert seen == [0] * 3 + [2] * 4 + [0] * 4


def test_concurrency_and_the_budget_hold_across_workers():
    going, most, lock = [], [], threading.Lock()

    def stays_a_while(seen):
        with lock:
            going[:] = [until for until in going if until > time.monotonic()] + [time.monotonic() + 0.1]
            most.append(len(going))
        return Say("No.", delay=0.1)

    with models(stays_a_while, "m"):
        run(seeds="0-23", concurrency=3, out="few")
    assert 2 <= max(most) <= 3
    with models(never_stops, "m") as server, pytest.warns(match="budget is spent"):
        results = run(seeds="0-19", max_steps=4, budget=30)
    assert len(server.requests) == spent_in(Path("out")) == 30 and len(results) == 7


def test_a_refused_key_is_one_error_and_the_other_model_goes_on():
    def refuses_one(seen):
        return Fail(401, "bad key") if seen.body["model"] == "m" else gives_up(seen)

    with models(refuses_one, "m", "n"), pytest.warns(match="stay pending"):
        results = run(seeds="0-5", models=["m", "n"])
    assert sorted((r.model, r.status) for r in results) == [("m", "error"), *[("n", "finished")] * 6]


def test_a_killed_worker_loses_and_doubles_nothing():
    killed = []

    def kills_twice(seen):
        if len(server.requests) in (3, 20):
            killed.append(workers_of(psutil.Process())[0])
            killed[-1].kill()
        return Say("No.", delay=0.05)

    with models(kills_twice, "m") as server:
        results = run(seeds="0-29", concurrency=4)
    assert len(killed) == 2 and {result.status for result in results} == {"finished"}
    assert sorted(line["seed"] for line in lines()) == list(range(30))
    assert all(Path("out", result.path, "trajectory.json").exists() for result in results)


def test_an_episode_that_kills_every_worker_ends_in_error():
    with models(gives_up, "m"):
        results = run(seeds="0-1", concurrency=2, harnesses=own_harness("dies", "os._exit(1)"))
    assert [result.reason for result in results] == ["set-up: its worker died 3 times"] * 2


def test_a_worker_whose_harness_differs_is_refused():
    with models(gives_up, "m"), pytest.raises(UsageError, match="another version or configuration"):
        run(seeds="0-1", harnesses=own_harness("differs", configuration='{"process": os.getpid()}'))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["interrupted", "killed"])
def test_workers_end_with_their_run(stop, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = ["-m", "deskwork", "run", QUICK, "--model", "m", "--no-probe", "--workers", "2", "--out", "out"]
    with models(lambda seen: Say("No.", delay=5), "m") as server:
        process = subprocess.Popen([sys.executable, *command], stderr=subprocess.PIPE, text=True)
        while len(server.requests) < 3 and process.poll() is None:
            time.sleep(0.02)
        workers = workers_of(psutil.Process(process.pid))
        process.send_signal(stop)
        _, said = process.communicate()  # The workers hold stderr too.
    assert len(workers) == 2 and "Traceback" not in said and not list(tmp_path.glob("desk-*"))
