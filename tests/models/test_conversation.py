"""What holds in every dialect, streamed or not."""

import asyncio
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskwork.config.content import Picture
from deskwork.models import tool_lists
from deskwork.models.errors import ProviderError
from deskwork.models.history import NOT_RUN, NOT_SHOWN, sendable
from deskwork.models.messages import Message, ToolCall, Usage
from tests.model_server import Fail, ModelServer, Say
from tests.models.calling import QUESTION, TOOLS, Tool, Wire, using

PICTURE = Picture(b"\x89PNG")
LOOKED = (
    *QUESTION,
    Message("assistant", calls=(ToolCall("a", "look", {}), ToolCall("b", "look", {}))),
    Message("tool", (PICTURE,), call_id="a"),
    Message("tool", ("page 2",), call_id="b"),
)


def test_text_and_parallel_calls_come_back_and_go_out_again(wire):
    reply = wire.ask(Say("Ищу 房租.", calls=[("mail_search", {"q": "rent"}), ("mail_search", {"q": "房租"})]))
    assert (wire.requests[0].system, wire.requests[0].stream) == ("Be brief.", wire.stream)
    assert (reply.message.text, reply.cut_off) == ("Ищу 房租.", False)
    assert [call.arguments for call in reply.message.calls] == [{"q": "rent"}, {"q": "房租"}]
    seen = wire.echo(reply)
    assert (seen.assistant_turns, seen.tool_results, seen.tool_names) == (1, ["ok", "ok"], ["mail_search"])


def test_usage_means_the_same_and_is_priced(wire):
    counts = {"tokens_in": 1000, "tokens_cached": 600, "tokens_cache_written": 300}
    counts |= {"tokens_out": 50, "tokens_reasoning": 40}
    prices = {"input": 2, "output": 10, "cache_read": 0.2, "cache_write": 2.5}
    assert wire.ask(Say("hi", **counts), prices=prices).usage == Usage(
        **counts, cost_usd=pytest.approx(0.00157)
    )


def test_usage_is_estimated_when_the_server_counts_nothing(wire):
    usage = wire.ask(
        Say("word " * 400, tokens_in=0, tokens_out=0), messages=[Message("user", ("x" * 4000,))]
    ).usage
    assert usage.tokens_estimated
    assert 1000 < usage.tokens_in < 1200
    assert 450 < usage.tokens_out < 550


def test_reasoning_is_kept_apart_and_sent_back(wire):
    reply = wire.ask(Say(reasoning="Mail first.", calls=[("mail_search", {})]))
    assert (reply.message.reasoning, reply.message.text) == ("Mail first.", "")
    assert "Mail first." in json.dumps(wire.echo(reply).body)


@pytest.mark.parametrize(
    ("said", "reasoning", "text"),
    [
        ("<think>Hm.</think>\n\n42", "Hm.", "42"),
        ("Hm.\n</think>42", "Hm.", "42"),
        ("<think>Hm, and then", "Hm, and then", ""),
        ("Use a <think> tag.", "", "Use a <think> tag."),
    ],
)
def test_inline_thinking_is_not_the_answer(wire, said, reasoning, text):
    message = wire.ask(Say(said)).message
    assert (message.reasoning, message.text) == (reasoning, text)


@pytest.mark.parametrize("arguments", ["", '{}""', "null", "{}{}"])
def test_no_arguments_in_any_spelling(wire, arguments):
    (call,) = wire.ask(Say(calls=[("mail_search", arguments)])).message.calls
    assert (call.arguments, call.broken) == ({}, None)


@pytest.mark.parametrize(
    "arguments",
    ["{", "[1]", '{"n": NaN}', '{"n": 1e999}', '{"n":' * 300 + "1" + "}" * 300],
    ids=lambda text: text[:12],
)
def test_broken_arguments_are_kept_but_not_sent_back(wire, arguments):
    reply = wire.ask(Say(calls=[("mail_search", arguments)]))
    assert [(call.arguments, call.broken) for call in reply.message.calls] == [({}, arguments)]
    assert wire.echo(reply).tool_results == ["ok"]


