"""A page's text, a paragraph to a line, with the place of each word."""

import ctypes
import math
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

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
_SPACE = 0.15  # The least gap between words, as a share of a line's height.
_SAME_BASELINE = 0.5  # Points.


class _Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, boxes: list["_Box"]) -> "_Box":
        lefts, bottoms, rights, tops = zip(*boxes, strict=True)
        return cls(min(lefts), min(bottoms), max(rights), max(tops))

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def is_level_with(self, other: "_Box") -> bool:
        return self.bottom <= other.top and other.bottom <= self.top


class _Word(NamedTuple):
    start: int
    #: With the spaces after it.
    text: str
    box: _Box
    look: Props | None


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
        self._found = raw.FS_RECTF()

    def add_lines(self, parent: Element) -> None:
        count, text = self._page.count_chars(), self._page.get_text_range()
        if len(text) != count:  # The indexes must be pdfium's.
            text = "".join(
                chr(min(raw.FPDFText_GetUnicode(self._handle, i), 0x10FFFF) or 32) for i in range(count)
            )
        row: list[_Word] = []
        # On a sparse page pdfium guesses the direction of writing, and may join or break lines wrongly.
        for line in _LINE.finditer(text):
            for number, word in enumerate(self._words(text, *line.span())):
                if row and (self._is_apart(row[-1], word) if number else not self._goes_on(row[-1], word)):
                    self._add_line(parent, row)
                    row = []
                elif row and not number and word.box.left - row[-1].box.right > _SPACE * word.box.height:
                    row[-1] = row[-1]._replace(text=f"{row[-1].text.rstrip()} ")
                row.append(word)
        self._add_line(parent, row)

    def _words(self, text: str, start: int, end: int) -> Iterator[_Word]:
        # Calls into pdfium are most of the cost, and most lines are drawn in one go.
        look = self._look(start)
        uniform = self._look(end - 1) is look
        for word in _WORD.finditer(text, start, end):
            at, stop = word.span(1)
            first, last = self._box(at), self._box(stop - 1)
            if not (first.is_level_with(last) or self._is_turned(at)):
                letters = [*word[1][:-1], text[stop - 1 : word.end()]]
                yield from (_Word(n, own, self._box(n), self._look(n)) for n, own in enumerate(letters, at))
            else:
                yield _Word(at, word[0], _Box.around([first, last]), look if uniform else self._look(at))

    def _is_apart(self, before: _Word, word: _Word) -> bool:
        return not (before.box.is_level_with(word.box) or self._is_turned(word.start))

    def _goes_on(self, before: _Word, word: _Word) -> bool:
        """Whether it stands further along the same baseline."""
        if word.box.left < before.box.right - 1 or self._is_turned(word.start):
            return False
        return abs(self._baseline(before) - self._baseline(word)) < _SAME_BASELINE

    def _is_turned(self, index: int) -> bool:
        return bool(raw.FPDFText_GetCharAngle(self._handle, index))

    def _baseline(self, word: _Word) -> float:
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._handle, word.start, x, y)
        return y.value

    def _add_line(self, parent: Element, row: list[_Word]) -> None:
        runs, boxes, unseen = [], [], ""
        for _, text, box, look in row:
            if look is None or not self._view.shows(*box):
                unseen += _readable(text)
            else:
                runs.append(Span(_readable(text), look))
                boxes.append(box)
        if runs:
            runs[-1] = runs[-1]._replace(text=runs[-1].text.rstrip())
            words = tuple(
                (run.text.rstrip(), *self._view.across(*box)) for run, box in zip(runs, boxes, strict=True)
            )
            props = self._view.box(*_Box.around(boxes)) | {"words": words}
            set_spans(parent.add("paragraph", parent.source, "", props, role="body"), runs, {})
        if unseen:
            parent.add("hidden_text", parent.source, unseen.strip(), hidden=True)

    def _box(self, index: int) -> _Box:
        found = self._found
        raw.FPDFText_GetLooseCharBox(self._handle, index, found)
        return _Box(found.left, found.bottom, found.right, found.top)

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
