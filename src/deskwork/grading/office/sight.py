"""A document as its reader sees it."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import groupby
from weakref import WeakKeyDictionary

from deskwork.documents import DRAWINGS, MARKS, Cell, Document, Element, Span
from deskwork.grading.office.legibility import Contrast, is_out_of_sight
from deskwork.language.folding import fold

ASIDES = frozenset({"comment", "note", "header", "footer", "layout"})
"""Beside the main text, and so no part of it."""


class Depth(IntEnum):
    LEGIBLE = 0
    UNHIDDEN = 1
    """Also what is too small, too pale or off the slide. That can break a rule, though never meet one."""
    EVERYTHING = 2


class Sight:
    def __init__(self, root: Element, depth: Depth) -> None:
        self.root, self._depth = root, depth
        self._contrast = Contrast(root)
        self._children: dict[Element, list[Element]] = {}
        self._texts: dict[Element, str] = {}
        self._folded: dict[Element, str] = {}
        self.picked: dict[Hashable, list[Element]] = {}
        """What each selection found here, since a rubric asks many things of a few selections."""
        self._previous: dict[Element, Element | None] = {}

    def children(self, element: Element) -> list[Element]:
        if element.children and element not in self._children:
            self._children[element] = [child for child in element.children if self._shows(child)]
        return self._children.get(element, [])

    def inside(self, element: Element, *, asides: bool = False) -> Iterator[Element]:
        """In reading order. An aside is listed, but what it holds only with `asides`."""
        for child in self.children(element):
            yield child
            if child.children and (asides or child.kind not in ASIDES):
                yield from self.inside(child, asides=asides)

    def with_contents(self, elements: Sequence[Element]) -> list[Element]:
        return [part for holder in outermost(elements) for part in (holder, *self.inside(holder))]

    def previous(self, element: Element) -> Element | None:
        if element not in self._previous and element.parent:
            siblings = self.children(element.parent)
            self._previous |= zip(siblings, [None, *siblings], strict=False)
        return self._previous.get(element)

    def spans(self, element: Element) -> Sequence[Span]:
        """Of a paragraph, or of a cell in a sheet."""
        spans = element.spans or ((Span(element.text, element.props),) if element.text else ())
        if self._depth > Depth.LEGIBLE:
            return spans
        return [span for span in spans if span.text.isspace() or self._contrast.can_read(span, element)]

    def text(self, element: Element) -> str:
        """A paragraph's own words, and for any other element all those in it but its asides."""
        if element not in self._texts:
            if is_line(element):
                self._texts[element] = "".join(span.text for span in self.spans(element))
            elif element.kind == "chart" or not any(part.kind not in MARKS for part in element.children):
                self._texts[element] = element.text
            else:
                self._read_from_inside_out(element)
                self._texts[element] = self._gathered(element)
        return self._texts[element]

    def folded(self, element: Element) -> str:
        if element not in self._folded:
            self._folded[element] = fold(self.text(element))
        return self._folded[element]

    def prose(self, elements: Iterable[Element]) -> str:
        """Laid out as in a mail: a line for each paragraph or row, and bars between cells."""
        rows = groupby(elements, lambda item: (item.parent, item.row) if isinstance(item, Cell) else item)
        lines = (" | ".join(filter(None, map(self._with_anchored, row))) for _, row in rows)
        return "\n".join(filter(None, lines))

    def is_blank(self, element: Element) -> bool:
        """An empty paragraph, or a placeholder that was never filled."""
        if element.kind == "paragraph":
            held = (part for part in self.children(element) if part.kind != "bookmark")
            return not self.text(element).strip() and not any(held)
        return element.kind == "shape" and "placeholder" in element.props and not self.text(element).strip()

    def _read_from_inside_out(self, element: Element) -> None:
        """Groups can nest deeper than Python can recurse."""
        holders = [element]
        for holder in holders:
            holders += [part for part in holder.children if part.children and part not in self._texts]
        for holder in reversed(holders[1:]):
            self.text(holder)

    def _gathered(self, element: Element) -> str:
        return self.prose(p for p in self.children(element) if p.kind not in ASIDES and p.kind not in MARKS)

    def _with_anchored(self, element: Element) -> str:
        anchored = self._gathered(element) if element.kind == "paragraph" and element.children else ""
        return f"{self.text(element)}\n{anchored}".strip()

    def _shows(self, element: Element) -> bool:
        if element.hidden or self._depth > Depth.LEGIBLE:
            return not element.hidden or self._depth == Depth.EVERYTHING
        if is_line(element) and element.text.strip():
            return bool(self.text(element).strip()) or any(p.kind in DRAWINGS for p in element.children)
        return not is_out_of_sight(element)


def is_line(element: Element) -> bool:
    """Whether its text is its own, and has a look."""
    return element.kind == "paragraph" or (element.kind == "cell" and not element.children)


def outermost(elements: Sequence[Element]) -> list[Element]:
    every = set(elements)
    return [element for element in elements if every.isdisjoint(element.ancestors())]


_SIGHTS: WeakKeyDictionary[Document, dict[Depth, Sight]] = WeakKeyDictionary()


def sight_of(document: Document, depth: Depth = Depth.LEGIBLE) -> Sight:
    """Shared by all the checks on a document, for as long as it lives."""
    sights = _SIGHTS.setdefault(document, {})
    if depth not in sights:
        sights[depth] = Sight(document.root, depth)
    return sights[depth]
