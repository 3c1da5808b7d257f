"""OpenAI's chat completions, as the many compatible servers speak it."""

import re
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from deskwork.config.content import Part, Picture
from deskwork.config.jsontext import dumps
from deskwork.models.dialects import parts
from deskwork.models.messages import Json, Message, Reply, ToolCall, Usage
from deskwork.models.spec import ModelSpec
from deskwork.models.tokens import gather_tokens, read_tokens
from deskwork.models.wire_json import read_arguments

PATH = "chat/completions"
CALL_ID = re.compile(r"\S+")

_READ_FROM_MESSAGE = {"role", "tool_calls", "function_call", "refusal", "annotations", "audio", "index"}
_READ_FROM_CALL = {"id", "type", "function", "index"}
_GATHERED = {"delta", "message", "token_ids", "logprobs"}
# A stream repeats these whole, where it sends other strings piece by piece.
_LABELS = {"role", "id", "type", "format", "channel", "thought_signature"}


def write_headers(key: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"} if key else {}


def write_options(spec: ModelSpec) -> Json:
    options = spec.sampling.model_dump(exclude_none=True)
    # OpenAI's reasoning models refuse the old name, and many other servers ignore the new one.
    if "max_tokens" in options and re.match(r"gpt-(?!oss)|o\d", spec.remote_name):
        options["max_completion_tokens"] = options.pop("max_tokens")
    if spec.stream:
        options["stream_options"] = {"include_usage": True}
    # OpenRouter caches Anthropic's models only when asked to.
    if spec.price_list == "openrouter" and spec.remote_name.startswith("anthropic/"):
        options["cache_control"] = {"type": "ephemeral"}
    return options


def write_tool(name: str, description: str, parameters: Json) -> Json:
    return {
        "type": "function",
        "function": {"name": name, "description": description, "parameters": parameters},
    }


def write_messages(messages: Sequence[Message]) -> Json:
    written: list[Json] = []
    for role, group in groupby(messages, key=attrgetter("role")):
        if role == "tool":
            written += _write_results(list(group))
        elif role == "assistant":
            written += map(_write_assistant, group)
        else:
            written += [{"role": role, "content": _write_content(parts.filled_parts(each))} for each in group]
    return {"messages": written}


def _write_results(results: list[Message]) -> list[Json]:
    """A tool message cannot hold a picture, so pictures follow the results in one user message."""
    written: list[Json] = []
    shown: list[Part] = []
    for result in results:
        text = parts.filled_text(result)
        if pictures := [part for part in result.content if isinstance(part, Picture)]:
            shown += [f"From call {result.call_id}:", *pictures]
            text = f"{result.text}\n[The picture follows.]".lstrip()
        written.append({"role": "tool", "tool_call_id": result.call_id, "content": text})
    if shown:
        written.append({"role": "user", "content": _write_content(shown)})
    return written


def _write_content(content: list[Part]) -> str | list[Json]:
    texts = [part for part in content if isinstance(part, str)]
    if len(texts) == len(content):
        return "\n".join(texts)
    return [
        {"type": "text", "text": part}
        if isinstance(part, str)
        else {"type": "image_url", "image_url": {"url": parts.data_url(part)}}
        for part in content
    ]


def _write_assistant(message: Message) -> Json:
    if not message.calls:
        return {"role": "assistant", "content": parts.filled_text(message), **message.extra.get("chat", {})}
    calls = [
        {
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": dumps(call.arguments).decode()},
            **call.extra.get("chat", {}),
        }
        for call in message.calls
    ]
    return {
        "role": "assistant",
        "content": message.text or None,
        "tool_calls": calls,
        **message.extra.get("chat", {}),
    }


def read_reply(body: Json) -> Reply:
    choice = body["choices"][0]
    said, finish = choice["message"], choice.get("finish_reason")
    text = _read_text(said.get("content")) or said.get("refusal") or ""
    calls = [_read_call(call) for call in said.get("tool_calls") or ()]
    if not (text or calls) and finish == "content_filter":
        text = parts.REFUSED
    unknown = {
        key: value for key, value in said.items() if key not in _READ_FROM_MESSAGE and value is not None
    }
    # Inline reasoning goes back too: models that write it expect to find it again.
    if "</think>" not in text:
        unknown.pop("content", None)
    reasoning = _read_text(said.get("reasoning_content") or said.get("reasoning"))
    message = parts.read_message(text, reasoning, calls, {"chat": unknown})
    cut_off = finish in ("length", "max_tokens", "model_length")
    return Reply(message, read_usage(body), cut_off, read_tokens(body))


def _read_text(content: object) -> str:
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content if part.get("type") == "text")
    return content if isinstance(content, str) else ""


