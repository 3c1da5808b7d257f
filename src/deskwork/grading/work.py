"""An outcome, arranged for checks to read."""

from collections.abc import Callable, Hashable, Mapping
from copy import copy
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache
from typing import Any, Self

from deskwork import documents
from deskwork.config.errors import AuthoringError, did_you_mean
from deskwork.grading.outcome import Outcome
from deskwork.grading.setting import Setting
from deskwork.world.changes import Change
from deskwork.world.tables import Row, Table

RowId = tuple[str, Any]
Cells = Mapping[str, documents.Value]
"""New values for a workbook's cells, such as `{"Inputs!B2": 5}`."""

_MAX_REMEMBERED_BYTES = 500_000


def read_document(data: bytes, path: str, today: date, changed: Cells | None = None) -> documents.Document:
    """The last few small files are remembered, since a task's inputs recur in every attempt at it."""
    if changed or len(data) > _MAX_REMEMBERED_BYTES:
        return documents.read(data, path, today=today, changed=changed)
    return _remembered(data, path, today)


@lru_cache(maxsize=8)
def _remembered(data: bytes, path: str, today: date) -> documents.Document:
    return documents.read(data, path, today=today)


@dataclass(frozen=True)
class Edit:
    """All that the agent did to one row, step by step. A row that it added has the apps' later steps too."""

    table: Table
    steps: tuple[Change, ...]

    @property
    def id(self) -> RowId:
        return self.table.name, self.row[self.table.key]

    @property
    def row(self) -> Row:
        """As the agent left it, or as it last was."""
        return self.steps[-1].row

    @property
    def is_new(self) -> bool:
        return self.steps[0].before is None

    @property
    def is_gone(self) -> bool:
        return self.steps[-1].after is None or self.table.is_discarded(self.row)

    @property
    def bothered(self) -> list[str]:
        """Those who were told of the row and then dropped from it."""
        told = {person for step in self.steps for person in self.table.audience(step.row)}
        meant = (self.table.audience(row) for row in (self.steps[0].before, self.row) if row)
        return sorted(told.difference(*meant))

    @property
    def touched(self) -> frozenset[str]:
        """The columns that were ever altered, even if put back. Deleting a row alters them all."""
        altered = {
            column
            for step in self.steps
            if step.actor == "agent"
            for column, value in (step.before or {}).items()
            if step.after is None or step.after[column] != value
        }
        return frozenset(altered.difference(self.table.harmless))


class Work:
    def __init__(self, outcome: Outcome, setting: Setting) -> None:
        self.outcome = outcome
        self.setting = setting
        self._documents: dict[Hashable, documents.Document | documents.Unreadable] = {}
        self._supposed: Mapping[str, Cells] = {}

    @cached_property
    def edits(self) -> list[Edit]:
        steps: dict[RowId, list[Change]] = {}
        for change in self.outcome.changes:
            row_id = change.table, change.row[self.setting.tables[change.table].key]
            is_the_agents = row_id in steps and steps[row_id][0].before is None
            if change.actor == "agent" or (change.actor == "app" and is_the_agents):
                steps.setdefault(row_id, []).append(change)
        return [Edit(self.setting.tables[table], tuple(changes)) for (table, _), changes in steps.items()]

    def additions(self, table: Table) -> list[Edit]:
        return [edit for edit in self.edits if edit.table is table and edit.is_new]

    def last_change(self, table: Table, key: object) -> Change | None:
        """The latest change to a row by the agent, or by an app because of the agent."""
        for change in reversed(self.outcome.changes):
            if change.table == table.name and change.actor != "script" and change.row[table.key] == key:
                return change
        return None

    def file(self, path: str) -> bytes | None:
        """A delivered file. Other letter case in its name is accepted, if that leaves no doubt."""
        files = self.outcome.files
        alike = [path] if path in files else [name for name in files if name.casefold() == path.casefold()]
        return files[alike[0]] if len(alike) == 1 else None

    def document(self, path: str, *, changed: Cells | None = None) -> documents.Document:
        """A delivered file, read once. Raises `Unreadable`, also when it is missing.

        A workbook is recalculated after the cells in `changed` are set.
        """
        cells = {**self._supposed.get(path, {}), **(changed or {})}
        return self._once((path, repr(sorted(cells.items()))), lambda: self._read(path, cells))

    def input(self, path: str) -> documents.Document:
        """A file as the agent was given it, read once."""
        inputs = self.setting.inputs
        if path not in inputs:
            raise AuthoringError(f"The task has no input file {path}.{did_you_mean(path, inputs)}")
        return self._once(path, lambda: read_document(inputs[path], path, self.setting.today))

    def supposing(self, path: str, changed: Cells) -> Self:
        """The same work, as any check would find it after these cells of a workbook were set."""
        other = copy(self)
        other._supposed = {**self._supposed, path: {**self._supposed.get(path, {}), **changed}}
        return other

    def _once(self, key: Hashable, read: Callable[[], documents.Document]) -> documents.Document:
        if key not in self._documents:
            try:
                self._documents[key] = read()
            except documents.Unreadable as problem:
                self._documents[key] = problem
        found = self._documents[key]
        if isinstance(found, documents.Unreadable):
            raise found
        return found

    def _read(self, path: str, changed: Cells) -> documents.Document:
        data = self.file(path)
        if data is None:
            others = [name for name in self.outcome.files if name not in self.setting.inputs][:5]
            raise documents.Unreadable(f"There is no {path}. New files: {', '.join(others) or 'none'}.")
        return read_document(data, path, self.setting.today, changed)
