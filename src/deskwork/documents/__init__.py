"""Reading Office files, PDFs and text into one model of elements. Internal; see docs/documents.md."""

from deskwork.documents.addresses import Area
from deskwork.documents.comparison.difference import Difference, describe
from deskwork.documents.comparison.walk import differences
from deskwork.documents.document import Document, Grid
from deskwork.documents.drawing.pictures import fingerprint
from deskwork.documents.errors import Unreadable, WorkerFailure
from deskwork.documents.kinds import kind_of
from deskwork.documents.model import DRAWINGS, MARKS, Cell, Element, Place, Source, Span, Value
from deskwork.documents.reading import check_package, pdf_remains, read, render_pdf_page
from deskwork.documents.selector import Selector

__all__ = [
    "DRAWINGS",
    "MARKS",
    "Area",
    "Cell",
    "Difference",
    "Document",
    "Element",
    "Grid",
    "Place",
    "Selector",
    "Source",
    "Span",
    "Unreadable",
    "Value",
    "WorkerFailure",
    "check_package",
    "describe",
    "differences",
    "fingerprint",
    "kind_of",
    "pdf_remains",
    "read",
    "render_pdf_page",
]
