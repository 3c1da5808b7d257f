"""Anthropic's Messages API."""

import re
from collections.abc import Sequence

from deskwork.models.dialects import parts
from deskwork.models.history import without_pictures
from deskwork.models.messages import Json, Message, Reply, ToolCall, Usage
from deskwork.models.spec import ModelSpec

PATH = "messages"
CALL_ID = re.compile(r"[A-Za-z0-9_-]+")

_DEFAULT_MAX_TOKENS = 16_384  # the API requires a limit
_THOUGHTS = ("thinking", "redacted_thinking")


def write_headers(key: str) -> dict[str, str]:
    # Anthropic's own SDK has sent the key both ways, and compatible servers know one or the other.
    keyed = {"x-api-key": key, "Authorization": f"Bearer {key}"} if key else {}
    return {"anthropic-version": "2023-06-01", **keyed}


def write_options(spec: ModelSpec) -> Json:
    sampling = spec.sampling
    return parts.without_nulls(
        {
            "max_tokens": sampling.max_tokens or _DEFAULT_MAX_TOKENS,
            "temperature": sampling.temperature,
            "top_p": sampling.top_p,
            "output_config": {"effort": sampling.reasoning_effort} if sampling.reasoning_effort else None,
        }
    )


def write_tool(name: str, description: str, parameters: Json) -> Json:
    return {"name": name, "description": description, "input_schema": parameters}


def write_messages(messages: Sequence[Message]) -> Json:
    system: list[Json] = []
    turns: list[Json] = []
    for message in messages:
        if message.role == "system":
            system += _write_content(message)
            continue
        role = "assistant" if message.role == "assistant" else "user"
        if not turns or turns[-1]["role"] != role:
            turns.append({"role": role, "content": []})
        turns[-1]["content"] += _write_blocks(message)
    # The last mark writes the cache. The one before finds the previous step's entry, however far back.
    asked = [turn["content"] for turn in turns if turn["role"] == "user"]
    for blocks in filter(None, [system, *asked[-2:]]):
        blocks[-1]["cache_control"] = {"type": "ephemeral"}
    return {"system": system, "messages": turns} if system else {"messages": turns}


def _write_blocks(message: Message) -> list[Json]:
    if message.role == "assistant":
        return _write_assistant(message)
    if message.role == "user":
        return _write_content(message)
    # An error may hold only text.
    content = _write_content(without_pictures(message) if message.is_error else message)
    return [
        {
            "type": "tool_result",
            "tool_use_id": message.call_id,
            "content": content,
            "is_error": message.is_error,
        }
    ]


def _write_content(message: Message) -> list[Json]:
    return [
        {"type": "text", "text": part}
        if isinstance(part, str)
        else {
            "type": "image",
            "source": {"type": "base64", "media_type": part.media_type, "data": parts.base64_of(part)},
        }
        for part in parts.filled_parts(message)
    ]


def _write_assistant(message: Message) -> list[Json]:
    """The blocks as they came and in their order, with each call in its mended form."""
    calls = iter(message.calls)
    blocks: list[Json] = []
    for block in message.extra.get("anthropic") or [{"type": "text", "text": message.text}]:
        if block["type"] == "tool_use":
            if call := next(calls, None):
                blocks.append(block | _write_call(call))
        elif block["type"] != "text" or block.get("text", "").strip():
            blocks.append(block)
    blocks += map(_write_call, calls)
    # A turn may not end in thinking, as one that was cut off does.
    while blocks and blocks[-1]["type"] in _THOUGHTS:
        blocks.pop()
    return blocks or [{"type": "text", "text": parts.EMPTY}]


def _write_call(call: ToolCall) -> Json:
    return {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments}


def read_reply(body: Json) -> Reply:
    blocks = [parts.without_nulls(block) for block in body["content"]]
    text = "".join(block.get("text", "") for block in blocks if block["type"] == "text")
    reasoning = "\n".join(block.get("thinking", "") for block in blocks if block["type"] == "thinking")
    calls = [
        parts.read_call(block.get("id"), block.get("name"), block.pop("input", None))
        for block in blocks
        if block["type"] == "tool_use"
    ]
    stop = body.get("stop_reason")
    if stop == "refusal" and not text.strip():
        text = (body.get("stop_details") or {}).get("explanation") or parts.REFUSED
    message = parts.read_message(text, reasoning, calls, {"anthropic": blocks})
    return Reply(message, read_usage(body), cut_off=stop in ("max_tokens", "model_context_window_exceeded"))


def read_usage(body: Json) -> Usage:
    usage = body.get("usage") or {}
    cached = parts.read_count(usage, "cache_read_input_tokens")
    written = parts.read_count(usage, "cache_creation_input_tokens")
    return Usage(
        tokens_in=parts.read_count(usage, "input_tokens") + cached + written,
        tokens_out=parts.read_count(usage, "output_tokens"),
        tokens_cached=cached,
        tokens_cache_written=written,
        tokens_reasoning=parts.read_count(usage, "output_tokens_details", "thinking_tokens"),
    )


class Stream:
    def __init__(self) -> None:
        self.body: Json = {"content": [], "usage": {}}
        self.complete = self.ended = False
        self._blocks: dict[int | None, Json] = {}

    def add(self, event: Json) -> None:
        match event.get("type"):
            case "message_start":
                self.body["usage"] = event["message"].get("usage") or {}
            case "content_block_start":
                self._blocks[event.get("index")] = event["content_block"]
                self.body["content"].append(event["content_block"])
            case "content_block_delta":
                _extend(self._blocks[event.get("index")], event["delta"])
            case "message_delta":
                self.body |= event["delta"]
                # These are running totals, and a count that is null or 0 here is simply not repeated.
                self.body["usage"] |= {
                    key: value for key, value in (event.get("usage") or {}).items() if value
                }
                self.complete = bool(self.body.get("stop_reason"))
            case "message_stop":
                self.complete = self.ended = True


def _extend(block: Json, delta: Json) -> None:
    for field in ("text", "thinking", "signature"):
        if delta.get(field):
            block[field] = (block.get(field) or "") + delta[field]
    if piece := delta.get("partial_json"):
        held = block.get("input")
        block["input"] = held + piece if isinstance(held, str) else piece
