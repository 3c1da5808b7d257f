"""Writes a `Report`."""

from collections import Counter
from functools import cache
from io import BytesIO
from typing import Any
from xml.sax.saxutils import quoteattr

from docx import Document
from docx.enum.section import WD_ORIENTATION
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_TABLE_ALIGNMENT
from docx.enum.text import WD_PARAGRAPH_ALIGNMENT
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsmap, qn
from docx.shared import Pt

from deskwork.documents.build.archive import timeless
from deskwork.documents.build.blocks import (
    Block,
    Bullets,
    Contents,
    Figure,
    Heading,
    Layout,
    PageBreak,
    Paragraph,
    Table,
    Title,
)
from deskwork.documents.build.docx_styles import element, install_styles, new_list
from deskwork.documents.build.docx_text import (
    TextWriter,
    close_field,
    field,
    open_field,
    set_layout,
    set_style,
)
from deskwork.documents.build.native_chart import detached_chart
from deskwork.documents.build.office_theme import restyle_package
from deskwork.documents.build.pdf_writer import heading_pages
from deskwork.documents.build.pictures import Chart
from deskwork.documents.build.report import MARGIN, Report
from deskwork.documents.build.text import Text, bare


def write_report(report: Report) -> bytes:
    document: Any = Document()
    package = document.part.package
    restyle_package(package, package.rels, report.theme, report.lang, report.title, report.author)
    install_styles(document, report)
    for style in report.styles:
        set_style(document, style)
    _BodyWriter(document, report).write()
    file = BytesIO()
    document.save(file)
    return timeless(file.getvalue())


