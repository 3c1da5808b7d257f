"""Laying text over pages. What is on them is not parsed or rewritten."""

from collections.abc import Sequence
from typing import Any

from pypdf import PageObject, PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, IndirectObject, NameObject

from deskwork.apps.pdf.arguments import Stamp, page_numbers
from deskwork.apps.pdf.jobs.files import editable, job, saved
from deskwork.apps.pdf.jobs.lettering import ASCENT, LEADING, Lettering, add_stream, line_width

SIDE_MARGIN, EDGE_MARGIN = 48, 24


@job
def stamp(data: bytes, name: str, stamps: Sequence[Stamp]) -> bytes:
    writer, lettering = editable(data, name), Lettering()
    total = len(writer.pages)
    texts: dict[int, list[tuple[Stamp, str]]] = {}
    for one in stamps:
        numbers = sorted(set(page_numbers(one.pages, total)))
        start = one.first_number
        shown = numbers if start is None else range(start, start + len(numbers))
        for number, label in zip(numbers, shown, strict=True):
            last = total if start is None else shown[-1]
            text = one.text.replace("{page}", str(label)).replace("{pages}", str(last))
            texts.setdefault(number, []).append((one, text))
    pages = [writer.pages[number - 1] for number in texts]
    for page, placed in zip(pages, texts.values(), strict=True):
        size = _shown_size(page)
        for one, text in placed:
            _draw(lettering, one, text.split("\n"), *size)
        lettering.end_page(*size)
    for page, form in zip(pages, lettering.forms(writer), strict=True):
        _lay_over(writer, page, form)
    return saved(writer)


def _shown_size(page: PageObject) -> tuple[float, float]:
    width, height = abs(page.cropbox.width), abs(page.cropbox.height)
    return (height, width) if page.rotation % 180 else (width, height)


def _draw(lettering: Lettering, stamp: Stamp, lines: list[str], width: float, height: float) -> None:
    widths = [line_width(line, stamp.size, bold=stamp.bold) for line in lines]
    wide, tall = max(widths), stamp.size * LEADING * len(lines)
    across = 0 if stamp.position.endswith("left") else 1 if stamp.position.endswith("right") else 0.5
    down = 0 if stamp.position.startswith("top") else 1 if stamp.position.startswith("bottom") else 0.5
    left = SIDE_MARGIN + across * (width - 2 * SIDE_MARGIN - wide) if stamp.x is None else stamp.x
    top = EDGE_MARGIN + down * (height - 2 * EDGE_MARGIN - tall) if stamp.y is None else stamp.y
    canvas = lettering.canvas
    canvas.saveState()
    canvas.translate(left + wide / 2, height - top - tall / 2)
    canvas.rotate(stamp.angle)
    canvas.setFillColor(f"#{stamp.color}", alpha=stamp.opacity)
    for index, (line, own) in enumerate(zip(lines, widths, strict=True)):
        x = (wide - own) * (across if stamp.x is None else 0) - wide / 2
        lettering.draw(
            x, tall / 2 - stamp.size * (ASCENT + LEADING * index), line, stamp.size, bold=stamp.bold
        )
    canvas.restoreState()


def _lay_over(writer: PdfWriter, page: PageObject, form: IndirectObject) -> None:
    box = page.cropbox
    (left, right), (bottom, top) = sorted((box.left, box.right)), sorted((box.bottom, box.top))
    upright = {
        0: (1, 0, 0, 1, left, bottom),
        90: (0, 1, -1, 0, right, bottom),
        180: (-1, 0, 0, -1, right, top),
        270: (0, -1, 1, 0, left, top),
    }[page.rotation % 360]
    # Pages may share their resources, so this one gets its own copy.
    resources = _copied(page.get_inherited("/Resources", None))
    objects = resources[NameObject("/XObject")] = _copied(resources.get("/XObject"))
    key = f"/Stamp{form.idnum}"
    while key in objects:
        key += "x"
    objects[NameObject(key)] = form
    page[NameObject("/Resources")] = resources
    old = page.raw_get("/Contents") if "/Contents" in page else ArrayObject()
    streams: Any = old.get_object() if isinstance(old.get_object(), ArrayObject) else [old]
    drawn = f"\nQ q {' '.join(f'{n:.3f}' for n in upright)} cm {key} Do Q\n".encode()
    page[NameObject("/Contents")] = ArrayObject(
        [add_stream(writer, b"q\n"), *streams, add_stream(writer, drawn)]
    )


def _copied(dictionary: Any) -> DictionaryObject:
    return DictionaryObject(dictionary.get_object() if dictionary else {})
