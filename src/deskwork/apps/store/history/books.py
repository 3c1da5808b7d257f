"""The history's rows, kept in memory while it is played and written in one go."""

from datetime import datetime

from deskwork.apps.store.tables import app
from deskwork.world import Context, Row, Table
from deskwork.world.database import FIRST_ID, LAST_ID


class Books:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._rows: dict[Table, list[Row]] = {table: [] for table in app.tables}
        self._ids: set[int] = set()

    def add(self, table: Table, row: Row) -> Row:
        """The row can still be changed."""
        rows = self._rows[table]
        rows.append(row)
        if table.key == "number":
            row["number"] = len(rows)
        return row

    def new_id(self) -> int:
        """For a row that others refer to before it is written."""
        while (key := self._ctx.draws.integer(FIRST_ID, LAST_ID)) in self._ids:
            pass
        self._ids.add(key)
        return key

    def at(self, day: datetime, first_hour: int, last_hour: int) -> datetime:
        hour, minute = divmod(self._ctx.draws.integer(first_hour * 60, last_hour * 60 - 1), 60)
        return day.replace(hour=hour, minute=minute)

    def write(self) -> None:
        for table, rows in self._rows.items():
            self._ctx.db.insert_many(table, rows)
