"""The Responses API, served without state. Tools in a namespace and free-text tools become functions."""

import time
from collections.abc import Iterator
from dataclasses import replace

from deskwork.models.dialects.responses import CALLS, flat_name, read_item_call
from deskwork.models.messages import Json, Message, Reply, ToolCall
from deskwork.server.gateway.dialects import request
from deskwork.server.gateway.dialects.chat import ROLES
from deskwork.server.gateway.dialects.request import Asked, OfferedTool

_FREE_TEXT = {"type": "object", "properties": {"input": {"type": "string"}}, "required": ["input"]}


def read_request(body: Json) -> Asked:
    if body.get("previous_response_id") or body.get("conversation"):
        raise ValueError("nothing is stored here, so it must hold the whole conversation")
    kept = [tool for tool in body.get("tools") or () if tool["type"] in ("function", "custom", "namespace")]
    tools = []
    for tool in kept:
        if tool["type"] == "namespace":
            tools += [_read_tool(inner, {"namespace": tool["name"]}) for inner in tool["tools"]]
        else:
            tools.append(_read_tool(tool, {}))
    items = [{"role": "user", "content": body["input"]}] if isinstance(body["input"], str) else body["input"]
    messages = [Message("system", request.read_content(body.get("instructions")))]
    for message in filter(None, map(_read_item, items)):
        if message.role == messages[-1].role == "assistant":
            held = messages.pop()
            message = replace(held, content=held.content + message.content, calls=held.calls + message.calls)
        messages.append(message)
    return request.asked(messages, tools, body, kept)


def _read_tool(tool: Json, place: Json) -> OfferedTool:
    origin = {"name": tool["name"], **place}
    if tool["type"] != "custom":
        return request.read_tool(flat_name(origin), tool, tool.get("parameters"), origin)
    grammar = (tool.get("format") or {}).get("definition", "")
    described = {"description": f"{tool.get('description', '')}\n{grammar}".strip()}
    return request.read_tool(flat_name(origin), described, _FREE_TEXT, origin | {"type": "custom_tool_call"})


def _read_item(item: Json) -> Message | None:
    kind = item.get("type", "message")
    if kind == "message":
        return Message(ROLES[item["role"]], request.read_content(item["content"]))
    if kind in CALLS:
        return Message("assistant", calls=(read_item_call(item),))
    if kind.removesuffix("_output") in CALLS:
        return Message("tool", request.read_content(item["output"]), call_id=str(item["call_id"]))
    return None


def with_system(body: Json, text: str) -> Json:
    return body | {"instructions": request.appended(body.get("instructions"), text)}


def write_reply(reply: Reply, asked: Asked, reply_id: str) -> Json:
    message, usage = reply.message, reply.usage
    origins = {tool.name: tool.origin for tool in asked.tools}
    calls = (_write_call(call, origins.get(call.name, {})) for call in message.calls)
    content = [{"type": "output_text", "text": message.text, "annotations": []}]
    text: list[Json] = [{"type": "message", "role": "assistant", "status": "completed", "content": content}]
    items = [
        item | next(calls) if item["type"] in CALLS else item
        for item in message.extra.get("responses", text if message.text else [])
    ]
    return {
        "id": f"resp_{reply_id}",
        "object": "response",
        "created_at": int(time.time()),
        "model": asked.body.get("model"),
        "status": "incomplete" if reply.cut_off else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if reply.cut_off else None,
        "output": [
            {"id": f"{'msg' if item['type'] == 'message' else 'fc'}_{reply_id}{number}"} | item
            for number, item in enumerate([*items, *calls])
        ],
        "usage": {
            "input_tokens": usage.tokens_in,
            "output_tokens": usage.tokens_out,
            "total_tokens": usage.tokens_in + usage.tokens_out,
            "input_tokens_details": {"cached_tokens": usage.tokens_cached},
            "output_tokens_details": {"reasoning_tokens": usage.tokens_reasoning},
        },
    }


def _write_call(call: ToolCall, origin: Json) -> Json:
    item = {"type": "function_call", "call_id": call.id, "name": call.name, "status": "completed"} | origin
    if item["type"] == "function_call":
        return item | {"arguments": request.arguments_text(call)}
    return item | {"input": str(call.broken or call.arguments.get("input", ""))}


def write_events(body: Json) -> Iterator[Json | str]:
    opened: Json = body | {"status": "in_progress", "output": [], "usage": None}
    events: list[Json] = [{"type": "response.created", "response": opened}]
    for index, item in enumerate(body["output"]):
        events += [event | {"output_index": index} for event in _item_events(item)]
    events.append({"type": f"response.{body['status']}", "response": body})
    return (event | {"sequence_number": number} for number, event in enumerate(events))


def _item_events(item: Json) -> Iterator[Json]:
    blanks: dict[str, Json] = {"message": {"content": []}, "function_call": {"arguments": ""}}
    yield {"type": "response.output_item.added", "item": item | blanks.get(item["type"], {})}
    place = {"item_id": item["id"]}
    if item["type"] == "function_call":
        yield {"type": "response.function_call_arguments.delta", "delta": item["arguments"], **place}
        yield {"type": "response.function_call_arguments.done", "arguments": item["arguments"], **place}
    for number, part in enumerate(item["content"] if item["type"] == "message" else ()):
        place["content_index"], text = number, part.get("text", "")
        yield {"type": "response.content_part.added", "part": part | {"text": ""}, **place}
        yield {"type": "response.output_text.delta", "delta": text, "logprobs": [], **place}
        yield {"type": "response.output_text.done", "text": text, "logprobs": [], **place}
        yield {"type": "response.content_part.done", "part": part, **place}
    yield {"type": "response.output_item.done", "item": item}
