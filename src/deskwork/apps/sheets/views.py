from datetime import datetime

from pydantic import BaseModel

Shown = str | int | float


class Summary(BaseModel):
    id: int
    name: str
    owner: str
    updated_at: datetime


class TabSummary(BaseModel):
    name: str
    last_row: int
    first_row: list[Shown]
    formulas: int


class Spreadsheet(Summary):
    url: str
    tabs: list[TabSummary]


class Cells(BaseModel):
    row: int
    values: list[Shown]


class Found(Cells):
    tab: str


class Block(BaseModel):
    tab: str
    rows: list[Cells]
    next_range: str | None


class Written(BaseModel):
    tab: str
    range: str
    calculated: dict[str, Shown]
    problems: list[str]
