"""How the reading tools of documents and slides show properties, tables and charts."""

from collections.abc import Callable, Iterable, Mapping
from itertools import groupby
from typing import Any

from deskwork.documents import Cell, Element
from deskwork.documents.addresses import column_letters

PART_CHARACTERS = 20_000

LOOK = ("font", "east_asian_font", "size", "color", "bold", "italic", "underline", "strike", "highlight")
LAYOUT = (
    *("align", "space_before", "space_after", "line_spacing", "line_height", "indent_left", "indent_right"),
    *("indent_first", "indent_first_chars", "keep_with_next", "page_break_before", "fill"),
)


def stated(props: Mapping[str, Any], names: Iterable[str]) -> str:
    return " ".join(n if props[n] is True else f"{n}={_shown(props[n])}" for n in names if n in props)


def _shown(value: Any) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_shown, value))}]"
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def formatting_of(paragraph: Element) -> str:
    """The paragraph's main look, then each passage that differs from it."""
    shown = [stated(paragraph.props, LOOK + LAYOUT)]
    for span in paragraph.spans:
        differing = {
            name: span.props.get(name, "no") for name in LOOK if _differs(name, span.props, paragraph)
        }
        if differing:
            shown.append(f'"{span.text[:60]}": {stated(differing, LOOK)}')
    return f" {{{'; '.join(shown)}}}"


def _differs(name: str, look: Mapping[str, Any], paragraph: Element) -> bool:
    return bool(look.get(name) != paragraph.props.get(name))


def table_rows(table: Element, content: Callable[[Cell], str]) -> list[tuple[Cell, str]]:
    """A line for each row, with the row's first cell."""
    cells = (cell for cell in table.children if isinstance(cell, Cell))
    rows = (list(row) for _, row in groupby(cells, lambda cell: cell.row))
    return [
        (row[0], " | ".join(f"{column_letters(cell.column)}{cell.row}: {content(cell)}" for cell in row))
        for row in rows
    ]


def chart_data(chart: Element) -> str:
    series = [part for part in chart.children if part.kind == "series"]
    categories = stated(series[0].props, ["categories"]) if series else ""
    values = (f'series "{one.text}" {stated(one.props, ["values"])}' for one in series)
    return "; ".join([stated(chart.props, ["type", "stacked", "title"]), categories, *values])