@pytest.mark.parametrize(
    "said",
    [
        Say(),
        Say(" \n"),
        Say("\n\n", calls=[("mail_search", {})]),
        Say(reasoning="And so", cut_off=True),
        Say(calls=[("mail.search 邮件" * 9, {}), ("", {})]),
        Say("half \ud83d", calls=[("x\ud83d", {"q\udc00": "\ud83d"})]),
    ],
)
def test_nothing_a_model_says_gets_the_next_request_refused(wire, said):
    reply = wire.ask(said)
    assert reply.cut_off == said.cut_off
    assert repr(reply).count("\\ud") == 0
    assert wire.echo(reply).assistant_turns == 1


def test_a_huge_integer_survives_both_ways(wire):
    reply = wire.ask(Say(calls=[("mail_search", {"n": 10**30 + 1})]))
    assert reply.message.calls[0].arguments == {"n": 10**30 + 1}
    assert str(10**30 + 1) in json.dumps(wire.echo(reply).body)


def test_a_disordered_history_is_mended(wire):
    twice = Message("assistant", calls=(ToolCall("f.x:0", "look", {}), ToolCall("f.x:0", "look", {})))
    messages = [
        *QUESTION,
        twice,
        Message("tool", ("first \ud83d",), call_id="f.x:0"),
        Message("user", ("",)),
        Message("tool", (), call_id="f.x:0", is_error=True),
        twice,
        Message("tool", ("stray",), call_id="unknown"),
    ]
    wire.ask(Say("done"), messages=messages)
    assert wire.requests[0].tool_results == ["first ?", "(empty)", NOT_RUN, NOT_RUN]
    assert wire.requests[0].user_messages[-1] == "stray"


def test_a_picture_in_a_result_reaches_the_model(wire):
    wire.ask(Say("done"), messages=LOOKED)
    assert (wire.requests[0].pictures, wire.requests[0].tool_results[1]) == (1, "page 2")


def test_a_text_only_model_is_told_of_the_picture(wire):
    wire.ask(Say("done"), messages=LOOKED, vision=False)
    assert (wire.requests[0].pictures, wire.requests[0].tool_results[0]) == (0, NOT_SHOWN)


@pytest.mark.parametrize(
    ("refusal", "vision"),
    [
        (Fail(400, "unknown variant `image_url`, expected `text`"), False),
        (Fail(404, "No endpoints found that support image input"), False),
        (Fail(500, "image input is not supported; you may need the mmproj"), False),
        (Fail(400, "content must be a string"), None),
        (Fail(400, "Could not process image"), None),
        (Fail(400, "image exceeds 5 MB maximum"), None),
    ],
)
def test_a_refused_picture_is_left_out_and_blinds_only_a_text_model(chat, refusal, vision):
    async def act(model):
        return (await model.complete(LOOKED, TOOLS)).message.text, model.vision

    with ModelServer(lambda seen: refusal if seen.pictures else Say(seen.tool_results[0])) as server:
        assert using(chat.spec(server.url), act) == (NOT_SHOWN, vision)


def test_schemas_are_inlined(wire):
    node = {
        "type": "object",
        "properties": {"children": {"type": "array", "items": {"$ref": "#/$defs/Node"}}},
    }
    properties = {"root": {"$ref": "#/$defs/Node", "description": "Top."}, "definitions": {"type": "array"}}
    wire.ask(Say("done"), tools=[Tool(parameters={"properties": properties, "$defs": {"Node": node}})])
    sent = json.dumps(wire.requests[0].body)
    assert all(word in sent for word in ("children", "Top.", "definitions"))
    assert "$defs" not in sent


