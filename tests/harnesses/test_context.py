import json
from itertools import pairwise
from pathlib import Path

import pytest

import deskwork
from deskwork.config.content import Picture
from deskwork.harnesses.context import RESULT_REMOVED, STEPS_REMOVED, ContextRule
from deskwork.models.messages import Message, ToolCall
from tests.model_server import Say, in_turn
from tests.runs.conftest import clean_folder as clean_folder
from tests.runs.serving import QUICK, models, trajectory

STEPS = 60
OPENING = [Message("system", ("Help.",)), Message("user", ("Do it.",))]
RULE = ContextRule(cut_above=2000, cut_to=1000)


def step(name, *result, code=""):
    call = ToolCall(name, "python_run", {"code": code})
    return [Message("assistant", calls=(call,)), Message("tool", result, call_id=name)]


def long_episode(harness, code):
    """With `tools` and `code`, the first call is refused."""
    steps = [Say(calls=[("python_run", {"code": code})])] * STEPS
    script = in_turn(Say(calls=[("tools_find", {"query": "python_run"})]), *steps, Say("Done."))
    with models(script, "m") as server:
        (result,) = deskwork.run(QUICK, seeds=0, models="m", harnesses=harness, out="out")
    assert result.status == "finished"
    sent = [seen.body["messages"] for seen in server.requests]
    cuts = sum(new[: len(old)] != old for old, new in pairwise(sent))
    return result, server.requests, cuts


@pytest.mark.parametrize("harness", ["code", "search"])
@pytest.mark.parametrize(
    "code", ["print('x' * 10_000)", f"print('{'x' * 10_000}')"], ids=["results", "calls"]
)
def test_a_long_episode_is_cut_seldom_and_recorded_whole(harness, code):
    result, requests, cuts = long_episode(harness, code)
    assert max(seen.size for seen in requests) < 4 * 48_000 * 1.1
    assert 0 < cuts <= STEPS // 5
    assert all("x" * 10_000 in seen.tool_results[-1] for seen in requests[2:])
    recorded = [s["observation"]["results"][0]["content"] for s in trajectory(result)["steps"][3:-1]]
    assert recorded == ["x" * 10_000 + "\n"] * STEPS
    configuration = json.loads(Path("out/run.json").read_text())["harnesses"][harness]["configuration"]
    assert configuration["context"] == {"cut_above": 48_000, "cut_to": 24_000}


def test_the_history_of_tools_only_grows():
    _, requests, cuts = long_episode("tools", "print('x' * 10_000)")
    assert cuts == 0 and requests[-1].size > STEPS * 10_000


def test_old_results_and_pictures_go_before_any_call():
    messages = [*OPENING, *step("a", "ok"), *step("b", Picture(b"")), *step("c", "x" * 3000)]
    messages += step("d", "y" * 2000)
    kept = RULE.applied(messages)
    assert kept[5].content == (RESULT_REMOVED,)
    assert kept[:5] + kept[6:] == messages[:5] + messages[6:]


def test_whole_steps_go_next_and_the_users_words_stay():
    follow_up = Message("user", ("And this.",))
    messages = [*OPENING, *step("a", "ok", code="x" * 5000), follow_up, *step("b", "ok", code="x" * 3000)]
    kept = RULE.applied(messages + step("c", "ok"))
    assert kept[1].content == ("Do it.", STEPS_REMOVED)
    assert kept[2:] == messages[4:] + step("c", "ok")


def test_one_huge_step_costs_no_earlier_one():
    messages = [*OPENING, *step("a", "x" * 1000), *step("b", "y" * 30_000)]
    assert RULE.applied(messages) == messages
