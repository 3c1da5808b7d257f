"""Text in any of the three scripts, drawn with embedded fonts, for laying over an existing PDF."""

import io
import re
from typing import Any

from pypdf import PdfReader, PdfWriter
from pypdf.generic import DecodedStreamObject, IndirectObject, NameObject
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfgen.canvas import Canvas

from deskwork.documents.build.fonts import by_face, loaded, western

LEADING, ASCENT = 1.2, 0.9


class Lettering:
    """A scratch PDF. Each of its pages becomes a form XObject, and they share their fonts."""

    def __init__(self) -> None:
        self._file = io.BytesIO()
        registerFont(loaded(western()))
        options: dict[str, Any] = {"invariant": 1, "initialFontName": western().name}
        self.canvas = Canvas(self._file, **options)

    def draw(self, x: float, baseline: float, line: str, size: float, *, bold: bool = False) -> None:
        text = self.canvas.beginText(x, baseline)
        for face, piece in by_face(line, western(bold=bold)):
            registerFont(loaded(face))
            text.setFont(face.name, size)
            text.textOut(piece)
        self.canvas.drawText(text)

    def end_page(self, width: float, height: float) -> None:
        self.canvas.setPageSize((width, height))
        self.canvas.showPage()

    def forms(self, writer: PdfWriter) -> list[IndirectObject]:
        self.canvas.save()
        forms = []
        for page in PdfReader(self._file).pages:
            contents = page.get_contents()
            entries = {
                "/Type": NameObject("/XObject"),
                "/Subtype": NameObject("/Form"),
                "/BBox": page.mediabox,
                "/Resources": page["/Resources"].clone(writer),
            }
            forms.append(add_stream(writer, contents.get_data() if contents is not None else b"", entries))
        return forms


def add_stream(writer: PdfWriter, data: bytes, entries: dict[str, object] | None = None) -> IndirectObject:
    stream = DecodedStreamObject()
    stream.set_data(data)
    stream.update({NameObject(key): value for key, value in (entries or {}).items()})
    return writer._add_object(stream.flate_encode())  # pypdf has no public way to add an object.


def line_width(line: str, size: float, *, bold: bool = False) -> float:
    return sum(loaded(face).stringWidth(piece, size) for face, piece in by_face(line, western(bold=bold)))


def wrapped(text: str, size: float, width: float) -> list[str]:
    lines = []
    for paragraph in text.split("\n"):
        line, used = "", 0.0
        for word in re.findall(r"[^\s\u2e80-\uffef]+\s*|.", paragraph):
            if line and used + line_width(word.rstrip(), size) > width:
                lines.append(line.rstrip())
                line, used = "", 0
            line, used = line + word, used + line_width(word, size)
        lines.append(line)
    return lines
