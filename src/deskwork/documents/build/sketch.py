"""Shapes and arrows, described: native on a slide, or drawn as a picture."""

import json
from collections.abc import Sequence
from dataclasses import KW_ONLY, asdict, dataclass
from typing import Literal

from deskwork.documents.build.content import Content
from deskwork.documents.build.text import Text, bare


@dataclass(frozen=True)
class Shape(Content):
    """`box` is (left, top, width, height) in points, on a slide of 960 by 540."""

    text: Text
    box: tuple[float, float, float, float]
    _: KW_ONLY
    kind: Literal["rounded", "rectangle", "oval", "diamond", "chevron", "cylinder", "text"] = "rounded"
    fill: str = ""

    @property
    def center(self) -> complex:
        left, top, width, height = self.box
        return complex(left + width / 2, top + height / 2)


@dataclass(frozen=True)
class Connector(Content):
    """An arrow glued to two of the slide's shapes, given by their places in `shapes`."""

    start: int
    end: int
    _: KW_ONLY
    dashed: bool = False
    both_ways: bool = False


@dataclass(frozen=True)
class Sketch(Content):
    """A PNG of a diagram or a screen. A shape's text all has the look of its first run."""

    shapes: Sequence[Shape]
    connectors: Sequence[Connector] = ()
    size: tuple[float, float] = (960, 540)

    def render(self) -> bytes:
        from deskwork.documents.build.png_pen import as_png
        from deskwork.documents.build.png_sketch import draw_sketch

        return as_png(draw_sketch(self, scale=1.5))

    @property
    def legible(self) -> str:
        """What a reader sees on it, as JSON: the fields of its `shapes` and `connectors`."""
        shapes = [vars(shape) | {"text": bare(shape.text)} for shape in self.shapes]
        return json.dumps({"shapes": shapes, "connectors": [asdict(line) for line in self.connectors]})

    def _validate(self) -> None:
        self._require(
            joins_only(self.connectors, self.shapes), "a connector names a shape that is not there."
        )


def joins_only(connectors: Sequence[Connector], shapes: Sequence[Shape]) -> bool:
    return all(end in range(len(shapes)) for line in connectors for end in (line.start, line.end))
