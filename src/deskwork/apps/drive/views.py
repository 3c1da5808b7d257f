from datetime import datetime
from typing import Literal

from pydantic import BaseModel

Kind = Literal["folder", "file", "spreadsheet"]
Role = Literal["viewer", "commenter", "editor"]
Standing = Literal["viewer", "commenter", "editor", "owner"]
Link = Literal["off", "company", "anyone"]


class Item(BaseModel):
    id: int
    kind: Kind
    name: str
    path: str
    folder_id: int | None
    owner: str
    size: int | None
    updated_at: datetime


class Details(Item):
    your_role: Standing | None
    url: str
    link: Link
    link_role: Role | None
    version: int | None
    created_at: datetime
    updated_by: str
    in_bin: bool
    open_comments: int


class Version(BaseModel):
    version: int
    size: int
    author: str
    time: datetime


class Share(BaseModel):
    grantee: str
    role: Standing
    is_outsider: bool


class Access(Share):
    name: str | None
    inherited_from: int | None


class Exposure(Item):
    link: Link
    link_role: Role | None
    shares: list[Share]


class Archive(Item):
    files: int
    left_out: list[str]


class Comment(BaseModel):
    id: int
    author: str
    text: str
    time: datetime
    is_resolved: bool
