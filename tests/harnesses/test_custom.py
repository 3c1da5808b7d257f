import shutil
import sys
from pathlib import Path

import pytest

import deskwork
from tests.harnesses.stepping import reference_conversations
from tests.model_server import in_turn
from tests.runs.conftest import clean_folder as clean_folder
from tests.runs.serving import QUICK, gives_up, models, trajectory

MINE = """
class Mine:
    name, version, configuration = "mine", "1", {}

    def start(self, desk):
        return self
"""


@pytest.fixture(autouse=True)
def own_imports(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    for name in ("mine", "careful_harness"):
        sys.modules.pop(name, None)


def run(harness, **options):
    return deskwork.run(QUICK, seeds=1, models="m", harnesses=harness, out="out", **options)


def test_the_example_passes_a_task_from_the_current_folder_and_resumes(pytestconfig):
    shutil.copy(pytestconfig.rootpath / "examples/careful_harness.py", ".")
    (steps,) = reference_conversations([QUICK], lambda *call: [call]).values()
    with models(in_turn(*steps), "m") as server:
        run("careful_harness:Careful")
        (result,) = run("careful_harness:Careful")
    assert (result.harness, result.passed) == ("careful_harness:Careful", True)
    assert len(server.requests) == result.steps == len(steps) + 1
    assert trajectory(result)["steps"][-2]["message"].startswith("Check your work")


@pytest.mark.parametrize(
    ("name", "source", "said"),
    [
        ("mine.py:Mine", MINE, "is not module:Class"),
        ("mine:", MINE, "is not module:Class"),
        ("absent:Mine", MINE, "No module named 'absent'"),
        ("mine:Mien", MINE, "has no class Mien. Did you mean Mine"),
        ("mine:Mine", "\nimport absent", r"No module named 'absent' \(.*mine.py, line 2\)"),
        ("mine:Mine", "def (", r"SyntaxError.*mine.py, line 1"),
        ("mine:Mine", "raise SystemExit(3)", "SystemExit: 3"),
        ("mine:Mine", MINE + "    def __init__(self, size): ...", r"Mine\(\) failed.*size"),
        ("mine:Mine", "class Mine: ...", "needs `name`.*`version`.*`configuration`.*`start"),
        ("mine:Mine", MINE.replace("{}", "{'pair': (1, 2)}"), "plain JSON"),
    ],
)
def test_a_wrong_harness_is_refused_before_anything_is_written(name, source, said):
    Path("mine.py").write_text(source)
    with pytest.raises(deskwork.UsageError, match=said):
        run(name)
    assert not Path("out").exists()


def test_an_answer_that_is_not_text_is_a_crash_that_says_so():
    Path("mine.py").write_text(MINE + "    fewest_tools = 0\n    async def send(self, message): ...")
    with models(gives_up, "m"):
        (result,) = run("mine:Mine", all_apps=True)
    assert result.status == "crashed" and "not NoneType" in result.reason
