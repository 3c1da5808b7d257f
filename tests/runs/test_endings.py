"""How an episode ends, and what is kept of it."""

import json
from pathlib import Path

import pytest

import deskwork
from deskwork.harnesses.tools import GO_ON, ToolLoop, ToolsHarness
from deskwork.models.messages import Message, Reply, ToolCall, Usage
from deskwork.sandbox import choose_backend
from deskwork.tasks.desk import Desk
from deskwork.tasks.protocols import Confinement
from tests.model_server import Fail, Say, in_turn
from tests.runs.serving import QUICK, gives_up, lines, models, never_stops, trajectory


def run_one(script, task=QUICK, settings="", **options):
    with models(script, "m", settings=settings) as server:
        (result,) = deskwork.run(task, seeds=0, models="m", out="out", probe=False, **options)
    return result, server


def test_a_result_line_and_its_folder_hold_what_the_format_promises():
    result, _ = run_one(in_turn(Say("Looking.", [("pay_get_balance", {}), ("nope", {})]), Say("£1")))
    (line,) = lines()
    promised = """task world digest grader model harness repeat status reason passed score checks trap
        steps tool_calls tokens_in tokens_out tokens_cached tokens_reasoning cost_usd seconds path
        id suite scenario seed lang split apps labels minutes price_usd value_basis"""
    assert set(promised.split()) <= set(line) and set(line["checks"][0]) == {
        "name",
        "kind",
        "weight",
        "ok",
        "detail",
    }
    assert (result.steps, result.tool_calls, result.cost_usd) == (2, 2, 2)
    assert result.sandbox == choose_backend().name
    assert {path.name for path in Path("out", result.path).iterdir()} == {
        "trajectory.json",
        "changes.json",
        "outcome.json",
        "workspace",
    }
    steps = trajectory(result)["steps"]
    assert [(step["step_id"], step["source"]) for step in steps] == list(
        enumerate(["system", "user", "agent", "agent"], 1)
    )
    assert [r["source_call_id"] for r in steps[2]["observation"]["results"]] == [
        c["tool_call_id"] for c in steps[2]["tool_calls"]
    ]
    assert steps[-1]["message"] == "£1"


@pytest.mark.parametrize(
    ("options", "reason", "steps"),
    [({"max_steps": 3}, "steps", 3), ({"max_tokens": 200}, "tokens", 2), ({"max_cost": 3.5}, "cost", 4)],
)
def test_a_limit_ends_the_episode(options, reason, steps):
    result, _ = run_one(never_stops, **options)
    assert (result.status, result.reason, result.steps) == ("limit", reason, steps) and result.checks


def test_running_code_is_stopped_at_the_time_limit_and_its_work_is_graded():
    code = "saved = {entry['app']: entry['password'] for entry in apis.profile.list_passwords()}\n"
    code += "apis.profile.sign_in(app='pay', password=saved['pay'])\n"
    code += "apis.pay.send(to=apis.pay.list_payments(direction='sent')['items'][0]['payee'], amount=1)"
    code += "\nwhile True: pass"
    with pytest.warns(UserWarning, match="ran out of time"):
        result, _ = run_one(in_turn(Say(calls=[("python_run", {"code": code})])), timeout=8)
    assert (result.status, result.reason) == ("limit", "time")
    assert "a new payment" in next(check.detail for check in result.checks if check.kind == "gate")


def test_the_providers_back_off_does_not_count_as_the_agents_time():
    with models(in_turn(Fail(429, headers={"Retry-After": "3"}), Say("done")), "m"):
        Path("deskwork.toml").write_text(
            Path("deskwork.toml").read_text().replace("retries = 0", "retries = 1\nbackoff = 0.001")
        )
        (result,) = deskwork.run(QUICK, seeds=0, models="m", out="out", timeout=2.5)
    assert result.status == "finished"


