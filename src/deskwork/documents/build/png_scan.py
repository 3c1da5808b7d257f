"""Draws a `Scan`: a till receipt or a note, lying on a desk."""

from collections.abc import Iterator
from random import Random

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from deskwork.documents.build.pictures import Scan
from deskwork.documents.build.png_pen import Pen, as_png
from deskwork.documents.build.text import Run, as_run

_MARGIN = 44
_RULE = "---"

# Text, with its pen and its alignment.
Stroke = tuple[str, Pen, float]


def draw_scan(scan: Scan) -> bytes:
    random = Random(scan.seed)
    width, tone = (640, "#FBFAF6") if scan.paper == "receipt" else (960, "#FCF8E8")
    rows = list(_rows(scan, width - 2 * _MARGIN))
    heights = [round(max(pen.size for _, pen, _ in row) * 1.5) for row in rows]
    paper = Image.new("RGB", (width, sum(heights) + 3 * _MARGIN), tone)
    draw, top = ImageDraw.Draw(paper), _MARGIN * 1.3
    for row, height in zip(rows, heights, strict=True):
        middle, top = top + height / 2, top + height
        if scan.paper == "note":
            draw.line((0, top - 4, width, top - 4), "#C9D6E4")
        for text, pen, align in row:
            if text == _RULE:
                for x in range(_MARGIN, width - _MARGIN, 14):
                    draw.line((x, middle, x + 8, middle), "#555555", 2)
            else:
                pen.write(draw, _MARGIN + align * (width - 2 * _MARGIN), middle, text, align)
    return as_png(_photographed(paper, random))


def _rows(scan: Scan, room: int) -> Iterator[list[Stroke]]:
    for line in scan.lines:
        if isinstance(line, tuple):
            left, right = map(as_run, line)
            last = (right.text, _pen(right, scan), 1.0)
            pen = _pen(left, scan)
            *leading, final = pen.wrap(left.text, room - last[1].width(right.text) - 24)
            yield from ([(text, pen, 0.0)] for text in leading)
            yield [(final, pen, 0), last]
        else:
            pen, align = _pen(as_run(line), scan), 0.5 if scan.paper == "receipt" else 0
            yield from ([(text, pen, align)] for text in pen.wrap(as_run(line).text, room))


def _pen(run: Run, scan: Scan) -> Pen:
    note = scan.paper == "note"
    size = round((run.size or (13 if note else 11)) * 2.5)
    colour = run.colour or ("23366E" if note else "2B2B2B")
    return Pen(size, colour, bool(run.bold), note or bool(run.italic), serif=note)


def _photographed(paper: Image.Image, random: Random) -> Image.Image:
    light = Image.new("L", (4, 5))
    light.putdata([255 - int(random.random() * 16) for _ in range(20)])
    paper = ImageChops.multiply(paper, light.resize(paper.size, Image.Resampling.BICUBIC).convert("RGB"))
    tilted = paper.convert("RGBA").rotate(random.random() * 2 - 1, Image.Resampling.BICUBIC, expand=True)
    desk = Image.new("RGB", (tilted.width + 70, tilted.height + 70), "#B9B4AB")
    desk.paste("#7F7B74", (39, 41), tilted)
    desk = desk.filter(ImageFilter.BoxBlur(5))
    desk.paste(tilted, (35, 35), tilted)
    return desk
