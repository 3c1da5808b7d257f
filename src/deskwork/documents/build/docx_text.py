"""Writes the inside of a Word paragraph: runs, links, fields, notes, comments and tracked changes."""

from itertools import count
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_PARAGRAPH_ALIGNMENT
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.oxml import serialize_part_xml
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor

from deskwork.documents.build.archive import MADE_AT
from deskwork.documents.build.blocks import Layout, Style
from deskwork.documents.build.docx_styles import element
from deskwork.documents.build.text import Commented, Field, Footnote, Run, Text, Tracked, as_run, inlines

_NOTE_MARK = '<w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr>'


class TextWriter:
    def __init__(self, document: Any) -> None:
        self.document = document
        self.footnotes: list[str] = []
        self.ids = count(1000)  # Shared by changes and bookmarks, and clear of the comments' ids.

    def write(self, paragraph: Any, text: Text) -> None:
        for inline in inlines(text):
            if isinstance(inline, Field):
                field(paragraph, inline.code, "1")
            elif isinstance(inline, Footnote):
                self.footnotes.append(inline.note)
                reference = f'<w:footnoteReference w:id="{len(self.footnotes)}"/>'
                paragraph._p.append(element("w:r", _NOTE_MARK + reference))
            elif isinstance(inline, Commented):
                comment = self.document.add_comment(
                    paragraph.add_run(inline.text), inline.comment, inline.author
                )
                comment._comment_elm.set(qn("w:date"), MADE_AT)
            elif isinstance(inline, Tracked):
                self._change(paragraph, "w:del", "w:delText", inline.old, inline.author)
                self._change(paragraph, "w:ins", "w:t", inline.new, inline.author)
            elif inline:
                _run(paragraph, as_run(inline))

    def bookmark(self, paragraph: Any, name: str) -> None:
        identity = f'w:id="{next(self.ids)}"'
        paragraph._p.insert(1, element("w:bookmarkStart", attributes=f'{identity} w:name="{name}"'))
        paragraph._p.append(element("w:bookmarkEnd", attributes=identity))

    def save_footnotes(self) -> None:
        if not self.footnotes:
            return
        notes = "".join(
            f'<w:footnote w:type="{kind}" w:id="{number}"><w:p><w:r><w:{kind}/></w:r></w:p></w:footnote>'
            for number, kind in ((-1, "separator"), (0, "continuationSeparator"))
        ) + "".join(
            f'<w:footnote w:id="{number}"><w:p><w:pPr><w:pStyle w:val="FootnoteText"/></w:pPr>'
            f"<w:r>{_NOTE_MARK}<w:footnoteRef/></w:r>"
            f'<w:r><w:t xml:space="preserve"> {escape(note)}</w:t></w:r></w:p></w:footnote>'
            for number, note in enumerate(self.footnotes, 1)
        )
        main, xml = self.document.part, serialize_part_xml(element("w:footnotes", notes))
        part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, xml, main.package)
        main.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)

    def _change(self, paragraph: Any, tag: str, text_tag: str, text: str, author: str) -> None:
        if text:
            run = f'<w:r><{text_tag} xml:space="preserve">{escape(text)}</{text_tag}></w:r>'
            who = f'w:id="{next(self.ids)}" w:author={quoteattr(author)} w:date="{MADE_AT}"'
            paragraph._p.append(element(tag, run, who))


def field(paragraph: Any, code: str, result: str) -> None:
    open_field(paragraph, code)
    paragraph.add_run(result)
    close_field(paragraph)


def open_field(paragraph: Any, code: str) -> None:
    instruction = f'<w:instrText xml:space="preserve"> {code} </w:instrText>'
    for inside in (
        '<w:fldChar w:fldCharType="begin"/>',
        instruction,
        '<w:fldChar w:fldCharType="separate"/>',
    ):
        paragraph._p.append(element("w:r", inside))


def close_field(paragraph: Any) -> None:
    paragraph._p.append(element("w:r", '<w:fldChar w:fldCharType="end"/>'))


def set_style(document: Any, style: Style) -> None:
    styles = document.styles
    if style.name not in styles:
        styles.add_style(style.name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Body Text"]
    target = styles[style.name]
    _set_look(target, style.look)
    set_layout(target.paragraph_format, style.layout or Layout())
    target.paragraph_format.page_break_before = style.new_page or None


def set_layout(target: Any, layout: Layout) -> None:
    lengths = {
        "space_before": layout.before,
        "space_after": layout.after,
        "left_indent": layout.indent,
        "first_line_indent": layout.first_line,
    }
    for name, points in lengths.items():
        if points is not None:
            setattr(target, name, Pt(points))
    if layout.line:
        target.line_spacing = float(layout.line)
    if layout.align:
        target.alignment = WD_PARAGRAPH_ALIGNMENT[layout.align.upper()]


def _set_look(target: Any, run: Run) -> None:
    """Of a run or a style."""
    for name in ("bold", "italic", "underline"):
        if getattr(run, name) is not None:
            setattr(target.font, name, getattr(run, name))
    if run.colour:
        target.font.color.rgb = RGBColor.from_string(run.colour)
    if run.size:
        target.font.size = Pt(run.size)
    if run.font:
        target.font.name = run.font
        target.element.rPr.rFonts.set(qn("w:eastAsia"), run.font)


def _run(paragraph: Any, run: Run) -> None:
    written = paragraph.add_run(run.text, "Hyperlink" if run.link else None)
    _set_look(written, run)
    if run.link:
        relation = paragraph.part.relate_to(run.link, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        link = element("w:hyperlink", attributes=f'r:id="{relation}"')
        paragraph._p.append(link)
        link.append(written._r)