class _BodyWriter:
    def __init__(self, document: Any, report: Report) -> None:
        self.document, self.report, self.text = document, report, TextWriter(document)
        self.width = report.page_size[0] - 2 * report.side_margin
        self.height = report.page_size[1] - 2 * MARGIN
        self.style_ids = cache(lambda name: document.styles[name].style_id)
        self.counts: Counter[str] = Counter()

    def write(self) -> None:
        self._page()
        previous: Block = ""
        for block in self.report.blocks:
            if isinstance(previous, Table) and isinstance(block, Table) and not block.caption:
                self.document.add_paragraph()  # Word joins two tables that touch.
            self._block(block, after_table=isinstance(previous, Table))
            previous = block
        if isinstance(previous, Table):
            self.document.add_paragraph()
        self.text.save_footnotes()

    def _page(self) -> None:
        report, section = self.report, self.document.sections[0]
        section.page_width, section.page_height = map(Pt, report.page_size)
        section.orientation = WD_ORIENTATION.LANDSCAPE if report.landscape else WD_ORIENTATION.PORTRAIT
        section.left_margin = section.right_margin = Pt(report.side_margin)
        section.top_margin = section.bottom_margin = Pt(MARGIN)
        section.different_first_page_header_footer = report.has_cover
        for edge, text in ((section.header, report.header), (section.footer, report.footer)):
            if text:
                self.text.write(edge.paragraphs[0], text)

    def _block(self, block: Block, *, after_table: bool) -> None:
        match block:
            case str() | Paragraph():
                own = Paragraph(block) if isinstance(block, str) else block
                self._paragraph(
                    own.text, own.style, own.layout or (Layout(before=10) if after_table else None)
                )
            case Heading():
                self.counts["Heading"] += 1
                paragraph = self._paragraph(block.text, f"Heading {block.level}", block.layout)
                self.text.bookmark(paragraph, _bookmark(self.counts["Heading"]))
            case Title():
                self._title(block)
            case Bullets():
                self._list(block, 0)
            case Table():
                self._table(block)
            case Figure():
                self._figure(block)
            case Chart():
                self._chart(block)
            case Contents():
                self._contents(block)
            case PageBreak():
                self.document.add_page_break()

    def _paragraph(self, text: Text, style: str, layout: Layout | None = None) -> Any:
        paragraph = self.document.add_paragraph()
        paragraph._p.style = self.style_ids(style)
        self.text.write(paragraph, text)
        if layout:
            set_layout(paragraph.paragraph_format, layout)
        return paragraph

    def _title(self, title: Title) -> None:
        last = self._paragraph(title.text, "Title", Layout(before=self.height * 0.3) if title.cover else None)
        if title.subtitle:
            last = self._paragraph(title.subtitle, "Subtitle")
        for detail in title.details:
            last = self._paragraph(detail, "Byline")
        if title.cover:
            self.document.add_page_break()
        elif title.details:
            last.paragraph_format.space_after = Pt(14)

    def _list(self, bullets: Bullets, level: int) -> None:
        number = new_list(self.document, numbered=bullets.numbered)
        for item in bullets.items:
            if isinstance(item, Bullets):
                self._list(item, level + 1)
                continue
            paragraph = self._paragraph(item, "List Number" if bullets.numbered else "List Bullet")
            numbering = paragraph._p.pPr.get_or_add_numPr()
            numbering.get_or_add_ilvl().val, numbering.get_or_add_numId().val = level, number

    def _caption(self, kind: str, text: str) -> Any:
        self.counts[kind] += 1
        word = self.report.word(kind)
        paragraph = self._paragraph(f"{word} ", "Caption")
        field(paragraph, rf"SEQ {word} \* ARABIC", str(self.counts[kind]))
        paragraph.add_run(self.report.word("dash") + text)
        return paragraph

    def _table(self, table: Table) -> None:
        if table.caption:
            self._caption("Table", table.caption).paragraph_format.keep_with_next = True
        grid, widths, numeric = table.grid, table.column_widths(self.width), table.numeric_columns()
        native = self.document.add_table(len(grid), len(widths), table.style)
        native.autofit, native.alignment = False, WD_TABLE_ALIGNMENT.CENTER
        look = native._tbl.tblPr.find(qn("w:tblLook"))
        look.attrib.clear()
        look.set(qn("w:val"), f"{0x600 + 0x20 * bool(table.header) + 0x40 * table.total:04X}")
        look.set(qn("w:firstRow"), str(int(bool(table.header))))
        look.set(qn("w:lastRow"), str(int(table.total)))
        for column, width in zip(native.columns, widths, strict=True):
            column.width = Pt(width)
        cell_style = self.style_ids("Table Text")
        for y, row in enumerate(native.rows):
            row._tr.get_or_add_trPr().append(element("w:cantSplit"))
            if y == 0 and table.header:
                row._tr.trPr.append(element("w:tblHeader"))
            for x, cell in enumerate(row.cells):
                cell.width, cell.vertical_alignment = Pt(widths[x]), WD_CELL_VERTICAL_ALIGNMENT.CENTER
                paragraph = cell.paragraphs[0]
                paragraph._p.style = cell_style
                paragraph.alignment = WD_PARAGRAPH_ALIGNMENT.RIGHT if x in numeric else None
                self.text.write(paragraph, grid[y][x])
        for top, left, bottom, right in table.merges:
            native.cell(top, left).merge(native.cell(bottom, right))

    def _figure(self, figure: Figure) -> None:
        paragraph = self._paragraph("", "Figure")
        picture = paragraph.add_run().add_picture(
            BytesIO(figure.png(self.report.theme)), Pt(self.width * figure.width)
        )
        shrink = min(1, Pt(self.height * 0.8) / picture.height)
        picture.width, picture.height = round(picture.width * shrink), round(picture.height * shrink)
        if figure.caption:
            picture._inline.docPr.set("descr", figure.caption)
            paragraph.paragraph_format.keep_with_next = True
            self._caption("Figure", figure.caption).alignment = WD_PARAGRAPH_ALIGNMENT.CENTER

    def _chart(self, chart: Chart) -> None:
        self.counts["Chart"] += 1
        number, main = self.counts["Chart"], self.document.part
        xml, workbook, workbook_id = detached_chart(chart, self.report.theme)
        part = Part(PackURI(f"/word/charts/chart{number}.xml"), CONTENT_TYPE.DML_CHART, xml, main.package)
        data = Part(
            PackURI(f"/word/embeddings/data{number}.xlsx"), CONTENT_TYPE.SML_SHEET, workbook, main.package
        )
        part.load_rel(RELATIONSHIP_TYPE.PACKAGE, data, workbook_id)
        drawing = (
            f'<w:drawing><wp:inline><wp:extent cx="{Pt(self.width)}" cy="{Pt(230)}"/>'
            f'<wp:docPr id="{main.next_id}" name="Chart {number}" descr={quoteattr(chart.title)}/>'
            f'<a:graphic><a:graphicData uri="{nsmap["c"]}">'
            f'<c:chart r:id="{main.relate_to(part, RELATIONSHIP_TYPE.CHART)}"/>'
            "</a:graphicData></a:graphic></wp:inline></w:drawing>"
        )
        self._paragraph("", "Figure")._p.append(element("w:r", drawing))

    def _contents(self, contents: Contents) -> None:
        self._paragraph(self.report.word("Contents"), "TOC Heading")
        # Only Word can lay out its pages. Until it refreshes the field, the PDF's pages stand in.
        entries = [
            (number, heading, page)
            for number, (heading, page) in enumerate(heading_pages(self.report), 1)
            if heading.level <= contents.depth
        ]
        for place, (number, heading, page) in enumerate(entries):
            paragraph = self._paragraph("", f"toc {heading.level}")
            if place == 0:
                open_field(paragraph, rf'TOC \o "1-{contents.depth}" \h \z \u')
            before = len(paragraph._p)
            paragraph.add_run(f"{bare(heading.text)}\t")
            field(paragraph, rf"PAGEREF {_bookmark(number)} \h", str(page))
            link = element("w:hyperlink", attributes=f'w:anchor="{_bookmark(number)}"')
            link.extend(paragraph._p[before:])
            paragraph._p.append(link)
            if place == len(entries) - 1:
                close_field(paragraph)


def _bookmark(heading_number: int) -> str:
    return f"_Toc{900000 + heading_number}"
