"""Draws a `Sketch`."""

from PIL import Image, ImageDraw

from deskwork.config.errors import AuthoringError
from deskwork.documents.build.png_pen import Pen
from deskwork.documents.build.sketch import Connector, Shape, Sketch
from deskwork.documents.build.text import as_run, bare, inlines
from deskwork.documents.build.themes import INK, MUTED, WHITE, ink_on

_GAP, _HEAD, _DASH = 4, 12, 6
"""In points: between an arrow and its shape, of its head, and of a dash."""


def draw_sketch(sketch: Sketch, scale: float) -> Image.Image:
    """`scale` is in pixels to the point."""
    image = Image.new("RGB", (round(sketch.size[0] * scale), round(sketch.size[1] * scale)), "white")
    draw = ImageDraw.Draw(image)
    for shape in sketch.shapes:
        _outline(draw, shape, scale)
        if bare(shape.text):
            _label(draw, shape, scale)
    for line in sketch.connectors:
        _arrow(draw, line, sketch.shapes[line.start], sketch.shapes[line.end], scale)
    return image


def _outline(draw: ImageDraw.ImageDraw, shape: Shape, scale: float) -> None:
    left, top, width, height = (side * scale for side in shape.box)
    right, bottom, middle, lid = left + width, top + height, top + height / 2, height / 4
    frame, fill, line, thickness = (
        (left, top, right, bottom),
        f"#{shape.fill or WHITE}",
        f"#{MUTED}",
        round(scale),
    )
    match shape.kind:
        case "text" if shape.fill:
            draw.rectangle(frame, fill)
        case "rectangle" | "rounded":
            draw.rounded_rectangle(frame, height / 5 * (shape.kind == "rounded"), fill, line, thickness)
        case "oval":
            draw.ellipse(frame, fill, line, thickness)
        case "diamond":
            center = left + width / 2
            draw.polygon(
                [(center, top), (right, middle), (center, bottom), (left, middle)], fill, line, thickness
            )
        case "chevron":
            upper = [(left + 2 * lid, middle), (left, top), (right - 2 * lid, top)]
            draw.polygon(
                [*upper, (right, middle), (right - 2 * lid, bottom), (left, bottom)], fill, line, thickness
            )
        case "cylinder":
            draw.ellipse((left, bottom - lid, right, bottom), fill, line, thickness)
            draw.rectangle((left, top + lid / 2, right, bottom - lid / 2), fill)
            for x in (left, right):
                draw.line((x, top + lid / 2, x, bottom - lid / 2), line, thickness)
            draw.ellipse((left, top, right, top + lid), fill, line, thickness)


def _label(draw: ImageDraw.ImageDraw, shape: Shape, scale: float) -> None:
    left, top, width, height = (side * scale for side in shape.box)
    if shape.kind == "cylinder":
        top, height = top + height / 5, height * 0.8
    look, margin = as_run(inlines(shape.text)[0]), 7 * scale
    colour = look.colour or ink_on(shape.fill or WHITE)
    pen = Pen(round((look.size or 16) * scale), colour, bool(look.bold), bool(look.italic))
    lines, pitch = pen.wrap(bare(shape.text), width - 2 * margin), pen.size * 1.15
    if len(lines) * pitch > height:
        raise AuthoringError(f"Sketch: {bare(shape.text)!r} does not fit its shape.")
    align = 0 if shape.kind == "text" else 0.5
    for index, line in enumerate(lines):
        y = top + height / 2 + (index - (len(lines) - 1) / 2) * pitch
        pen.write(draw, left + margin + align * (width - 2 * margin), y, line, align)


def _arrow(draw: ImageDraw.ImageDraw, line: Connector, start: Shape, end: Shape, scale: float) -> None:
    def pixels(*points: complex) -> list[tuple[float, float]]:
        return [(point.real * scale, point.imag * scale) for point in points]

    way = (end.center - start.center) / abs(end.center - start.center)
    tail, tip = _edge(start, way), _edge(end, -way)
    length = int(abs(tip - tail)) - _GAP
    stroke = _DASH if line.dashed else length
    for along in range(_GAP, length, 2 * stroke):
        ends = (tail + way * along, tail + way * min(along + stroke, length))
        draw.line(pixels(*ends), f"#{INK}", round(2 * scale))
    for point, back in [(tip, -way), (tail, way)][: 1 + line.both_ways]:
        draw.polygon(pixels(point, *(point + back * _HEAD * (1 + wing) for wing in (0.5j, -0.5j))), f"#{INK}")


def _edge(shape: Shape, way: complex) -> complex:
    """Just outside the shape, going this way from its center."""
    across, down = abs(way.real) / shape.box[2], abs(way.imag) / shape.box[3]
    pace = {"oval": abs(complex(across, down)), "diamond": across + down}.get(shape.kind, max(across, down))
    return shape.center + way * (0.5 / pace + _GAP)
