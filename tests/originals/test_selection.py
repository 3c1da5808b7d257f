import json
import shutil

import pytest

import deskwork
from tests.originals.packs import paw_task
from tests.server.serving import OPERATOR, send, serving


@pytest.fixture
def pack(tmp_path):
    paw_task(tmp_path / "paw", "T1_sum")
    return paw_task(tmp_path / "paw", "T2_web", labels={"environment": "open"})


def test_ids_hold_no_path_and_mix_with_built_in_tasks(pack, cli):
    _, out, _ = cli("tasks", pack, "errands/settle-dinner/0", pack, "--json")
    listed = json.loads(out)
    assert [t["id"] for t in listed] == ["pawbench/T1_sum", "pawbench/T2_web", "errands/settle-dinner/0/en"]
    assert listed[0]["labels"] == {
        "domain": "Office",
        "capabilities": ["tool-use"],
        "complexity": "L1",
        "grading": "automated",
    }


@pytest.mark.parametrize(
    "narrowing",
    [{"only": "T1*"}, {"only": ["x", "pawbench/T1_sum"]}, {"only": "*sum"}, {"labels": {"domain": "Office"}}],
)
def test_a_selection_can_be_narrowed(pack, narrowing):
    assert [task.id for task in deskwork.list_tasks(pack, **narrowing)] == ["pawbench/T1_sum"]


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("tasks pawbenh:paw", "Did you mean pawbench?"),
        ("tasks pawbench:", "is not KIND:PATH"),
        ("tasks pawbench:absent", "needs a folder"),
        ("tasks cowork:paw", "no copy of Cowork Bench"),
        ("tasks appworld:paw", "appworld download data"),
        ("tasks pawbench:.", "no copy of PawBench"),
        ("tasks pawbench/T1_sum", "select pawbench:PATH"),
        ("tasks pawbench:paw --only T1_sun", "Did you mean T1_sum?"),
        ("tasks pawbench:paw pawbench:paw/data/pawbench-v1.0", "is in both"),
        ("show pawbench:paw", "That selects 2 tasks"),
        ("audit pawbench:paw", "own solution"),
        ("run pawbench:paw --harness reference --out run", "has no solution for reference"),
        ("run pawbench:paw --harness idle --faults 0.1 --out run", "--faults is for the simulated apps"),
        ("serve pawbench:paw --port 0 --faults 0.1 --out run", "--faults is for the simulated apps"),
        ("run pawbench:paw --harness idle --only T2* --out run", "add --allow-network"),
    ],
)
def test_a_wrong_selection_is_refused(pack, cli, tmp_path, command, said):
    status, _, error = cli(*command.split())
    assert (status, said in error, (tmp_path / "run").exists()) == (2, True, False), error


def test_show_prints_one_task(pack, cli):
    _, out, _ = cli("show", pack, "--only", "T1*")
    assert "Add up in/a.txt" in out and "in/a.txt (3 bytes)" in out and "shell_run" in out


def test_a_run_resumes_reports_and_is_graded_again(pack, cli, tmp_path):
    command = "run", pack, "--harness", "idle", "--out", "run"
    status, out, error = cli(*command)
    assert status == 0 and "add --allow-network.\n    pawbench/T2_web" in error
    assert "could not run, and are in no figure: 1" in out
    lines = (tmp_path / "run/results.jsonl").read_text()
    assert cli(*command)[0] == 0 and (tmp_path / "run/results.jsonl").read_text() == lines
    assert cli("report", "run", "--html", "site", "--why", "--by", "grading")[0] == 0
    assert "Add up in/a.txt" in (tmp_path / "site/tasks.html").read_text()
    assert "0 of 1 verdicts differ" in cli("regrade", "run", "--out", "again")[1]

    shutil.move("paw", "moved")
    assert "--from KIND:PATH" in cli("regrade", "run", "--out", "lost")[2]
    assert cli("regrade", "run", "--out", "found", "--from", "pawbench:moved")[0] == 0
    paw_task(tmp_path / "moved", "T1_sum", "def grade(t, w): return {'a': 1}")
    assert "has changed since" in cli("regrade", "run", "--out", "other", "--from", "pawbench:moved")[2]
    assert "has changed since" in cli("run", "pawbench:moved", *command[2:])[2]


def test_a_run_cannot_bring_its_own_tasks(pack, cli, tmp_path):
    cli("run", pack, "--harness", "idle", "--out", "run")
    shutil.move("paw", "run/paw")
    manifest = tmp_path / "run/run.json"
    manifest.write_text(manifest.read_text().replace("/paw", "/run/paw"))
    assert "--from KIND:PATH" in cli("regrade", "run", "--out", "again")[2]


def test_a_server_offers_only_the_folders_that_it_was_given(pack, tmp_path):
    with serving(tmp_path, pack, "--only", "T1*", "--out", "run") as server:
        for task in (pack, "pawbench/T2_web"):
            assert send("POST", f"{server.url}/episodes", {"task": task}, OPERATOR)[0] == 400
        episode = server.open("pawbench/T1_sum")
        episode.call("files_read", {"path": "in/a.txt"})
        episode.call("files_write", {"path": "note.txt", "content": "12"})
        assert episode.operate("grade", answer="Done.")["passed"]
    assert deskwork.load("run")[0].passed
    assert json.loads((tmp_path / "run/run.json").read_text())["origins"] == [pack]
