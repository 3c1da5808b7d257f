"""A tab's rows in memory. Each keeps its identity, however the user goes about moving it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from deskwork.apps.sheets.cells import Entry, Line, Stored
from deskwork.apps.sheets.tables import COLUMNS
from deskwork.documents.addresses import LAST_ROW, Area
from deskwork.documents.formulas.syntax import moved
from deskwork.world import ToolError

MAX_ROWS = 5000

Placed = tuple[int, int, Entry]
"""A row, a column, and what is typed there."""
Content = dict[int, Stored]


@dataclass
class Tab:
    id: int
    name: str
    lines: dict[int, Line] = field(default_factory=dict)

    @property
    def last_row(self) -> int:
        return max(self.lines, default=0)

    def within(self, area: Area) -> Iterator[tuple[int, int, Line]]:
        """The cells that hold something, row by row."""
        for row, line in sorted(self.lines.items()):
            yield from ((row, column, line) for column in line.columns if area.holds(row, column))

    def type_in(self, cells: Iterable[Placed]) -> None:
        """Rows that are written back in other places have moved, and are not overwritten."""
        typed: dict[int, Line] = {}
        for row, column, entry in cells:
            if entry != "" and (row > MAX_ROWS or column not in COLUMNS):
                raise ToolError(f"A tab ends at column Z and row {MAX_ROWS}.")
            if row not in typed:
                old = self.lines.get(row, Line())
                typed[row] = Line(None, dict(old.values), dict(old.formulas))
            typed[row].enter(column, entry)
        before = {row: _content(self.lines.get(row, Line()), row) for row in typed}
        after = {row: _content(line, row) for row, line in typed.items()}
        changed = [row for row in typed if before[row] != after[row]]
        old_lines = {row: self.lines.pop(row) for row in changed if row in self.lines}
        new_lines = {row: typed[row] for row in changed if after[row]}
        origins = _origins({row: before[row] for row in old_lines}, {row: after[row] for row in new_lines})
        for row, origin in origins.items():
            old, new = old_lines[origin], new_lines[row]
            differing = {c for c in COLUMNS if before[origin].get(c) != after[row].get(c)}
            new.id, new.typed = old.id, {COLUMNS[column] for column in differing}
            if differing & {*old.formulas, *new.formulas}:
                new.typed.add("formulas")
        self.lines |= new_lines


def laid_out(rows: Sequence[Sequence[Entry | None]], top: int, left: int = 1) -> list[Placed]:
    """None skips a cell."""
    return [
        (row, column, entry)
        for row, entries in enumerate(rows, top)
        for column, entry in enumerate(entries, left)
        if entry is not None
    ]


def _content(line: Line, row: int) -> Content:
    """The same for a row wherever it stands, if its formulas moved with it."""
    formulas = {column: moved(text, LAST_ROW - row, 0) for column, text in line.formulas.items()}
    return {column: formulas.get(column) or line.entry(column) for column in line.columns}


def _origins(old: dict[int, Content], new: dict[int, Content]) -> dict[int, int]:
    """For each new row, the old one that it is: by content, or else by place."""
    origins: dict[int, int] = {}

    def pair(key: Callable[[int, Content], Hashable]) -> None:
        taken, waiting = set(origins.values()), defaultdict(list)
        for row in reversed(old):
            if row not in taken:
                waiting[key(row, old[row])].append(row)
        for row, content in new.items():
            if row not in origins and (alike := waiting[key(row, content)]):
                origins[row] = alike.pop()

    pair(lambda _, content: tuple(content.items()))
    if origins:  # Rows have moved, so one that was edited on the way is best known by its first cell.
        pair(lambda _, content: next(iter(content.items())))
    pair(lambda row, _: row)
    return origins
