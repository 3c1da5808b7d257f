"""What real servers send that the APIs' manuals do not describe."""

import json

import pytest

from deskwork.models.dialects.parts import REFUSED
from deskwork.models.messages import Message, Usage
from tests.model_server import Fail, Raw, Say, sse
from tests.models.calling import QUESTION, Wire


def call(arguments="{}", name="mail_search", **fields):
    return {"function": {"name": name, "arguments": arguments}, **fields}


def more(arguments, **fields):
    return {"function": {"arguments": arguments}, **fields}


def streamed(*deltas):
    return Raw(sse(*({"choices": [{"delta": delta}]} for delta in deltas), "[DONE]"))


def test_arguments_as_an_object_go_back_as_a_string(chat):
    reply = chat.ask(chat.chat_message({"tool_calls": [call({"q": "rent"}, id="a")]}))
    assert chat.echo(reply).body["messages"][2]["tool_calls"][0]["function"]["arguments"] == '{"q":"rent"}'


def test_missing_and_repeated_ids_are_replaced(chat):
    calls = [call(index=0), call(index=1, id=""), call(index=2, id="a"), call(index=3, id="a")]
    answer = chat.chat_message({"tool_calls": calls})
    first = chat.ask(answer).message
    second = chat.ask(answer, messages=[*QUESTION, first, Message("user", ("Again.",))]).message
    assert len({each.id for each in first.calls + second.calls} - {""}) == 8


@pytest.mark.parametrize(
    "pieces",
    [
        [call('{"q":1}'), call('{"q":2}')],
        [call({"q": 1}, index=0), call({"q": 2}, index=0)],
        [call("", id="a"), more('{"q":1}'), call('{"q"', id="b"), more(":2}")],
        [call("", id=""), more('{"q":1}'), call("", id=""), more('{"q":2}')],
        [call('{"q":1}', id="a", index=0), call('{"q":2}', id="b", index=0)],
        [call('{"q":1}', id="a"), call('{"q":2}', id="a")],
        [call("", "mail_", index=0), call('{"q":1}', "search", index=0), call('{"q":2}', index=1)],
        [
            call('{"q"', id="a", index=0),
            call('{"q"', id="b", index=1),
            more(":1}", index=0),
            more(":2}", index=1),
        ],
        [call('{"q"', id="a"), call('{"q"', id="b"), more(":1}", id="a"), more(":2}", id="b")],
        [call('{"q"', id="a", index=0), call(":1}", id="a", index=0), call('{"q":2}', id="b", index=1)],
        [call('{"q"', id="a", index=0), more(":1}", id="x", index=0), call('{"q":2}', id="b", index=1)],
        [call('{"q":1}', index=0), call("", index=0), call("{}", index=1), more('{"q":2}', index=1)],
    ],
)
def test_streamed_calls_are_kept_apart(pieces):
    calls = Wire().ask(streamed(*({"tool_calls": [piece]} for piece in pieces))).message.calls
    assert [(each.name, each.arguments) for each in calls] == [
        ("mail_search", {"q": 1}),
        ("mail_search", {"q": 2}),
    ]


def test_unknown_fields_go_back_as_they_came(chat):
    signed = call(id="a", extra_content={"google": {"thought_signature": "c2ln"}})
    said = {
        "content": "<think>Hm.</think>Look.",
        "reasoning_content": "",
        "novel": [1],
        "tool_calls": [signed],
    }
    sent = chat.echo(chat.ask(chat.chat_message(said))).body["messages"][2]
    assert sent == said | {"role": "assistant", "tool_calls": [signed | {"type": "function"}]}


def test_reasoning_details_are_put_together():
    label = {"type": "reasoning.text", "index": 0, "format": "anthropic-claude-v1"}
    pieces = [{"text": "Mail "}, {"text": "first.", "signature": None}, {"signature": "c2ln"}]
    wire = Wire()
    reply = wire.ask(
        streamed(*({"reasoning_details": [label | piece]} for piece in pieces), {"content": "Hi"})
    )
    assert wire.echo(reply).body["messages"][2]["reasoning_details"] == [
        label | {"text": "Mail first.", "signature": "c2ln"}
    ]


@pytest.mark.parametrize(
    ("message", "finish", "text"),
    [
        ({"content": None, "refusal": "I cannot."}, "stop", "I cannot."),
        ({"content": None}, "content_filter", REFUSED),
        ({"content": [{"type": "text", "text": "In parts."}]}, "stop", "In parts."),
    ],
)
def test_a_refusal_or_a_list_of_parts_is_the_text(chat, message, finish, text):
    assert chat.ask(chat.chat_message(message, finish)).message.text == text


@pytest.mark.parametrize(
    ("provider", "body"),
    [
        ("anthropic", {"content": [], "stop_reason": "refusal", "stop_details": {"explanation": "No."}}),
        (
            "openai-responses",
            {"output": [{"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}]},
        ),
    ],
)
def test_other_dialects_refusals_are_the_text(provider, body, stream):
    assert Wire(provider, stream).ask(Raw([json.dumps(body)])).message.text == "No."


def test_a_call_that_the_server_cannot_parse_is_the_models_doing(chat):
    reply = chat.ask(
        Fail(400, {"error": {"code": "tool_use_failed", "message": "Failed to call a function."}})
    )
    assert "Failed to call" in reply.message.calls[0].broken
    assert len(chat.requests) == 1
    assert chat.echo(reply).tool_results == ["ok"]


def test_reasoning_counted_only_in_the_total_is_output(chat):
    usage = {"prompt_tokens": 100, "completion_tokens": 5, "total_tokens": 135, "prompt_cache_hit_tokens": 64}
    assert chat.ask(chat.chat_message({"content": "Hi"}, usage=usage)).usage == Usage(100, 35, 64, 30)


def test_a_stream_may_be_split_anywhere():
    pieces = [
        f'data:{{"choices":[{{"delta":{{"content":"{text}"}}}}]}}\r\n\r\n'
        for text in ("房\\ud83d", "\\ude00")
    ]
    data = ("\ufeff: hello\r\n\r\n" + "".join(pieces) + "data: [DONE]").encode()
    assert Wire().ask(Raw([data[:3], *(bytes([byte]) for byte in data[3:])])).message.text == "房😀"


def test_one_event_may_be_megabytes_long():
    assert len(Wire().ask(Say("x" * 3_000_000)).message.text) == 3_000_000


def test_a_server_may_ignore_the_stream_flag(stream):
    assert (
        Wire(stream=stream).ask(Wire(stream=not stream).chat_message({"content": "Hi"})).message.text == "Hi"
    )


def test_a_stream_left_open_after_its_end_is_a_reply():
    answer = Raw(["".join(streamed({"content": "Hi"}).chunks)], pause=600)
    assert Wire().ask(answer).message.text == "Hi"


def test_stream_options_are_dropped_for_a_server_that_refuses_them():
    wire = Wire()
    refusal = Fail(
        422, {"detail": [{"loc": ["body", "stream_options"], "msg": "Extra inputs are not permitted"}]}
    )
    assert wire.ask(refusal, Say("Hi")).message.text == "Hi"
    assert ["stream_options" in seen.body for seen in wire.requests] == [True, False]


def test_openais_own_models_get_the_new_name_of_max_tokens():
    wire = Wire()
    wire.ask(Say(), model="openai/gpt-5", max_tokens=9, prices={"input": 1, "output": 1})
    assert (wire.requests[0].body["max_completion_tokens"], wire.requests[0].body.get("max_tokens")) == (
        9,
        None,
    )
