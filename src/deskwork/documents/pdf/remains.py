"""What a PDF holds apart from its pages' content, in use or not. It runs in the worker process."""

import io
from collections.abc import Iterator
from typing import Any

from pypdf import PdfReader
from pypdf.generic import StreamObject

from deskwork.documents.errors import Flaw

Remains = tuple[str, list[tuple[int, int]]]
"""The words of properties, comments, bookmarks and attachments, and the size of each picture in pixels."""


def find_remains(data: bytes) -> Remains:
    texts: list[str] = []
    sizes = []
    try:
        reader = PdfReader(io.BytesIO(data))
        numbers = {number for table in reader.xref.values() for number in table} | set(reader.xref_objStm)
        objects: list[Any] = [reader.get_object(number) for number in sorted(numbers) if number]
        for item in (reader.trailer, *objects):
            texts += _strings(item)
            if isinstance(item, StreamObject) and item.get("/Subtype") == "/Image":
                image: Any = item
                sizes.append((int(image["/Width"]), int(image["/Height"])))
            elif isinstance(item, StreamObject) and item.get("/Type") in ("/Metadata", "/EmbeddedFile"):
                texts.append(item.get_data().decode(errors="ignore"))
    except MemoryError:
        raise
    except Exception as error:  # pypdf raises many kinds for a malformed file.
        raise Flaw(f"is damaged: {str(error)[:200]}") from error
    return "\n".join(texts), sizes


def _strings(item: Any) -> Iterator[str]:
    if isinstance(item, dict):
        yield from _strings([value for key, value in item.items() if key != "/ID"])
    elif isinstance(item, list):
        yield from (text for part in item for text in _strings(part))
    elif isinstance(item, str) and not item.startswith("/"):
        yield str(item)
