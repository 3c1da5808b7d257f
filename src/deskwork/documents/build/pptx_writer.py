"""Writes a `Deck`."""

from collections.abc import Iterator
from copy import deepcopy
from io import BytesIO
from typing import Any
from xml.sax.saxutils import quoteattr

from PIL import Image
from pptx.enum.shapes import MSO_CONNECTOR, MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.shapes.placeholder import ChartPlaceholder, TablePlaceholder
from pptx.util import Pt

from deskwork.documents.build.archive import timeless
from deskwork.documents.build.blocks import Bullets, Figure, Table
from deskwork.documents.build.deck import Deck, Slide, TitleSlide
from deskwork.documents.build.native_chart import chart_source, rgb, style_chart
from deskwork.documents.build.office_theme import restyle_package
from deskwork.documents.build.pictures import Chart
from deskwork.documents.build.pptx_master import element, footer_placeholders, house_template, place
from deskwork.documents.build.sketch import Connector, Shape
from deskwork.documents.build.text import Text, as_run, bare, inlines
from deskwork.documents.build.themes import LOCALES, MUTED, ink_on

_BY_PARTS = ("Title Only", "Title and Content", "Two Content")
_SHAPES = {
    "rounded": MSO_SHAPE.ROUNDED_RECTANGLE,
    "rectangle": MSO_SHAPE.RECTANGLE,
    "oval": MSO_SHAPE.OVAL,
    "diamond": MSO_SHAPE.DIAMOND,
    "chevron": MSO_SHAPE.CHEVRON,
    "cylinder": MSO_SHAPE.CAN,
}
_TOP, _LEFT, _BOTTOM, _RIGHT = range(4)


def write_deck(deck: Deck) -> bytes:
    presentation = house_template()
    package, title = presentation.part.package, bare(deck.slides[0].title) if deck.slides else ""
    restyle_package(package, package._rels, deck.theme, deck.lang, title, deck.author)
    for slide in deck.slides:
        if isinstance(slide, TitleSlide):
            layout = "Section Header" if slide.section else "Title Slide"
        else:
            layout = _BY_PARTS[len(slide.body)]
        page = presentation.slides.add_slide(presentation.slide_layouts.get_by_name(layout))
        _SlideWriter(deck, page).write(slide, len(presentation.slides))
    file = BytesIO()
    presentation.save(file)
    return timeless(file.getvalue())


