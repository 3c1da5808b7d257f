"""The pieces of a message that every dialect reads and writes alike."""

import re
from base64 import b64encode
from functools import lru_cache

from deskwork.config.content import Part, Picture
from deskwork.models.messages import Json, Message, ToolCall
from deskwork.models.wire_json import read_arguments, well_formed

EMPTY = "(empty)"
"""Stands in for no content, which servers refuse."""
REFUSED = "The model refused to answer."

# Some chat templates write the opening tag themselves, and a reply that was cut off lacks the closing one.
# The last group is text to keep. Taking it in one piece spares a search from each tag that is never closed.
_THINKING = re.compile(
    r"\A((?:(?!<think>).)*?)</think>|(?:\A\s*)?<think>(.*?)</think>|\A\s*<think>(.*)|(<think>.*)", re.DOTALL
)


def read_message(text: str, reasoning: str, calls: list[ToolCall], extra: Json) -> Message:
    text = well_formed(text)
    if "think>" in text:
        inline = ["".join(groups[:3]).strip() for groups in _THINKING.findall(text)]
        reasoning = "\n".join(filter(None, [reasoning, *inline]))
        text = _THINKING.sub(r"\4", text).strip()
    content = (text,) if text.strip() else ()
    return Message("assistant", content, tuple(calls), reasoning=well_formed(reasoning), extra=extra)


def read_call(call_id: object, name: object, arguments: object, extra: Json | None = None) -> ToolCall:
    parsed, broken = read_arguments(arguments)
    return ToolCall(
        well_formed(str(call_id or "")), well_formed(str(name or "")), parsed, broken, extra or {}
    )


def read_count(usage: Json, *path: str) -> int:
    """A token count; 0 when any step of its path is missing or null."""
    for step in path[:-1]:
        usage = usage.get(step) or {}
    return max(0, int(usage.get(path[-1]) or 0))


def filled_parts(message: Message) -> list[Part]:
    return [part for part in message.content if isinstance(part, Picture) or part.strip()] or [EMPTY]


def filled_text(message: Message) -> str:
    text = message.text
    return text if text and not text.isspace() else EMPTY


@lru_cache(maxsize=64)
def base64_of(picture: Picture) -> str:
    return b64encode(picture.data).decode()


def data_url(picture: Picture) -> str:
    return f"data:{picture.media_type};base64,{base64_of(picture)}"


def without_nulls(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value is not None}
