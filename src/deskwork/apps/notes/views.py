from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

PREVIEW_CHARACTERS = 100


def _opening(body: str) -> str:
    return body if len(body) <= PREVIEW_CHARACTERS else f"{body[:PREVIEW_CHARACTERS]}…"


class Heading(BaseModel):
    id: int
    title: str
    owner: str
    folder: str
    tags: list[str]
    is_pinned: bool
    updated_at: datetime


class Summary(Heading):
    preview: Annotated[str, Field(validation_alias="body"), AfterValidator(_opening)]


class Note(Heading):
    body: str
    in_bin: bool
    viewers: list[str]
    editors: list[str]
    created_at: datetime
    updated_by: str


class Version(BaseModel):
    id: int
    written_at: datetime
    written_by: str
    title: str
    body: str


class Count(BaseModel):
    name: str
    notes: int


class Overview(BaseModel):
    folders: list[Count]
    tags: list[Count]
