"""What pdfium finds on the pages. It runs in the worker process."""

import ctypes
import io
from collections.abc import Iterator
from contextlib import contextmanager

import pypdfium2 as pdfium
from pypdfium2 import raw

from deskwork.documents.drawing.pictures import MAX_PIXELS, pixel_props
from deskwork.documents.errors import Flaw
from deskwork.documents.model import Element, Place, Props, Source
from deskwork.documents.pdf.annotations import add_annotations
from deskwork.documents.pdf.lines import LineReader, paint
from deskwork.documents.pdf.view import View

MAX_PAGES = 10_000
MAX_SIDE_PIXELS = 4000
MAX_DRAWINGS_ON_A_PAGE = 5000


def extract(data: bytes) -> tuple[Element, list[str]]:
    root, views, problems = Element("document"), [], []
    with _opened(data) as pdf:
        for number, page in enumerate(pdf, 1):
            view = View._make((*page.get_bbox(), page.get_rotation()))
            width, height = (round(side, 2) for side in page.get_size())
            props = {
                "width": width,
                "height": height,
                "orientation": "landscape" if width > height else "portrait",
            }
            element = root.add("page", Source("", number), "", props | {"rotation": view.rotation or None})
            element.place = Place(page=number)
            LineReader(page, view).add_lines(element)
            if not _add_drawings(element, page, view):
                problems.append(f"Page {number}: only its first {MAX_DRAWINGS_ON_A_PAGE:,} drawings are read")
            views.append(view)
            page.close()
        for entry in pdf.get_toc():
            target = entry.get_dest()
            index = target.get_index() if target else None
            marked = {"level": entry.level + 1, "to_page": None if index is None else index + 1}
            root.add("bookmark", Source(), entry.get_title(), marked)
    return root, problems + add_annotations(root, data, views)


def render(data: bytes, number: int, dpi: float) -> bytes:
    with _opened(data) as pdf:
        if not 1 <= number <= len(pdf):
            raise Flaw(f"has no page {number}: its pages are 1 to {len(pdf)}")
        pdf.init_forms()
        page, picture = pdf[number - 1], io.BytesIO()
        scale = min(max(dpi, 1) / 72, (MAX_SIDE_PIXELS - 1) / max(page.get_size()))
        page.render(scale=scale).to_pil().save(picture, "PNG")
        return picture.getvalue()


@contextmanager
def _opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    try:
        with pdfium.PdfDocument(data) as pdf:
            if len(pdf) > MAX_PAGES:
                raise Flaw(f"has more than {MAX_PAGES:,} pages")
            yield pdf
    except (pdfium.PdfiumError, UnicodeError) as error:
        locked = getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise Flaw("is encrypted" if locked else "is truncated or damaged") from error


def _add_drawings(parent: Element, page: pdfium.PdfPage, view: View) -> bool:
    """Says whether it added them all."""
    for count, item in enumerate(page.get_objects([raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE])):
        if count == MAX_DRAWINGS_ON_A_PAGE:
            return False
        bounds, form = item.get_bounds(), item.container
        while form is not None:
            bounds, form = form.get_matrix().on_rect(*bounds), form.container
        is_path = item.type == raw.FPDF_PAGEOBJ_PATH
        props = view.box(*bounds) | (_path_props(item) if is_path else _image_props(item))
        parent.add("shape" if is_path else "picture", parent.source, "", props)
    return True


def _path_props(path: pdfium.PdfObject) -> Props:
    filled, stroked, width = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
    raw.FPDFPath_GetDrawMode(path, filled, stroked)
    raw.FPDFPageObj_GetStrokeWidth(path, width)
    props: Props = {"fill": paint(raw.FPDFPageObj_GetFillColor, path) if filled.value else None}
    if stroked.value:
        props |= {
            "line_color": paint(raw.FPDFPageObj_GetStrokeColor, path),
            "line_width": round(width.value, 2),
        }
    return props


def _image_props(image: pdfium.PdfImage) -> Props:
    try:
        width, height = image.get_px_size()
        return pixel_props(image.get_bitmap().to_pil()) if width * height <= MAX_PIXELS else {}
    except pdfium.PdfiumError:
        return {}
