"""Draws text of mixed scripts on a picture."""

import re
from dataclasses import dataclass
from functools import cache
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from deskwork.documents.build.fonts import CHINESE, Face, by_face, western
from deskwork.documents.build.themes import INK

_UNBREAKABLE = re.compile(r"(?:[\u3400-\u9fff]|[^ \u3400-\u9fff]+)[，。、；：！？）]* *| +")


@dataclass(frozen=True)
class Pen:
    size: int
    colour: str = INK
    bold: bool = False
    italic: bool = False
    serif: bool = False

    def width(self, text: str) -> float:
        return sum(_font(face, self.size).getlength(piece) for face, piece in self._pieces(text))

    def write(self, draw: ImageDraw.ImageDraw, x: float, y: float, text: str, align: float = 0) -> None:
        """`y` is the middle of the line; `align` is 0 for left, 0.5 for centre and 1 for right."""
        x -= self.width(text) * align
        for face, piece in self._pieces(text):
            font = _font(face, self.size)
            # The Chinese font has no bold, so it is struck twice.
            for shift in range(1 + (self.bold and face == CHINESE)):
                draw.text((x + shift, y + self.size * 0.35), piece, f"#{self.colour}", font, anchor="ls")
            x += font.getlength(piece)

    def wrap(self, text: str, room: float) -> list[str]:
        lines = []
        for paragraph in text.split("\n"):
            lines.append("")
            for word in _UNBREAKABLE.findall(paragraph):
                for piece in word if self.width(word.rstrip()) > room else [word]:
                    if lines[-1] and self.width(lines[-1] + piece.rstrip()) > room:
                        lines.append("")
                    lines[-1] += piece
        return [line.rstrip() for line in lines]

    def _pieces(self, text: str) -> list[tuple[Face, str]]:
        return by_face(text, western(serif=self.serif, bold=self.bold, italic=self.italic))


@cache
def _font(face: Face, size: int) -> ImageFont.FreeTypeFont:
    # The basic layout is the same whether or not the system has a shaping library.
    return ImageFont.truetype(face.path, size, layout_engine=ImageFont.Layout.BASIC)


def as_png(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()
