"""Reading a property from whatever carries it: an element's letters, its cells, or the shape around it."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date, time
from typing import Any, NamedTuple

from deskwork.documents import DRAWINGS, Cell, Element, Span
from deskwork.documents.addresses import Area, column_letters
from deskwork.documents.spans import EAST_ASIAN
from deskwork.documents.xlsx.layout import POINTS_PER_DIGIT
from deskwork.grading.office.property_names import FONTS, OF_CELLS, OF_PARAGRAPHS, OF_SHAPES, OF_TEXT
from deskwork.grading.office.sight import Sight, is_line
from deskwork.language.reading.plain import plain

# Quotes, dashes and the like are drawn in the font of the text around them.
_OTHER_SCRIPT = re.compile(f"(?!{EAST_ASIAN.pattern})\\w")
_USUAL_COLUMN = 8.43


class Reading(NamedTuple):
    element: Element
    value: Any
    text: str = ""
    """The words that have it, for a property of text."""


def readings(sight: Sight, element: Element, name: str, on: str | None = None) -> Iterator[Reading]:
    """With `on`, a property of text is read from those words alone."""
    if name in OF_TEXT and element.kind not in ("series", "conditional_format"):
        for line in _lines(sight, element):
            spans = sight.spans(line) if on is None else _spans_on(sight, line, on)
            for span in spans:
                if not span.text.isspace():
                    yield from (Reading(line, value, span.text) for value in _looks(span, name))
    else:
        yield from (Reading(item, _value(sight, item, name)) for item in _carriers(sight, element, name))


def holder_of(element: Element) -> Element:
    """The shape or cell that a paragraph is written in. Anything else stands for itself."""
    parent = element.parent
    return parent if element.kind == "paragraph" and parent and parent.kind in ("shape", "cell") else element


def _lines(sight: Sight, element: Element) -> list[Element]:
    inside = [element] if is_line(element) else filter(is_line, sight.inside(element))
    return [line for line in inside if line is element or not sight.is_blank(line)]


def _carriers(sight: Sight, element: Element, name: str) -> list[Element]:
    kind = element.kind
    if name in element.props and not (kind == "sheet" and name in OF_CELLS):
        return [element]
    if name == "align" and kind in DRAWINGS and element.props.get("text_wrap") == "inline":
        return [element.parent or element]
    if name in OF_PARAGRAPHS and not (name == "starts_page" and kind == "table"):
        return _lines(sight, element)
    if name in OF_CELLS and kind in ("table", "sheet"):
        return [cell for cell in sight.children(element) if cell.kind == "cell"]
    return [holder_of(element) if name in OF_CELLS or name in OF_SHAPES else element]


def _looks(span: Span, name: str) -> list[Any]:
    look = span.props
    if name not in FONTS:
        return [look.get(name)]
    east_asian = EAST_ASIAN.search(span.text)
    fonts = [look.get("east_asian_font", look.get("font"))] if east_asian and name != "latin_font" else []
    other = _OTHER_SCRIPT.search(span.text)
    return [*fonts, look.get("font")] if other and name != "east_asian_font" else fonts


def _spans_on(sight: Sight, line: Element, words: str) -> Iterator[Span]:
    pattern = r"\s+".join(map(re.escape, plain(words).split()))
    places = [match.span() for match in re.finditer(pattern, plain(sight.text(line)))][::-1]
    start = 0
    for span in sight.spans(line):
        end = start + len(span.text)
        while places and places[-1][0] < end:
            first, last = places[-1]
            yield Span(span.text[max(first - start, 0) : last - start], span.props)
            if last > end:
                break
            places.pop()
        start = end


def _value(sight: Sight, element: Element, name: str) -> Any:
    props, size = element.props, element.props.get("size")
    if isinstance(element, Cell) and name in ("formula", "stored_as", "column_width", "number_format"):
        return _cell_value(element, name)
    match name:
        case "kind" | "role":
            return getattr(element, name)
        case "ends_at" if isinstance(element, Cell):
            return _right_edge(element)
        case "freeze" | "frozen_heads" if isinstance(element, Cell) and element.parent:
            return element.row <= _frozen_rows(element.parent)
        case "frozen_heads":
            return _heads_row(sight, element) <= _frozen_rows(element)
        case "starts_page":
            return _starts_page(sight, element)
        case "title" if element.kind == "slide":
            return title_of(sight, element)
        # An indent of two characters can be stated in characters or in points.
        case "indent_first" if size and "indent_first_chars" in props:
            return props["indent_first_chars"] * size
        case "indent_first_chars" if size and name not in props:
            return props.get("indent_first", 0) / size
        case "fill" if name not in props and is_line(element) and element.spans:
            return props.get("shading")
    return props.get(name)


def title_of(sight: Sight, slide: Element) -> str:
    """Without a title placeholder, the largest text serves."""
    lines = [line for line in _lines(sight, slide) if sight.text(line).strip()]
    titles = [line for line in lines if line.role == "title"]
    largest = sorted(lines, key=lambda line: -line.props.get("size", 0))[:1]
    return " ".join(map(sight.text, titles or largest))


def _cell_value(cell: Cell, name: str) -> Any:
    if name == "column_width":
        widths = cell.parent.props.get("column_widths") if cell.parent else None
        width = widths.get(column_letters(cell.column)) if isinstance(widths, dict) else None
        return width / POINTS_PER_DIGIT if width else _USUAL_COLUMN
    if name != "stored_as":
        return getattr(cell, name)
    if cell.value is None or cell.error:
        return "error" if cell.error else None
    if isinstance(cell.value, str | bool):
        return "text" if isinstance(cell.value, str) else "boolean"
    return "date" if isinstance(cell.value, date | time) else "number"


def _frozen_rows(sheet: Element) -> int:
    return Area.parse(sheet.props.get("freeze", "A1")).top - 1


def _heads_row(sight: Sight, sheet: Element) -> int:
    """The first with two values, since a title stands alone in its row."""
    rows = [cell.row for cell in sight.children(sheet) if isinstance(cell, Cell) and cell.text.strip()]
    return min((row for row, count in Counter(rows).items() if count > 1), default=min(rows, default=1))


def _right_edge(cell: Cell) -> float | None:
    widths = cell.parent.props.get("column_widths") if cell.parent else None
    if not isinstance(widths, tuple) or not sum(widths):
        return None
    return float(100 * sum(widths[: cell.column - 1 + cell.props.get("column_span", 1)]) / sum(widths))


def _starts_page(sight: Sight, block: Element) -> bool:
    if block.props.keys() & {"page_break_before", "leading_break"}:
        return True
    earlier = sight.previous(block)
    while earlier and "page_break" not in earlier.props and sight.is_blank(earlier):
        earlier = sight.previous(earlier)
    if earlier and earlier.kind == "section":
        return earlier.props.get("start") not in ("continuous", "new_column")
    return earlier is not None and ends_page(earlier)


def ends_page(block: Element) -> bool:
    return "page_break" in block.props and "leading_break" not in block.props
