"""Opening and saving PDFs, and telling the tool why a job failed."""

import io
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from pypdf import PdfReader, PdfWriter

from deskwork.config.errors import AuthoringError, ToolError
from deskwork.documents.errors import Flaw

P = ParamSpec("P")
T = TypeVar("T")


def job(function: Callable[P, T]) -> Callable[P, tuple[str, T | None]]:
    """Returns a refusal or an answer, since the worker takes an exception for a bug and ends."""

    @wraps(function)
    def guarded(*arguments: P.args, **options: P.kwargs) -> tuple[str, T | None]:
        try:
            return "", function(*arguments, **options)
        except (ToolError, AuthoringError) as refusal:
            return str(refusal)[:600], None
        except (Flaw, MemoryError, RecursionError, ImportError):
            raise
        except Exception as error:  # pypdf raises many kinds for a malformed file.
            raise Flaw(f"is damaged: {str(error)[:200] or type(error).__name__}") from error

    return guarded


def opened(data: bytes, name: str) -> PdfReader:
    if b"%%EOF" not in data[-4096:]:
        raise ToolError(f"{name} is truncated.")
    try:
        reader = PdfReader(io.BytesIO(data))
    except Exception as error:
        problem = "encrypted" if b"/Encrypt" in data else f"damaged: {str(error)[:200]}"
        raise ToolError(f"{name} is {problem}.") from error
    if reader.is_encrypted:
        raise ToolError(f"{name} is encrypted, and cannot be changed.")
    if not reader.pages:
        raise ToolError(f"{name} has no pages.")
    return reader


def editable(data: bytes, name: str) -> PdfWriter:
    reader = opened(data, name)
    if b"/ByteRange" in data:
        raise ToolError(f"{name} is digitally signed, and a change would break the signature.")
    writer = PdfWriter(clone_from=reader)
    writer.pdf_header = max(reader.pdf_header, "%PDF-1.4")
    return writer


def saved(writer: PdfWriter) -> bytes:
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()
