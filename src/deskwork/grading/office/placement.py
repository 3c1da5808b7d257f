"""The drawings that a selection stands for, each with its box, and which of them get in each other's way."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from deskwork.documents import DRAWINGS, Element, Unreadable, describe
from deskwork.grading.office.boxes import SLACK, SURFACES, Box, Layer, bits, surface_of
from deskwork.grading.office.sight import Sight, outermost

FULL_BLEED = 0.9


class Placed(NamedTuple):
    element: Element
    box: Box
    surface: Element


def placed(sight: Sight, elements: Sequence[Element]) -> list[Placed]:
    """Text stands for the shape that it is in, and a slide for all that is on it."""
    found: dict[Element, Placed] = {}
    for element in outermost(elements):
        whole = element.kind in SURFACES or element.parent is None
        for item in drawings_on(sight, element) if whole else [_place(element)]:
            found[item.element] = item
    if not found:
        raise Unreadable("nothing is drawn there")
    return list(found.values())


def drawings_on(sight: Sight, holder: Element) -> Iterator[Placed]:
    """Without connectors, which run across things, or groups, which are only their members."""
    for element in sight.inside(holder):
        drawn = element.kind == "table" or element.kind in DRAWINGS - {"group", "connector"}
        box = Box.of(element.props) if drawn and not sight.is_blank(element) else None
        shows = (
            element.kind != "shape" or element.text.strip() or element.props.keys() & {"fill", "line_color"}
        )
        if box and shows and (surface := surface_of(element)):
            yield Placed(element, box, surface)


def by_surface(items: Iterable[Placed]) -> dict[Element, list[Placed]]:
    groups: dict[Element, list[Placed]] = {}
    for item in items:
        groups.setdefault(item.surface, []).append(item)
    return groups


def overlaps(items: Iterable[Placed], earlier: Mapping[Element, Box | None] | None = None) -> Iterator[str]:
    """Something that lies wholly on a plain panel, or text on a picture, is meant to be there.

    With `earlier`, the boxes of those that have moved and None for new ones, only new overlaps count.
    """
    for surface, group in by_surface(items).items():
        layer = Layer([item.box for item in group])
        page = Box.filling(surface).area
        pictures = bits(item.element.kind == "picture" for item in group)
        panels = bits(
            (element.kind == "shape" and not element.text.strip())
            or (element.kind == "picture" and box.area >= FULL_BLEED * page)
            for element, box, _ in group
        )
        excused = _earlier_overlaps(group, earlier)
        for position, (element, box, _) in enumerate(group):
            beneath = layer.crossing(box.grown(-SLACK)) & ((1 << position) - 1)
            backing = panels | (pictures if element.kind == "shape" else 0)
            # A label may be as large as its panel. Two panels of one size hide each other.
            twins = 0 if element.text.strip() else layer.held_by(box)
            if clashes := beneath & ~(backing & layer.holding(box) & ~twins) & ~next(excused):
                yield f"{describe(element)} overlaps {describe(group[clashes.bit_length() - 1].element)}"


def _earlier_overlaps(group: list[Placed], earlier: Mapping[Element, Box | None] | None) -> Iterator[int]:
    boxes = [None if earlier is None else earlier.get(element, box) for element, box, _ in group]
    layer, old = Layer([box or Box(0, 0, 0, 0) for box in boxes]), bits(boxes)
    return (layer.crossing(box.grown(-SLACK / 2)) & old if box else 0 for box in boxes)


def _place(element: Element) -> Placed:
    for holder in (element, *element.ancestors()):
        box, surface = Box.of(holder.props), surface_of(holder)
        if box and surface:
            return Placed(holder, box, surface)
    raise Unreadable(f"{describe(element)} has no fixed place")
