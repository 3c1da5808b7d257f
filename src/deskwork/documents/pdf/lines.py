"""A page's text, a paragraph to a line, with the place of each word."""

import ctypes
import math
import re
from collections.abc import Callable

import pypdfium2 as pdfium
from pypdfium2 import raw

from deskwork.documents.model import Element, Props, Span, present
from deskwork.documents.pdf.view import View
from deskwork.documents.spans import set_spans

# pdfium writes one of these for a hyphen at the end of a line, and then no line break.
_HYPHENS = "\x02\ufffe"
_LINE = re.compile(f"[^\r\n{_HYPHENS}]+[{_HYPHENS}]?")
_WORD = re.compile(r"(\S+)\s*")
_SUBSET_TAG = re.compile(r"^[A-Z]{6}\+")


def paint(getter: Callable[..., int], item: object) -> str | None:
    """None when it is wholly transparent."""
    *channels, alpha = (ctypes.c_uint() for _ in range(4))
    found = getter(item, *channels, alpha)
    return "".join(f"{channel.value:02X}" for channel in channels) if found and alpha.value else None


class LineReader:
    def __init__(self, page: pdfium.PdfPage, view: View) -> None:
        self._page, self._view = page.get_textpage(), view
        self._handle = self._page.raw
        self._looks: dict[bytes, Props | None] = {}
        self._corners = raw.FS_RECTF(), raw.FS_RECTF()

    def add_lines(self, parent: Element) -> None:
        count, text = self._page.count_chars(), self._page.get_text_range()
        if len(text) != count:  # The indexes must be pdfium's.
            text = "".join(
                chr(min(raw.FPDFText_GetUnicode(self._handle, i), 0x10FFFF) or 32) for i in range(count)
            )
        for line in _LINE.finditer(text):
            start: int | None = line.start()
            while start is not None:
                start = self._add_line(parent, text, start, line.end())

    def _add_line(self, parent: Element, text: str, start: int, end: int) -> int | None:
        """Gives the start of any words that stand at another height: on a sparse page pdfium joins lines."""
        runs, unseen, rest = [], "", None
        boxes: list[tuple[float, float, float, float]] = []
        # Calls into pdfium are most of the cost, and most lines are drawn in one go.
        look = self._look(start)
        uniform = self._look(end - 1) is look
        for word in _WORD.finditer(text, start, end):
            look, box = look if uniform else self._look(word.start()), self._box(*word.span(1))
            is_apart = boxes and (box[3] < boxes[-1][1] or box[1] > boxes[-1][3])
            if is_apart and not raw.FPDFText_GetCharAngle(self._handle, word.start()):
                rest = word.start()
                break
            if look is None or not self._view.shows(*box):
                unseen += _readable(word[0])
            else:
                runs.append(Span(_readable(word[0]), look))
                boxes.append(box)
        if runs:
            runs[-1] = runs[-1]._replace(text=runs[-1].text.rstrip())
            words = tuple(
                (run.text.rstrip(), *self._view.across(*box)) for run, box in zip(runs, boxes, strict=True)
            )
            lefts, bottoms, rights, tops = zip(*boxes, strict=True)
            props = self._view.box(min(lefts), min(bottoms), max(rights), max(tops)) | {"words": words}
            set_spans(parent.add("paragraph", parent.source, "", props, role="body"), runs, {})
        if unseen:
            parent.add("hidden_text", parent.source, unseen.strip(), hidden=True)
        return rest

    def _box(self, start: int, end: int) -> tuple[float, float, float, float]:
        a, b = self._corners
        raw.FPDFText_GetLooseCharBox(self._handle, start, a)
        raw.FPDFText_GetLooseCharBox(self._handle, end - 1, b)
        return min(a.left, b.left), min(a.bottom, b.bottom), max(a.right, b.right), max(a.top, b.top)

    def _look(self, index: int) -> Props | None:
        """None for text that is not painted."""
        item = raw.FPDFText_GetTextObject(self._handle, index)
        key = bytes(item)
        if key not in self._looks:
            name, matrix = ctypes.create_string_buffer(256), raw.FS_MATRIX()
            raw.FPDFText_GetFontInfo(self._handle, index, name, len(name), None)
            raw.FPDFText_GetMatrix(self._handle, index, matrix)
            font = _SUBSET_TAG.sub("", name.value.decode(errors="replace"))
            look = {
                "font": font,
                "size": round(
                    raw.FPDFText_GetFontSize(self._handle, index) * math.hypot(matrix.c, matrix.d), 2
                ),
                "bold": "bold" in font.lower(),
                "italic": "italic" in font.lower() or "oblique" in font.lower(),
                "color": paint(raw.FPDFPageObj_GetFillColor, item),
            }
            invisible = raw.FPDFTextObj_GetTextRenderMode(item) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
            self._looks[key] = None if item and (invisible or not look["color"]) else present(look)
        return self._looks[key]


def _readable(text: str) -> str:
    if text.isprintable():
        return text
    joined = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return re.sub(f"[{_HYPHENS}]", "-", joined)
