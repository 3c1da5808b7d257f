"""Sets text for a PDF: its styles, and reportlab's markup with a font for every character."""

import re
from typing import Any
from xml.sax.saxutils import escape

from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import registerFont, registerFontFamily
from reportlab.platypus import Paragraph

from deskwork.documents.build.blocks import Layout
from deskwork.documents.build.fonts import Face, by_face, loaded, western
from deskwork.documents.build.text import Covered, Field, Footnote, Run, Text, as_run, bare, inlines
from deskwork.documents.build.themes import INK, MUTED, WHITE, Theme

_ALIGNMENTS = {"left": 0, "center": 1, "right": 2, "justify": 4}
_HAN = re.compile("[\u3400-\u9fff]")


class Typesetter:
    def __init__(self, theme: Theme, *, strict: bool) -> None:
        self.theme, self.strict = theme, strict
        self.footnotes: list[str] = []
        self.fields = {"PAGE": 1, "NUMPAGES": 1}
        # Size, colour, boldness, and the space before and after.
        self.roles = {
            "body": (11, INK, False, 0, 8),
            "item": (11, INK, False, 0, 4),
            "title": (26, theme.accent, True, 0, 2),
            "subtitle": (14, MUTED, False, 0, 12),
            "byline": (10, MUTED, False, 0, 2),
            "heading 1": (16, theme.accent, True, 18, 6),
            "heading 2": (13, theme.accent, True, 14, 5),
            "heading 3": (11, theme.accent, True, 10, 4),
            "caption": (9, MUTED, True, 6, 6),
            "small": (9, MUTED, False, 0, 2),
            "cell": (9.5, INK, False, 0, 0),
            "header cell": (9.5, WHITE, True, 0, 0),
            "total cell": (9.5, INK, True, 0, 0),
        }

    def style(self, role: str, layout: Layout | None = None, **more: Any) -> ParagraphStyle:
        size, colour, bold, before, after = self.roles[role]
        layout = layout or Layout()
        font = _registered(western(serif=self.theme.serif, bold=bold))
        properties: dict[str, Any] = {
            "fontName": font,
            "bulletFontName": font,
            "fontSize": size,
            "bulletFontSize": size,
            "leading": size * 1.2 * (layout.line or 1.15),
            "textColor": f"#{colour}",
            "alignment": _ALIGNMENTS[layout.align or "left"],
            "spaceBefore": before if layout.before is None else layout.before,
            "spaceAfter": after if layout.after is None else layout.after,
            "leftIndent": layout.indent or 0,
            "firstLineIndent": layout.first_line or 0,
        }
        return ParagraphStyle(role, **properties | more)

    def paragraph(
        self, text: Text, role: str, layout: Layout | None = None, bullet: str | None = None, **more: Any
    ) -> Paragraph:
        style = self.style(role, layout, wordWrap="CJK" if _HAN.search(bare(text)) else None, **more)
        largest = max((as_run(inline).size or 0 for inline in inlines(text)), default=0)
        style.leading *= max(1, largest / style.fontSize)
        return Paragraph(self.markup(text, role), style, bullet)

    def markup(self, text: Text, role: str) -> str:
        pieces = []
        for inline in inlines(text):
            if isinstance(inline, Footnote):
                self.footnotes.append(inline.note)
                pieces.append(f"<super>{len(self.footnotes)}</super>")
            else:
                run = Run(str(self.fields[inline.code])) if isinstance(inline, Field) else as_run(inline)
                pieces.append(self._run(run, bold=self.roles[role][2] if run.bold is None else run.bold))
        return "".join(pieces)

    def _run(self, run: Run, *, bold: bool) -> str:
        face = western(serif=self.theme.serif, bold=bold, italic=bool(run.italic))
        colour = run.colour or ("0B5CAD" if run.link else "")
        look = f' color="#{colour}"' * bool(colour) + f' size="{run.size}"' * bool(run.size)
        look += f' backColor="#{colour or INK}"' * isinstance(run, Covered)
        markup = "".join(
            f'<font name="{_registered(face)}"{look}>{escape(piece)}</font>'
            for face, piece in by_face(run.text, face, strict=self.strict)
        ).replace("\n", "<br/>")
        if run.underline or run.link:
            markup = f"<u>{markup}</u>"
        address = escape(run.link, {'"': "&quot;"})
        return f'<a href="{address}">{markup}</a>' if run.link else markup


def _registered(face: Face) -> str:
    registerFont(loaded(face))
    registerFontFamily(face.name)
    return face.name
