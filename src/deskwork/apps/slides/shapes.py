"""Adding, joining, grouping and deleting shapes and pictures."""

from io import BytesIO
from typing import Any

from pptx.enum.shapes import MSO_CONNECTOR, MSO_SHAPE
from pptx.oxml.ns import qn
from pptx.util import Pt

from deskwork.apps.editing.nodes import remove
from deskwork.apps.files.opening import CheckedPicture, library_errors
from deskwork.apps.slides.arguments import Box, Connection, NewShape, ShapeFormat
from deskwork.apps.slides.file import DeckFile, shape_on
from deskwork.apps.slides.formatting import format_shape
from deskwork.apps.slides.geometry import ENDS, frame_of, set_ends
from deskwork.apps.slides.placeholders import is_empty, role_of, set_shape_text, with_role
from deskwork.documents.build.pptx_master import element
from deskwork.documents.build.themes import MUTED, ink_on
from deskwork.documents.drawing.geometry import Frame
from deskwork.documents.package.nodes import attribute, child, local
from deskwork.world import ToolError

_KINDS = {
    "rectangle": MSO_SHAPE.RECTANGLE,
    "rounded": MSO_SHAPE.ROUNDED_RECTANGLE,
    "oval": MSO_SHAPE.OVAL,
    "diamond": MSO_SHAPE.DIAMOND,
    "triangle": MSO_SHAPE.ISOSCELES_TRIANGLE,
    "parallelogram": MSO_SHAPE.PARALLELOGRAM,
    "cylinder": MSO_SHAPE.CAN,
    "chevron": MSO_SHAPE.CHEVRON,
    "arrow": MSO_SHAPE.RIGHT_ARROW,
}
_TOP, _LEFT, _BOTTOM, _RIGHT = range(4)
_MIDDLES = ((0.5, 0), (0, 0.5), (0.5, 1), (1, 0.5))
# The glue point on each side, for outlines that have more than four.
_SITES = {
    "ellipse": (0, 2, 4, 6),
    "triangle": (0, 1, 3, 5),
    "parallelogram": (0, 2, 4, 5),
    "can": (1, 2, 3, 4),
}


def add_shape(file: DeckFile, slide: Any, new: NewShape) -> int:
    box = map(Pt, (new.x, new.y, new.width, new.height))
    look = ShapeFormat(fill=new.fill, line_color=new.line_color, size=new.size or 16, color=new.color)
    if new.kind == "text":
        shape = slide.shapes.add_textbox(*box)
    else:
        shape = slide.shapes.add_shape(_KINDS[new.kind], *box)
        look.align, look.line_color = "center", new.line_color or "none"
    if new.fill and not new.color:
        look.color = ink_on(new.fill)
    shape.text_frame.word_wrap = True
    set_shape_text(file, slide, shape, new.text)
    format_shape(file, slide, shape, look, "")
    return int(shape.shape_id)


def connect(slide: Any, wanted: Connection) -> int:
    shapes = [shape_on(slide, wanted.start), shape_on(slide, wanted.end)]
    if wanted.start == wanted.end or any(local(shape._element) in ("cxnSp", "grpSp") for shape in shapes):
        raise ToolError("A connector joins two different shapes, neither of them a group or a connector.")
    start, end = frames = [frame_of(shape) for shape in shapes]
    across = max(end.x - start.x - start.width, start.x - end.x - end.width)
    down = max(end.y - start.y - start.height, start.y - end.y - end.height)
    if upright := down > 0 or down > across:
        sides = (_BOTTOM, _TOP) if end.y > start.y else (_TOP, _BOTTOM)
    else:
        sides = (_RIGHT, _LEFT) if end.x > start.x else (_LEFT, _RIGHT)
    line = slide.shapes.add_connector(
        MSO_CONNECTOR.ELBOW if wanted.elbow else MSO_CONNECTOR.STRAIGHT, 0, 0, 0, 0
    )
    first, last = (complex(*frame.point(*_MIDDLES[side])) for frame, side in zip(frames, sides, strict=True))
    set_ends(line, first, last, 90 if wanted.elbow and upright else 0)
    for tag, shape, side in zip(ENDS, shapes, sides, strict=True):
        site = _SITES.get(attribute(child(shape._element, "spPr/prstGeom"), "prst") or "", range(4))[side]
        glue = element(f"a:{tag}", attributes=f'id="{shape.shape_id}" idx="{site}"')
        line._element.nvCxnSpPr.cNvCxnSpPr.append(glue)
    paint = f'<a:solidFill><a:srgbClr val="{wanted.color or MUTED}"/></a:solidFill>'
    tips = {"end": ["tailEnd"], "both": ["headEnd", "tailEnd"], "none": []}[wanted.arrow]
    arrows = "".join(f'<a:{tip} type="triangle"/>' for tip in tips)
    dash = '<a:prstDash val="dash"/>' * wanted.dashed
    line._element.spPr.append(element("a:ln", paint + dash + arrows, f'w="{Pt(1.75)}"'))
    return int(line.shape_id)


