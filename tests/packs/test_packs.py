"""Packs as their writers meet them."""

import io
import shutil
import sys
from pathlib import Path

import pytest

import deskwork
from deskwork.cli import main
from tests.packs.making import command, faults, write
from tests.solving import solved

STORED = Path(__file__).with_name("format-1")


def test_each_start_passes_the_audit_as_it_is(capsys):
    command("new", "pack", "Наш пакет")
    command("new", "scenario", "pass-it-on", "--pack", "Наш пакет")
    command("new", "app", "loans", "--pack", "Наш пакет")
    command("audit", "pack:Наш пакет", "--seeds", "0-1")
    assert "Tasks: 4. Faults: 0." in capsys.readouterr().out


def test_a_start_outside_a_pack_makes_one_and_replaces_nothing(capsys):
    command("new", "task", "first")
    Path("first/tasks/first/task.toml").write_text("mine")
    assert main(["new", "task", "first", "--pack", "first"]) == main(["new", "pack", "first"]) == 2
    assert main(["new", "task", "second"]) == 2 and not Path("second").exists()
    assert main(["new", "app", "mail", "--pack", "first"]) == 2
    assert main(["new", "task", "../up", "--pack", "first"]) == 2
    assert Path("first/tasks/first/task.toml").read_text() == "mine" and "exists" in capsys.readouterr().err


def test_a_pack_of_format_1_runs_in_workers_and_is_graded_again():
    results = deskwork.run(f"pack:{STORED}", harnesses=["reference", "idle"], seeds=7, workers=2, out="out")
    assert sorted(r.task for r in results if r.passed) == [
        "acme/example/0/en",
        "acme/loans-example/0/en",
        "acme/pass-it-on/7/en",
    ]
    assert [r.score for r in results if r.harness == "idle"] == [0, 0, 0]
    command("regrade", "out", "--out", "again")
    assert sum(result.passed for result in deskwork.load("again")) == 3


def test_a_newer_format_is_refused():
    write({"acme/pack.toml": 'format = 2\nname = "acme"\nnovelty = true'})
    with pytest.raises(deskwork.UsageError, match=r"format 2.*Upgrade"):
        deskwork.list_tasks("pack:acme")


def test_the_agent_cannot_read_the_pack():
    (task,) = deskwork.list_tasks(f"pack:{STORED}", only="example")
    with deskwork.Episode(task) as episode:
        seen = episode.call("shell_run", command=f"cat orders.csv {STORED}/tasks/example/expected/totals.csv")
    assert "A-101" in seen and "350.50" not in seen


def test_an_installed_pack_is_selected_by_its_name(monkeypatch):
    shutil.copytree(STORED, "site/acme_tasks")
    write(
        {
            "site/acme_tasks/__init__.py": "",
            "site/acme_tasks-1.0.dist-info/METADATA": "Name: acme-tasks\nVersion: 1.0\n",
            "site/acme_tasks-1.0.dist-info/entry_points.txt": "[deskwork.packs]\nacme = acme_tasks\n",
        }
    )
    monkeypatch.syspath_prepend(Path("site").absolute())
    assert len(deskwork.list_tasks("acme")) == 5 and not deskwork.list_tasks("*", seeds=0)[0].origin
    assert solved("acme/pass-it-on/41/en").passed
    with pytest.raises(deskwork.UsageError, match="Did you mean example"):
        deskwork.list_tasks("acme/exmaple")


def test_a_pack_in_one_language_comes_in_it_whatever_was_asked():
    shutil.copytree(STORED, "acme")
    Path("acme/pack.toml").write_text('name = "acme"\nlanguages = ["ru"]')
    (task,) = deskwork.list_tasks("pack:acme", only="pass-it-on", seeds=0)
    assert task.id.endswith("/ru") and solved(task).passed


def test_a_mistake_in_a_scenario_names_its_line():
    shutil.copytree(STORED, "acme")
    code = Path("acme/scenarios/pass_it_on.py")
    code.write_text(code.read_text().replace("stage.cast.colleagues", "stage.cast.coleagues"))
    with pytest.raises(deskwork.UsageError, match=r"coleagues.*pass_it_on\.py, line 8"):
        deskwork.Episode(deskwork.list_tasks("pack:acme")[0])


def test_a_recorded_play_is_a_reference(monkeypatch, capsys):
    command("new", "pack", "acme")
    folder = Path("acme/tasks/example")
    assert main(["play", "pack:acme", "--record"]) == 2
    (folder / "reference.toml").unlink()
    shutil.rmtree(folder / "expected")
    (task,) = deskwork.list_tasks("pack:acme")
    assert "has no reference" in faults(task)[0].problem
    typed = f"""
open("totals.csv", "w").write("Region,Total\\nSouth,410\\nNorth,350.5\\n")
apis.mail.send(to="a typo")
apis.mail.send(to=[{task.plan.setting.cast[1].email!r}], subject="Total", body="It is 760.50.")
apis.todo.complete_task(task_id=apis.todo.search(query="orders by region")["items"][0]["id"])
/answer Done.
"""
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    command("play", "pack:acme", "--record")
    assert "Passed" in capsys.readouterr().out
    recorded = (folder / "reference.toml").read_text()
    assert "{boss.email}" in recorded and "{reminder.id}" in recorded and "typo" not in recorded
    assert faults(deskwork.list_tasks("pack:acme")[0]) == []


def pack_with_an_app(old="", new="", apps="loans"):
    command("new", "app", "loans", "--pack", "acme")
    app, task = Path("acme/apps/loans.py"), Path("acme/tasks/loans-example/task.toml")
    app.write_text(app.read_text().replace(old, new))
    task.write_text(task.read_text().replace('["loans"', f'["{apps}"'))
    return deskwork.list_tasks("pack:acme")[0]


def test_faults_spare_a_packs_local_app():
    task = pack_with_an_app('equipment.")', 'equipment.", local=True)')
    with deskwork.Episode(task, faults=0.9) as episode:
        assert all(episode.call("loans_search")["total"] for _ in range(10))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"apps": "loans:lending"}, "loans has no group 'lending'"),
        ({"old": "holder TEXT", "new": "holder TEXT,"}, "tables of the app loans could not be made"),
        ({"old": "add(ctx, name)", "new": "add(name)"}, r"history of the app loans failed.*loans.py, line"),
    ],
)
def test_a_mistake_in_a_packs_app_is_named(mistake, message):
    with pytest.raises(deskwork.DeskworkError, match=message):
        deskwork.Episode(pack_with_an_app(**mistake))
