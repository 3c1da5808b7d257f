from datetime import datetime

from pydantic import BaseModel


class Space(BaseModel):
    key: str
    name: str
    description: str
    only_for: str | None


class Heading(BaseModel):
    id: int
    space: str
    parent_id: int | None
    title: str
    is_archived: bool
    labels: list[str]
    version: int
    updated_by: str
    updated_at: datetime


class Hit(Heading):
    snippet: str


class Branch(Heading):
    children: int


class Article(Branch):
    warning: str | None
    path: list[str]
    created_by: str
    created_at: datetime
    comments: int
    body: str


class RevisionHeading(BaseModel):
    version: int
    title: str
    summary: str
    author: str
    time: datetime


class Revision(RevisionHeading):
    warning: str | None
    body: str


class Comment(BaseModel):
    id: int
    page_id: int
    author: str
    author_name: str
    time: datetime
    text: str
