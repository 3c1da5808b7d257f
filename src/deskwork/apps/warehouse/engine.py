"""Running an agent's SQL.

It runs in a database of its own, which holds fresh copies of just the warehouse tables that it names. Nothing
else of the world is in that connection, so no join, view or pragma can reach it.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

import apsw

from deskwork.apps.warehouse import functions
from deskwork.apps.warehouse.budget import STEPS_PER_CHECK, Budget
from deskwork.apps.warehouse.sources import SOURCES
from deskwork.config.errors import did_you_mean
from deskwork.world import Context, ToolError

Value = str | int | float | None

MAX_VALUE_BYTES = 100_000
_LIMITS = {
    apsw.SQLITE_LIMIT_LENGTH: MAX_VALUE_BYTES,
    apsw.SQLITE_LIMIT_ATTACHED: 0,
    apsw.SQLITE_LIMIT_COLUMN: 200,
    apsw.SQLITE_LIMIT_LIKE_PATTERN_LENGTH: 500,
    apsw.SQLITE_LIMIT_VDBE_OP: 100_000,
}
MAX_SELECTS = 2000
_READ_ONLY = "The warehouse is read-only: give one SELECT statement, which may begin with WITH."
_SEE_TABLES = "See warehouse_list_tables."


@dataclass(frozen=True)
class Answer:
    columns: list[str]
    rows: Iterator[list[Value]]


@contextmanager
def running(ctx: Context, sql: str) -> Iterator[Answer]:
    """The rows are computed as they are read, so read them inside."""
    if "\0" in sql:
        raise ToolError("The SQL holds a NUL character. Take it out.")
    with closing(apsw.Connection(":memory:")) as connection, closing(apsw.Connection(":memory:")) as plain:
        words = set(re.findall(r"\w+", sql.lower()))
        for name, source in SOURCES.items():
            if name in words:
                source.copy(ctx, connection, name, words)
        connection.execute("PRAGMA temp_store = MEMORY; PRAGMA query_only = ON")
        for limit, value in _LIMITS.items():
            connection.limit(limit, value)
            plain.limit(limit, value)
        budget = Budget()
        guard = _Guard(functions.install(ctx, connection, plain, budget))
        connection.authorizer = guard.authorize
        connection.set_progress_handler(budget.check, STEPS_PER_CHECK)
        with closing(connection.cursor()) as cursor:
            cursor.exec_trace = guard.admit
            try:
                records = cursor.execute(sql)
                if guard.columns is None:
                    raise ToolError(_READ_ONLY)
                yield Answer(guard.columns, ([_shown(value) for value in record] for record in records))
            except (apsw.Error, UnicodeError, MemoryError) as error:
                raise ToolError(guard.refusal or _explained(error)) from None
            finally:
                cursor.close(force=True)


class _Guard:
    def __init__(self, callable_names: Collection[str]) -> None:
        self.columns: list[str] | None = None
        self.refusal: str | None = None
        self._callable = callable_names
        self._selects = 0

    def authorize(self, action: int, first: str | None, second: str | None, *_: str | None) -> int:
        self.refusal = self.refusal or self._objection(action, first or "", second or "")
        return apsw.SQLITE_DENY if self.refusal else apsw.SQLITE_OK

    def admit(self, cursor: apsw.Cursor, sql: str, bindings: object) -> bool:
        """Called before each statement runs."""
        if cursor.has_vdbe:
            if self.columns is not None or cursor.is_explain or not cursor.is_readonly:
                raise ToolError(_READ_ONLY)
            self.columns = [name for name, _ in cursor.get_description()] or None
        return True

    def _objection(self, action: int, first: str, second: str) -> str | None:
        if action == apsw.SQLITE_FUNCTION:
            return None if second.lower() in self._callable else f"The warehouse has no function {second}()."
        if action == apsw.SQLITE_READ:
            internal = first.lower().startswith(("sqlite_", "pragma_", "dbstat"))
            return f"{first} is not a warehouse table. {_SEE_TABLES}" if internal else None
        if action == apsw.SQLITE_SELECT:
            self._selects += 1
            return "The query has too many subqueries. Simplify it." if self._selects > MAX_SELECTS else None
        return None if action == apsw.SQLITE_RECURSIVE else _READ_ONLY


def _shown(value: Any) -> Value:
    if isinstance(value, float):
        # A spreadsheet's fifteen digits, which hide the dust of binary fractions.
        return float(f"{value:.15g}") if abs(value) < 1e308 else "Inf" if value > 0 else "-Inf"
    return value.hex() if isinstance(value, bytes) else value


def _explained(error: Exception) -> str:
    message = str(error)[:300]
    if isinstance(error, apsw.TooBigError):
        return f"A value or a row is larger than the limit of {MAX_VALUE_BYTES:,} bytes."
    if isinstance(error, MemoryError):
        return "The query is too complex. Simplify it."
    if missing := re.search("no such table: (.+)", message):
        return f"{missing[1]} is not a warehouse table.{did_you_mean(missing[1], SOURCES)} {_SEE_TABLES}"
    advice = " See warehouse_describe_table." if "no such column" in message else ""
    return f"SQLite refused the query: {message}.{advice}"
