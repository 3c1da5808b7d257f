"""The look of shapes and of their text."""

from typing import Any

from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml.ns import qn
from pptx.text.text import Font, _Paragraph
from pptx.util import Pt

from deskwork.apps.editing.markup import check_amount, occurrences
from deskwork.apps.editing.nodes import remove
from deskwork.apps.slides.arguments import ShapeFormat
from deskwork.apps.slides.file import DeckFile, all_shapes
from deskwork.apps.slides.placeholders import role_of
from deskwork.apps.slides.text import isolate, runs_of, set_link, set_list, text_of
from deskwork.documents.build.native_chart import rgb
from deskwork.documents.build.pptx_master import element
from deskwork.documents.package.nodes import local
from deskwork.world import ToolError

_AFTER_EAST_ASIAN = ("a:cs", "a:sym", "a:hlinkClick", "a:hlinkMouseOver", "a:rtl", "a:extLst")


def format_shape(file: DeckFile, slide: Any, shape: Any, look: ShapeFormat, passage: str) -> int:
    """Gives the number of times that the passage occurs."""
    label, found = shape._element.xpath("*/p:cNvPr")[0], 0
    for paragraph in list(shape._element.iter(qn("a:p"))):
        if not passage:
            format_paragraph(paragraph, look, bulleted=role_of(shape) == "body")
        elif spans := occurrences(text_of(*runs_of(paragraph)), passage):
            found += len(spans)
            check_amount(found)
            _set_layout(paragraph, look, bulleted=role_of(shape) == "body")
            for run in (run for runs in isolate(paragraph, spans) for run in runs):
                _set_font(run.get_or_add_rPr(), look)
                if look.link is not None:
                    set_link(file, slide.part, run.rPr, look.link)
    if look.link is not None and not passage:
        set_link(file, slide.part, label, look.link)
    if look.alt is not None:
        label.set("descr", look.alt)
    if local(shape._element) == "grpSp":
        for member in all_shapes(shape):
            _paint(member, look)
    elif not _paint(shape, look) and (look.fill or look.line_color or look.line_width is not None):
        raise ToolError(f"Shape {shape.shape_id} takes no such fill or line. For cells, use slides_table.")
    return found


def format_paragraph(paragraph: Any, look: ShapeFormat, *, bulleted: bool = False) -> None:
    _set_layout(paragraph, look, bulleted=bulleted)
    for holder in [run.get_or_add_rPr() for run in runs_of(paragraph)] or [paragraph.get_or_add_endParaRPr()]:
        _set_font(holder, look)


def set_fill(fill: Any, color: str) -> None:
    fill.background()  # Also clears the tint of an earlier colour.
    if color != "none":
        fill.solid()
        fill.fore_color.rgb = rgb(color)


def _paint(shape: Any, look: ShapeFormat) -> bool:
    """False when the shape cannot take all of it."""
    if look.valign and shape.has_text_frame:
        shape.text_frame.vertical_anchor = getattr(MSO_ANCHOR, look.valign.upper())
    if not hasattr(shape, "line"):
        return False
    if look.line_color:
        set_fill(shape.line.fill, look.line_color)
    if look.line_width is not None:
        shape.line.width = Pt(look.line_width)
    if look.fill and hasattr(shape, "fill"):
        set_fill(shape.fill, look.fill)
    return not look.fill or hasattr(shape, "fill")


def _set_layout(node: Any, look: ShapeFormat, *, bulleted: bool) -> None:
    paragraph = _Paragraph(node, node)
    if look.align:
        paragraph.alignment = getattr(PP_ALIGN, look.align.upper())
    if look.line_spacing:
        paragraph.line_spacing = float(look.line_spacing)
    for name in ("space_before", "space_after"):
        if (points := getattr(look, name)) is not None:
            setattr(paragraph, name, Pt(points))
    if look.list:
        set_list(node, look.list, indent=not bulleted or node.get_or_add_pPr().get("indent") == "0")


def _set_font(holder: Any, look: ShapeFormat) -> None:
    font = Font(holder)
    for name in ("bold", "italic", "underline"):
        if (state := getattr(look, name)) is not None:
            setattr(font, name, state)
    if look.size:
        font.size = Pt(look.size)
    if look.color:
        set_fill(font.fill, look.color)
    if look.font:
        remove(holder.find(qn("a:latin")))
        font.name = look.font
    if look.east_asian_font:
        remove(holder.find(qn("a:ea")))
        holder.insert_element_before(element("a:ea"), *_AFTER_EAST_ASIAN).set(
            "typeface", look.east_asian_font
        )
