"""Rectangles on a slide, page or sheet, and which of many lie across one another."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from operator import or_
from typing import Any, NamedTuple

from deskwork.documents import Element, Unreadable

SURFACES = frozenset({"slide", "page", "sheet"})
SLACK = 2.0
"""Points by which an edge may miss, which nobody sees."""
MAX_BOXES = 10_000


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def of(cls, props: Mapping[str, Any]) -> "Box | None":
        """The upright box around a drawing, however it is turned."""
        x, y, width, height = (props.get(name, 0) for name in ("x", "y", "width", "height"))
        turn = props.get("rotation", 0)
        if not props.keys() & {"x", "y"} or not math.isfinite(x + y + width + height + turn):
            return None
        cos, sin = abs(math.cos(math.radians(turn))), abs(math.sin(math.radians(turn)))
        across, down = (width * cos + height * sin) / 2, (width * sin + height * cos) / 2
        x, y = x + width / 2, y + height / 2
        return cls(x - across, y - down, x + across, y + down)

    @classmethod
    def filling(cls, surface: Element) -> "Box":
        return cls(0, 0, surface.props.get("width", math.inf), surface.props.get("height", math.inf))

    @property
    def center(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def holds(self, other: "Box") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom

    def crosses(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


def surface_of(element: Element) -> Element | None:
    return next((item for item in (element, *element.ancestors()) if item.kind in SURFACES), None)


def bits(flags: Iterable[object]) -> int:
    return sum(1 << position for position, flag in enumerate(flags) if flag)


class Layer:
    """Many boxes. An answer is a set of their positions as an integer's bits, so no pair is visited."""

    def __init__(self, boxes: Sequence[Box]) -> None:
        if len(boxes) > MAX_BOXES:
            raise Unreadable(f"There are more than {MAX_BOXES:,} drawings on one slide, page or sheet.")
        self._edges: list[tuple[list[float], list[int]]] = []
        for side in range(4):
            ranked = sorted((box[side], position) for position, box in enumerate(boxes))
            earlier = accumulate((1 << position for _, position in ranked), or_, initial=0)
            self._edges.append(([edge for edge, _ in ranked], list(earlier)))

    def crossing(self, box: Box) -> int:
        return self._reaching(box.right, box.bottom, box.left, box.top)

    def holding(self, box: Box) -> int:
        return self._reaching(*box.grown(-SLACK))

    def held_by(self, box: Box) -> int:
        left, top, right, bottom = box.grown(SLACK)
        return self._above(0, left) & self._above(1, top) & self._below(2, right) & self._below(3, bottom)

    def _reaching(self, left: float, top: float, right: float, bottom: float) -> int:
        return self._below(0, left) & self._below(1, top) & self._above(2, right) & self._above(3, bottom)

    def _below(self, side: int, limit: float) -> int:
        edges, earlier = self._edges[side]
        return earlier[bisect_left(edges, limit)]

    def _above(self, side: int, limit: float) -> int:
        edges, earlier = self._edges[side]
        return earlier[-1] ^ earlier[bisect_right(edges, limit)]
