"""What the gateway records, and what it refuses."""

import asyncio

import pytest

from deskwork.tasks.limits import LimitReached, Limits
from tests.model_server import Say, in_turn
from tests.server.gateway.serving import call, post, through_gateway

HELLO = [{"role": "user", "content": "Hello."}]


async def ask(gateway, messages=HELLO):
    _, body = await post(f"{gateway.base_url}/chat/completions", {"messages": messages})
    return body["choices"][0]["message"]


def results(step):
    return {r["source_call_id"]: r["content"] for r in step.get("observation", {}).get("results", [])}


def test_each_result_is_recorded_once_under_the_call_that_asked_for_it():
    async def act(gateway):
        said = await ask(gateway)
        await ask(gateway)  # A request on the side, such as for a title.
        made = [await call(gateway, "files_read", path=path) for path in ("b", "a")]
        made += [await call(gateway, "clock_now"), await call(gateway, "files_list")]
        ids = [each["id"].replace("_", "") for each in said["tool_calls"]]
        shown = [{"role": "tool", "tool_call_id": each, "content": "as shown"} for each in ids]
        for _ in range(2):
            await ask(gateway, [*HELLO, said, *shown])
        return made

    calls = [
        ("mcp__desk__files_read", {"path": "a"}),
        ("mcp__desk__files_read", {"path": "b"}),
        ("tool_call", {"name": "desk__clock_now", "arguments": {}}),
        ("shell", {"command": "./mcp files_list"}),
    ]
    (b, a, now, listed), desk, _ = through_gateway(in_turn(Say(calls=calls), Say("Done.")), "chat", act)
    first, aside, scripted, *later = desk.trajectory.steps
    assert results(first) == {"call_0_0": a, "call_0_1": b, "call_0_2": now, "call_0_3": "as shown"}
    assert len(first["observation"]["results"]) == 4 and list(results(scripted).values()) == [listed]
    assert not any(map(results, [aside, *later])) and desk.steps == 4


def test_requests_sent_at_once_cannot_overrun_a_limit():
    served = []

    def script(seen):
        served.append(seen)
        return Say("Hi.", delay=0.01)

    async def swarm(gateway):
        await asyncio.gather(*(ask(gateway) for _ in range(10)))

    with pytest.raises(LimitReached, match="steps"):
        through_gateway(script, "chat", swarm, Limits(max_steps=3))
    assert len(served) == 3


def test_broken_arguments_reach_the_harness_but_do_not_go_back_to_the_provider():
    async def act(gateway):
        said = await ask(gateway)
        (made,) = said["tool_calls"]
        await ask(gateway, [*HELLO, said, {"role": "tool", "tool_call_id": made["id"], "content": "Bad."}])
        return made["function"]["arguments"]

    arguments, desk, requests = through_gateway(in_turn(Say(calls=[("shell", "{")]), Say("Oh.")), "chat", act)
    assert (arguments, desk.steps, requests[-1].tool_results) == ("{", 2, ["Bad."])


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("chat/completions", []),
        ("chat/completions", {"messages": []}),
        ("chat/completions", {"messages": [{"role": "system", "content": "Alone."}]}),
        ("chat/completions", {"messages": HELLO, "tools": [{"function": {"name": "a.b"}}]}),
        ("responses", {"input": "Go on.", "previous_response_id": "resp_1"}),
        ("messages", {"messages": [{"role": "user", "content": [7]}]}),
    ],
)
def test_a_bad_request_is_the_harnesss_own_trouble(path, body):
    (status, said), _, requests = through_gateway(None, "chat", lambda g: post(f"{g.base_url}/{path}", body))
    assert status == 400 and "not a valid request" in said["error"]["message"] and not requests


def test_nothing_answers_without_the_episodes_key_or_to_a_web_page():
    async def knock(gateway):
        chat = f"{gateway.base_url}/chat/completions"
        tries = [post(url.replace(gateway.key, "0" * 32), {}) for url in (chat, gateway.mcp_url)]
        tries.append(post(chat, {"messages": HELLO}, Origin="http://page.example"))
        return [status for status, _ in await asyncio.gather(*tries)]

    statuses, _, requests = through_gateway(None, "chat", knock)
    assert statuses == [404, 404, 403] and not requests
