"""Draws a `Screenshot`: a block of a spreadsheet's cells."""

from itertools import accumulate

from PIL import Image, ImageDraw

from deskwork.documents.build.pictures import Screenshot
from deskwork.documents.build.png_pen import Pen, as_png

_ROW, _PADDING = 46, 22


def draw_screenshot(screenshot: Screenshot) -> bytes:
    pens = Pen(24, bold=True), Pen(24)
    columns = zip(*screenshot.rows, strict=True)
    widths = (round(max(map(pens[0].width, column))) + 2 * _PADDING for column in columns)
    edges = [0, *accumulate(widths)]
    image = Image.new("RGB", (edges[-1] + 1, _ROW * len(screenshot.rows) + 1), "white")
    draw = ImageDraw.Draw(image)
    for y, row in enumerate(screenshot.rows):
        for x, text in enumerate(row):
            box = edges[x], y * _ROW, edges[x + 1], (y + 1) * _ROW
            draw.rectangle(box, "white" if y else "#E7E9EC", "#B8BDC4")
            start = edges[x + 1] - _PADDING if x else _PADDING
            pens[y > 0].write(draw, start, (y + 0.5) * _ROW, text, align=x > 0)
    return as_png(image)
