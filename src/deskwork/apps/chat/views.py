from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

Kind = Literal["public", "private", "direct"]
Emoji = Literal[
    "thumbs_up", "thumbs_down", "check", "cross", "eyes", "heart", "laugh", "party", "thanks", "raised_hand",
    "one", "two", "three", "four",
]  # fmt: skip


class Channel(BaseModel):
    id: int
    kind: Kind
    name: str | None
    people: list[str]
    topic: str
    owner: str | None
    is_archived: bool
    is_member: bool
    member_count: int
    unread: int
    last_message_at: datetime | None


class Person(BaseModel):
    email: str
    name: str
    title: str
    status: str
    status_until: date | None


class Reaction(BaseModel):
    emoji: Emoji
    people: list[str]


class Message(BaseModel):
    id: int
    channel_id: int
    channel: str | None
    to: list[str]
    thread_id: int | None
    author: str
    author_name: str
    time: datetime
    text: str
    edited_at: datetime | None
    is_pinned: bool
    replies: int
    reactions: list[Reaction]
