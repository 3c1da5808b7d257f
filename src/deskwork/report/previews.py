"""A look at a file: its elements as the graders read them, its first pages, or its text."""

from dataclasses import dataclass, field

from deskwork import documents
from deskwork.documents import Document, Unreadable, WorkerFailure
from deskwork.report.pages import Pages
from deskwork.world.base import START

MAX_PREVIEWED_BYTES = 5 * 2**20
PDF_PAGES = 2
_PICTURES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpg"}


@dataclass(frozen=True)
class Preview:
    document: Document | None = None
    pictures: list[str] = field(default_factory=list)
    """Addresses in the site."""
    text: str = ""
    problem: str = ""


def preview_of(name: str, data: bytes, pages: Pages) -> Preview:
    if len(data) > MAX_PREVIEWED_BYTES:
        return Preview(problem="It is too large to show here.")
    if picture := kept_picture(data, pages):
        return Preview(pictures=[picture])
    kind = documents.kind_of(name)
    if kind in (None, "text"):
        binary = b"\0" in data[:1024]
        return Preview(problem="It is not text.") if binary else Preview(text=data.decode(errors="replace"))
    try:
        document = documents.read(data, name, today=START.date())
        if kind != "pdf":
            return Preview(document)
        count = min(PDF_PAGES, sum(element.kind == "page" for element in document.root.children))
        drawn = (documents.render_pdf_page(data, page + 1, dpi=80, name=name) for page in range(count))
        return Preview(pictures=[pages.keep("page.png", page) for page in drawn])
    except (Unreadable, WorkerFailure) as problem:
        return Preview(problem=str(problem))


def kept_picture(data: bytes, pages: Pages) -> str | None:
    """Its address, if its bytes are those of a PNG or a JPEG."""
    suffix = next((suffix for start, suffix in _PICTURES.items() if data.startswith(start)), None)
    return suffix and pages.keep(f"picture.{suffix}", data)
