"""The way in: bytes and a name become a document, or one clear refusal."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from pathlib import PurePosixPath

from deskwork.config.errors import AuthoringError
from deskwork.documents.addresses import Area, split_sheet
from deskwork.documents.document import Document
from deskwork.documents.errors import DAMAGE, Flaw, Unreadable
from deskwork.documents.kinds import ZIP, check_signature, kind_of
from deskwork.documents.model import Value
from deskwork.documents.threads import prepare_thread


def read(data: bytes, name: str, *, today: date, changed: Mapping[str, Value] | None = None) -> Document:
    """Reads a file of the kind that its name says, or raises `Unreadable`.

    A workbook is recalculated as of `today`, after the cells in `changed` (`{"Sheet!B2": 5}`) are set.
    """
    inputs = {_input_cell(reference): value for reference, value in (changed or {}).items()}
    with _blaming(name), _collector_paused():
        kind = _checked_kind(data, name)
        if kind == "xlsx":
            prepare_thread("openpyxl")
            from deskwork.documents.xlsx.workbook import read_workbook

            return read_workbook(data, today, inputs)
        if kind == "docx":
            from deskwork.documents.docx.body import read_word_document

            return read_word_document(data)
        if kind == "pptx":
            from deskwork.documents.pptx.deck import read_deck

            return read_deck(data)
        if kind == "pdf":
            from deskwork.documents.pdf.pages import read_pdf

            return read_pdf(data)
        if kind == "csv":
            from deskwork.documents.plain.delimited import read_csv

            return read_csv(data, PurePosixPath(name))
        from deskwork.documents.plain.prose import read_prose

        return read_prose(data, PurePosixPath(name))


def check_package(data: bytes, name: str) -> None:
    """Raises `Unreadable` unless the file is safe to hand to openpyxl, python-docx or python-pptx.

    It is stricter than `read`, because those libraries make an object for every cell of a range.
    Of a PDF or a text file it checks only the size and the signature.
    """
    with _blaming(name):
        kind = _checked_kind(data, name)
        if kind in ("xlsx", "docx", "pptx"):
            from deskwork.documents.package.extents import check_extents
            from deskwork.documents.package.parts import Package

            check_extents(Package(data, kind))


def render_pdf_page(data: bytes, page: int, *, dpi: float = 100, name: str = "The PDF") -> bytes:
    """A PNG of one page, counted from 1, scaled down where a side would exceed 4,000 pixels."""
    from deskwork.documents.pdf.pages import render_page

    with _blaming(name):
        check_signature(data, "pdf")
        return render_page(data, page, dpi)


def pdf_remains(data: bytes, name: str) -> tuple[str, list[tuple[int, int]]]:
    """All its words that are not drawn on a page, and the size of every picture in it, drawn or not."""
    from deskwork.documents.pdf.pages import read_remains

    with _blaming(name):
        check_signature(data, "pdf")
        return read_remains(data)


def _checked_kind(data: bytes, name: str) -> str:
    kind = kind_of(name)
    if kind is None:
        raise Flaw("is not an xlsx, csv, docx, pptx, pdf or text file")
    if data.startswith(ZIP) and kind in ("pdf", "csv", "text"):
        from deskwork.documents.package.parts import Package

        Package(data, kind)  # Refuses it, and says which Office file it really is.
    check_signature(data, kind)
    return kind


def _input_cell(reference: str) -> tuple[str, int, int]:
    sheet, rest = split_sheet(reference)
    try:
        area = Area.parse(rest)
    except ValueError:
        area = None
    if sheet is None or area is None or area.size > 1:
        raise AuthoringError(f"A changed cell is written like 'Sheet!B2', not {reference!r}.")
    return sheet, area.top, area.left


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A read keeps all that it makes, so looking for garbage would only add half to its time."""
    running = gc.isenabled()
    if running:
        gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except Flaw as flaw:
        raise Unreadable(f"{name} {flaw}.") from None
    except DAMAGE as error:
        raise Unreadable(f"{name} is damaged: {str(error)[:200]}.") from error