def room_for(file: DeckFile, slide: Any, box: Box | None, role: str) -> tuple[Frame, Any]:
    """Where new content goes, and the empty placeholder that it then takes over, if any."""
    if box:
        return Frame(box.x, box.y, box.width, box.height), None
    for shape in with_role(slide, role) + with_role(slide, "body"):
        if is_empty(shape) and shape._element.ph.get("type") != "body" and frame_of(shape).height:
            return frame_of(shape), shape
    width, height = file.size
    top = max((frame_of(title).point(0, 1)[1] + 20 for title in with_role(slide, "title")), default=40)
    room = Frame(width * 0.056, top, width * 0.888, height * 0.9 - top)
    others = (s for s in slide.shapes if role_of(s) not in ("title", "footer", "date", "slide_number"))
    if room.height < 60 or any(_overlap(frame_of(shape), room) for shape in others):
        raise ToolError("The slide has no empty placeholder or free space for it. Pass `box`.")
    return room, None


def take_over(shape: Any, holder: Any) -> None:
    if holder is not None:
        shape._element.xpath("*/p:nvPr")[0].insert(0, holder._element.ph)
        holder._element.getparent().replace(holder._element, shape._element)


def fitted(room: Frame, picture: CheckedPicture) -> tuple[Pt, ...]:
    """The largest box of the picture's proportions, in the middle of the room."""
    scale = min(room.width / picture.width, room.height / picture.height)
    width, height = max(picture.width * scale, 0.1), max(picture.height * scale, 0.1)
    return tuple(
        map(Pt, (room.x + (room.width - width) / 2, room.y + (room.height - height) / 2, width, height))
    )


def add_picture(file: DeckFile, slide: Any, picture: CheckedPicture, box: Box | None, alt: str) -> Any:
    room, holder = room_for(file, slide, box, "picture")
    with library_errors("The picture"):
        shape = slide.shapes.add_picture(BytesIO(picture.data), *fitted(room, picture))
    shape._element.nvPicPr.cNvPr.set("descr", alt)
    take_over(shape, holder)
    return shape


def group(slide: Any, identities: list[int]) -> int:
    wanted = {shape_on(slide, key)._element for key in identities}
    members = [shape for shape in slide.shapes if shape._element in wanted]
    if len(members) < max(len(wanted), 2) or any(
        s.is_placeholder or getattr(s, "has_table", 0) for s in members
    ):
        raise ToolError(
            "A group is two or more shapes that are not placeholders, tables or in a group already."
        )
    spot = members[-1]._element.getnext()
    made = slide.shapes.add_group_shape(members)
    if spot is not None:
        spot.addprevious(made._element)
    return int(made.shape_id)


def delete(slide: Any, shapes: list[Any]) -> None:
    """PowerPoint calls a file damaged if glue or an animation names a shape that is gone."""
    root = slide.element
    before = set(root.xpath("//p:cNvPr/@id"))
    remove(*(shape._element for shape in shapes))
    remove(*root.xpath("//p:grpSp[not(.//p:sp | .//p:pic | .//p:cxnSp | .//p:graphicFrame)]"))
    gone = before - set(root.xpath("//p:cNvPr/@id"))
    remove(*(glue for glue in root.xpath("//a:stCxn | //a:endCxn") if glue.get("id") in gone))
    for target in root.xpath("//p:timing//*[@spid]"):
        if target.get("spid") in gone:
            _drop_effect(target)
    remove(*root.xpath("//p:bldLst[not(*)]"))


def _drop_effect(target: Any) -> None:
    steps = (qn(f"p:{tag}") for tag in ("par", "seq", "video", "audio", "bldLst"))
    node = next(target.iterancestors(*steps), None)
    if node is not None and local(node) == "bldLst":
        remove(target)
        return
    while node is not None:  # A step that is left with no effect goes too.
        holder = node.getparent()
        remove(node)
        emptied = holder is not None and not len(holder)
        node = next(holder.iterancestors(qn("p:par"), qn("p:seq"), qn("p:timing")), None) if emptied else None


def _overlap(one: Frame, other: Frame) -> bool:
    across = min(one.x + one.width, other.x + other.width) - max(one.x, other.x)
    return across > 1 and min(one.y + one.height, other.y + other.height) - max(one.y, other.y) > 1
