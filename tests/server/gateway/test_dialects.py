"""Any harness's dialect with any model's."""

import json
import re
from types import SimpleNamespace

import pytest

from deskwork.config.content import Picture
from deskwork.models.messages import Message
from tests import model_server
from tests.model_server import Fail, Raw, Say, in_turn
from tests.server.gateway.serving import PROMPT, PROVIDERS, client, post, through_gateway

SHELL = SimpleNamespace(name="shell", description="Run it.", parameters={"type": "object"})
HELLO = {"model": "any", "messages": [{"role": "user", "content": "Hello."}]}
CODEX = {
    "model": "any",
    "store": False,
    "instructions": "Be Codex.",
    "input": [{"role": "developer", "content": "No approvals."}, {"role": "user", "content": "Hello."}],
    "tools": [
        {"type": "namespace", "name": "mcp__desk", "tools": [{"type": "function", "name": "clock_now"}]},
        {"type": "custom", "name": "apply_patch", "format": {"type": "grammar", "definition": "start: x"}},
        {"type": "web_search"},
    ],
}


@pytest.mark.parametrize("stream", [True, False])
@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize("harness", PROVIDERS)
def test_a_conversation_crosses_whole(harness, provider, stream):
    async def converse(gateway):
        async with client(harness, gateway.base_url, "any", stream=stream, temperature=1) as model:
            messages = [Message("system", ("Be brief.",)), Message("user", ("Привет", Picture(b"png")))]
            first = await model.complete(messages, [SHELL])
            results = [Message("tool", (c.arguments["c"],), call_id=c.id) for c in first.message.calls]
            return first, await model.complete([*messages, first.message, *results], [SHELL])

    calls = [("shell", {"c": "一"}), ("shell", {"c": "two"})]
    script = in_turn(Say("Looking.", calls, reasoning="Hm.", tokens_cached=40), Say("Do", cut_off=True))
    (first, second), desk, (_, seen) = through_gateway(script, provider, converse, temperature=0.25)

    assert (first.message.text, [(c.name, c.arguments) for c in first.message.calls]) == ("Looking.", calls)
    assert (first.usage.tokens_in, first.usage.tokens_out, first.usage.tokens_cached) == (100, 20, 40)
    assert (second.message.text, second.cut_off) == ("Do", True)
    assert (seen.model, seen.body["temperature"], seen.tool_names) == ("real", 0.25, ["shell"])
    assert (seen.user_messages, seen.pictures, seen.tool_results) == (["Привет"], 1, ["一", "two"])
    assert "Be brief." in seen.system and json.dumps(seen.body).count(PROMPT) == 1
    # The provider gets its reasoning back, whether or not the harness's dialect could carry it.
    assert {"chat": "Hm.", "responses": "sealed", "anthropic": "signed"}[provider] in json.dumps(seen.body)
    assert (desk.steps, desk.usage.tokens_in) == (2, 200)
    assert [r["content"] for r in desk.trajectory.steps[0]["observation"]["results"]] == ["一", "two"]


def test_the_same_dialect_is_passed_through_but_for_what_the_run_sets():
    body = HELLO | {"response_format": {"type": "json_object"}, "max_tokens": 65536, "temperature": 2, "n": 9}
    _, _, (seen,) = through_gateway(
        in_turn(Say("{}")), "chat", lambda g: post(f"{g.base_url}/chat/completions", body), top_p=0.5
    )
    assert (seen.body["response_format"], seen.body["top_p"]) == ({"type": "json_object"}, 0.5)
    assert not {"max_tokens", "temperature", "n"} & set(seen.body)


def test_a_request_that_is_refused_as_it_came_is_sent_again_in_plain_form():
    def script(seen):
        return Fail(400, "Unknown field: odd") if "odd" in seen.body else Say("Fine.")

    (status, _), desk, requests = through_gateway(
        script, "chat", lambda g: post(f"{g.base_url}/chat/completions", HELLO | {"odd": 1})
    )
    assert (status, desk.steps, len(requests)) == (200, 1, 2)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_namespaces_and_free_text_tools_become_functions_and_back(provider):
    async def converse(gateway):
        _, first = await post(f"{gateway.base_url}/responses", CODEX)
        results = [
            {"type": f"{call['type']}_output", "call_id": call["call_id"], "output": "ok"}
            for call in first["output"]
        ]
        await post(
            f"{gateway.base_url}/responses", CODEX | {"input": CODEX["input"] + first["output"] + results}
        )
        return first["output"]

    script = in_turn(Say(calls=[("mcp__desk__clock_now", {}), ("apply_patch", {"input": "x"})]), Say("Done."))
    (inside, free), _, (_, seen) = through_gateway(script, provider, converse)
    assert (inside["namespace"], inside["name"], inside["arguments"]) == ("mcp__desk", "clock_now", "{}")
    assert (free["type"], free["input"]) == ("custom_tool_call", "x")
    assert (seen.tool_names, seen.tool_results) == (["mcp__desk__clock_now", "apply_patch"], ["ok", "ok"])
    assert seen.system == f"Be Codex.\n\n{PROMPT}\n\nNo approvals."


def test_a_provider_that_knows_namespaces_gets_them_and_no_web_search(monkeypatch):
    def lenient(dialect, data, *_):
        return model_server.Seen(dialect, json.loads(data), {}, {}, 0, user_messages=[""])

    monkeypatch.setattr(model_server, "read_request", lenient)
    item = {"type": "function_call", "call_id": "c", "namespace": "mcp__desk", "name": "clock_now"}
    script = in_turn(Raw([json.dumps({"output": [item | {"arguments": "{}"}]})]))
    (_, reply), desk, (seen,) = through_gateway(
        script, "responses", lambda g: post(f"{g.base_url}/responses", CODEX)
    )
    assert seen.body["tools"] == CODEX["tools"][:2] and item.items() < reply["output"][0].items()
    assert desk.trajectory.steps[0]["tool_calls"][0]["function_name"] == "mcp__desk__clock_now"


def test_omitted_text_never_reaches_the_model():
    _, _, (seen,) = through_gateway(
        in_turn(Say("Hi.")),
        "chat",
        lambda g: post(f"{g.base_url}/chat/completions", HELLO),
        omitted=[re.compile("l+o")],
    )
    assert seen.user_messages == ["He."]
