"""Finding a table by its header, and the rows under it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from deskwork.documents import Cell, Document, Grid, Unreadable, Value
from deskwork.grading.check import quoted
from deskwork.grading.facts import Fact
from deskwork.grading.matches import Match, satisfying
from deskwork.grading.setting import Setting
from deskwork.language.folding import fold

MAX_ROWS = 20_000

UNIT = re.compile(r"\s*(?:\(.*\)|\[.*\]|,.*|[£₽¥%]|\b(?:gbp|rub|cny))$")
"""What a heading or a label may add to its name, in folded text."""
_MARKUP = re.compile(r"[\s_:*-]")


def labelled(*names: str) -> Match:
    """One of these headings or labels, perhaps with a unit or a colon."""
    wanted = set(map(fold, names))
    return satisfying(" or ".join(names), lambda text: UNIT.sub("", fold(str(text)).strip(" :")) in wanted)


@dataclass(frozen=True)
class Line:
    """The visible cells of a row, by their columns' names."""

    cells: Mapping[str, Cell | None]
    after_gap: bool
    """Whether an empty row has come between it and the table's first."""

    def __getitem__(self, column: str) -> Value:
        cell = self.cells[column]
        return None if cell is None else cell.value

    @property
    def is_full(self) -> bool:
        return None not in self.cells.values()

    def holds(self, column: str, fact: Fact | None, setting: Setting) -> bool:
        cell = self.cells[column]
        if fact is None or cell is None:
            return fact is None and self[column] in (None, "-", "—", "–")
        return fact.is_shown(cell.value, cell.number_format, setting)

    def shown(self, column: str) -> str:
        cell = self.cells[column]
        if cell is None:
            return "empty"
        return str(cell.value) + ("" if cell.number_format == "General" else f" as {cell.number_format}")


def lines_under(names: Sequence[str], document: Document, path: str, sheet: str | None) -> list[Line]:
    """Raises `Unreadable` when no visible table has all these columns."""
    grid, top, places = _find_header(names, document, path, sheet)
    if len(grid.rows) > MAX_ROWS:
        raise Unreadable(f"The table in {path} has more than {MAX_ROWS:,} rows.")
    lines: list[Line] = []
    previous, after_gap = top, False
    for number, row in grid.rows.items():
        if number > top and any(map(_visible, row.values())):
            after_gap = after_gap or (number > previous + 1 and bool(lines))
            previous = number
            lines.append(Line({name: _visible(row.get(place)) for name, place in places.items()}, after_gap))
    return lines


def _find_header(
    names: Sequence[str], document: Document, path: str, sheet: str | None
) -> tuple[Grid, int, dict[str, int]]:
    grids = [grid for grid in document.grids if not grid.hidden]
    for grid in (grid for grid in grids if sheet is None or fold(grid.name) == fold(sheet)):
        for number, row in grid.rows.items():
            if places := _places(row, names):
                return grid, number, places
    where = f"no sheet {sheet} with" if sheet else "no table with"
    seen = "; ".join(f"{grid.name}: {', '.join(_likely_header(grid))}" for grid in grids[:5])
    raise Unreadable(f"{path} has {where} the columns {', '.join(names)}, but {quoted(seen)}")


def _places(row: Mapping[int, Cell], names: Sequence[str]) -> dict[str, int] | None:
    """Each name's column, if the row has them all. A heading may add a unit, and % comes last."""
    if len(row) < len(names):
        return None
    headings = [
        (at, fold(c.value[:100])) for at, c in row.items() if _visible(c) and isinstance(c.value, str)
    ]
    headings += [(at, UNIT.sub("", text)) for at, text in sorted(headings, key=lambda pair: "%" in pair[1])]
    first = {_MARKUP.sub("", text): at for at, text in reversed(headings)}
    places = {name: first.get(_MARKUP.sub("", fold(name)), 0) for name in names}
    return places if all(places.values()) else None


def _likely_header(grid: Grid) -> list[str]:
    widest = max(list(grid.rows.values())[:10], key=len, default={})
    return [str(cell.value) for cell in widest.values()][:20]


def _visible(cell: Cell | None) -> Cell | None:
    return None if cell is None or cell.hidden or cell.value is None or not str(cell.value).strip() else cell
