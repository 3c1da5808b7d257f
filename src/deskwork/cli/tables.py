"""A table with any number of figures, printed within 100 columns."""

from collections.abc import Mapping, Sequence
from textwrap import fill

from rich.cells import cell_len

from deskwork.cli.printing import print_table

WIDTH = 100
_NAMES_WIDTH = 48
_GAP = 3
_NOTHING = "–"

Row = Mapping[str, str]


def print_fitted(names: Sequence[Row], figures: Sequence[Row]) -> None:
    """Figures that do not fit go on in another table, under the same names. Empty columns are left out."""
    widths = {column: _width(column, names) for column in names[0]}
    while sum(widths.values()) > _NAMES_WIDTH:
        widths[max(widths, key=widths.__getitem__)] -= 1
    room = WIDTH - sum(widths.values()) - _GAP * (len(widths) - 1)
    tables: list[list[str]] = [[]]
    for column in dict.fromkeys(column for row in figures for column in row):
        if any(row.get(column, _NOTHING) != _NOTHING for row in figures):
            if tables[-1] and sum(_width(each, figures) + _GAP for each in [*tables[-1], column]) > room:
                tables.append([])
            tables[-1].append(column)
    for number, columns in enumerate(tables):
        rows = [
            [*(fill(name[c], widths[c]) for c in widths), *(row.get(c, _NOTHING) for c in columns)]
            for name, row in zip(names, figures, strict=True)
        ]
        print(end="\n" if number else "")
        print_table([*widths, *(fill(c, room - _GAP) for c in columns)], rows, text_columns=len(widths))


def print_remark(text: str) -> None:
    print(f"\n{fill(text, WIDTH, break_on_hyphens=False)}")


def _width(column: str, rows: Sequence[Row]) -> int:
    return max(cell_len(text) for text in [column, *(row.get(column, _NOTHING) for row in rows)])
