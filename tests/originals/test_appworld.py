import json
import venv
from pathlib import Path

import pytest

import deskwork
from deskwork.sandbox import PrivateNetwork
from tests.model_server import Say
from tests.originals.packs import models, write

pytestmark = pytest.mark.skipif(bool(PrivateNetwork.obstacle()), reason="needs bubblewrap")

EVALUATOR = """
    from pathlib import Path
    from types import SimpleNamespace

    def evaluate_task(task, experiment, **options):
        given = Path("experiments/outputs", experiment, "tasks", task, "dbs/answer")
        wanted = Path("data/tasks", task, "ground_truth/answer").read_text()
        ok = given.exists() and given.read_text() == wanted
        tests = [{"requirement": "the answer\\nis right"}]
        report = {"success": ok, "passes": tests * ok, "failures": tests * (not ok)}
        return SimpleNamespace(to_dict=lambda: report)
"""
LOADER = """
    class Task:
        def load(name):
            open(f"data/tasks/{name}/ground_truth/answer")
"""
USER = {"first_name": "Ann", "last_name": "Lee", "email": "ann@example.com", "phone_number": "5550100"}


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "world"
    venv.create(root / ".venv", symlinks=True)
    server = Path(__file__).with_name("appworld_server.py").read_text()
    package = {
        "__init__.py": EVALUATOR,
        "serve/environment.py": server,
        "task.py": LOADER,
        "apps/admin/__init__.py": "",
    }
    write(next(root.glob(".venv/lib/*/site-packages")) / "appworld", package)
    lists = {"datasets/test_normal.txt": "aa_1\naa_2\naa_3\n", "datasets/dev.txt": "bb_1:tag\nbb_2\nbb_3\n"}
    write(root / "data", {"base_dbs/world.db": "", **lists})
    for name in (f"{scenario}_{n}" for scenario in ("aa", "bb") for n in (1, 2, 3)):
        specs = {"instruction": f"Repeat {name}", "supervisor": USER, "db_version": "1"}
        answers = {"ground_truth/answer": name, "ground_truth/evaluation.py": ""}
        write(root / "data/tasks" / name, {"specs.json": specs, **answers})
    return root


def test_the_pass_rate_is_tgc_and_the_rate_for_all_seeds_is_sgc(root, monkeypatch, cli):
    def agent(seen):
        assert seen.tool_names == ["python_run"] and "Ann Lee" in seen.system
        code = f"complete_task({seen.user_messages[0].split()[-1].replace('bb_3', 'wrong')!r})"
        return Say("Done.") if seen.tool_results else Say(calls=[("python_run", {"code": code})])

    with models(monkeypatch, agent):
        results = deskwork.run(f"appworld:{root}", models="openai/m", out="run")
    (failed,) = (result for result in results if not result.passed)
    assert (failed.task, failed.split, failed.checks[0].name) == (
        "appworld/bb_3",
        "dev",
        "the answer is right",
    )
    (cell,) = json.loads(cli("report", "run", "--json")[1])["cells"]
    assert (cell["pass_rate"], cell["scenario_rate"]) == (pytest.approx(5 / 6), 0.5)


def test_the_server_has_no_answers_and_stops_at_completion(root):
    (task,) = deskwork.list_tasks(f"appworld:{root}", only="aa_1")
    with deskwork.Episode(task) as episode:
        assert not episode.grade().passed
        episode.execute(
            f"seen = [*Path('.').rglob('ground_truth'), *Path({str(root)!r}).glob('data/tasks/*')]"
        )
        assert episode.execute("print(seen); complete_task('aa_1')") == "[]\n"
        with pytest.raises(deskwork.ToolError, match="marked complete"):
            episode.execute("complete_task('other')")
        assert episode.grade().passed


def test_an_agent_that_ends_the_server_is_graded_as_it_stands(root):
    (task,) = deskwork.list_tasks(f"appworld:{root}", only="aa_1")
    with deskwork.Episode(task) as episode:
        with pytest.raises(deskwork.ToolError):
            episode.execute("import os; complete_task('aa_1'); os._exit(1)")
        assert episode.grade().passed


def test_an_evaluator_that_cannot_load_its_task_is_an_error_and_not_a_zero(root):
    (root / "data/tasks/aa_1/ground_truth/answer").unlink()
    (result,) = deskwork.run(f"appworld:{root}", only="aa_1", harnesses="idle", out="run")
    assert result.status == "error" and "FileNotFoundError" in result.reason


def test_doctor_says_what_to_install(root, cli):
    package = next(root.glob(".venv/lib/*/site-packages/appworld"))
    (package / "apps").rename(package / "packed")
    assert "run `appworld install`" in cli("doctor", f"appworld:{root}")[1]
    package.rename(package.with_name("other"))
    assert "pip install appworld" in cli("doctor", f"appworld:{root}")[1]
