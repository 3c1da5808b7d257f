"""A harness's request in no dialect, and the pieces that every dialect reads and writes alike."""

import re
from base64 import b64decode
from dataclasses import dataclass, field
from typing import Any

from deskwork.config.content import Part, Picture
from deskwork.config.jsontext import dumps
from deskwork.models.history import NOT_SHOWN, TOOL_NAME
from deskwork.models.messages import Json, Message, ToolCall
from deskwork.models.schemas import plain_schema

_DATA_URL = re.compile(r"data:(image/(?:png|jpeg|gif|webp));base64,(.*)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class OfferedTool:
    name: str
    description: str
    parameters: Json
    origin: Json = field(default_factory=dict)
    """The fields that mark a call to it in the harness's dialect, where the name alone does not."""


@dataclass(frozen=True, slots=True)
class Asked:
    messages: list[Message]
    tools: list[OfferedTool]
    body: Json
    """The request as it came, less the tools that a provider would run itself, such as a web search."""


def read_tool(name: str, described: Json, parameters: Json | None, origin: Json | None = None) -> OfferedTool:
    if not TOOL_NAME.fullmatch(name):
        raise ValueError(f"a tool cannot be named {name[:100]!r}")
    description = str(described.get("description") or "")
    return OfferedTool(name, description, plain_schema(parameters or {}), origin or {})


def asked(messages: list[Message], tools: list[OfferedTool], body: Json, kept_tools: list[Json]) -> Asked:
    """Many chat templates take one system message, at the start. A later one becomes the user's."""
    start = next((number for number, each in enumerate(messages) if each.role != "system"), len(messages))
    system = "\n\n".join(message.text for message in messages[:start])
    rest = [Message("user", each.content) if each.role == "system" else each for each in messages[start:]]
    if not any(message.role == "user" for message in rest):
        raise ValueError("it has no user message")
    others = {key: value for key, value in body.items() if key != "tools"}
    return Asked(
        [Message("system", (system,)), *rest], tools, others | {"tools": kept_tools} if kept_tools else others
    )


def read_content(content: Any) -> tuple[Part, ...]:
    if not content or isinstance(content, str):
        return (content,) if content else ()
    return tuple(filter(None, map(_read_part, content)))


def _read_part(part: Json) -> Part | None:
    if "image" not in part["type"]:
        return str(part.get("text") or part.get("refusal") or "")
    source = part.get("source") or part.get("image_url") or {}
    if isinstance(source, dict) and "data" in source:
        source = f"data:{source['media_type']};base64,{source['data']}"
    inline = _DATA_URL.fullmatch(source if isinstance(source, str) else source.get("url", ""))
    return Picture(b64decode(inline[2]), inline[1]) if inline else NOT_SHOWN


def appended(content: Any, text: str) -> str | list[Json]:
    if isinstance(content, list):
        return [*content, {"type": "text", "text": text}]
    return f"{content}\n\n{text}" if content else text


def arguments_text(call: ToolCall) -> str:
    """Broken arguments stay broken: what to tell the model is the harness's choice."""
    return dumps(call.arguments).decode() if call.broken is None else call.broken
