"""Chat messages and tools as trainers hold them. A half-trained model may have put anything in a message."""

from collections.abc import Hashable, Mapping, Sequence, Set
from dataclasses import replace
from functools import lru_cache
from typing import Any, cast

import orjson

from deskwork.config.errors import UsageError
from deskwork.config.jsontext import dumps
from deskwork.models.dialects import chat, parts
from deskwork.models.history import sendable, with_own_ids
from deskwork.models.messages import Json, Message, Reply, ToolCall, ToolSchema
from deskwork.models.schemas import plain_schema
from deskwork.models.wire_json import well_formed


def read_reply(message: object, cut_off: bool, earlier_ids: Set[str]) -> Reply:
    """What is no text is left out, and what is no call becomes one that will be refused."""
    said = {"content": message} if isinstance(message, str) else _fields(message)
    if "choices" in said:
        raise UsageError("This is a whole completion. Give `step` its `choices[0].message`.")
    texts = {name: _text(said.get(name)) or None for name in ("content", "reasoning_content", "reasoning")}
    reply = chat.read_reply({"choices": [{"message": texts}]})
    listed = said.get("tool_calls") or ()
    calls = [_call(each) for each in (listed if isinstance(listed, list | tuple) else [listed])]
    # An id that the trainer gave is kept even if it was used before, since their own history has it.
    taken = set(earlier_ids) - {call.id for call in calls}
    named = with_own_ids(calls, taken, chat.CALL_ID)
    return replace(reply, message=replace(reply.message, calls=tuple(named)), cut_off=cut_off)


def write_messages(messages: Sequence[Message]) -> list[Json]:
    """Just as a run sends them. Each call must come with its result."""
    written: list[Json] = chat.write_messages(sendable(messages, chat.CALL_ID))["messages"]
    return written


def write_tools(tools: Sequence[ToolSchema]) -> list[Json]:
    """A copy each time, since trainers edit what they are given."""
    return [orjson.loads(_written(cast(Hashable, tool))) for tool in tools]


@lru_cache(maxsize=4096)
def _written(tool: ToolSchema) -> bytes:
    return dumps(chat.write_tool(tool.name, tool.description, plain_schema(tool.parameters)))


def _fields(value: Any) -> Mapping[str, Any]:
    if hasattr(value, "model_dump"):  # The `openai` package's objects.
        value = value.model_dump()
    return value if isinstance(value, Mapping) else {}


def _text(content: object) -> str:
    if isinstance(content, list | tuple):
        texts = (each.get("text") for each in map(_fields, content) if each.get("type", "text") == "text")
        content = "".join(text for text in texts if isinstance(text, str))
    return well_formed(content) if isinstance(content, str) else ""


def _call(value: object) -> ToolCall:
    call = _fields(value)
    function = _fields(call.get("function")) or call
    call_id, name = _text(call.get("id")), _text(function.get("name"))
    try:
        return parts.read_call(call_id, name, function.get("arguments"))
    except (TypeError, ValueError, RecursionError):  # Python values that JSON has no form for.
        return ToolCall(call_id, name, {}, broken="(not JSON)")
