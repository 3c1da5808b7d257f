"""OpenAI's Responses API, used without any state on the server."""

import re
from collections.abc import Sequence

from deskwork.config.content import Picture
from deskwork.config.jsontext import dumps
from deskwork.models.dialects import chat, parts
from deskwork.models.messages import Json, Message, Reply, ToolCall, Usage
from deskwork.models.spec import ModelSpec

PATH = "responses"
CALL_ID = re.compile(r"\S{1,64}")
CALLS = ("function_call", "custom_tool_call")

write_headers = chat.write_headers


def write_options(spec: ModelSpec) -> Json:
    sampling = spec.sampling
    return parts.without_nulls(
        {
            "store": False,
            "include": ["reasoning.encrypted_content"],
            "temperature": sampling.temperature,
            "top_p": sampling.top_p,
            "max_output_tokens": sampling.max_tokens,
            "reasoning": {"effort": sampling.reasoning_effort} if sampling.reasoning_effort else None,
        }
    )


def write_tool(name: str, description: str, parameters: Json) -> Json:
    # Strict mode is the default here, and it would make every optional argument required.
    return {
        "type": "function",
        "name": name,
        "description": description,
        "parameters": parameters,
        "strict": False,
    }


def write_messages(messages: Sequence[Message]) -> Json:
    items: list[Json] = []
    for message in messages:
        if message.role == "assistant":
            items += _write_assistant(message)
        elif message.role == "tool":
            items.append(
                {
                    "type": "function_call_output",
                    "call_id": message.call_id,
                    "output": _write_content(message),
                }
            )
        else:
            items.append({"role": message.role, "content": _write_content(message)})
    return {"input": items}


def _write_content(message: Message) -> str | list[Json]:
    if not any(isinstance(part, Picture) for part in message.content):
        return parts.filled_text(message)
    return [
        {"type": "input_text", "text": part}
        if isinstance(part, str)
        else {"type": "input_image", "image_url": parts.data_url(part), "detail": "auto"}
        for part in parts.filled_parts(message)
    ]


def _write_assistant(message: Message) -> list[Json]:
    """The items as they came and in their order, with each call in its mended form."""
    calls = iter(message.calls)
    items: list[Json] = []
    if "responses" not in message.extra and message.text.strip():
        items.append({"role": "assistant", "content": message.text})
    for item in message.extra.get("responses", ()):
        if item["type"] not in CALLS:
            items.append(item)
        elif call := next(calls, None):
            # A call that was passed through in another form goes back as a plain function's.
            plain = item["type"] == "function_call" and "namespace" not in item
            items.append((item if plain else {}) | _write_call(call))
    items += map(_write_call, calls)
    # Reasoning is refused without the item that it led to.
    while items and items[-1].get("type") == "reasoning":
        items.pop()
    return items or [{"role": "assistant", "content": parts.EMPTY}]


def _write_call(call: ToolCall) -> Json:
    arguments = dumps(call.arguments).decode()
    return {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": arguments}


def read_reply(body: Json) -> Reply:
    items = [parts.without_nulls(item) for item in body["output"]]
    text = "\n".join(_read_text(item, "content") for item in items if item["type"] == "message")
    thoughts = [
        _read_text(item, "content") or _read_text(item, "summary")
        for item in items
        if item["type"] == "reasoning"
    ]
    calls = [read_item_call(item) for item in items if item["type"] in CALLS]
    filtered = (body.get("incomplete_details") or {}).get("reason") == "content_filter"
    if filtered and not (text or calls):
        text = parts.REFUSED
    # Nothing is stored, so the server could not look up reasoning that came as a bare id.
    kept = [
        item
        for item in items
        if item["type"] != "reasoning" or item.get("encrypted_content") or item.get("content")
    ]
    if len(kept) < len(items):
        kept = [{key: value for key, value in item.items() if key != "id"} for item in kept]
    kept = [item for item in kept if item["type"] != "message" or _read_text(item, "content").strip()]
    message = parts.read_message(text, "\n".join(filter(None, thoughts)), calls, {"responses": kept})
    return Reply(message, read_usage(body), cut_off=body.get("status") == "incomplete" and not filtered)


def read_item_call(item: Json) -> ToolCall:
    arguments = item.get("arguments") if item["type"] == "function_call" else {"input": item.get("input")}
    return parts.read_call(item.get("call_id"), flat_name(item), arguments)


def flat_name(item: Json) -> str:
    """The name of a tool or a call, with its namespace if it has one."""
    namespace, name = item.get("namespace"), item.get("name") or ""
    return f"{namespace.rstrip('_')}__{name}" if namespace else str(name)


def _read_text(item: Json, field: str) -> str:
    return "".join(part.get("text") or part.get("refusal") or "" for part in item.get(field, ()))


def read_usage(body: Json) -> Usage:
    usage = body.get("usage") or {}
    return Usage(
        tokens_in=parts.read_count(usage, "input_tokens"),
        tokens_out=parts.read_count(usage, "output_tokens"),
        tokens_cached=parts.read_count(usage, "input_tokens_details", "cached_tokens"),
        tokens_cache_written=parts.read_count(usage, "input_tokens_details", "cache_write_tokens"),
        tokens_reasoning=parts.read_count(usage, "output_tokens_details", "reasoning_tokens"),
    )


class Stream:
    def __init__(self) -> None:
        self.body: Json = {}
        self.complete = self.ended = False
        self._items: list[Json] = []

    def add(self, event: Json) -> None:
        kind = event.get("type")
        if kind == "response.output_item.done":
            self._items.append(event["item"])
        elif kind in ("response.completed", "response.incomplete", "response.failed"):
            # Some servers leave the output out of the last event.
            self.body = event["response"] | {"output": event["response"].get("output") or self._items}
            self.complete = self.ended = True
