"""Editing one page, line, field or bookmark of a PDF."""

import io
from collections.abc import Callable
from typing import Any

import pypdfium2 as pdfium
from pypdf import PdfReader, PdfWriter

from deskwork.apps.pdf.arguments import Answer, Bookmark
from deskwork.apps.pdf.jobs import forms, pages
from deskwork.apps.pdf.jobs.files import saved
from deskwork.apps.pdf.jobs.lettering import Lettering
from deskwork.documents import Element


def without(data: bytes, element: Element) -> bytes | None:
    if element.kind == "page":
        return _rewritten(data, lambda writer: writer.remove_page(_index(element)))
    if element.kind == "bookmark" and element.parent:
        others = (mark for mark in element.parent.children if mark.kind == "bookmark" and mark is not element)
        kept = [Bookmark(title=mark.text, page=mark.props.get("to_page", 1)) for mark in others]
        return pages.set_bookmarks(data, "The PDF", kept, False)[1]
    return with_text(data, element, "")


def with_text(data: bytes, element: Element, text: str) -> bytes | None:
    if element.kind == "form_field":
        return forms.fill(data, "The PDF", [Answer(name=element.props["name"], value=text)])[1]
    erased = _erased(data, element) if element.kind == "paragraph" else None
    return _rewritten(erased, lambda writer: _write(writer, element, text)) if erased and text else erased


def _index(element: Element) -> int:
    return (element.place.page or 1) - 1


def _rewritten(data: bytes, edit: Callable[[PdfWriter], object]) -> bytes:
    writer = PdfWriter(clone_from=io.BytesIO(data))
    edit(writer)
    return saved(writer)


def _erased(data: bytes, line: Element) -> bytes | None:
    """None for a line that the page does not draw itself, such as a stamp."""
    with pdfium.PdfDocument(data) as pdf:
        page, written = pdf[_index(line)], io.BytesIO()
        top = page.get_height() - line.props["y"]
        items = [
            item
            for item in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_TEXT], max_depth=1)
            if top - line.props["height"] < sum(item.get_bounds()[1::2]) / 2 < top
        ]
        for item in items:
            page.remove_obj(item)
            item.close()
        page.gen_content()
        pdf.save(written)
    return written.getvalue() if items else None


def _write(writer: PdfWriter, line: Element, text: str) -> None:
    page: Any = writer.pages[_index(line)]
    lettering, size = Lettering(), line.props.get("size", 11)
    lettering.draw(line.props["x"], page.mediabox.height - line.props["y"] - size, text, size)
    lettering.end_page(page.mediabox.width, page.mediabox.height)
    canvas: Any = lettering.canvas
    page.merge_page(PdfReader(io.BytesIO(canvas.getpdfdata())).pages[0])
