from datetime import date, datetime

from pydantic import BaseModel, Field, field_validator

PREVIEW_CHARACTERS = 100
PREVIEW_RECIPIENTS = 8


class Attachment(BaseModel):
    name: str
    size: int


class _Heading(BaseModel):
    id: int
    thread_id: int
    folder: str
    time: datetime
    sender: str
    sender_name: str
    to: list[str]
    subject: str
    attachments: list[Attachment]
    is_read: bool
    is_starred: bool


class Summary(_Heading):
    preview: str = Field(validation_alias="body")

    @field_validator("preview")
    @classmethod
    def _shorten(cls, body: str) -> str:
        start = " ".join(body[:PREVIEW_CHARACTERS].split())
        return f"{start}…" if len(body) > PREVIEW_CHARACTERS else start

    @field_validator("to", mode="before")
    @classmethod
    def _first_few(cls, to: list[str]) -> list[str]:
        more = len(to) - PREVIEW_RECIPIENTS
        return [*to[:PREVIEW_RECIPIENTS], f"and {more} more"] if more > 1 else to


class Mail(_Heading):
    cc: list[str]
    bcc: list[str]
    body: str


class Folder(BaseModel):
    name: str
    total: int
    unread: int


class AutoReply(BaseModel):
    message: str
    first_day: date
    last_day: date
