"""Keeping the search indexes in step with their tables.

Triggers would do it, but every fork would have to parse them all, which takes a third of its time.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import apsw

from deskwork.world.search import searchable

Searched = Mapping[str, Sequence[str]]
"""The columns that are searched, by table."""


class Indexer:
    def __init__(self, connection: apsw.Connection, searched: Searched) -> None:
        self.stale: dict[str, list[int]] = defaultdict(list)
        self.is_deferred = False
        self._connection = connection
        self._searched = searched
        connection.create_scalar_function("searchable", searchable, 1, deterministic=True)  # type: ignore[arg-type]
        connection.set_update_hook(self._note)

    def before_statement(self, sql: str) -> None:
        if self.is_deferred and "_search(" in sql:  # As `Query.matching` spells it.
            self.catch_up()

    def after_statement(self) -> None:
        if self.stale and not self.is_deferred:
            self.catch_up()

    def catch_up(self) -> None:
        while self.stale:
            table, rowids = self.stale.popitem()
            text = " || ' ' || ".join(f"coalesce({column}, '')" for column in self._searched[table])
            each = [(rowid,) for rowid in sorted(set(rowids))]
            self._connection.executemany(f"DELETE FROM {table}_search WHERE rowid = ?", each)
            self._connection.execute(
                f"INSERT INTO {table}_search (rowid, text) SELECT rowid, searchable({text}) FROM {table}"
                " WHERE rowid IN (SELECT value FROM json_each(?))",
                [str(rowids)],
            )

    def _note(self, operation: int, database: str, table: str, rowid: int) -> None:
        if table in self._searched:
            self.stale[table].append(rowid)
