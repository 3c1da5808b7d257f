from datetime import date
from typing import Literal

from pydantic import BaseModel

FieldKind = Literal["text", "email", "number", "date", "choice", "checkbox"]


class FormField(BaseModel):
    name: str
    label: str
    kind: FieldKind = "text"
    required: bool = True
    options: list[str] = []
    minimum: int | None = None
    maximum: int | None = None


class Form(BaseModel):
    id: int
    title: str
    closes_on: date | None
    fields: list[FormField]


class WebPage(BaseModel):
    url: str
    redirected_from: str | None
    site: str
    menu: str
    title: str
    published_on: date
    updated_on: date | None
    part: int
    parts: int
    text: str
    forms: list[Form]


class Hit(BaseModel):
    url: str
    title: str
    date: date
    snippet: str
    has_every_word: bool


class Passage(BaseModel):
    part: int
    text: str


class Receipt(BaseModel):
    reference: int
    message: str


class Bookmark(BaseModel):
    id: int
    url: str
    title: str
    folder: str