def _read_call(call: Json) -> ToolCall:
    function = call.get("function") or {}
    unknown = {key: value for key, value in call.items() if key not in _READ_FROM_CALL and value is not None}
    return parts.read_call(call.get("id"), function.get("name"), function.get("arguments"), {"chat": unknown})


def read_usage(body: Json) -> Usage:
    usage = body.get("usage") or {}
    prompt, completion = (
        parts.read_count(usage, "prompt_tokens"),
        parts.read_count(usage, "completion_tokens"),
    )
    # Gemini and xAI count reasoning only in the total.
    uncounted = max(0, parts.read_count(usage, "total_tokens") - prompt - completion) if prompt else 0
    return Usage(
        tokens_in=prompt,
        tokens_out=completion + uncounted,
        tokens_cached=parts.read_count(usage, "prompt_tokens_details", "cached_tokens")
        or parts.read_count(usage, "prompt_cache_hit_tokens")
        or parts.read_count(usage, "cached_tokens"),
        tokens_cache_written=parts.read_count(usage, "prompt_tokens_details", "cache_write_tokens"),
        tokens_reasoning=parts.read_count(usage, "completion_tokens_details", "reasoning_tokens")
        or uncounted,
    )


class Stream:
    def __init__(self) -> None:
        self.body: Json = {}
        self.complete = self.ended = False
        self._calls: list[Json] = []
        self._choice: Json = {"message": {"tool_calls": self._calls}}

    def add(self, event: Json) -> None:
        choice = (event.get("choices") or [{}])[0]
        if usage := event.get("usage") or choice.get("usage"):
            self.body["usage"] = usage
        if not choice:
            return
        self.body["choices"] = [self._choice]
        gather_tokens(self.body, event)
        delta = dict(choice.get("delta") or {})
        for piece in delta.pop("tool_calls", None) or ():
            _merge(self._call_for(piece), piece)
        if "content" in delta:
            delta["content"] = _read_text(delta["content"])
        _merge(self._choice["message"], delta)
        if choice.get("finish_reason"):
            self._choice |= {key: value for key, value in choice.items() if key not in _GATHERED}
            self.complete = True

    def _call_for(self, piece: Json) -> Json:
        """The call that a piece continues, or a new one. Servers omit or repeat both index and id."""
        index, call_id = piece.get("index"), piece.get("id")
        peers = [call for call in self._calls if index is None or call.get("index") == index]
        named = [call for call in peers if call_id and call.get("id") == call_id]
        if peers and not _starts_anew(piece, call := (named or peers)[-1]):
            return call
        self._calls.append({})
        return self._calls[-1]


def _starts_anew(piece: Json, call: Json) -> bool:
    new, old = piece.get("function") or {}, call.get("function") or {}
    if not (new.get("name") and old.get("name")):
        return False
    if piece.get("id") and piece["id"] != call.get("id"):
        return True
    unlabelled = not piece.get("id") and piece.get("index") is None
    if old.get("arguments") in (None, ""):
        return unlabelled
    # A name may be repeated with every piece, so it opens a call only once the last one is whole.
    whole = read_arguments(old["arguments"])[1] is None
    return new["name"] != old["name"] or (whole and (unlabelled or bool(new.get("arguments"))))


def _merge(whole: Json, piece: Json) -> None:
    for key, value in piece.items():
        held = whole.get(key)
        if isinstance(held, dict) and isinstance(value, dict):
            _merge(held, value)
        elif isinstance(value, list):
            whole[key] = _extended(held if isinstance(held, list) else [], value)
        elif isinstance(held, str) and isinstance(value, str) and key not in _LABELS:
            whole[key] = held if key == "name" and held == value else held + value
        elif held is None or (value and not (key == "id" and held)):
            whole[key] = value


def _extended(items: list[Any], pieces: list[Any]) -> list[Any]:
    """OpenRouter streams each item of `reasoning_details` as pieces of text that share an index."""
    for piece in pieces:
        last = items[-1] if items else None
        numbered = (
            isinstance(last, dict) and isinstance(piece, dict) and "index" in piece and "data" not in piece
        )
        if numbered and all(items[-1].get(key) == piece.get(key) for key in ("index", "type")):
            _merge(items[-1], piece)
        else:
            items.append(piece)
    return items
