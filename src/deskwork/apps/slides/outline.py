"""A deck as lines of text."""

from collections.abc import Iterator
from math import ceil

from deskwork.apps.editing.listing import PART_CHARACTERS, chart_data, formatting_of, stated, table_rows
from deskwork.apps.slides.file import DeckFile
from deskwork.apps.slides.placeholders import role_of
from deskwork.documents import Element
from deskwork.documents.build.measure import text_width

_BOX = ("x", "y", "width", "height", "rotation")
_LINE = ("line_dash", "start_arrow", "end_arrow")
_DETAILS = {
    "connector": ("start_id", "end_id", "start_x", "start_y", "end_x", "end_y", *_LINE),
    "table": (*_BOX, "rows", "columns", "merged"),
    "picture": (*_BOX, "alt"),
    "media": (*_BOX, "name", "alt", "autoplay"),
}
_PAINT = ("fill", "line_color", "line_width", "valign", "column_widths")
_DRAWINGS = ("shape", "group", "connector", "picture", "table", "chart", "media")


def outline(file: DeckFile, numbers: list[int], *, formatting: bool, head: bool) -> str:
    slides = [element for element in file.seen.root.children if element.kind == "slide"]
    shown, size = [*_head(file, len(file.deck.slides))] if head else [], 0
    for index, number in enumerate(numbers):
        if size > PART_CHARACTERS:
            rest = numbers[index:]
            whole = rest == list(range(number, rest[-1] + 1))
            choice = f"{number}-{rest[-1]}" if whole else ",".join(map(str, rest))
            shown.append(f'[More follows: read on with slides="{choice}"]')
            break
        text = "\n".join(_slide(slides[number - 1], formatting))
        cut = len(text) - 5 * PART_CHARACTERS
        shown.append(text if cut <= 0 else f"{text[:-cut]}[{cut} more characters: see files_read]")
        size += len(text)
    return "\n".join(shown)


def _head(file: DeckFile, count: int) -> Iterator[str]:
    loop = ", shown in a loop" * ("loop" in file.seen.root.props)
    yield f"{count} slides of {file.size[0]:g} by {file.size[1]:g} points{loop}. Layouts:"
    for layout in file.layouts[:60]:
        roles = (role_of(shape) for shape in layout.placeholders)
        content = (role for role in roles if role and role not in ("date", "footer", "slide_number"))
        yield f"  {layout.name}: {', '.join(content) or 'no placeholders'}"


def _slide(slide: Element, formatting: bool) -> Iterator[str]:
    section = "".join(f", section {name}" for name in slide.place.headings)
    yield f"Slide {slide.place.slide} ({slide.props.get('layout')}{section}){', hidden' * slide.hidden}"
    for part in slide.children:
        if part.kind in _DRAWINGS:
            yield from (f"  {line}" for line in _drawing(part, formatting))
        elif part.kind == "note":
            yield f"  Notes: {part.text}"
        elif part.kind == "comment":
            yield f"  Comment by {part.props.get('author')}: {part.text}"
        else:
            yield f"  {part.kind} {part.role or ''} {stated(part.props, part.props)}"


def _drawing(shape: Element, formatting: bool) -> Iterator[str]:
    props, kind = shape.props, shape.kind
    if kind == "shape":
        kind = (
            f"{shape.role} placeholder"
            if props.get("placeholder")
            else shape.role or props.get("geometry", kind)
        )
    details = stated(props, _DETAILS.get(shape.kind, _BOX) + _PAINT * formatting)
    yield f"[{props.get('id')}] {kind} {details}{_links(shape)}{' <text may overflow>' * _overflows(shape)}"
    if shape.kind == "table":
        yield from (f"  {line}" for _, line in table_rows(shape, lambda cell: _cell(cell, formatting)))
    elif shape.kind == "chart":
        yield f"  {chart_data(shape)}"
    for part in shape.children:
        if part.kind in _DRAWINGS:
            yield from (f"  {line}" for line in _drawing(part, formatting))
        elif part.kind == "paragraph" and shape.text:
            mark = {None: "", "bullet": "- "}.get(part.props.get("list"), "(numbered) ")
            yield "  " * part.props.get("level", 1) + mark + _paragraph(part, formatting)


def _cell(cell: Element, formatting: bool) -> str:
    text = " / ".join(_paragraph(part, formatting) for part in cell.children)
    return f"{text} <cell {stated(cell.props, ['fill'])}>" if formatting and "fill" in cell.props else text


def _paragraph(paragraph: Element, formatting: bool) -> str:
    look = formatting_of(paragraph) if formatting and paragraph.text else ""
    return paragraph.text + _links(paragraph) + look


def _links(owner: Element) -> str:
    return "".join(
        f" <link {stated(part.props, part.props)}>" for part in owner.children if part.kind == "link"
    )


def _overflows(shape: Element) -> bool:
    """A rough guess, since nothing here lays text out."""
    if not shape.text or not shape.props.get("wrap") or shape.props.get("autofit") == "resize":
        return False
    needed = 0.0
    for part in (part for part in shape.children if part.kind == "paragraph"):
        size = part.props.get("size", 18)
        room = max(shape.props.get("width", 0) - 14 - part.props.get("indent_left", 0), size, 1)
        lines = max(ceil(text_width(part.text) * size * 0.48 / room), 1)
        needed += lines * size * 1.2 * part.props.get("line_spacing", 1) + part.props.get("space_before", 0)
    return bool(needed > shape.props.get("height", needed) + 10)