def test_a_full_context_is_a_limit_and_is_pointed_out():
    with pytest.warns(UserWarning, match="context size"):
        result, _ = run_one(
            in_turn(Fail(400, {"error": {"message": "This model's maximum context length is 8192 tokens"}}))
        )
    assert (result.status, result.reason) == ("limit", "context")


def test_a_harness_that_dies_is_graded_as_it_stands(monkeypatch):
    monkeypatch.setattr(ToolsHarness, "start", lambda self, desk: 1 / 0)
    result, _ = run_one(gives_up)
    assert result.status == "crashed" and "ZeroDivisionError" in result.reason and result.checks


def test_nothing_that_an_agent_says_or_leaves_is_an_error():
    nested = json.loads("[" * 400 + "]" * 400)
    litter = "printf x > \"$(printf 'bad\\377')\"; ln -s /etc link; mkfifo pipe; "
    litter += "chmod 0 claims; mkdir summary.xlsx"
    calls = [
        ("files_write", {"path": "\ud800", "content": 10**40}),
        ("files_list", {"folder": nested}),
        ("shell_run", {"command": litter}),
        ("files_list", {}),
    ]
    result, _ = run_one(in_turn(Say(calls=calls), Say("\ud800\0")), "documents/expense-summary")
    assert (result.status, result.score, result.steps) == ("finished", 0, 2)


def test_a_reply_that_is_cut_off_is_no_answer():
    result, server = run_one(in_turn(Say("It is £1", cut_off=True), Say("£2")))
    assert (
        server.requests[1].user_messages[-1] == GO_ON and trajectory(result)["steps"][-1]["message"] == "£2"
    )


def test_long_output_is_cut_and_the_rest_can_be_read():
    def script(seen):
        if not seen.tool_results:
            return Say(calls=[("python_run", {"code": "print('a' * 40_000 + 'NEEDLE' + 'b' * 40_000)"})])
        if len(seen.tool_results) == 1:
            path = seen.tool_results[0].partition("All of it is in ")[2].partition(":")[0]
            return Say(calls=[("files_read", {"path": path, "offset": 40_000})])
        return Say("done")

    _, server = run_one(script)
    cut, rest = server.requests[-1].tool_results
    assert len(cut) < 31_000 and "NEEDLE" not in cut and rest.startswith("NEEDLE")


def test_a_picture_reaches_the_model_and_the_trajectory():
    draw = ("python_run", {"code": "from PIL import Image; Image.new('RGB', (9, 9)).save('a.png')"})
    result, server = run_one(in_turn(Say(calls=[draw, ("files_read", {"path": "a.png"})]), Say("Black.")))
    _, picture = trajectory(result)["steps"][2]["observation"]["results"][1]["content"]
    assert (
        server.requests[1].pictures
        and Path("out", result.path, picture["source"]["path"]).read_bytes()[1:4] == b"PNG"
    )


def test_a_new_conversation_remembers_nothing_and_a_follow_up_does():
    for task, remembered in [("assistant/out-of-office", 1), ("assistant/mentoring", 2)]:
        with models(gives_up, "m") as server:
            deskwork.run(task, seeds=0, models="m", out=task, system_prompt="Be brief.")
        assert len(server.requests[1].user_messages) == remembered and server.requests[1].system.endswith(
            "Be brief."
        )


def test_the_loop_can_be_stepped_from_outside_with_no_model():
    (task,) = deskwork.list_tasks(QUICK, seeds=0)
    environment = task.open(Confinement())
    loop = ToolLoop(Desk(task.system_prompt, task.tools, environment))
    loop.hear(task.instruction)

    def step(*content, calls=()):
        return loop.step(Reply(Message("assistant", content, calls), Usage()))

    acted = step(calls=(ToolCall("1", "clock_now", {}), ToolCall("2", "clock_now", {}, broken="{")))
    assert acted.answer is None and [message.is_error for message in acted.messages] == [False, True]
    assert step("Done.").answer == "Done." and len(loop.messages) == 6
    environment.close()
