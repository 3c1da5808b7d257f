"""Pictures, charts, shapes and text boxes in a Word document."""

import re
from collections.abc import Callable

from deskwork.documents.drawing.geometry import Frame
from deskwork.documents.drawing.pictures import embedded_picture
from deskwork.documents.drawing.shapes import ShapeReader
from deskwork.documents.drawing.theme import Theme
from deskwork.documents.model import Element, present
from deskwork.documents.package.nodes import (
    EMU_PER_POINT,
    Node,
    attribute,
    child,
    children,
    content,
    local,
    points,
)
from deskwork.documents.package.parts import Part

_CSS_SIZE = re.compile(r"(?<![\w-])(width|height):\s*(\d+\.?\d*)(pt|in)")


class DrawingReader(ShapeReader):
    def __init__(self, part: Part, theme: Theme, add_blocks: Callable[[Element, Node], None]) -> None:
        super().__init__(part, theme)
        self._add_blocks = add_blocks

    def add_drawing(self, paragraph: Element, anchor: Node, *, hidden: bool) -> None:
        """`anchor` is a drawing's `inline` or `anchor` node."""
        size, across, down = child(anchor, "extent"), child(anchor, "positionH"), child(anchor, "positionV")
        x, y = (int(content(child(axis, "posOffset")) or 0) / EMU_PER_POINT for axis in (across, down))
        box = Frame(x, y, points(size, "cx") or 0, points(size, "cy") or 0)

        def placing(own: Frame | None) -> Frame:
            return Frame(*box[:4], *own[4:]) if own else box

        drawn = child(anchor, "graphic/graphicData/*")
        element = None if drawn is None else self.add(paragraph, drawn, placing)
        if element:
            self.label(element, child(anchor, "docPr"))
        element = element or self.add(paragraph, anchor, placing)
        if element is None:
            return
        wrap = next(
            (local(node)[4:].lower() for node in children(anchor) if local(node).startswith("wrap")), "inline"
        )
        element.props |= present(
            {
                "text_wrap": "behind" if wrap == "none" and anchor.get("behindDoc") == "1" else wrap,
                "align": content(child(across, "align")),
                "x_from": attribute(across, "relativeFrom"),
                "y_from": attribute(down, "relativeFrom"),
            }
        )
        for part in (element, *element.descendants()) if hidden else ():
            part.hidden = True

    def add_legacy(self, paragraph: Element, holder: Node, *, hidden: bool) -> None:
        """VML, which watermarks, embedded objects and older files use."""
        for node in children(holder):
            picture, box, art = (
                child(node, "imagedata"),
                child(node, "textbox/txbxContent"),
                child(node, "textpath"),
            )
            sizes = _CSS_SIZE.findall(node.get("style", ""))
            props = {name: float(amount) * (72 if unit == "in" else 1) for name, amount, unit in sizes}
            if local(node) == "group":
                self.add_legacy(paragraph, node, hidden=hidden)
            elif stored := self.part.follow(picture):
                paragraph.add(
                    "picture",
                    self.part.source(node),
                    "",
                    props | stored.derived(embedded_picture),
                    hidden=hidden,
                )
            elif sizes:
                shape = paragraph.add(
                    "shape", self.part.source(node), attribute(art, "string") or "", props, hidden=hidden
                )
                if box is not None:
                    self._add_blocks(shape, box)

    def add_text(self, element: Element, lineage: list[Node]) -> None:
        if (box := child(lineage[0], "txbx/txbxContent")) is not None:
            self._add_blocks(element, box)
