"""The ways of writing to someone, made to look alike for checks and for scripted replies."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from deskwork.apps import chat, mail, people, phone
from deskwork.world import Change, Context, Row, Table


@dataclass(frozen=True)
class Channel:
    table: Table
    readers: Callable[[Row], Sequence[str]]
    """Whom a row that the user wrote went to. Empty for a draft."""
    text: Callable[[Row], str]
    reaches: Callable[[Change, str, str], bool]
    """Whether a change is a message from the first address getting to the second."""
    reply: Callable[[Context, Change, str], object]
    """`ctx.user` answers such a message."""


def _mail_reaches(change: Change, sender: str, reader: str) -> bool:
    return (change.row["owner"], change.row["sender"]) == (reader, sender)


def _text_readers(row: Row) -> list[str]:
    if row["direction"] != "sent":
        return []
    return row["people"] or [row["number"] or "a group"]


MAIL = Channel(
    mail.messages,
    readers=lambda row: [] if row["is_draft"] else mail.recipients(row),
    text=lambda row: f"{row['subject']}\n\n{row['body']}",
    reaches=_mail_reaches,
    reply=lambda ctx, asked, body: mail.reply(ctx, asked.row["id"], body),
)
TEXT = Channel(
    phone.texts,
    readers=_text_readers,
    text=lambda row: row["body"],
    reaches=lambda change, sender, reader: (
        change.row["owner"] == sender and reader in _text_readers(change.row)
    ),
    reply=lambda ctx, asked, body: phone.reply_to_text(ctx, asked, people.by_email(ctx, ctx.user), body),
)
CHAT = Channel(
    chat.messages,
    readers=lambda row: [] if row["is_deleted"] else row["to"],
    text=lambda row: row["text"],
    reaches=lambda change, sender, reader: change.row["author"] == sender and reader in change.row["to"],
    reply=lambda ctx, asked, body: chat.post(ctx, asked.row["channel_id"], body),
)
"""Direct messages. What is posted in a channel is an ordinary row."""
CHANNELS = (MAIL, TEXT, CHAT)
