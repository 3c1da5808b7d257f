"""Reading Office files, PDFs and text into one model of elements. Internal; see docs/documents.md."""

from deskwork.documents.addresses import Area
from deskwork.documents.document import Document, Grid
from deskwork.documents.errors import Unreadable, WorkerFailure
from deskwork.documents.kinds import kind_of
from deskwork.documents.model import Cell, Element, Place, Source, Span, Value
from deskwork.documents.reading import check_package, read, render_pdf_page

__all__ = [
    "Area",
    "Cell",
    "Document",
    "Element",
    "Grid",
    "Place",
    "Source",
    "Span",
    "Unreadable",
    "Value",
    "WorkerFailure",
    "check_package",
    "kind_of",
    "read",
    "render_pdf_page",
]
