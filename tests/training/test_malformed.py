"""Whatever a half-trained model says, the step is taken, and the history can be sent to a strict server."""

import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

import deskwork
from deskwork.training.wire import read_reply
from tests.models.wire_requests import read_request
from tests.runs.serving import QUICK
from tests.training.saying import calling

TASK = f"{QUICK}/0/en"
TEXT = st.text(st.characters(), max_size=8) | st.sampled_from(
    ["\ud800", "\0", "<think>", "</think>", "{", "{}"]
)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.binary(max_size=2) | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT | st.integers(), inner, max_size=2),
    max_leaves=4,
)


def some_of(**fields):
    return st.fixed_dictionaries({}, optional={name: value | JUNK for name, value in fields.items()})


NAMES = st.sampled_from(["clock_now", "files_read", "tools_find", "api_docs"])
FUNCTIONS = some_of(name=NAMES, arguments=some_of(path=TEXT, query=TEXT))
CALLS = st.lists(some_of(id=st.just("same"), function=FUNCTIONS) | JUNK, max_size=3)
MESSAGES = some_of(content=st.lists(some_of(text=TEXT), max_size=2), reasoning_content=TEXT, tool_calls=CALLS)


def with_arguments(arguments):
    return {"tool_calls": [{"function": {"name": "files_read", "arguments": arguments}}]}


@settings(max_examples=150)
@given(st.sampled_from(["tools", "code", "search"]), MESSAGES | JUNK)
@example("tools", with_arguments("[" * 100_000))
@example("tools", with_arguments('{"path": "a", "offset": 1' + "0" * 5000 + "}"))
@example("tools", with_arguments({"path": "a", "offset": 10**30}))
@example("tools", with_arguments({"path": {"a"}}))
def test_nothing_raises_and_nothing_voids_the_reward(harness, message):
    env = deskwork.Env(harness, max_steps=2)
    env.reset(TASK)
    step = env.step(message)
    if not step.terminated:
        body = json.dumps({"model": "m", "messages": step.history, "tools": step.tools}, ensure_ascii=False)
        read_request("chat", body.encode(), {}, {})
        step = env.step(message)
    assert step.valid and step.reason in (None, "steps") and step.verdict


def test_a_broken_call_is_refused_and_the_others_are_carried_out():
    class Said(BaseModel):
        tool_calls: list

    broken = [None, {"function": {"name": "clock_now", "arguments": "{"}}]
    with deskwork.Env() as env:
        env.reset(TASK)
        step = env.step(
            Said(tool_calls=[*broken, {"name": "clock_now"}, *calling("clock_now")["tool_calls"]])
        )
        assert [m["content"].startswith("Error") for m in step.messages] == [True, True, False, False]
        ids = [message["tool_call_id"] for message in step.messages]
        assert ids == [call["id"] for call in step.history[2]["tool_calls"]] and len(set(ids)) == 4
        assert env.step(calling("clock_now")).messages[0]["tool_call_id"] == ids[-1] == "call_0"
        with pytest.raises(deskwork.UsageError, match="whole completion"):
            env.step({"choices": []})


@pytest.mark.parametrize(
    ("said", "answer"),
    [("\n<think>Hm.</think> Done.", "Done."), ("So" + "<think>" * 100_000, "So" + "<think>" * 100_000)],
    ids=["after a newline", "never closed"],
)
def test_reasoning_tags_cost_no_part_of_the_answer(said, answer):
    assert read_reply(said, False, set()).message.text == answer
