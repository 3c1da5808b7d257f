"""Chat completions, served."""

import time
from collections.abc import Iterator

from deskwork.models.dialects.parts import read_call
from deskwork.models.messages import Json, Message, Reply, Role
from deskwork.server.gateway.dialects import request
from deskwork.server.gateway.dialects.request import Asked

ROLES: dict[str, Role] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "assistant": "assistant",
    "tool": "tool",
}


def read_request(body: Json) -> Asked:
    kept = [tool for tool in body.get("tools") or () if "function" in tool]
    functions = [tool["function"] for tool in kept]
    tools = [request.read_tool(each["name"], each, each.get("parameters")) for each in functions]
    return request.asked(list(map(_read_message, body["messages"])), tools, body, kept)


def _read_message(said: Json) -> Message:
    calls = tuple(
        read_call(call.get("id"), call["function"]["name"], call["function"].get("arguments"))
        for call in said.get("tool_calls") or ()
    )
    content = request.read_content(said.get("content"))
    return Message(ROLES[said["role"]], content, calls, call_id=str(said.get("tool_call_id", "")))


def with_system(body: Json, text: str) -> Json:
    messages = list(body["messages"])
    if ROLES[messages[0]["role"]] != "system":
        messages.insert(0, {"role": "system"})
    messages[0] = messages[0] | {"content": request.appended(messages[0].get("content"), text)}
    return body | {"messages": messages}


def write_reply(reply: Reply, asked: Asked, reply_id: str) -> Json:
    message, usage = reply.message, reply.usage
    said = {"role": "assistant", "content": message.text or None, **message.extra.get("chat", {})}
    if message.calls:
        said["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": request.arguments_text(call)},
                **call.extra.get("chat", {}),
            }
            for call in message.calls
        ]
    finish = "length" if reply.cut_off else "tool_calls" if message.calls else "stop"
    return {
        "id": f"chatcmpl-{reply_id}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": asked.body.get("model"),
        "choices": [{"index": 0, "message": said, "finish_reason": finish}],
        "usage": {
            "prompt_tokens": usage.tokens_in,
            "completion_tokens": usage.tokens_out,
            "total_tokens": usage.tokens_in + usage.tokens_out,
            "prompt_tokens_details": {"cached_tokens": usage.tokens_cached},
            "completion_tokens_details": {"reasoning_tokens": usage.tokens_reasoning},
        },
    }


def write_events(body: Json) -> Iterator[Json | str]:
    head = {key: body[key] for key in ("id", "created", "model")} | {"object": "chat.completion.chunk"}
    choice = body["choices"][0]
    delta = dict(choice["message"])
    if "tool_calls" in delta:
        delta["tool_calls"] = [call | {"index": index} for index, call in enumerate(delta["tool_calls"])]
    yield head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    ending = {"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}
    yield head | {"choices": [ending], "usage": body["usage"]}
    yield "[DONE]"
