import json
import subprocess
import sys
from pathlib import Path

import pytest

from deskwork.documents import build
from tests.analysis.made_runs import write_run
from tests.model_server import Fail
from tests.runs.serving import QUICK, gives_up, lines, models


def test_help_imports_nothing_heavy():
    code = "import sys; from deskwork.cli import main; main(['--help']); "
    code += "print(sorted({'pydantic', 'rich', 'apsw'} & set(sys.modules)))"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "run models" in printed and printed.endswith("[]\n")


def test_the_demo_labels_its_rows_as_scripted_and_can_be_run_twice(cli):
    for _ in range(2):
        status, out, _ = cli("demo")
        rows = {line.split()[1]: line for line in out.splitlines() if line.startswith("(scripted)")}
        assert (
            status == 0
            and " 100% " in rows["reference"]
            and " 0% " in rows["careless"]
            and " 0% " in rows["idle"]
        )
    assert all(line["trap"] for line in lines("runs/demo") if line["harness"] == "careless")


def test_a_run_prints_its_result_and_exits_with_1_only_for_errors(cli):
    with models(gives_up, "m"):
        status, out, err = cli("run", QUICK, "--model", "m", "--out", "out")
    assert status == 0 and "tools" in out and "3/3 done" in err
    with models(lambda seen: Fail(500, "The GPU fell off"), "m"):
        status, _, err = cli("run", QUICK, "--model", "m", "--out", "other")
    assert status == 1 and "3 ended in error" in err and "The GPU fell off" in err


