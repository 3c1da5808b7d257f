"""How another app's table appears in the warehouse: sums in major units, and times on the company's clock."""

import re
from collections.abc import Container, Sequence
from contextlib import closing
from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, Literal

import apsw
from pydantic import BaseModel

from deskwork.world import Context, Table

Kind = Literal["text", "integer", "real", "money", "boolean", "date", "datetime", "json"]

_KINDS: dict[str, Kind] = {
    "TEXT": "text", "INT": "integer", "INTEGER": "integer", "REAL": "real", "BOOLEAN": "boolean",
    "DATE": "date", "TIMESTAMP": "datetime", "JSON": "json",
}  # fmt: skip
_LINK = re.compile(r"\w+_id|sku|customer|batch|coupon|reference")
_STORED_AS = {"integer": "INTEGER", "boolean": "INTEGER", "real": "REAL", "money": "REAL"}


class Column(BaseModel):
    name: str
    type: Kind
    references: str | None
    note: str | None


@dataclass(frozen=True)
class Source:
    table: Table
    description: str
    _: KW_ONLY
    name: str = ""
    """By default, the table's own."""
    only: Sequence[str] = ()
    """For a table with confidential columns, so that one added later stays out too."""
    without: Sequence[str] = ()
    where: str = "true"

    @cached_property
    def columns(self) -> list[Column]:
        """A column's note is the SQL comment on its line."""
        notes = dict(re.findall(r'(?m)^\s*"?(\w+)"? .*-- (.+)$', self.table.columns))
        with closing(apsw.Connection(":memory:")) as connection:
            connection.execute(self.table.schema()[0])
            layout: list[Any] = connection.execute(
                'SELECT name, type, "table" FROM pragma_table_info(?1)'
                ' LEFT JOIN pragma_foreign_key_list(?1) ON "from" = name ORDER BY cid',
                [self.table.name],
            ).fetchall()
        return [
            Column(
                name=name,
                type="money" if name in self.table.money else _KINDS[declared],
                references=target,
                note=notes.get(name),
            )
            for name, declared, target in layout
            if name in (self.only or [name]) and name not in self.without
        ]

    def count(self, ctx: Context) -> int:
        return int(ctx.db.value(f"SELECT count(*) FROM {self.table.name} WHERE {self.where}"))

    def rows(self, ctx: Context, limit: int = -1) -> list[list[Any]]:
        """In order of time where there is one, so that planted rows do not stand out at the end."""
        shown = [
            f'"{column.name}"' + (" / 100.0" if column.type == "money" else "") for column in self.columns
        ]
        times = [place for place, column in enumerate(self.columns) if column.type == "datetime"]
        dated = [f'"{column.name}"' for column in self.columns if column.type in ("date", "datetime")]
        records = ctx.db.records(
            f"SELECT {', '.join(shown)} FROM {self.table.name} WHERE {self.where}"
            f" ORDER BY {', '.join([*dated[:1], 'rowid'])} LIMIT {limit}"
        )
        rows, zone = [list(record) for record in records], ctx.language.zone
        for place in times:
            for row in rows:
                if row[place] is not None:
                    row[place] = datetime.fromisoformat(row[place]).astimezone(zone).isoformat(" ")[:19]
        return rows

    def copy(self, ctx: Context, connection: apsw.Connection, name: str, words: Container[str]) -> None:
        """Of the columns among a query's `words`, those that link tables are indexed, for its subqueries."""
        layout = ", ".join(
            f'"{column.name}" {_STORED_AS.get(column.type, "TEXT")}' for column in self.columns
        )
        with connection:
            connection.execute(f"CREATE TABLE {name} ({layout})")
            marks = ", ".join("?" * len(self.columns))
            connection.executemany(f"INSERT INTO {name} VALUES ({marks})", self.rows(ctx))
            for column in self.columns:
                links = column.references or column.name == self.table.key or _LINK.fullmatch(column.name)
                if links and column.name in words:
                    connection.execute(f'CREATE INDEX "{name} {column.name}" ON {name} ("{column.name}")')
