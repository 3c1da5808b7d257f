"""Where a shape stands once every group around it has moved, scaled, flipped and turned it."""

import cmath
import math
from typing import NamedTuple

from deskwork.documents.model import Props
from deskwork.documents.package.nodes import EMU_PER_POINT, Node, child, flag, number

BOX = frozenset({"x", "y", "width", "height", "rotation"})


class Frame(NamedTuple):
    """A box in points, flipped and then turned clockwise about its centre."""

    x: float
    y: float
    width: float
    height: float
    rotation: float = 0
    flip_h: bool = False
    flip_v: bool = False

    @classmethod
    def of(cls, transform: Node | None, offset: str = "off", extent: str = "ext") -> "Frame | None":
        corner, size = child(transform, offset), child(transform, extent)
        if size is None:
            return None
        lengths = (number(corner, "x"), number(corner, "y"), number(size, "cx"), number(size, "cy"))
        x, y, width, height = ((length or 0) / EMU_PER_POINT for length in lengths)
        rotation = (number(transform, "rot") or 0) / 60_000
        return cls(x, y, width, height, rotation, flag(transform, "flipH"), flag(transform, "flipV"))

    def point(self, across: float, down: float) -> tuple[float, float]:
        """The place on the page of a point given as shares of the width and height."""
        offset = complex(
            (across - 0.5) * self.width * (-1 if self.flip_h else 1),
            (down - 0.5) * self.height * (-1 if self.flip_v else 1),
        ) * cmath.rect(1, math.radians(self.rotation))
        return self.x + self.width / 2 + offset.real, self.y + self.height / 2 + offset.imag

    def within(self, group: "Frame", canvas: "Frame") -> "Frame":
        """This frame on the page, when its coordinates are on a canvas that is fitted to a group."""
        across = (self.x + self.width / 2 - canvas.x) / canvas.width if canvas.width else 0.5
        down = (self.y + self.height / 2 - canvas.y) / canvas.height if canvas.height else 0.5
        scales = (
            group.width / canvas.width if canvas.width else 1,
            group.height / canvas.height if canvas.height else 1,
        )
        wide, tall = reversed(scales) if 45 <= self.rotation % 180 < 135 else scales
        width, height = self.width * wide, self.height * tall
        x, y = group.point(across, down)
        rotation = group.rotation + (-self.rotation if group.flip_h != group.flip_v else self.rotation)
        flips = (self.flip_h != group.flip_h, self.flip_v != group.flip_v)
        return Frame(x - width / 2, y - height / 2, width, height, rotation, *flips)

    def props(self) -> Props:
        box = {name: round(getattr(self, name), 2) for name in ("x", "y", "width", "height")}
        return box | {
            "rotation": round(self.rotation, 2) % 360 or None,
            "flip_h": self.flip_h,
            "flip_v": self.flip_v,
        }

    def ends(self) -> Props:
        """Of a line, which runs from its box's first corner to the opposite one."""
        corners = (*self.point(0, 0), *self.point(1, 1))
        names = ("start_x", "start_y", "end_x", "end_y")
        return {name: round(value, 2) for name, value in zip(names, corners, strict=True)}
