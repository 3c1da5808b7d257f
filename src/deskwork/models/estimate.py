"""Guessing usage for a server that reports none, so that token limits still hold."""

from collections.abc import Iterable

from deskwork.config.content import Picture
from deskwork.config.jsontext import dumps
from deskwork.models.messages import Message

BYTES_PER_TOKEN = 4
TOKENS_PER_PICTURE = 1000


def tokens_sent(messages: Iterable[Message], payload: bytes) -> int:
    pictures = [part for message in messages for part in message.content if isinstance(part, Picture)]
    as_base64 = sum(len(picture.data) * 4 // 3 for picture in pictures)
    return max(1, (len(payload) - as_base64) // BYTES_PER_TOKEN) + len(pictures) * TOKENS_PER_PICTURE


def tokens_said(message: Message) -> int:
    calls = [(call.name, call.broken or call.arguments) for call in message.calls]
    return len(dumps([message.text, message.reasoning, *calls])) // BYTES_PER_TOKEN
