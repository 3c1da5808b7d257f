"""Writes a `Pdf`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from io import BytesIO
from threading import Lock
from typing import Any

from PIL import Image
from reportlab import platypus
from reportlab.platypus import (
    BaseDocTemplate,
    Flowable,
    Frame,
    HRFlowable,
    KeepTogether,
    PageTemplate,
    Spacer,
)
from reportlab.platypus.tableofcontents import TableOfContents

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
from deskwork.documents.build.pdf_form import FormField
from deskwork.documents.build.pdf_text import Typesetter
from deskwork.documents.build.pictures import Chart, Scan
from deskwork.documents.build.report import MARGIN, Flow, Pdf
from deskwork.documents.build.text import PAGES, bare, inlines
from deskwork.documents.build.themes import LOCALES, RULE

# reportlab's fonts are shared by the whole process, and are not safe to use from two threads.
_ONE_AT_A_TIME = Lock()


def write_pdf(flow: Flow, fields: Sequence[FormField] = ()) -> bytes:
    with _ONE_AT_A_TIME:
        pages = _Pages(flow, total=1).laid_out(fields)
        if PAGES in (*inlines(flow.header), *inlines(flow.footer)):
            pages = _Pages(flow, total=pages.page).laid_out(fields)
        return pages.file.getvalue()


def heading_pages(flow: Flow) -> list[tuple[Heading, int]]:
    with _ONE_AT_A_TIME:
        return list(_Pages(flow, total=1).laid_out().found.values())


class _Pages(BaseDocTemplate):
    def __init__(self, flow: Flow, total: int) -> None:
        self.flow, self.file, self.story = flow, BytesIO(), _Story(flow)
        self.found: dict[str, tuple[Heading, int]] = {}
        self.story.type.fields["NUMPAGES"] = total
        frame = Frame(MARGIN, MARGIN, self.story.width, self.story.height, 0, 0, 0, 0)
        super().__init__(
            self.file,
            pagesize=flow.page_size,
            pageTemplates=[PageTemplate(frames=[frame], onPageEnd=self._edges)],
            invariant=1,
            title=flow.title,
            author=flow.author,
            subject="",
            creator="",
            lang=LOCALES[flow.lang],
            initialFontName=self.story.type.style("body").fontName,
        )

    def laid_out(self, fields: Sequence[FormField] = ()) -> "_Pages":
        self.multiBuild([*self.story.flowables(), *(_Field(field, self.story.type) for field in fields)])
        return self

    def afterFlowable(self, flowable: Flowable) -> None:
        if flowable not in self.story.headings:
            return
        key, heading = self.story.headings[flowable]
        self.found[key] = heading, self.page
        self.canv.bookmarkPage(key)
        if heading.level == 1:
            self.canv.addOutlineEntry(bare(heading.text), key)
        entry = (heading.level - 1, self.story.type.markup(bare(heading.text), "item"), self.page, key)
        for depth in range(heading.level, 4):
            self.notify(f"Contents{depth}", entry)

    def _edges(self, canvas: Any, _: object) -> None:
        right, top = self.flow.page_size[0] - MARGIN, self.flow.page_size[1] - MARGIN
        for page, note in self.flow.notes if isinstance(self.flow, Pdf) else ():
            if page == self.page:
                canvas.textAnnotation(note, (right + 10, top - 20, right + 30, top))
        if self.page == 1 and self.flow.has_cover:
            return
        setter = self.story.type
        setter.fields["PAGE"] = self.page
        header = setter.paragraph(self.flow.header, "small", Layout(align="right"))
        footer = setter.paragraph(self.flow.footer, "small", Layout(align="center"))
        for line, middle in ((header, self.flow.page_size[1] - MARGIN * 0.6), (footer, MARGIN * 0.6)):
            line.drawOn(canvas, MARGIN, middle - line.wrap(self.story.width, MARGIN)[1] / 2)


class _Field(Flowable):
    def __init__(self, field: FormField, setter: Typesetter) -> None:
        super().__init__()
        self.field, self.label, self.height = field, setter.paragraph(field.label, "body"), 34

    def draw(self) -> None:
        self.label.drawOn(self.canv, 0, 10 - self.label.wrap(230, self.height)[1] / 2)
        form: Any = self.canv.acroForm
        place = {"name": self.field.name, "tooltip": self.field.label, "x": 240, "y": 0, "relative": True}
        if self.field.tick:
            form.checkbox(size=18, fieldFlags="", **place)
        else:
            form.textfield(width=215, height=20, fontSize=11, **place)


class _Story:
    def __init__(self, flow: Flow) -> None:
        self.flow, self.theme = flow, flow.theme
        # A Word file is laid out only to count its pages, so a missing glyph does it no harm.
        self.type = Typesetter(flow.theme, strict=isinstance(flow, Pdf))
        self.width, self.height = (side - 2 * MARGIN for side in flow.page_size)
        self.headings: dict[Flowable, tuple[str, Heading]] = {}
        self.counts: Counter[str] = Counter()

    def flowables(self) -> Iterator[Flowable]:
        yield Spacer(0, 0)  # With no blocks, this still makes a page.
        for block in self.flow.blocks:
            yield from self._block(block)
        if self.type.footnotes:
            yield HRFlowable("30%", 0.5, color=f"#{RULE}", spaceBefore=14, spaceAfter=4, hAlign="LEFT")
        for number, note in enumerate(self.type.footnotes, 1):
            yield self.type.paragraph(f"{number}. {note}", "small")

    def _block(self, block: Block) -> Iterator[Flowable]:
        match block:
            case str():
                yield self.type.paragraph(block, "body")
            case Paragraph():
                yield self.type.paragraph(block.text, "body", block.layout)
            case Heading():
                line = self.type.paragraph(block.text, f"heading {block.level}", block.layout, keepWithNext=1)
                self.headings[line] = f"heading{len(self.headings)}", block
                yield line
            case Title():
                yield from self._title(block)
            case Bullets():
                yield from self._list(block, 0)
            case Table():
                yield from self._table(block)
            case Figure() | Chart():
                yield self._figure(block if isinstance(block, Figure) else Figure(block))
            case Contents():
                yield self.type.paragraph(self.flow.word("Contents"), "heading 1")
                styles = [self.type.style("item", Layout(indent=12 * level)) for level in range(3)]
                options: dict[str, Any] = {"levelStyles": styles, "notifyKind": f"Contents{block.depth}"}
                yield TableOfContents(dotsMinLevel=0, **options)
            case PageBreak():
                yield platypus.PageBreak()

    def _title(self, title: Title) -> Iterator[Flowable]:
        if title.cover:
            yield Spacer(0, self.height * 0.3)
        yield self.type.paragraph(title.text, "title")
        yield HRFlowable("100%", 1.5, color=f"#{self.theme.colour(1)}", spaceAfter=10)
        if title.subtitle:
            yield self.type.paragraph(title.subtitle, "subtitle")
        yield from (self.type.paragraph(detail, "byline") for detail in title.details)
        yield platypus.PageBreak() if title.cover else Spacer(0, 10)

    def _list(self, bullets: Bullets, level: int) -> Iterator[Flowable]:
        number = 0
        for item in bullets.items:
            if isinstance(item, Bullets):
                yield from self._list(item, level + 1)
                continue
            number += 1
            mark, indent = f"{number}." if bullets.numbered else "•–•"[level], 24 + 18 * level
            yield self.type.paragraph(item, "item", Layout(indent=indent), mark, bulletIndent=indent - 17)

    def _caption(self, kind: str, text: str, layout: Layout | None = None) -> Flowable:
        self.counts[kind] += 1
        label = f"{self.flow.word(kind)} {self.counts[kind]}{self.flow.word('dash')}"
        return self.type.paragraph(label + text, "caption", layout)

    def _table(self, table: Table) -> Iterator[Flowable]:
        if table.caption:
            # Keeping it with the whole table would leave half a page empty before a long one.
            yield platypus.CondPageBreak(80)
            yield self._caption("Table", table.caption)
        roles, numeric = ["cell"] * len(table.grid), table.numeric_columns()
        commands: list[Any] = [
            ("FONTNAME", (0, 0), (-1, -1), self.type.style("cell").fontName),
            ("VALIGN", (0, 0), (-1, -1), "MIDDLE"),
            ("LINEBELOW", (0, 0), (-1, -1), 0.5, f"#{RULE}"),
            *(("SPAN", (left, top), (right, bottom)) for top, left, bottom, right in table.merges),
        ]
        for present, y, role, fill in (
            (table.total, len(roles) - 1, "total cell", self.theme.tint),
            (table.header, 0, "header cell", self.theme.accent),
        ):
            if present:
                roles[y] = role
                commands.append(("BACKGROUND", (0, y), (-1, y), f"#{fill}"))
        cells = [
            [
                self.type.paragraph(cell, role, Layout(align="right" if x in numeric else "left"))
                for x, cell in enumerate(row)
            ]
            for row, role in zip(table.grid, roles, strict=True)
        ]
        widths = table.column_widths(self.width)
        yield platypus.Table(cells, widths, style=commands, repeatRows=int(bool(table.header)), spaceAfter=10)

    def _figure(self, figure: Figure) -> Flowable:
        file = BytesIO(figure.png(self.theme))
        if isinstance(figure.picture, Scan):  # As a scanner stores it, which is also far quicker to embed.
            grey, file = Image.open(file).convert("L"), BytesIO()
            grey.save(file, "JPEG", quality=70)
            file.seek(0)
        picture = platypus.Image(file, self.width * figure.width, self.height * 0.8, kind="proportional")
        caption = [self._caption("Figure", figure.caption, Layout(align="center"))] if figure.caption else []
        return KeepTogether([Spacer(0, 6), picture, *caption, Spacer(0, 4)])
