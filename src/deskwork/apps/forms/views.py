from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

from deskwork.apps.forms.questions import Kind, Value

Status = Literal["draft", "open", "closed"]


class Summary(BaseModel):
    id: int
    title: str
    owner: str
    status: Status
    created_at: datetime
    closes_on: date | None
    you_answered: bool


class Asked(BaseModel):
    number: int
    text: str
    kind: Kind
    required: bool
    options: list[str] | None = None
    low: int | None = None
    high: int | None = None


class Form(Summary):
    description: str
    is_anonymous: bool
    editors: list[str]
    invited: int
    questions: list[Asked]
    your_answers: dict[str, Value] | None


class Response(BaseModel):
    respondent: str | None = None
    name: str | None = None
    time: datetime | None = None
    answers: dict[str, Value]


class Invitee(BaseModel):
    email: str
    name: str
    department: str | None


class Tally(BaseModel):
    number: int
    text: str
    answered: int
    counts: dict[str, int] | None = None
    mean: float | None = None
    total: float | None = None


class Results(BaseModel):
    invited: int
    responses: int
    questions: list[Tally]
