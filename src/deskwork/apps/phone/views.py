from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

Direction = Literal["sent", "received"]
CallKind = Literal["incoming", "outgoing", "missed"]
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]


class Party(BaseModel):
    number: str
    name: str | None


class Attachment(BaseModel):
    name: str


class Message(BaseModel):
    id: int
    time: datetime
    direction: Direction
    number: str | None
    name: str | None = None
    group_id: int | None
    body: str
    attachments: list[Attachment]
    is_read: bool


class Group(BaseModel):
    id: int
    name: str
    members: list[Party]


class Conversation(BaseModel):
    number: str | None
    group_id: int | None
    name: str | None
    unread: int
    last_time: datetime
    last_text: str


class Call(BaseModel):
    id: int
    time: datetime
    kind: CallKind
    number: str
    name: str | None = None
    seconds: int


class Voicemail(BaseModel):
    id: int
    time: datetime
    number: str
    name: str | None = None
    transcript: str
    is_read: bool


class Alarm(BaseModel):
    id: int
    time: str
    days: list[Weekday]
    day: date | None
    label: str
    is_on: bool
    snooze_minutes: int
    next_ring: datetime | None


class DoNotDisturb(BaseModel):
    is_on: bool
    starts: datetime | None
    ends: datetime | None
    is_silent_now: bool
    allowed: list[Party]


class Settings(BaseModel):
    number: str
    do_not_disturb: DoNotDisturb
    blocked: list[Party]
