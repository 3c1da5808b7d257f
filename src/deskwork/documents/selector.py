"""The one way to say which elements a check is about."""

import re
from collections.abc import Collection
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import TypeVar

from deskwork.config.errors import AuthoringError, did_you_mean
from deskwork.documents.addresses import Area
from deskwork.documents.document import Document
from deskwork.documents.model import KINDS, Cell, Element
from deskwork.language.folding import fold

T = TypeVar("T", str, int)

# The same few names of sheets and headings are compared for every element.
_folded_name = lru_cache(maxsize=256)(fold)
_area = lru_cache(maxsize=256)(Area.parse)


@dataclass(frozen=True, kw_only=True)
class Selector:
    """Matches the elements that meet every condition given. A collection means any one of its items."""

    kind: str | Collection[str] | None = None
    role: str | Collection[str] | None = None
    #: Words that the element's text contains, whatever their case or spacing, or a pattern to search it for.
    text: str | re.Pattern[str] | None = None
    #: A section's number, or the whole text of a heading that the element stands under.
    section: int | str | None = None
    slide: int | Collection[int] | None = None
    page: int | Collection[int] | None = None
    sheet: str | None = None
    #: Cells in this range of a sheet or table, and whatever else lies over any of them.
    range: str | None = None
    #: True for hidden elements only, and None for both.
    hidden: bool | None = False

    def __post_init__(self) -> None:
        for kind in [self.kind] if isinstance(self.kind, str) else self.kind or ():
            if kind not in KINDS:
                raise AuthoringError(
                    f"There is no kind of element called {kind!r}.{did_you_mean(kind, KINDS)}"
                )
        try:
            Area.parse(self.range or "A1")
        except ValueError as error:
            raise AuthoringError(f"A selector's range is written like 'B2:D9', but {error}.") from None

    def select(self, document: Document) -> list[Element]:
        return [element for element in document.elements if self.matches(element)]

    def matches(self, element: Element) -> bool:
        place = element.place
        return (
            (self.kind is None or _among(element.kind, self.kind))
            and (self.role is None or _among(element.role, self.role))
            and (self.slide is None or _among(place.slide, self.slide))
            and (self.page is None or _among(place.page, self.page))
            and self.hidden in (None, element.hidden)
            and (self.sheet is None or _folded_name(self.sheet) == _folded_name(place.sheet or ""))
            and self._in_section(element)
            and self._in_range(element)
            and self._has_text(element)
        )

    def __str__(self) -> str:
        stated = ((f.name, getattr(self, f.name)) for f in fields(self) if getattr(self, f.name) != f.default)
        return ", ".join(f"{name} {_words(value)}" for name, value in stated) or "anything"

    def _in_section(self, element: Element) -> bool:
        if isinstance(self.section, str):
            return _folded_name(self.section) in map(_folded_name, element.place.headings)
        return self.section in (None, element.place.section)

    def _in_range(self, element: Element) -> bool:
        if self.range is None:
            return True
        area = _area(self.range)
        cell = next((item for item in (element, *element.ancestors()) if isinstance(item, Cell)), None)
        if cell:
            return area.holds(cell.row, cell.column)
        return any(area.overlap(covered) for covered in _areas(element))

    def _has_text(self, element: Element) -> bool:
        if isinstance(self.text, str):
            return fold(self.text) in fold(element.text)
        return self.text is None or self.text.search(element.text) is not None


def _areas(element: Element) -> list[Area]:
    try:
        return [Area.parse(text) for text in element.props.get("range", "").split()]
    except ValueError:
        return []


def _among(value: T | None, wanted: T | Collection[T]) -> bool:
    return value == wanted if isinstance(wanted, (str, int)) else value in wanted


def _words(value: object) -> str:
    if isinstance(value, Collection) and not isinstance(value, str):
        return " or ".join(map(repr, sorted(value)))
    return repr(value.pattern if isinstance(value, re.Pattern) else value)