def test_a_tool_list_is_never_cut():
    tools = [Tool(f"tool_{number}") for number in range(129)]
    with pytest.raises(ProviderError, match="at most 128 tools, and this task has 129"):
        Wire("openai").ask(Say(), tools=tools)
    anthropic = Wire("anthropic")
    anthropic.ask(Say(), tools=tools)
    assert len(anthropic.requests[0].tool_names) == 129


@pytest.mark.parametrize("name", ["mail.search", "x" * 65])
def test_a_tool_name_that_servers_refuse_is_named(name):
    with pytest.raises(ProviderError, match=name):
        Wire().ask(Say(), tools=[Tool(name)])


def test_tool_lists_are_serialised_once_and_the_oldest_forgotten(monkeypatch):
    monkeypatch.setattr(tool_lists, "KEPT", 2)
    lists = tool_lists.ToolLists(Wire().spec("http://127.0.0.1/v1"))
    first = lists.serialise(TOOLS)
    assert lists.serialise(TOOLS) is first
    lists.serialise([Tool("a")])
    lists.serialise([Tool("b")])
    assert lists.serialise(TOOLS) is not first


def test_sampling_and_extra_fields_are_spelt_for_the_dialect(wire):
    wire.ask(Say(), temperature=0, max_tokens=99, reasoning_effort="low", extra_body={"top_k": 5})
    expected = {
        "openai": {"max_tokens": 99, "reasoning_effort": "low"},
        "openai-responses": {"max_output_tokens": 99, "reasoning": {"effort": "low"}},
        "anthropic": {"max_tokens": 99, "output_config": {"effort": "low"}},
    }[wire.provider]
    assert wire.requests[0].body.items() >= (expected | {"temperature": 0, "top_k": 5}).items()


def test_anthropic_marks_the_prefix_for_its_cache():
    wire = Wire("anthropic")
    wire.ask(Say(), messages=LOOKED)
    body = wire.requests[0].body
    ends = [body["system"][-1], *(turn["content"][-1] for turn in body["messages"])]
    assert ["cache_control" in block for block in ends] == [True, True, False, True]


def test_one_connection_serves_step_after_step(wire):
    async def act(model):
        for _ in range(3):
            await model.complete(QUESTION, TOOLS)

    with ModelServer(lambda seen: Say("hi")) as server:
        using(wire.spec(server.url), act)
    assert len({seen.client_port for seen in server.requests}) == 1


def test_there_is_no_cap_of_100_connections():
    async def act(model):
        requests = [asyncio.create_task(model.complete(QUESTION, TOOLS)) for _ in range(120)]
        async with asyncio.timeout(30):
            while len(server.requests) < 120:  # noqa: ASYNC110 - the server is in another thread
                await asyncio.sleep(0.01)
        return sum(request.cancel() for request in requests)

    with ModelServer(lambda seen: Say(delay=600)) as server:
        assert using(Wire().spec(server.url), act) == 120


CALLS = st.builds(
    ToolCall, st.sampled_from(["a", "b", "c", "not valid"]), st.sampled_from(["x", "?"]), st.just({})
)
MESSAGES = st.one_of(
    st.just(Message("user", ("go",))),
    st.builds(Message, st.just("assistant"), calls=st.lists(CALLS, max_size=2).map(tuple)),
    st.builds(Message, st.just("tool"), call_id=st.sampled_from("abc")),
)


@given(st.lists(MESSAGES, max_size=5))
def test_any_history_is_sent_with_one_result_after_each_valid_call(messages):
    sent = sendable(messages, re.compile(r"\S+"))
    calls = [call for message in sent for call in message.calls]
    assert len({call.id for call in calls}) == len(calls)
    assert all(" " not in call.id and "?" not in call.name for call in calls)
    assert sum(message.role == "tool" for message in sent) == len(calls)
    for at, message in enumerate(sent, 1):
        results = sent[at : at + len(message.calls)]
        assert {result.call_id for result in results} == {call.id for call in message.calls}
