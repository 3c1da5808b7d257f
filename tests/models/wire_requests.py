"""The scripted server's reading of a request, with the rules that the real servers enforce."""

import json
import re
from dataclasses import dataclass, field


class Invalid(Exception):
    """A real server would answer 400."""


@dataclass
class Seen:
    dialect: str
    body: dict
    headers: dict
    query: dict
    size: int
    client_port: int = 0
    system: str = ""
    user_messages: list = field(default_factory=list)
    assistant_turns: int = 0
    tool_results: list = field(default_factory=list)
    tool_names: list = field(default_factory=list)
    pictures: int = 0

    @property
    def model(self):
        return self.body["model"]

    @property
    def stream(self):
        return self.body.get("stream", False)


def read_request(dialect, data, headers, query):
    try:
        body = json.loads(data, parse_constant=lambda name: _require(False, f"{name} is not JSON"))
        json.dumps(body, ensure_ascii=False).encode()  # fails on a lone surrogate
        seen = Seen(
            dialect, body, {name.lower(): value for name, value in headers.items()}, dict(query), len(data)
        )
        _require(seen.model, "model is required")
        _require(body.get("tools") != [], "tools must not be empty")
        calls = _Calls()
        {"chat": _read_chat, "responses": _read_responses, "anthropic": _read_anthropic}[dialect](seen, calls)
        calls.settle()
        _require(seen.user_messages, "a user message is required")
    except (KeyError, TypeError, ValueError) as error:
        raise Invalid(f"malformed body: {error!r}") from error
    return seen


def _require(condition, message):
    if not condition:
        raise Invalid(message)


class _Calls:
    def __init__(self):
        self.used, self.open = set(), set()

    def make(self, call_id, name, arguments):
        _require(call_id and call_id not in self.used, "call ids must be unique")
        _require_name(name)
        _require(isinstance(arguments, dict), "arguments must be an object")
        self.used.add(call_id)
        self.open.add(call_id)

    def answer(self, call_id):
        _require(call_id in self.open, "a result has no call")
        self.open.remove(call_id)

    def settle(self):
        _require(not self.open, "a call has no result")


def _require_name(name):
    _require(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name), "a tool's name does not match the pattern")


def _add_tool(seen, name, schema):
    _require_name(name)
    _require(schema["type"] == "object", "a tool takes an object")
    _check_schema(schema)
    seen.tool_names.append(name)
    _require(seen.dialect == "anthropic" or len(seen.tool_names) <= 128, "tools: at most 128")


def _check_schema(schema):
    if isinstance(schema, dict):
        _require("$ref" not in schema, "$ref is not supported")
        _require(schema.get("type") != "array" or "items" in schema, "an array needs items")
        schema = list(schema.values())
    for inner in schema if isinstance(schema, list) else ():
        _check_schema(inner)


def _text(seen, content, text_type="text", picture_type=None):
    if isinstance(content, str):
        return content
    _require(all(part["type"] in (text_type, picture_type) for part in content), "a part has the wrong type")
    seen.pictures += sum(part["type"] == picture_type for part in content)
    texts = [part["text"] for part in content if part["type"] == text_type]
    _require(all(text.strip() for text in texts), "text blocks must not be blank")
    return "\n".join(texts)


def _read_chat(seen, calls):
    _require(seen.stream or "stream_options" not in seen.body, "stream_options needs stream")
    for tool in seen.body.get("tools", ()):
        _add_tool(seen, tool["function"]["name"], tool["function"]["parameters"])
    for message in seen.body["messages"]:
        if message["role"] == "tool":
            calls.answer(message["tool_call_id"])
            seen.tool_results.append(_text(seen, message["content"]))
            continue
        calls.settle()
        if message["role"] == "assistant":
            seen.assistant_turns += 1
            _require(message.get("content") or message.get("tool_calls"), "an assistant message is empty")
            _require(message.get("tool_calls") != [], "tool_calls must not be empty")
            for call in message.get("tool_calls", ()):
                calls.make(call["id"], call["function"]["name"], json.loads(call["function"]["arguments"]))
        elif message["role"] == "system":
            seen.system += _text(seen, message["content"])
        else:
            text = _text(seen, message["content"], picture_type="image_url")
            # Pictures that follow tool results are not the user speaking, in any dialect.
            if not (seen.tool_results and text.startswith("From call ")):
                seen.user_messages.append(text)


def _read_responses(seen, calls):
    _require(seen.body["store"] is False, "this server stores nothing")
    for tool in seen.body.get("tools", ()):
        _add_tool(seen, tool["name"], tool["parameters"])
    items = seen.body["input"]
    speakers = [item.get("role") or ("tool" if "output" in item else "assistant") for item in items]
    for item, before, speaker, after in zip(
        items, [None, *speakers], speakers, [*speakers[1:], None], strict=False
    ):
        seen.assistant_turns += speaker == "assistant" != before
        if item.get("type") == "reasoning":
            _require(item.get("encrypted_content"), "the reasoning item was not stored")
            _require(after == "assistant", "reasoning came without its following item")
        elif item.get("type") == "function_call":
            calls.make(item["call_id"], item["name"], json.loads(item["arguments"]))
        elif speaker == "tool":
            calls.answer(item["call_id"])
            seen.tool_results.append(_text(seen, item["output"], "input_text", "input_image"))
        elif speaker == "assistant":
            _require(_text(seen, item["content"], "output_text"), "an assistant message is empty")
        elif speaker == "system":
            seen.system += _text(seen, item["content"], "input_text")
        else:
            seen.user_messages.append(_text(seen, item["content"], "input_text", "input_image"))


def _read_anthropic(seen, calls):
    _require(seen.headers["anthropic-version"] and seen.body["max_tokens"], "max_tokens is required")
    _require(json.dumps(seen.body).count('"cache_control":') <= 4, "at most 4 blocks may be cached")
    seen.system = _text(seen, seen.body.get("system", ""))
    for tool in seen.body.get("tools", ()):
        _add_tool(seen, tool["name"], tool["input_schema"])
    for turn in seen.body["messages"]:
        blocks = turn["content"]
        blocks = [{"type": "text", "text": blocks}] if isinstance(blocks, str) else blocks
        _require(blocks, "content must not be empty")
        {"assistant": _read_anthropic_answer, "user": _read_anthropic_question}[turn["role"]](
            seen, calls, blocks
        )


def _read_anthropic_answer(seen, calls, blocks):
    calls.settle()
    seen.assistant_turns += 1
    _require(blocks[-1]["type"] != "thinking", "a turn cannot end in thinking")
    for block in blocks:
        if block["type"] == "thinking":
            _require(block["signature"] == "signed", "the thinking block's signature is wrong")
        elif block["type"] == "tool_use":
            _require(re.fullmatch(r"[a-zA-Z0-9_-]+", block["id"]), "an id does not match the pattern")
            calls.make(block["id"], block["name"], block["input"])
        else:
            _text(seen, [block])


def _read_anthropic_question(seen, calls, blocks):
    results = [block for block in blocks if block["type"] == "tool_result"]
    _require(blocks[: len(results)] == results, "results must come first")
    for result in results:
        calls.answer(result["tool_use_id"])
        picture_type = None if result.get("is_error") else "image"
        seen.tool_results.append(_text(seen, result["content"], picture_type=picture_type))
    calls.settle()
    if rest := blocks[len(results) :]:
        seen.user_messages.append(_text(seen, rest, picture_type="image"))
