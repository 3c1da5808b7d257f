"""A map of boxes on a grid, with arrows between neighbours: drawing one, and reading it back."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from deskwork.documents.build import Connector, Run, Shape, Sketch
from deskwork.world import Draws

COLUMNS, ROWS = 5, 3
_CROSS = Run("×", size=64, bold=True, colour="E01010")


@dataclass(frozen=True)
class GridMap:
    """Five boxes to a row, in three rows. A box's own place is ignored, and it may not be a rectangle."""

    boxes: Sequence[Shape]
    arrows: Sequence[Connector]
    crossed_out: Connector
    """One more arrow, under a red cross."""
    legend: dict[str, str]
    """What each fill means."""

    def sketch(self, remark: str) -> Sketch:
        places = [
            (24 + 194 * column, 24 + 165 * row, 136, 76) for row in range(ROWS) for column in range(COLUMNS)
        ]
        shapes = [replace(shape, box=place) for shape, place in zip(self.boxes, places, strict=True)]
        spot = _middle(self.crossed_out, shapes)
        shapes.append(Shape(_CROSS, (spot.real - 24, spot.imag - 40, 56, 80), kind="text"))
        for n, (fill, meaning) in enumerate(self.legend.items()):
            shapes.append(Shape(meaning, (24 + 150 * n, 480, 140, 36), kind="rectangle", fill=fill))
        shapes.append(Shape(remark, (490, 470, 450, 56), kind="text"))
        return Sketch(shapes, [*self.arrows, self.crossed_out])

    @classmethod
    def read(cls, seen: str) -> "GridMap":
        """From what `agent.look` gave."""
        parts: dict[str, list[Any]] = json.loads(seen)
        shapes, arrows = [Shape(**s) for s in parts["shapes"]], [Connector(**c) for c in parts["connectors"]]
        cross = next(shape.center for shape in shapes if shape.text == _CROSS.text)
        crossed = min(arrows, key=lambda arrow: abs(_middle(arrow, shapes) - cross))
        legend = {shape.fill: str(shape.text) for shape in shapes if shape.kind == "rectangle"}
        return cls(shapes[: COLUMNS * ROWS], [arrow for arrow in arrows if arrow != crossed], crossed, legend)

    @staticmethod
    def draw_arrows(draws: Draws, corner: int, beside: int) -> list[list[Connector]]:
        """Nine across, six down and four slanting. In each lot the first is two-way, and two are dashed.

        A top `corner` gets none, and the box `beside` it none to the row below but one that slants away.
        """
        inner = [n for n in range(COLUMNS * ROWS) if n % COLUMNS < COLUMNS - 1]
        across = [(n, n + 1) for n in inner if corner not in (n, n + 1)]
        down = [(n, n + COLUMNS) for n in range(COLUMNS * (ROWS - 1)) if n not in (corner, beside)]
        cells = [n for n in inner if n < COLUMNS * (ROWS - 1) and n != min(corner, beside)]
        slanting = [draws.pick([(n, n + COLUMNS + 1), (n + 1, n + COLUMNS)]) for n in cells]
        return [
            [
                Connector(start, end, dashed=n in (1, 3), both_ways=n == 0)
                for n, (start, end) in enumerate(map(draws.shuffled, draws.sample(pairs, count)))
            ]
            for pairs, count in ((across, 9), (down, 6), (slanting, 4))
        ]


def _middle(arrow: Connector, shapes: Sequence[Shape]) -> complex:
    return (shapes[arrow.start].center + shapes[arrow.end].center) / 2
