"""Where links and cross-references lead."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from deskwork.config.errors import AuthoringError
from deskwork.documents import Area, Cell, Element, describe
from deskwork.documents.addresses import split_sheet
from deskwork.grading.check import Check, quoted
from deskwork.grading.office.boxes import Box, Layer, surface_of
from deskwork.grading.office.properties import holder_of
from deskwork.grading.office.query import Query
from deskwork.grading.office.sight import Sight
from deskwork.grading.work import Work
from deskwork.language.folding import fold

_URL = re.compile(r"([a-z][a-z0-9+.-]*:(?://[^/?#]*)?)(.*)", re.IGNORECASE | re.DOTALL)
_FORMULA = re.compile(r'=\s*HYPERLINK\(\s*"([^"]*)"\s*[,)]', re.IGNORECASE)
_REFERENCES = ("ref", "pageref", "noteref")
_MAX_LINKS_ON_ONE = 50

Props = dict[str, Any]
Spot = tuple[str, object]
"""A destination, such as `("slide", 3)`."""


def links_to(query: Query, target: str | Query, on: str | None) -> Check:
    if isinstance(target, str) and not _URL.fullmatch(target):
        raise AuthoringError(f"A link leads to a selection or to an address with a scheme, not {target!r}.")

    def faults(work: Work) -> Iterator[str]:
        sight, elements = query.found(work)
        atlas = _Atlas(sight)
        wanted = {_address(target)} if isinstance(target, str) else _spots(target.found(work)[1])
        for element in elements:
            links = [props for text, props in atlas.links(element) if on is None or _share_words(on, text)]
            if not links:
                yield f"{describe(element)} has no link" + (f" on “{on}”" if on else "")
            for link in links:
                spots = atlas.destination(link, element)
                if wanted.isdisjoint(spots):
                    yield f"{describe(element)} leads to {_spelt(spots)}"

    where = target if isinstance(target, str) else f"({target})"
    return query.check(f"a link{f' on “{on}”' if on else ''} to {where}", faults)


class _Atlas:
    def __init__(self, sight: Sight) -> None:
        self._sight = sight
        self._floating: dict[Element, tuple[list[Element], Layer]] = {}
        self._clicks: dict[Element, list[Element]] = {}

    def links(self, element: Element) -> Iterator[tuple[str, Props]]:
        """Each with the words that it lies on."""
        text = self._sight.text(element)
        for part in (element, *self._sight.inside(element)):
            if _is_link(part) or (part is element and "to_page" in part.props):
                yield part.text or text, part.props
            elif isinstance(part, Cell) and (call := _FORMULA.match(part.formula or "")):
                yield part.text, {"url": call[1]}
        if element.kind != "link":
            yield from ((text, link.props) for link in (*self._on_shape(element), *self._lying_over(element)))

    def destination(self, link: Props, source: Element) -> list[Spot]:
        """From the most exact way to say it."""
        url, here = link.get("url", ""), source.place.slide or 0
        if url and not url.startswith("#"):
            return [_address(url)]
        jumps = {"next": here + 1, "previous": here - 1, "first": 1, "last": self._slides}
        if slide := link.get("to_slide") or jumps.get(link.get("jump", "")):
            return [("slide", slide)]
        if "to_page" in link:
            return [("page", link["to_page"])]
        name = url[1:] or link.get("target", "")
        named = self._named.get(fold(name))
        if named and named.kind == "bookmark":
            return [("element", item) for item in named.ancestors() if item.parent]
        sheet, rest = split_sheet(named.props.get("formula", "") if named else name)
        area, sheet = _area(rest), fold(sheet or source.place.sheet or "")
        return [("cell", f"{sheet}!{Area(*area[:2], *area[:2])}"), ("sheet", sheet)] if area and sheet else []

    @cached_property
    def _slides(self) -> int:
        return sum(part.kind == "slide" for part in self._sight.root.children)

    @cached_property
    def _named(self) -> dict[str, Element]:
        marks = (part for part in self._sight.inside(self._sight.root) if part.kind in ("bookmark", "name"))
        return {fold(mark.props.get("name") or mark.text): mark for mark in marks}

    def _on_shape(self, element: Element) -> list[Element]:
        shape = holder_of(element)
        if shape is not element and shape not in self._clicks:
            self._clicks[shape] = list(filter(_is_link, self._sight.children(shape)))
        return [] if shape is element else self._clicks[shape]

    def _lying_over(self, element: Element) -> Iterator[Element]:
        """On a sheet or a PDF page, a link is a rectangle of its own."""
        surface, box = surface_of(element), _extent(element)
        if surface is None or box is None:
            return
        if surface not in self._floating:
            boxes = {link: _extent(link) for link in self._sight.children(surface) if link.kind == "link"}
            placed = {link: extent for link, extent in boxes.items() if extent}
            self._floating[surface] = list(placed), Layer(list(placed.values()))
        links, layer = self._floating[surface]
        # Lines of text touch, so only a link across the middle of one is on it.
        hits = layer.crossing(box._replace(top=box.middle, bottom=box.middle))
        for _ in range(min(hits.bit_count(), _MAX_LINKS_ON_ONE)):
            yield links[hits.bit_length() - 1]
            hits ^= 1 << hits.bit_length() - 1


def _is_link(element: Element) -> bool:
    return element.kind == "link" or (element.kind == "field" and element.role in _REFERENCES)


def _extent(element: Element) -> Box | None:
    if not element.place.sheet:
        return Box.of(element.props)
    is_link = element.kind == "link"
    area = _area(element.address if isinstance(element, Cell) else element.props.get("range", "") * is_link)
    return Box(area.left, area.top, area.right + 1, area.bottom + 1) if area else None


def _area(text: str) -> Area | None:
    try:
        return Area.parse(text)
    except ValueError:
        return None


def _spots(elements: Sequence[Element]) -> set[Spot]:
    def spot(element: Element) -> Spot:
        place = element.place
        if place.slide or place.page:
            return ("slide", place.slide) if place.slide else ("page", place.page)
        if place.sheet and isinstance(element, Cell):
            return "cell", f"{fold(place.sheet)}!{element.address}"
        return ("sheet", fold(place.sheet)) if place.sheet else ("element", element)

    return set(map(spot, elements))


def _address(url: str) -> Spot:
    """A host's name has no letter case, but a path has."""
    parts = _URL.fullmatch(url.strip())
    if parts is None:
        return "address", url
    return "address", parts[1].lower() + (parts[2].rstrip("/") if "//" in parts[1] else parts[2].lower())


def _share_words(wanted: str, text: str) -> bool:
    """A cross-reference may cover all of "Table 2", or only its number."""
    return bool(text.strip()) and (fold(wanted) in fold(text) or fold(wanted).endswith(fold(text)))


def _spelt(spots: list[Spot]) -> str:
    if not spots:
        return "nowhere"
    kind, place = spots[0]
    return describe(place) if isinstance(place, Element) else f"{kind} {quoted(place)}"
