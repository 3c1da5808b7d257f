"""Where drawings stand on a slide, page or sheet."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise

from deskwork.config.errors import AuthoringError
from deskwork.documents import Area, Cell, Element, Unreadable, describe
from deskwork.grading.check import Check
from deskwork.grading.office.boxes import SLACK, Box, Layer
from deskwork.grading.office.placement import Placed, by_surface, overlaps, placed
from deskwork.grading.office.query import Query, Search
from deskwork.grading.office.sight import Depth
from deskwork.grading.work import Work

EDGES = ("left", "center", "right", "top", "middle", "bottom")
STRETCH = 0.02

_DIRECTIONS = {"across": ("left", "right"), "down": ("top", "bottom")}
_RELATIONS: dict[str, Callable[[Box, Box], bool]] = {
    "left of": lambda box, other: box.right <= other.left + SLACK,
    "right of": lambda box, other: box.left >= other.right - SLACK,
    "above": lambda box, other: box.bottom <= other.top + SLACK,
    "below": lambda box, other: box.top >= other.bottom - SLACK,
    "inside": lambda box, other: other.grown(SLACK).holds(box),
}


def is_in_bounds(query: Query, margin: float) -> Check:
    if margin < 0:
        raise AuthoringError("A margin cannot be negative.")

    def faults(work: Work) -> Iterator[str]:
        for element, box, surface in placed(*query.found(work, Depth.UNHIDDEN)):
            if not Box.filling(surface).grown(SLACK - margin).holds(box):
                span = f"({box.left:.0f}, {box.top:.0f}) to ({box.right:.0f}, {box.bottom:.0f})"
                yield f"{describe(element)} reaches from {span}"

    return query.check("inside the edges" + (f" by {margin:g} pt" if margin else ""), faults)


def does_not_overlap(query: Query, other: Query | None) -> Check:
    if other is None:
        return query.check("no overlap", lambda work: overlaps(placed(*query.found(work))))

    def faults(work: Work) -> Iterator[str]:
        mine = placed(*query.found(work))
        own = {item.element for item in mine}
        theirs = by_surface(p for p in placed(*other.found(work)) if own.isdisjoint(_lineage(p.element)))
        for surface, group in by_surface(mine).items():
            near = theirs.get(surface, [])
            layer = Layer([item.box for item in near])
            for element, box, _ in group:
                if hit := layer.crossing(box.grown(-SLACK)):
                    yield f"{describe(element)} overlaps {describe(near[hit.bit_length() - 1].element)}"

    return query.check(f"clear of ({other})", faults)


def covers_no_cells(query: Query) -> Check:
    def faults(work: Work) -> Iterator[str]:
        sight, elements = query.found(work)
        for sheet, group in by_surface(placed(sight, elements)).items():
            if sheet.kind != "sheet":
                raise Unreadable(f"{describe(sheet)} has no cells to cover")
            areas = [(item.element, _anchored_over(item.element)) for item in group]
            layer = Layer([Box(a.left - 0.5, a.top - 0.5, a.right + 0.5, a.bottom + 0.5) for _, a in areas])
            for cell in sight.children(sheet):
                if isinstance(cell, Cell) and cell.text.strip():
                    hit = layer.crossing(Box(cell.column, cell.row, cell.column, cell.row))
                    if hit:
                        yield f"{describe(areas[hit.bit_length() - 1][0])} covers cell {cell.address}"

    return query.check("covering no cell that has a value", faults)


def is_aligned(query: Query, edge: str) -> Check:
    if edge not in EDGES:
        raise AuthoringError(f"Shapes align by {', '.join(EDGES)}, not {edge!r}.")

    def faults(work: Work) -> Iterator[str]:
        ranked = sorted((getattr(p.box, edge), describe(p.element)) for p in _several(query, work, 2))
        (low, first), (high, last) = ranked[0], ranked[-1]
        if high - low > SLACK:
            yield f"the {edge} of {first} is at {low:.0f}, and that of {last} at {high:.0f}"

    return query.check(f"aligned by their {edge}", faults)


def is_evenly_spaced(query: Query, direction: str) -> Check:
    if direction not in _DIRECTIONS:
        raise AuthoringError(f"Shapes are spaced 'across' or 'down', not {direction!r}.")
    start, end = _DIRECTIONS[direction]

    def faults(work: Work) -> Iterator[str]:
        for group in by_surface(_several(query, work, 3)).values():
            spans = sorted((getattr(item.box, start), getattr(item.box, end)) for item in group)
            gaps = [second[0] - first[1] for first, second in pairwise(spans)]
            strides = [(sum(second) - sum(first)) / 2 for first, second in pairwise(spans)]
            if len(spans) < 3:
                yield f"only {len(spans)} on {describe(group[0].surface)}"
            # Shapes of unequal size may be spread by their gaps or by their centres.
            elif min(gaps) < -SLACK or min(max(steps) - min(steps) for steps in (gaps, strides)) > SLACK:
                yield f"gaps of {', '.join(f'{gap:.0f}' for gap in gaps[:20])} pt"

    return query.check(f"evenly spaced {direction}", faults)


def stands(query: Query, relation: str, other: Query) -> Check:
    if relation not in _RELATIONS:
        raise AuthoringError(f"A shape stands {', '.join(_RELATIONS)} another, not {relation!r}.")

    def faults(work: Work) -> Iterator[str]:
        marks = {
            surface: _extremes(group) for surface, group in by_surface(placed(*other.found(work))).items()
        }
        for element, box, surface in placed(*query.found(work)):
            if surface not in marks:
                yield f"nothing on {describe(surface)} matches {other}"
            for mark in marks.get(surface, ()):
                if mark.element is element or not _RELATIONS[relation](box, mark.box):
                    yield f"{describe(element)} is not {relation} {describe(mark.element)}"

    return query.check(f"{relation} ({other})", faults)


def takes_place_of(query: Query, other: Query) -> Check:
    source = query.original("takes_place_of")

    def faults(work: Work) -> Iterator[str]:
        before = Search(work.input(source), work.setting)
        if len(elements := other.pick(before)) != 1:
            raise AuthoringError(f"In {source}, {len(elements)} elements match {other}. Select one.")
        old = placed(before.sight, elements)[0].box
        for element, new, _ in placed(*query.found(work)):
            across = (min(new.right, old.right) - max(new.left, old.left)) / (old.right - old.left)
            down = (min(new.bottom, old.bottom) - max(new.top, old.top)) / (old.bottom - old.top)
            # A table is as high as its rows make it.
            if across < 0.5 or (down < 0.5 and element.kind != "table"):
                yield f"{describe(element)} spans {max(0, across):.0%} across and {max(0, down):.0%} down"

    return query.check(f"over at least half of where ({other}) was", faults)


def keeps_proportions(query: Query) -> Check:
    def faults(work: Work) -> Iterator[str]:
        sight, elements = query.found(work)
        pictures = [part for part in sight.with_contents(elements) if part.kind == "picture"]
        if not pictures:
            yield "no picture"
        for picture in pictures:
            props = picture.props
            (across, down), (left, top, right, bottom) = (
                props.get("pixels", (0, 0)),
                props.get("crop", (0,) * 4),
            )
            natural = across * (1 - left - right) * props.get("height", 0)
            drawn = down * (1 - top - bottom) * props.get("width", 0)
            if natural <= 0:
                yield f"the proportions of {describe(picture)} cannot be told"
            elif not math.isclose(drawn, natural, rel_tol=STRETCH):
                yield f"{describe(picture)} is stretched to {drawn / natural:.0%} of its width"

    return query.check("pictures in their own proportions", faults)


def _several(query: Query, work: Work, least: int) -> list[Placed]:
    items = placed(*query.found(work))
    if len(items) < least:
        raise Unreadable(f"only {len(items)} of them")
    return items


def _extremes(group: list[Placed]) -> list[Placed]:
    """What holds for those that reach furthest and least far to each side holds for them all."""
    ranked = [sorted(group, key=lambda item: getattr(item.box, side)) for side in Box._fields]
    return list(dict.fromkeys(items[end] for items in ranked for end in (0, -1)))


def _lineage(element: Element) -> tuple[Element, ...]:
    return element, *element.ancestors()


def _anchored_over(element: Element) -> Area:
    return Area.parse(next(item.props["range"] for item in _lineage(element) if "anchor" in item.props))
