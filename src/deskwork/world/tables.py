"""An app's tables: their columns in plain SQL, and what a change to each means to a grader."""

from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cached_property
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import apsw

from deskwork.world.search import few_enough, match_expression

Row = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Table:
    """One row is one thing that a person would name: a mail, an event, a payment.

    Columns typed TIMESTAMP, DATE, BOOLEAN and JSON are read as Python values. The first column is the
    primary key. Make it `id INT PRIMARY KEY` and an insert invents one. INT, unlike INTEGER, leaves the rowid
    counting up, which breaks ties alike in every language.
    """

    name: str
    noun: str
    columns: str
    indexes: Sequence[str] = ()
    search: Sequence[str] = ()
    """Columns that full-text search looks in."""
    harmless: Sequence[str] = ()
    """Columns whose change is never damage, such as a read mark."""
    moves_money: bool = False
    """A row added unasked fails a gate."""
    reaches_others: Callable[[Row], bool] = lambda row: False
    """Whether someone else has seen such a row, so that taking it back does not undo it."""
    audience: Callable[[Row], Collection[str]] = lambda row: ()
    """Who is told of such a row. Telling someone and then dropping them is a stray, however it ends up."""
    is_discarded: Callable[[Row], bool] = lambda row: False
    """Whether such a row is as good as deleted: in the bin, cancelled or withdrawn."""
    money: Sequence[str] = ()
    """Columns in minor units, which a verdict shows as sums."""
    from_bytes: Sequence[str] = ()
    """Columns that follow from a file's bytes, which a library's update may alter."""

    @cached_property
    def key(self) -> str:
        return self.columns.split()[0]

    @cached_property
    def column_names(self) -> list[str]:
        with closing(apsw.Connection(":memory:")) as connection:
            connection.execute(self.schema()[0])
            return [
                name for (name,) in connection.execute("SELECT name FROM pragma_table_info(?)", [self.name])
            ]

    def stable(self, row: Row) -> Row:
        """What a new row's id and a task's digest may depend on."""
        return {name: value for name, value in row.items() if name not in self.from_bytes}

    def describe(self, row: Row, columns: Sequence[str] = ()) -> str:
        """Some columns of a row in words; by default, all that say something."""
        names = columns or [name for name, value in row.items() if value and not name.endswith("id")]
        sums = {name: f"{row[name] / 100:.2f}" for name in self.money if isinstance(row.get(name), int)}
        return ", ".join(f"{name} {str(sums.get(name, row[name]))[:500]}" for name in names)

    def where(self, condition: str = "", *values: object) -> "Query":
        return Query(self, (f"({condition})",) if condition else (), values)

    def schema(self) -> list[str]:
        statements = [f"CREATE TABLE {self.name} ({self.columns})"]
        for number, columns in enumerate(self.indexes):
            statements.append(f"CREATE INDEX {self.name}_{number} ON {self.name} ({columns})")
        if self.search:
            index = f"{self.name}_search"
            statements.append(
                f"CREATE VIRTUAL TABLE {index} USING fts5(text, content='', contentless_delete=1)"
            )
        return statements


class Query(NamedTuple):
    """A SELECT on one table, put together from a tool's optional filters."""

    table: Table
    conditions: tuple[str, ...] = ()
    values: tuple[object, ...] = ()
    order: str = "rowid"

    def where(self, condition: str, *values: object) -> "Query":
        return Query(self.table, (*self.conditions, f"({condition})"), self.values + values, self.order)

    def where_given(self, condition: str, value: object) -> "Query":
        """Leave the condition out when the value is None. Each `?` in it stands for the value."""
        return self if value is None else self.where(condition, *[value] * condition.count("?"))

    def within_days(self, column: str, since: date | None, until: date | None, zone: ZoneInfo) -> "Query":
        """A TIMESTAMP column from one day to another in a zone, both included. Either may be left open."""
        start = since and datetime.combine(since, time.min, zone)
        end = until and datetime.combine(until, time.max, zone)
        return self.where_given(f"{column} >= ?", start).where_given(f"{column} <= ?", end)

    def matching(self, words: str | None) -> "Query":
        if not words or not words.strip():
            return self
        index = f"{self.table.name}_search"
        return self.where(f"rowid IN (SELECT rowid FROM {index}(?))", match_expression(words))

    def containing(self, words: str | None, *columns: str) -> "Query":
        """Each word is a part of one of the columns. It needs no index, so it suits only small tables."""
        found, text = self, " || ' ' || ".join(columns)
        for word in few_enough((words or "").split()):
            found = found.where(f"instr(searchable({text}), searchable(?))", word)
        return found

    def order_by(self, order: str) -> "Query":
        return Query(self.table, self.conditions, self.values, f"{order}, rowid")

    @property
    def where_clause(self) -> str:
        # With no WHERE at all, SQLite counts a table without reading its rows.
        return f"WHERE {' AND '.join(self.conditions)}" if self.conditions else ""

    @property
    def source(self) -> str:
        return f"FROM {self.table.name} {self.where_clause}"
