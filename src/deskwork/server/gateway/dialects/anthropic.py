"""The Messages API, served."""

from collections.abc import Iterator

from deskwork.config.jsontext import dumps
from deskwork.models.dialects.parts import read_call
from deskwork.models.messages import Json, Message, Reply
from deskwork.server.gateway.dialects import request
from deskwork.server.gateway.dialects.request import Asked


def read_request(body: Json) -> Asked:
    kept = [tool for tool in body.get("tools") or () if "input_schema" in tool]
    tools = [request.read_tool(tool["name"], tool, tool["input_schema"]) for tool in kept]
    messages = [Message("system", request.read_content(body.get("system")))]
    for turn in body["messages"]:
        messages += _read_turn(turn)
    return request.asked(messages, tools, body, kept)


def _read_turn(turn: Json) -> Iterator[Message]:
    content = request.read_content(turn["content"])
    blocks = [] if isinstance(turn["content"], str) else turn["content"]
    if turn["role"] == "assistant":
        uses = [block for block in blocks if block["type"] == "tool_use"]
        yield Message("assistant", content, tuple(read_call(u["id"], u["name"], u["input"]) for u in uses))
        return
    for block in blocks:
        if block["type"] == "tool_result":
            result, failed = request.read_content(block.get("content")), bool(block.get("is_error"))
            yield Message("tool", result, call_id=str(block["tool_use_id"]), is_error=failed)
    if content:
        yield Message("user", content)


def with_system(body: Json, text: str) -> Json:
    return body | {"system": request.appended(body.get("system"), text)}


def write_reply(reply: Reply, asked: Asked, reply_id: str) -> Json:
    message, usage = reply.message, reply.usage
    uses = ({"type": "tool_use", "id": c.id, "name": c.name, "input": c.arguments} for c in message.calls)
    text: list[Json] = [{"type": "text", "text": message.text}] if message.text else []
    blocks = [
        block | next(uses) if block["type"] == "tool_use" else block
        for block in message.extra.get("anthropic", text)
    ]
    return {
        "id": f"msg_{reply_id}",
        "type": "message",
        "role": "assistant",
        "model": asked.body.get("model"),
        "content": [*blocks, *uses],
        "stop_reason": "max_tokens" if reply.cut_off else "tool_use" if message.calls else "end_turn",
        "stop_sequence": None,
        "usage": {
            "input_tokens": max(0, usage.tokens_in - usage.tokens_cached - usage.tokens_cache_written),
            "cache_read_input_tokens": usage.tokens_cached,
            "cache_creation_input_tokens": usage.tokens_cache_written,
            "output_tokens": usage.tokens_out,
        },
    }


def write_events(body: Json) -> Iterator[Json | str]:
    yield {"type": "message_start", "message": body | {"content": [], "stop_reason": None}}
    for index, block in enumerate(body["content"]):
        streamed = [field for field in ("text", "thinking", "signature") if field in block]
        opening = block | dict.fromkeys(streamed, "")
        deltas = [{"type": f"{field}_delta", field: block[field]} for field in streamed]
        if "input" in block:
            opening["input"] = {}
            deltas.append({"type": "input_json_delta", "partial_json": dumps(block["input"]).decode()})
        yield {"type": "content_block_start", "index": index, "content_block": opening}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    stop = {"stop_reason": body["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": stop, "usage": body["usage"]}
    yield {"type": "message_stop"}
