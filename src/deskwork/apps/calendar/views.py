from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

Answer = Literal["accepted", "tentative", "declined"]


class _Heading(BaseModel):
    event_id: int
    occurrence: date | None
    title: str
    start: datetime | date
    end: datetime | date
    all_day: bool
    location: str
    room: str
    organiser: str
    my_answer: str
    cancelled: bool


class Summary(_Heading):
    guest_count: int


class Guest(BaseModel):
    email: str
    answer: str
    comment: str


class ChangedOccurrence(BaseModel):
    occurrence: date
    start: datetime | date
    end: datetime | date
    cancelled: bool


class Event(_Heading):
    zone: str
    recurrence: str | None
    busy: bool
    description: str
    guests: list[Guest]
    changed_occurrences: list[ChangedOccurrence]


class Busy(BaseModel):
    start: datetime
    end: datetime


class Availability(BaseModel):
    email: str
    name: str
    zone: str
    working_hours: str
    busy: list[Busy]


class Room(BaseModel):
    name: str
    office: str
    seats: int
    has_video: bool
    busy: list[Busy]