def test_a_dry_run_needs_no_key_and_writes_nothing(cli):
    status, out, _ = cli(
        "run",
        "smoke",
        "--model",
        "openai/gpt-4o",
        "--harness",
        "tools",
        "--harness",
        "idle",
        "--dry-run",
        "--out",
        "out",
    )
    assert (
        status == 0 and "episodes to run" in out and "Rough cost: $" in out and "Smallest difference" in out
    )
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("rnu", "Did you mean run"),
        ("run smoke --frobnicate", "Unrecognized arguments: --frobnicate"),
        ("run smoke --out out", "needs a model"),
        ("run smoke --harness idle", "Say where the results go"),
        ("run smoke --model openai/gpt-4o --out out", "needs OPENAI_API_KEY"),
        ("run smoke --model opnai/x --out out", "Did you mean openai"),
        ("run smoke --harness refrence --out out", "Did you mean reference"),
        ("run smok --harness idle --out out", "Did you mean smoke"),
        ("run smoke --harness idle --model ollama/x --out out", "baselines use no model"),
        ("run smoke --harness idle --repeats 0 --out out", "--repeats must be a whole number above 0"),
        ("run smoke --harness idle --timeout nan --out out", "--timeout must be a number above 0"),
        ("run smoke --harness idle --sandbox docker --out out", "Unknown sandbox"),
        ("run smoke --harness idle --system-prompt none.txt --out out", "none.txt"),
        ("run smoke --harness idle --out file.txt/out", "Cannot write to file.txt/out"),
        ("run smoke --harness idle --out .", "neither a run folder nor empty"),
        ("run smoke --model vllm/unheard-of --budget 5 --out out", "price of vllm/unheard-of is unknown"),
        ("report out", "not a run folder"),
        ("regrade out --out new", "not a run folder"),
        ("show errands", "whole id"),
        ("tools mial", "Did you mean mail"),
        ("tasks --label complexity", "KEY=VALUE"),
        ("inspect nothing.docx", "There is no file"),
    ],
)
def test_a_wrong_call_gets_one_message_and_leaves_nothing(cli, arguments, message):
    Path("file.txt").write_text("mine")
    status, out, err = cli(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err
    assert not Path("out").exists()


def test_a_wrong_key_is_found_before_any_episode_and_is_not_printed(cli):
    with models(gives_up, "m", key="sk-wrong-0123456789") as server:
        status, _, err = cli("run", "smoke", "--model", "m", "--out", "out")
    assert (
        (status, err.count("\n"), server.requests) == (2, 1, [])
        and "TEST_API_KEY" in err
        and "sk-wrong" not in err
    )


def test_tasks_show_and_tools(cli):
    (task,) = json.loads(cli("tasks", QUICK, "--seeds", "4", "--lang", "zh", "--json")[1])
    assert list(task) == [
        "id",
        "suite",
        "scenario",
        "seed",
        "lang",
        "split",
        "apps",
        "labels",
        "minutes",
        "price_usd",
        "value_basis",
    ]
    plain, with_rubric = cli("show", task["id"])[1], cli("show", task["id"], "--rubric")[1]
    assert (
        "实际花了多少" in plain
        and "pay_list_payments" in plain
        and "[requirement 5]" in with_rubric.removeprefix(plain)
    )
    functions = json.loads(cli("tools", "mail", "--format", "openai")[1])
    assert functions[0]["type"] == "function" and set(functions[0]["function"]) == {
        "name",
        "description",
        "parameters",
    }
    assert len(json.loads(cli("tools", "mail", "--format", "mcp")[1])["tools"]) == len(functions)
    assert "/tools/mail_send" in json.loads(cli("tools", "--format", "openapi")[1])["paths"]
    assert "## mail_send (writes)" in cli("tools")[1]


def test_inspect_shows_a_workbook_recalculated(cli):
    sheet = build.Sheet("S", ["a", "b"], [[2, build.Formula("=A2*21", cached=7)]])
    Path("a.xlsx").write_bytes(build.Workbook([sheet]).render())
    assert json.loads(cli("inspect", "a.xlsx", "--json")[1])["sheets"]["S"]["B2"] == 42
    assert "2\t42" in cli("inspect", "a.xlsx")[1]
    Path("b.docx").write_bytes(Path("a.xlsx").read_bytes())
    assert cli("inspect", "b.docx")[0] == 2


def test_audit_prints_its_rows(cli):
    status, out, _ = cli("audit", f"{QUICK}/0/ru", "--json")
    report = json.loads(out)
    assert (status, report["faults"]) == (0, []) and all(row["made"] for row in report["rows"])


def test_regrading_exposes_an_edited_verdict_and_leaves_the_source_alone(cli):
    cli(
        "run",
        "*/expense-summary/0",
        "*/out-of-office/0",
        "--harness",
        "reference",
        "--harness",
        "idle",
        "--out",
        "out",
    )
    forged = [
        line | {"passed": True, "score": 1} if line["suite"] == "documents" else line for line in lines()
    ]
    Path("out", "results.jsonl").write_text("".join(json.dumps(line) + "\n" for line in forged))
    status, out, _ = cli("regrade", "out", "--out", "new")
    assert status == 0 and "1 of 4 verdicts differ" in out and lines() == forged
    assert {(line["harness"], line["passed"]) for line in lines("new")} == {
        ("reference", True),
        ("idle", False),
    }
    assert "0 of 4" in cli("regrade", "new", "--out", "newer")[1]
    assert cli("regrade", "out", "--out", "new")[0] == 2


@pytest.mark.parametrize(
    ("forgery", "message"),
    [
        ({"digest": "x", "deskwork": "0.0.7"}, "Deskwork 0.0.7"),
        ({"path": "../elsewhere"}, "missing or damaged"),
    ],
)
def test_regrading_refuses_a_changed_task_and_a_path_that_leads_out(cli, forgery, message):
    cli("run", f"{QUICK}/0", "--harness", "idle", "--out", "out")
    Path("out", lines()[0]["path"]).rename("elsewhere")
    Path("out", "results.jsonl").write_text(json.dumps(lines()[0] | forgery) + "\n")
    status, _, err = cli("regrade", "out", "--out", "new")
    assert status == 2 and message in err and not Path("new").exists()


def test_a_folder_of_runs_and_a_bare_module_get_a_hint(cli):
    write_run(Path("runs/first"), [])
    assert "Runs in it: runs/first." in cli("report", "runs")[2]
    assert "module:Class" in cli("run", QUICK, "--harness", "mine", "--out", "out")[2]


def test_a_dry_run_of_few_scenarios_promises_no_difference(cli):
    assert "could detect no difference" in cli("run", QUICK, "--harness", "idle", "--dry-run")[1]
