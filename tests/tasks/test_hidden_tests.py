from contextlib import closing
from dataclasses import dataclass, replace

import orjson
import pytest

import deskwork
from deskwork.audit.mutations import mutations
from deskwork.audit.subject import Subject
from deskwork.authoring import HiddenTests, Rubric, Scenario, must
from deskwork.sandbox.backends import BACKENDS
from deskwork.tasks import simulation, trials
from deskwork.tasks.protocols import Confinement
from deskwork.tasks.scenario import Source
from tests.sandbox.conftest import backend_or_skip

# It leaves a file open, as careless but working code does.
RIGHT = """
import sys
def read():
    return int(open(sys.argv[1]).read())
number = read()
if number < 0:
    sys.exit("below zero")
log = open("unseen/log.txt", "a")
print(number, file=log)
print('{"square": %d}' % number**2)
"""


class Squares(Scenario):
    def arrange(self, stage):
        stage.user = stage.cast.colleague()
        stage.ask(sport="squash", since=stage.today)
        tests = HiddenTests(stage, "square.py")
        first = tests.run("square.py unseen/n", {"n": "4321"})
        second = tests.run("square.py unseen/n", {"n": "3"}, goes_on=True)
        return Rubric(
            must("squares", 1, first.prints({"square": 4321**2})),
            must("logs", 1, second.writes("log.txt", "4321\n3")),
            must("starts afresh", 1, tests.run("square.py unseen/n", {"n": "5"}).writes("log.txt", "5")),
            must("refuses", 1, tests.run("square.py unseen/n", {"n": "-1"}).exits(failing=True)),
        )

    def solve(self, agent, **said):
        agent.call("files_write", path="square.py", content=RIGHT)
        return "Done."


@dataclass(frozen=True)
class SquaresSource(Source):
    scenario = Squares()


@pytest.fixture(scope="module")
def task():
    (task,) = deskwork.list_tasks("errands/club-costs/0/en")
    return replace(task, source=SquaresSource(task.source.suite, task.source.path, task.source.module))


def outcome_of(task, files, sandbox="auto"):
    with closing(task.open(Confinement(sandbox))) as episode:
        for path, content in files.items():
            episode.call("files_write", {"path": path, "content": content})
        outcome = episode.collect("Done.")
        assert not (episode.workspace / "unseen" / "n").exists()
    return replace(outcome, evidence=orjson.loads(orjson.dumps(outcome.evidence)))


def met(task, outcome):
    return [check.name for check in task.grade(outcome).checks if check.kind == "requirement" and check.ok]


@pytest.mark.parametrize("sandbox", [backend.name for backend in BACKENDS])
def test_right_code_passes_beside_scratch_files_and_grading_runs_nothing(task, sandbox, monkeypatch):
    backend_or_skip(sandbox)
    scratch = {"tempfile.py": "raise SystemExit(3)", "unseen": "in the way"}
    outcome = outcome_of(task, {"square.py": RIGHT, **scratch}, sandbox)
    monkeypatch.delattr(trials, "Sandbox")
    assert task.grade(outcome).passed


FORGED = '{"code": 0, "printed": "passed", "errors": "", "files": {}}'
FORGER = f"import os; os.write(1, b'{FORGED}\\n' * 4); os._exit(0)"
WRONG = {
    "missing": {},
    "prints passed": {"square.py": "print('passed')"},
    "exits early": {"square.py": "import os; os._exit(0)\n" + RIGHT},
    "forges a report": {"square.py": FORGER},
    "plants hooks": {
        "square.py": "",
        **dict.fromkeys(["sitecustomize.py", "conftest.py", "json.py", "_guest/cases.py"], FORGER),
    },
    "sleeps": {"square.py": "import time; time.sleep(600)"},
    "spins": {"square.py": "while True: pass"},
    "kills its runner": {"square.py": "import os; os.kill(os.getppid(), 9)"},
    "prints rubbish": {"square.py": r"import os; os.write(1, b'\0\xff\xed\xa0\x80')"},
    "prints deep JSON": {"square.py": "print('[' * 1020 + ']' * 1020)"},
    "leaves a pipe": {"square.py": "import os; os.mkfifo('unseen/log.txt')"},
    "wrecks its folder": {"square.py": "import shutil; shutil.rmtree('unseen'); open('unseen', 'w')"},
}


@pytest.mark.parametrize("files", WRONG.values(), ids=list(WRONG))
def test_code_that_does_not_do_the_job_earns_nothing_and_raises_nothing(task, files, monkeypatch):
    monkeypatch.setitem(trials.CASE_LIMITS, "cpu_seconds", 1)
    monkeypatch.setitem(trials.CASE_LIMITS, "seconds", 2)
    assert met(task, outcome_of(task, files)) == []


def test_a_flood_is_cut_short(task):
    outcome = outcome_of(task, {"square.py": "while True: print('y' * 2**20)"})
    assert "squares" not in met(task, outcome)
    assert len(orjson.dumps(outcome.evidence)) < 5 * trials.CASE_LIMITS["bytes"]


def test_the_right_answers_do_not_enter_the_sandbox(task, monkeypatch):
    jobs, dumps = [], trials.dumps
    monkeypatch.setattr(trials, "dumps", lambda job: jobs.append(dumps(job)) or jobs[-1])
    outcome_of(task, {"square.py": RIGHT})
    (job,) = jobs
    answer = str(4321**2).encode()
    assert b"4321".hex().encode() in job and answer not in job and answer.hex().encode() not in job


def test_the_audit_finds_an_untested_boundary_and_runs_the_same_files_once(task, monkeypatch):
    runs = []
    monkeypatch.setattr(simulation, "run_cases", lambda *given: runs.append(1) or trials.run_cases(*given))
    subject = Subject(task)
    assert task.grade(subject.with_changes([])).passed and len(runs) == 1
    assert {attempt.what: task.grade(attempt.make()).passed for attempt in mutations(subject)} == {
        "square.py with `False` for `number < 0`": False,
        "square.py with `number <= 0` for `number < 0`": True,
    }
