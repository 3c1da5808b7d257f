"""Reads a PDF. The work is done in the worker process."""

from deskwork.documents.document import Document
from deskwork.documents.errors import Flaw
from deskwork.documents.native.pool import run_confined

# CPU time: enough for any short document, and more for a larger file.
BASE_SECONDS, SECONDS_PER_MEGABYTE, MAX_SECONDS = 4, 20, 120


def read_pdf(data: bytes) -> Document:
    if b"%%EOF" not in data[-4096:]:
        raise Flaw("is truncated")
    root, problems = run_confined(
        "deskwork.documents.pdf.content:extract", data, seconds=_seconds(data), doing="read"
    )
    return Document("pdf", root, problems)


def render_page(data: bytes, page: int, dpi: float) -> bytes:
    job = "deskwork.documents.pdf.content:render"
    return bytes(run_confined(job, data, page, dpi, seconds=_seconds(data), doing="draw"))


def read_remains(data: bytes) -> tuple[str, list[tuple[int, int]]]:
    job = "deskwork.documents.pdf.remains:find_remains"
    text, sizes = run_confined(job, data, seconds=_seconds(data), doing="read")
    return text, sizes


def _seconds(data: bytes) -> float:
    return min(BASE_SECONDS + SECONDS_PER_MEGABYTE * len(data) / 2**20, MAX_SECONDS)
