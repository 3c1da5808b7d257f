"""Making a conversation fit to send, so that nothing an agent did gets the request refused."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from deskwork.config.content import Picture
from deskwork.models.messages import Message, ToolCall

TOOL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
NOT_SHOWN = "[A picture was here, but it cannot be shown to you.]"
NOT_RUN = "This call was not run."


def sendable(messages: Sequence[Message], valid_id: re.Pattern[str]) -> list[Message]:
    """Give every call a valid name, an id of its own and exactly one result, right after its message."""
    sent: list[Message] = []
    taken: set[str] = set()
    waiting: list[tuple[str, str]] = []  # the id that the caller knows, and the one that is sent
    held: list[Message] = []

    def close_turn() -> None:
        sent.extend(Message("tool", (NOT_RUN,), call_id=sent_id, is_error=True) for _, sent_id in waiting)
        sent.extend(held)
        waiting.clear()
        held.clear()

    for message in messages:
        if message.role == "assistant":
            close_turn()
            calls = tuple(map(_validly_named, with_own_ids(message.calls, taken, valid_id)))
            waiting += [(old.id, new.id) for old, new in zip(message.calls, calls, strict=True)]
            sent.append(message if calls == message.calls else replace(message, calls=calls))
        elif message.role != "tool":
            held.append(message)
        elif ids := next((ids for ids in waiting if ids[0] == message.call_id), None):
            waiting.remove(ids)
            sent.append(message if ids[1] == message.call_id else replace(message, call_id=ids[1]))
        else:
            held.append(Message("user", message.content))
    close_turn()
    return sent


def with_own_ids(calls: Iterable[ToolCall], taken: set[str], valid_id: re.Pattern[str]) -> list[ToolCall]:
    """Replace the ids that are missing, invalid or `taken`, and add the rest to `taken`."""
    distinct = []
    for call in calls:
        if call.id in taken or not valid_id.fullmatch(call.id):
            # Nine letters and digits, because Mistral's templates take nothing else.
            made = (f"call{number:05}" for number in count(len(taken)))
            call = replace(call, id=next(new for new in made if new not in taken))
        taken.add(call.id)
        distinct.append(call)
    return distinct


def has_pictures(messages: Iterable[Message]) -> bool:
    return any(isinstance(part, Picture) for message in messages for part in message.content)


def without_pictures(message: Message) -> Message:
    if not has_pictures([message]):
        return message
    return replace(
        message, content=tuple(part if isinstance(part, str) else NOT_SHOWN for part in message.content)
    )


def _validly_named(call: ToolCall) -> ToolCall:
    if TOOL_NAME.fullmatch(call.name):
        return call
    return replace(call, name=re.sub(r"[^A-Za-z0-9_-]", "_", call.name[:64]) or "unnamed")
