"""The elements that every format is read into. docs/documents.md lists their kinds and properties."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Any, NamedTuple

from deskwork.documents.addresses import Area, address

Value = str | float | int | bool | date | datetime | time | None
Props = dict[str, Any]

_NOTHING: frozenset[str] = frozenset()

DRAWINGS = frozenset({"shape", "group", "connector", "picture", "chart", "media"})
#: These lie over content. Their words, if any, are repeated from it.
MARKS = frozenset(
    {"field", "link", "bookmark", "revision", "control", "name", "series", "axis"}
    | {"animation", "transition", "validation", "conditional_format"}
)
KINDS = (
    DRAWINGS
    | MARKS
    | {"paragraph", "table", "cell", "sheet", "section", "slide", "layout", "page", "header", "footer"}
    | {"note", "comment", "hidden_text", "form_field"}
)


class Source(NamedTuple):
    """Where an element is written in its file."""

    part: str = ""
    #: The XML node's index in `root.iter("*")`; in plain text, the line's number.
    position: int | None = None
    #: Given in place of a position for the cells of a sheet or a CSV file.
    address: str | None = None


class Place(NamedTuple):
    """Where a reader finds an element. Numbers count from 1."""

    sheet: str | None = None
    slide: int | None = None
    page: int | None = None
    section: int | None = None
    #: The headings that it stands under, outermost first.
    headings: tuple[str, ...] = ()


class Span(NamedTuple):
    """A longest stretch of a paragraph's visible text with one look."""

    text: str
    props: Mapping[str, Any]


@dataclass(slots=True, eq=False, repr=False)
class Element:
    kind: str
    text: str = ""
    #: Effective properties. One that is off or unset is absent. Elements may share a dict: never change it.
    props: Props = field(default_factory=dict)
    source: Source = Source()  # noqa: RUF009
    place: Place = Place()  # noqa: RUF009
    role: str | None = None
    hidden: bool = False
    parent: "Element | None" = None
    children: list["Element"] = field(default_factory=list)
    spans: tuple[Span, ...] = ()
    #: Properties that the file leaves to the program that shows it, and that programs work out differently.
    implied: frozenset[str] = _NOTHING

    def add(
        self,
        kind: str,
        source: Source,
        text: str = "",
        props: Props | None = None,
        *,
        role: str | None = None,
        hidden: bool = False,
    ) -> "Element":
        """Appends a child, which shares this element's place and is hidden if it is."""
        child = Element(
            kind, text, present(props or {}), source, self.place, role, hidden or self.hidden, self
        )
        self.children.append(child)
        return child

    def add_cell(self, source: Source, row: int, column: int, props: Props) -> "Cell":
        cell = Cell(
            "cell", "", props, source, self.place, None, self.hidden, self, [], (), _NOTHING, row, column
        )
        self.children.append(cell)
        return cell

    def descendants(self) -> Iterator["Element"]:
        for child in self.children:
            yield child
            if child.children:
                yield from child.descendants()

    def ancestors(self) -> Iterator["Element"]:
        element = self.parent
        while element is not None:
            yield element
            element = element.parent

    def __repr__(self) -> str:
        return f"<{self.kind} {self.text[:40]!r}>"


@dataclass(slots=True, eq=False, repr=False)
class Cell(Element):
    row: int = 0
    column: int = 0
    value: Value = None
    #: With its leading `=`.
    formula: str | None = None
    error: bool = False

    @property
    def address(self) -> str:
        return address(self.row, self.column)

    @property
    def number_format(self) -> str:
        return str(self.props.get("number_format", "General"))

    def __repr__(self) -> str:
        return f"<cell {self.address} {self.value!r}>"


def span_props(area: Area) -> Props:
    """Of a table's cell that covers this area."""
    return {name: size for name, size in (("row_span", area.height), ("column_span", area.width)) if size > 1}


def present(props: Mapping[str, Any]) -> Props:
    """Without what is off or unset, so that saying so and saying nothing read alike."""
    return {name: value for name, value in props.items() if value not in (None, "") and value is not False}
