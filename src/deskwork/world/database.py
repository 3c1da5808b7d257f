"""Plain SQL on one connection, with a journal of every row that changes."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

import apsw
from pydantic import BaseModel

from deskwork.config.errors import ToolError
from deskwork.world.changes import Actor, Change
from deskwork.world.columns import Layout, from_json, json_decoders, python_decoders, reader, stored
from deskwork.world.draws import Draws
from deskwork.world.fields import Page
from deskwork.world.indexing import Indexer, Searched
from deskwork.world.tables import Query, Row, Table

M = TypeVar("M", bound=BaseModel)

FIRST_ID, LAST_ID = 1_000_000, 9_999_999


class Database:
    def __init__(self, connection: apsw.Connection, zone: ZoneInfo, searched: Searched) -> None:
        self.journal: list[Change] = []
        self.actor: Actor = "script"
        self.call = 0
        self._connection = connection
        self._zone = zone
        self._touched: list[tuple[str, Any, Any, Actor]] = []
        self._layouts: dict[str, Layout] = {}
        self._indexer = Indexer(connection, searched)
        connection.execute("PRAGMA foreign_keys = ON")
        # Otherwise SQLite compiles a statement anew each time its LIMIT is bound.
        connection.config(apsw.SQLITE_DBCONFIG_ENABLE_QPSG, 1)

    def all(self, query: Query | str, *values: object) -> list[Row]:
        if isinstance(query, Query):
            return self.all(f"SELECT * {query.source} ORDER BY {query.order}", *query.values)
        self._indexer.before_statement(query)
        cursor = self._connection.execute(query, list(map(stored, values)))
        try:
            rows = reader(cursor.get_description(), python_decoders, self._zone)(cursor)
        except apsw.ExecutionCompleteError:
            rows = []
        self._indexer.after_statement()
        return rows

    def records(self, sql: str) -> list[tuple[Any, ...]]:
        """Rows as they are stored, for copying in bulk."""
        return self._connection.execute(sql).fetchall()

    def first(self, query: Query | str, *values: object) -> Row | None:
        rows = self.all(query, *values)
        return rows[0] if rows else None

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        row = self.first(sql, *values)
        return None if row is None else next(iter(row.values()))

    def get(self, table: Table, key: object, *, find_with: str = "", **owned: object) -> Row:
        """One row by its key. One whose `owned` columns differ is as absent as one that never was."""
        row = self.first(f"SELECT * FROM {table.name} WHERE {table.key} = ?", key)
        if row is None or any(row[column] != value for column, value in owned.items()):
            advice = f" Find it with {find_with}." if find_with else ""
            raise ToolError(f"There is no {table.noun} with {table.key} {key}.{advice}")
        return row

    def page(self, model: type[M], query: Query, page: int, page_size: int) -> Page[M]:
        """Only the columns that the model shows are read."""
        rows, total = self._part(_columns_shown(model, query.table), query, page, page_size)
        return Page.of_rows(model, rows, total, page, page_size)

    def page_shown(self, show: Callable[[Row], M], query: Query, page: int, page_size: int) -> Page[M]:
        """For items that take more than their own row."""
        rows, total = self._part("*", query, page, page_size)
        return Page.holding(list(map(show, rows)), total, page, page_size)

    def insert(self, table: Table, /, **columns: object) -> Row:
        values = {name: stored(value) for name, value in columns.items()}
        if table.key == "id" and "id" not in values:
            values["id"] = self._unused_id(table, table.stable(values))
        names, marks = ", ".join(f'"{name}"' for name in values), ", ".join("?" * len(values))
        return self.all(f"INSERT INTO {table.name} ({names}) VALUES ({marks}) RETURNING *", *values.values())[
            0
        ]

    def insert_many(self, table: Table, rows: Iterable[Mapping[str, object]]) -> list[Any]:
        """For history: many rows with the same columns, several times faster. Returns their keys."""
        listed = [{name: stored(value) for name, value in row.items()} for row in rows]
        if not listed:
            return []
        if table.key == "id" and "id" not in listed[0]:
            taken = {key for (key,) in self._connection.execute(f"SELECT id FROM {table.name}")}
            draws = Draws(table.name, len(taken))
            for row in listed:
                while (key := draws.integer(FIRST_ID, LAST_ID)) in taken:
                    pass
                taken.add(key)
                row["id"] = key
        names = ", ".join(f'"{name}"' for name in listed[0])
        marks = ", ".join(f":{name}" for name in listed[0])
        self._connection.executemany(f"INSERT INTO {table.name} ({names}) VALUES ({marks})", listed)
        self._indexer.after_statement()
        return [row[table.key] for row in listed]

    def update(self, table: Table, key: object, /, **columns: object) -> Row:
        if not columns:
            raise ToolError("Give at least one thing to change.")
        assignments = ", ".join(f'"{name}" = ?' for name in columns)
        sql = f"UPDATE {table.name} SET {assignments} WHERE {table.key} = ? RETURNING *"
        return self.all(sql, *columns.values(), key)[0]

    def delete(self, table: Table, key: object) -> None:
        self.all(f"DELETE FROM {table.name} WHERE {table.key} = ?", key)

    def replay(self, table: Table, change: Change) -> None:
        """Make a journalled change again. What it refers to need not be there."""
        self._connection.execute("PRAGMA foreign_keys = OFF")
        try:
            if change.after is None:
                self.delete(table, change.row[table.key])
                return
            kinds = dict(self._layout(table.name))
            row = {name: from_json(value, kinds[name]) for name, value in change.after.items()}
            if change.before is None:
                self.insert(table, **row)
            elif self.first(table.where(f"{table.key} = ?", row[table.key])):
                self.update(table, row[table.key], **row)
        finally:
            self._connection.execute("PRAGMA foreign_keys = ON")

    def journal_row(self, table: Table, position: int) -> Row | None:
        """A row as the journal would hold it, by its place counted round the table."""
        count = self.value(f"SELECT count(*) FROM {table.name}")
        found = self._connection.execute(
            f"SELECT * FROM {table.name} LIMIT 1 OFFSET ?", [position % max(1, count)]
        )
        return self._plain(table.name, next(iter(found.fetchall()), None))

    @contextmanager
    def transaction(self) -> Iterator[list[Change]]:
        """All or nothing. On success the list holds the changes, which also join the journal."""
        changes: list[Change] = []
        self._connection.preupdate_hook(self._note)
        try:
            with self._connection:
                yield changes
            changes += [
                Change(table, self._plain(table, old), self._plain(table, new), actor, self.call)
                for table, old, new, actor in self._touched
                if old != new
            ]
            self.journal += changes
        except apsw.FullError:
            raise ToolError("The company's storage is full.") from None
        finally:
            self._connection.preupdate_hook(None)
            self._touched.clear()

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """A part of a transaction that is undone alone if it raises."""
        noted = len(self._touched)
        try:
            with self._connection:
                yield
        except BaseException:
            del self._touched[noted:]
            raise

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Refuse every write, so that a tool that calls itself read-only is."""
        self._connection.set_commit_hook(lambda: True)
        try:
            yield
        finally:
            self._connection.set_commit_hook(None)

    @contextmanager
    def in_bulk(self) -> Iterator[None]:
        """For building a world: rows are indexed together, at the end or when a search needs them."""
        self._indexer.is_deferred = True
        yield
        self._indexer.is_deferred = False
        self._indexer.catch_up()

    @contextmanager
    def acting(self, actor: Actor) -> Iterator[None]:
        previous, self.actor = self.actor, actor
        try:
            yield
        finally:
            self.actor = previous

    def close(self) -> None:
        self._connection.close()

    def _part(self, columns: str, query: Query, page: int, page_size: int) -> tuple[list[Row], int]:
        """A page's rows, and how many there are on all pages."""
        source, skipped = query.source, (page - 1) * page_size
        sql = f"SELECT {columns} {source} ORDER BY {query.order} LIMIT ? OFFSET ?"
        rows = self.all(sql, *query.values, page_size, skipped)
        is_last = 0 < len(rows) < page_size
        total = skipped + len(rows) if is_last else self.value(f"SELECT count(*) {source}", *query.values)
        return rows, total

    def _note(self, update: apsw.PreUpdate) -> None:
        # Unlike a session's changeset, this hook gives whole rows in order, with the actor of the moment.
        if "_search_" not in update.table_name:
            self._touched.append((update.table_name, update.old, update.new, self.actor))

    def _plain(self, table: str, values: Sequence[Any] | None) -> Row | None:
        if values is None:
            return None
        return reader(self._layout(table), json_decoders, self._zone)([values])[0]

    def _layout(self, table: str) -> Layout:
        if table not in self._layouts:
            columns = self.all("SELECT name, type FROM pragma_table_info(?)", table)
            self._layouts[table] = tuple((column["name"], column["type"]) for column in columns)
        return self._layouts[table]

    def _unused_id(self, table: Table, values: Mapping[str, object]) -> int:
        # Ids that counted up would show which rows a scenario planted.
        digest = ascii(values).encode()
        while True:
            digest = hashlib.blake2b(digest, digest_size=8).digest()
            candidate = FIRST_ID + int.from_bytes(digest) % (LAST_ID - FIRST_ID + 1)
            if not self.all(f"SELECT 1 FROM {table.name} WHERE id = ?", candidate):
                return candidate


@cache
def _columns_shown(model: type[BaseModel], table: Table) -> str:
    if model.__pydantic_decorators__.model_validators:  # These may look at any column.
        return "*"
    read = {field.validation_alias or name for name, field in model.model_fields.items()}
    return ", ".join(f'"{column}"' for column in table.column_names if column in read)
