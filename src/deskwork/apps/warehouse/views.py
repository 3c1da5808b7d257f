from pydantic import BaseModel

from deskwork.apps.warehouse.engine import Value
from deskwork.apps.warehouse.source import Column


class TableSummary(BaseModel):
    name: str
    description: str
    columns: list[str]


class TableDescription(BaseModel):
    name: str
    description: str
    rows: int
    currency: str
    columns: list[Column]
    sample: list[list[Value]]


class Rows(BaseModel):
    columns: list[str]
    rows: list[list[Value]]
    truncated: bool


class Export(BaseModel):
    path: str
    columns: list[str]
    rows: int
