"""Where shapes stand. Tools speak in points on the slide, whatever groups a shape is in."""

import cmath
import math
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from pptx.oxml.ns import qn
from pptx.util import Pt

from deskwork.apps.slides.arguments import Placing
from deskwork.apps.slides.file import all_shapes, shape_on
from deskwork.documents.drawing.geometry import Frame
from deskwork.documents.package.nodes import EMU_PER_POINT, child, local
from deskwork.world import ToolError

ENDS = ("stCxn", "endCxn")


def frame_of(shape: Any) -> Frame:
    frame = _own_frame(shape._element)
    if frame is None:  # A placeholder that stands where its layout says.
        sides = (shape.left, shape.top, shape.width, shape.height)
        x, y, width, height = ((side or 0) / EMU_PER_POINT for side in sides)
        frame = Frame(x, y, width, height)
    for _, outer, canvas in _groups(shape._element):
        frame = frame.within(outer, canvas)
    return frame


def set_frame(shape: Any, frame: Frame) -> None:
    groups = _groups(shape._element)
    for _, outer, canvas in reversed(groups):
        if outer.rotation or outer.flip_h or outer.flip_v:
            raise ToolError(f"Shape {shape.shape_id} is in a turned or flipped group. Ungroup that first.")
        frame = frame.within(canvas, outer)
    shape.left, shape.top, shape.width, shape.height = (round(side * EMU_PER_POINT) for side in frame[:4])
    transform = shape._element.xfrm
    transform.rot, transform.flipH, transform.flipV = frame[4:]
    for group, outer, canvas in groups:
        _refit(group, outer, canvas)


def set_ends(connector: Any, start: complex, end: complex, rotation: float) -> None:
    span, centre = (end - start) * cmath.rect(1, -math.radians(rotation)), (start + end) / 2
    width, height = abs(span.real), abs(span.imag)
    corner = (centre.real - width / 2, centre.imag - height / 2)
    set_frame(connector, Frame(*corner, width, height, rotation, span.real < -0.01, span.imag < -0.01))


def place(slide: Any, placings: Sequence[Placing]) -> None:
    before = {str(shape.shape_id): frame_of(shape) for shape in all_shapes(slide)}
    for placing in placings:
        shape = shape_on(slide, placing.shape)
        if changes := placing.model_dump(exclude_none=True, exclude={"shape", "layer"}):
            _resize(shape, changes)
        node, holder = shape._element, shape._element.getparent()
        if placing.layer == "front":
            holder.insert_element_before(node, "p:extLst")
        elif placing.layer == "back":
            holder.find(qn("p:grpSpPr")).addnext(node)
    _follow(slide, before)


def ungroup(group: Any) -> None:
    if local(group._element) != "grpSp":
        raise ToolError(f"Shape {group.shape_id} is not a group.")
    if child(group._element, "AlternateContent") is not None:
        raise ToolError("The group holds ink, an equation or the like, which cannot be taken out here.")
    for member, frame in [(member, frame_of(member)) for member in group.shapes]:
        if member._element.xpath("p:spPr/a:grpFill") and (
            fills := group._element.xpath("p:grpSpPr/a:solidFill")
        ):
            member._element.spPr.replace(child(member._element, "spPr/grpFill"), deepcopy(fills[0]))
        group._element.addprevious(member._element)
        set_frame(member, frame)


def _resize(shape: Any, changes: dict[str, Any]) -> None:
    old = frame_of(shape)
    if local(shape._element) == "pic" and old.width and old.height:
        scale = (
            changes["width"] / old.width
            if "width" in changes
            else changes.get("height", old.height) / old.height
        )
        changes = {"width": old.width * scale, "height": old.height * scale} | changes
    if getattr(shape, "has_table", False):
        for name, lines in (("width", list(shape.table.columns)), ("height", list(shape.table.rows))):
            total = sum(getattr(line, name) for line in lines)
            for line in lines if name in changes and total else ():
                setattr(line, name, round(getattr(line, name) * Pt(changes[name]) / total))
    set_frame(shape, old._replace(**changes))


def _follow(slide: Any, before: dict[str, Frame]) -> None:
    """A glued end keeps its place on its shape."""
    shapes = {str(shape.shape_id): shape for shape in all_shapes(slide)}
    for key, connector in shapes.items():
        if local(connector._element) != "cxnSp":
            continue
        now = frame_of(connector)
        standing = [complex(*now.point(n, n)) for n in (0, 1)]
        ends = list(standing)
        for n, tag in enumerate(ENDS):
            glue = child(connector._element, f"nvCxnSpPr/cNvCxnSpPr/{tag}")
            if glue is not None and (target := glue.get("id")) in shapes:
                ends[n] = _carried(
                    complex(*before[key].point(n, n)), before[target], frame_of(shapes[target])
                )
        if any(abs(new - old) > 0.05 for new, old in zip(ends, standing, strict=True)):
            set_ends(connector, ends[0], ends[1], now.rotation)


def _carried(point: complex, old: Frame, new: Frame) -> complex:
    offset = (point - complex(*old.point(0.5, 0.5))) * cmath.rect(1, -math.radians(old.rotation))
    across = offset.real / (old.width or 1) * (-1 if old.flip_h else 1)
    down = offset.imag / (old.height or 1) * (-1 if old.flip_v else 1)
    return complex(*new.point(across + 0.5, down + 0.5))


def _own_frame(node: Any) -> Frame | None:
    transforms = (child(node, path) for path in ("xfrm", "spPr/xfrm", "grpSpPr/xfrm"))
    return Frame.of(next((found for found in transforms if found is not None), None))


def _groups(node: Any) -> list[tuple[Any, Frame, Frame]]:
    """Innermost first, each with its frame and the canvas that its members are drawn on."""
    found = (
        (g, _own_frame(g), Frame.of(g.xfrm, "chOff", "chExt")) for g in node.iterancestors(qn("p:grpSp"))
    )
    return [(group, outer, Frame(*canvas[:4])) for group, outer, canvas in found if outer and canvas]


def _refit(group: Any, outer: Frame, canvas: Frame) -> None:
    """Draws a group's box round its members again, at the same scale."""
    members = [frame for node in group if local(node) != "grpSpPr" and (frame := _own_frame(node))]
    left, top = min(m.x for m in members), min(m.y for m in members)
    inner = Frame(
        left, top, max(m.x + m.width for m in members) - left, max(m.y + m.height for m in members) - top
    )
    group.x, group.y, group.cx, group.cy = map(Pt, inner.within(outer, canvas)[:4])
    group.chOff.x, group.chOff.y, group.chExt.cx, group.chExt.cy = map(Pt, inner[:4])
