"""Layouts, and what their placeholders hold: titles, bodies, notes, footers and numbers."""

from collections.abc import Sequence
from typing import Any

from pptx.enum.shapes import PP_PLACEHOLDER

from deskwork.apps.editing.nodes import remove
from deskwork.apps.slides.arguments import NewSlide
from deskwork.apps.slides.file import DeckFile, shape_on
from deskwork.apps.slides.text import Writer
from deskwork.config.errors import did_you_mean
from deskwork.documents.build.pptx_master import element, place
from deskwork.documents.package.nodes import local
from deskwork.documents.pptx.slide import placeholder_role
from deskwork.world import ToolError

_PLAIN_MARGINS = {
    "footer": (PP_PLACEHOLDER.FOOTER, 0.05, 0.7, "l"),
    "slide_number": (PP_PLACEHOLDER.SLIDE_NUMBER, 0.85, 0.1, "r"),
}
_NUMBER_FIELD = 'id="{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}" type="slidenum"'


def role_of(shape: Any) -> str | None:
    return placeholder_role(shape._element)


def with_role(page: Any, *roles: str) -> list[Any]:
    return [shape for shape in page.shapes if role_of(shape) in roles]


def is_empty(shape: Any) -> bool:
    return bool(shape.is_placeholder and local(shape._element) == "sp" and not shape.text_frame.text)


def add_slides(file: DeckFile, contents: Sequence[NewSlide]) -> list[Any]:
    """Empty, so that the text that comes later can link to any of them."""
    file.make_room(len(contents))
    earlier = list(file.deck.slides)
    footer = next((shape.text_frame.text for s in earlier for shape in with_role(s, "footer")), None)
    numbered = any(with_role(slide, "slide_number") for slide in earlier)
    slides: list[Any] = []
    for content in contents:
        layout = _layout(file, content, opening=not earlier and not slides)
        slides.append(file.deck.slides.add_slide(layout))
        if not is_cover(layout):
            set_footer(file, slides[-1], footer, numbered or None)
    return slides


def fill(file: DeckFile, slide: Any, content: NewSlide) -> None:
    titles, bodies = with_role(slide, "title"), with_role(slide, "body", "subtitle")
    if (content.title and not titles) or len(content.bodies) > len(bodies):
        room = f"{'a' if titles else 'no'} title and {len(bodies)} other text placeholders"
        raise ToolError(
            f"The layout {slide.slide_layout.name!r} has {room}. See the others with slides_read."
        )
    for shape, text in [
        *zip(titles, [content.title], strict=False),
        *zip(bodies, content.bodies, strict=False),
    ]:
        set_shape_text(file, slide, shape, text)
    if content.notes:
        set_notes(file, slide, content.notes)


def set_shape_text(file: DeckFile, slide: Any, shape: Any, text: str) -> None:
    if not shape.has_text_frame:
        raise ToolError(f"Shape {shape.shape_id} holds no text of its own. For a table, use slides_table.")
    body, role = shape.text_frame._txBody, role_of(shape)
    Writer(file, slide.part).set_text(body, text, lists=role != "title", bulleted=role == "body")


def set_notes(file: DeckFile, slide: Any, text: str) -> None:
    if text or slide.has_notes_slide:
        page = slide.notes_slide
        if page.notes_text_frame is None:
            key = page.shapes._next_shape_id
            page.shapes._spTree.add_placeholder(key, "Notes", PP_PLACEHOLDER.BODY, "horz", "full", 1)
        Writer(file, page.part).set_text(page.notes_text_frame._txBody, text)


def is_cover(layout: Any) -> bool:
    return bool(layout.element.get("type") == "title" or layout.element.xpath("//p:ph[@type='ctrTitle']"))


def set_footer(file: DeckFile, slide: Any, text: str | None, number: bool | None) -> None:
    if text == "":
        remove(*(shape._element for shape in with_role(slide, "footer")))
    elif text:
        set_shape_text(file, slide, _margin_shape(file, slide, "footer"), text)
    if number is False:
        remove(*(shape._element for shape in with_role(slide, "slide_number")))
    elif number and is_empty(shape := _margin_shape(file, slide, "slide_number")):
        paragraph = shape.text_frame.paragraphs[0]._p
        paragraph.insert_element_before(element("a:fld", "<a:t>1</a:t>", _NUMBER_FIELD), "a:endParaRPr")


def refresh_numbers(file: DeckFile) -> None:
    for number, slide in enumerate(file.deck.slides, int(file.deck.element.get("firstSlideNum", 1))):
        for shown in slide.element.xpath("//a:fld[@type='slidenum']/a:t"):
            shown.text = str(number)


def _margin_shape(file: DeckFile, slide: Any, role: str) -> Any:
    """The slide's own copy of a footer or number: that on the layout does not show."""
    if own := with_role(slide, role):
        return own[0]
    offered = with_role(slide.slide_layout, role) or with_role(slide.slide_layout.slide_master, role)
    if not offered or offered[0].width is None:
        return _plain_margin_shape(file, slide, role)
    source = offered[0]
    slide.shapes.clone_placeholder(source)
    copy = slide.shapes[-1]
    # LibreOffice styles a footer properly only when the slide gives it a place.
    copy.left, copy.top, copy.width, copy.height = source.left, source.top, source.width, source.height
    return copy


def _plain_margin_shape(file: DeckFile, slide: Any, role: str) -> Any:
    """For a template that keeps no place for one."""
    kind, left, share, align = _PLAIN_MARGINS[role]
    key, (width, height) = slide.shapes._next_shape_id, file.size
    node = slide.shapes._spTree.add_placeholder(key, kind.name.title(), kind, "horz", "quarter", 100 + key)
    look = element("a:lvl1pPr", '<a:defRPr sz="1200"/>', f'algn="{align}"')
    node.get_or_add_txBody()[1:-1] = [element("a:lstStyle")]
    node.txBody[1].append(look)
    place(shape := shape_on(slide, key), (width * left, height - 36, width * share, 24))
    return shape


def _layout(file: DeckFile, content: NewSlide, *, opening: bool) -> Any:
    names = [layout.name for layout in file.layouts]
    if not names:
        raise ToolError("The deck has no layouts.")
    if content.layout:
        for layout in file.layouts:
            if layout.name.lower() == content.layout.lower():
                return layout
        near = did_you_mean(content.layout, names)
        raise ToolError(f"There is no layout {content.layout!r}.{near} Layouts: {', '.join(names)}.")
    # An empty body is meant for a chart or a table, which a cover has no room for.
    cover = opening and len(content.bodies) <= 1 and all(text and "\n" not in text for text in content.bodies)

    def misfit(layout: Any) -> tuple[bool, bool, bool, int, bool]:
        spare = len(with_role(layout, "body", "subtitle")) - len(content.bodies)
        titled = bool(with_role(layout, "title")) == bool(content.title or content.bodies)
        usual = layout.element.get("type") in ("obj", "twoObj", "titleOnly")
        return spare < 0, not titled, is_cover(layout) != cover, spare, not usual

    return min(file.layouts, key=misfit)