class _SlideWriter:
    def __init__(self, deck: Deck, page: Any) -> None:
        self.deck, self.page = deck, page

    def write(self, slide: Slide | TitleSlide, number: int) -> None:
        title, *holders = self.page.placeholders
        self._text(title.text_frame.paragraphs[0], slide.title)
        if slide.notes:
            self.page.notes_slide.notes_text_frame.text = slide.notes
        if isinstance(slide, Slide):
            if slide.title_box:
                place(title, slide.title_box)
            self._body(slide, holders)
            self._footer(number)
        elif slide.subtitle:
            self._text(holders[0].text_frame.paragraphs[0], slide.subtitle)
        else:
            _remove(holders[0])

    def _body(self, slide: Slide, holders: list[Any]) -> None:
        for part, holder in zip(slide.body, holders, strict=True):
            match part:
                case Bullets():
                    self._bullets(part, holder.text_frame)
                case Table():
                    self._table(part, _recast(holder, TablePlaceholder))
                case Chart():
                    frame = _recast(holder, ChartPlaceholder).insert_chart(*chart_source(part))
                    style_chart(frame.chart, part, self.deck.theme, size=14)
                case Figure():
                    self._figure(part, holder)
        drawn = [self._shape(shape, self.page.shapes) for shape in slide.shapes]
        for members in slide.groups:
            group = self.page.shapes.add_group_shape()
            for shape in members:
                self._shape(shape, group.shapes)
        for connector in slide.connectors:
            self._connect(connector, drawn[connector.start], drawn[connector.end])
        if slide.hidden:
            self.page.element.set("show", "0")

    def _text(self, paragraph: Any, text: Text, size: float | None = None, colour: str = "") -> None:
        for run in map(as_run, inlines(text)):
            for index, line in enumerate(run.text.split("\n")):
                if index:
                    paragraph.add_line_break()
                written = paragraph.add_run()
                written.text, font = line, written.font
                font.bold, font.italic, font.underline = run.bold, run.italic, run.underline
                font.name = run.font or None
                if not run.font.isascii():
                    written._r.rPr.append(element("a:ea", attributes=f"typeface={quoteattr(run.font)}"))
                written._r.rPr.set("lang", LOCALES[self.deck.lang])
                if points := run.size or size:
                    font.size = Pt(points)
                if run.colour or colour:
                    font.color.rgb = rgb(run.colour or colour)
                if run.link:
                    written.hyperlink.address = run.link

    def _bullets(self, bullets: Bullets, frame: Any) -> None:
        for index, (text, level, numbered) in enumerate(_items(bullets, 0)):
            paragraph = frame.add_paragraph() if index else frame.paragraphs[0]
            paragraph.level = level
            if numbered:
                paragraph._p.pPr.append(element("a:buAutoNum", attributes='type="arabicPeriod"'))
            self._text(paragraph, text)

    def _table(self, table: Table, holder: Any) -> None:
        grid, numeric = table.grid, table.numeric_columns()
        widths, row_height = table.column_widths(holder.width), min(Pt(38), holder.height // len(grid))
        native = holder.insert_table(len(grid), len(widths)).table
        native.first_row, native.last_row = bool(table.header), table.total
        native.horz_banding = len(grid) > 6
        for column, width in zip(native.columns, widths, strict=True):
            column.width = round(width)
        size = max(8, min(16, int((row_height / Pt(1) - 8) / 1.3)))
        for y, row in enumerate(native.rows):
            row.height = row_height
            for x, cell in enumerate(row.cells):
                cell.vertical_anchor, paragraph = MSO_ANCHOR.MIDDLE, cell.text_frame.paragraphs[0]
                paragraph.alignment = PP_ALIGN.RIGHT if x in numeric else None
                self._text(paragraph, grid[y][x], size)
        for top, left, bottom, right in table.merges:
            native.cell(top, left).merge(native.cell(bottom, right))

    def _figure(self, figure: Figure, holder: Any) -> None:
        png = BytesIO(figure.png(self.deck.theme))
        caption_height = Pt(28) if figure.caption else 0
        pixels = Image.open(png).size
        scale = min(holder.width * figure.width / pixels[0], (holder.height - caption_height) / pixels[1])
        width, height = (round(side * scale) for side in pixels)
        left = holder.left + (holder.width - width) // 2
        picture = self.page.shapes.add_picture(png, left, holder.top, width, height)
        picture._element.nvPicPr.cNvPr.set("descr", figure.caption)
        if figure.caption:
            box = self.page.shapes.add_textbox(holder.left, holder.top + height, holder.width, caption_height)
            box.text_frame.word_wrap, box.text_frame.paragraphs[0].alignment = True, PP_ALIGN.CENTER
            self._text(box.text_frame.paragraphs[0], figure.caption, 14, MUTED)
        _remove(holder)

    def _shape(self, shape: Shape, shapes: Any) -> Any:
        box = map(Pt, shape.box)
        if shape.kind == "text":
            drawn = shapes.add_textbox(*box)
        else:
            drawn = shapes.add_shape(_SHAPES[shape.kind], *box)
            drawn.line.fill.background()
            drawn.text_frame.paragraphs[0].alignment = PP_ALIGN.CENTER
        colour = ""
        if shape.fill:
            drawn.fill.solid()
            drawn.fill.fore_color.rgb = rgb(shape.fill)
            colour = ink_on(shape.fill)
        drawn.text_frame.word_wrap = True
        self._text(drawn.text_frame.paragraphs[0], shape.text, 16, colour)
        return drawn

    def _connect(self, connector: Connector, start: Any, end: Any) -> None:
        if end.left >= start.left + start.width or start.left >= end.left + end.width:
            sides = (_RIGHT, _LEFT) if end.left > start.left else (_LEFT, _RIGHT)
        else:
            sides = (_BOTTOM, _TOP) if end.top > start.top else (_TOP, _BOTTOM)
        line = self.page.shapes.add_connector(MSO_CONNECTOR.STRAIGHT, 0, 0, 0, 0)
        line.begin_connect(start, sides[0])
        line.end_connect(end, sides[1])
        for glue, shape, side in zip(line._element.nvCxnSpPr.cNvCxnSpPr, (start, end), sides, strict=True):
            glue.set("idx", str(_site(shape, side)))
        line.line.color.rgb, line.line.width = rgb(MUTED), Pt(1.75)
        if connector.dashed:
            line._element.spPr.ln.append(element("a:prstDash", attributes='val="dash"'))
        for tip in ("headEnd", "tailEnd") if connector.both_ways else ("tailEnd",):
            line._element.spPr.ln.append(element(f"a:{tip}", attributes='type="triangle"'))

    def _footer(self, number: int) -> None:
        footer, slide_number = footer_placeholders(self.page.slide_layout)
        for source in (footer, slide_number) if self.deck.footer else (slide_number,):
            self.page.shapes.clone_placeholder(source)
            copy = self.page.shapes[-1]
            # LibreOffice styles a footer properly only when the slide gives it a place.
            copy.left, copy.top, copy.width, copy.height = (
                source.left,
                source.top,
                source.width,
                source.height,
            )
            frame = copy.text_frame
            if source is footer:
                self._text(frame.paragraphs[0], self.deck.footer)
            else:
                field = deepcopy(source._element.find(".//{*}fld"))
                field.find("{*}t").text = str(number)
                frame.paragraphs[0]._p.append(field)


def _items(bullets: Bullets, level: int) -> Iterator[tuple[Text, int, bool]]:
    for item in bullets.items:
        yield from _items(item, level + 1) if isinstance(item, Bullets) else [(item, level, bullets.numbered)]


def _site(shape: Any, side: int) -> int:
    """An oval has eight places to glue to, a cylinder five, and the other shapes four."""
    return {"ellipse": side * 2, "can": side + 1}.get(shape._element.spPr.prstGeom.get("prst"), side)


def _recast(holder: Any, kind: Any) -> Any:
    """A content placeholder can hold a table or chart, but python-pptx offers that only on these classes."""
    return kind(holder._element, holder._parent)


def _remove(shape: Any) -> None:
    shape._element.getparent().remove(shape._element)
