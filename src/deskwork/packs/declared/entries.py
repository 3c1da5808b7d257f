"""What a task.toml and its reference.toml may hold. docs/packs.md explains each key."""

from typing import Any, Literal

from pydantic import Field, PositiveFloat, field_validator

from deskwork.config.toml_files import TomlTable
from deskwork.language.codes import Lang
from deskwork.tasks.info import Labels, Split
from deskwork.tasks.judging import Criterion

TASK_FILE, REFERENCE_FILE = "task.toml", "reference.toml"
INPUTS, EXPECTED = "inputs", "expected"

DEFAULT_LABELS = Labels(
    domain="general", capabilities=["tool-use"], complexity="L2", intent="act", output="files"
)

Values = dict[str, Any]


class PersonEntry(TomlTable):
    colleague: str | None = None
    head: str | None = None
    name: str | None = None
    email: str | None = None


class RecordsEntry(TomlTable):
    tool: str
    by: str = "user"
    days_ago: int = Field(default=1, ge=0, le=3650)
    rows: list[Values] = Field(default=[])
    csv: str | None = None


class TableEntry(TomlTable):
    key: str
    sheet: str | None = None
    rows: list[Values] = Field(default=[])
    csv: str | None = None
    columns: list[str] | None = None


class CheckEntry(TomlTable):
    name: str = Field(min_length=1)
    kind: Literal["must", "gate", "never", "forbid", "may"] = "must"
    weight: Literal[1, 3, 5] = 3
    says: Any = None

    file: str | None = None
    select: Values | None = None
    editable: Literal[True] | None = None
    exists: Literal[True] | None = None
    gone: Literal[True] | None = None
    count: int | None = None
    reads: list[Any] | None = None
    in_order: list[Any] | None = None
    has: Values | None = None
    cells: Values | None = None
    figures: Values | None = None
    plots: Values | None = None
    by: list[Any] | None = None
    table: TableEntry | None = None
    changed_outside: list[Values] | None = None
    flawed: Literal[True] | None = None

    added: str | None = None
    ever_added: str | None = None
    changed: str | None = None
    removed: str | None = None
    called: str | None = None
    id: Any = None
    also: list[str] = Field(default=[])
    values: Values = Field(default={})
    mailed: str | None = None
    attaching: str | None = None
    told: str | None = None
    answer: Any = None


class TaskEntry(TomlTable):
    request: str
    language: Lang | None = None
    split: Split = "test"
    apps: list[str] = Field(default=[])
    crowded: bool = False
    minutes: PositiveFloat
    price_usd: PositiveFloat
    value_basis: str = "author-estimated"
    labels: Labels = DEFAULT_LABELS
    user: str | None = None
    people: dict[str, PersonEntry] = Field(default={})
    records: list[RecordsEntry] = Field(default=[])
    checks: list[CheckEntry] = Field(min_length=1)
    free: dict[str, str] = Field(default={})
    criteria: list[Criterion] = Field(default=[])

    @field_validator("request")
    @classmethod
    def _written(cls, request: str) -> str:
        if not request.strip():
            raise ValueError("is empty. Write what the user asks, with all that the checks need")
        return request


class CallEntry(TomlTable):
    tool: str
    arguments: Values = Field(default={})


class ReferenceEntry(TomlTable):
    answer: str = ""
    calls: list[CallEntry] = Field(default=[])
