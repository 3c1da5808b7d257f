"""CSV, with whatever separator it was saved with."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePosixPath

from deskwork.documents.addresses import LAST_COLUMN, address
from deskwork.documents.document import Document
from deskwork.documents.errors import Flaw
from deskwork.documents.model import Element, Place, Props, Source
from deskwork.documents.plain.encoding import decode

MAX_CELLS = 1_200_000

# In order of preference: a comma is the likeliest to be there for another reason.
_SEPARATORS = "\t;|,"
_DECLARATION = re.compile(r'"?sep=(.)"?[^\w\r\n]*(?:\r\n?|\n)', re.IGNORECASE)
_SAMPLE_ROWS = 200


def read_csv(data: bytes, path: PurePosixPath) -> Document:
    text = decode(data)
    if sum(map(text.count, _SEPARATORS + "\n\r")) > 3 * MAX_CELLS:
        raise Flaw(f"has more than {MAX_CELLS:,} cells")
    if declared := _DECLARATION.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text[: 2**18], candidate))
    root = Element("document", props={"separator": separator})
    sheet = root.add("sheet", Source())
    sheet.place = Place(sheet=path.stem)
    plain: Props = {}
    for row, fields in enumerate(_rows(text, separator), 1):
        if len(fields) > LAST_COLUMN or len(sheet.children) > MAX_CELLS:
            raise Flaw(f"has more than {MAX_CELLS:,} cells or {LAST_COLUMN:,} columns")
        for column, field in enumerate(fields, 1):
            if value := field.strip():
                cell = sheet.add_cell(Source("", None, address(row, column)), row, column, plain)
                cell.value = cell.text = value
    return Document("csv", root)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    try:
        yield from csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    except csv.Error as error:
        raise Flaw(f"is not CSV: {error}") from error


def _fit(sample: str, separator: str) -> float:
    """How well a separator makes a table: rows of one width, and no quote left inside a field."""
    try:
        rows = [row for row in islice(_rows(sample, separator), _SAMPLE_ROWS) if any(row)]
    except Flaw:
        return -1
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        # One column. That beats a separator that splits only the values and never a heading.
        return 0.5 if separator == ";" else 0
    if separator == "," and len(rows[0]) == 1 and all(map(_is_split_number, rows[1:])):
        return 0
    stray_quotes = sum(any(field.count('"') % 2 or field.endswith('"') for field in row) for row in rows)
    split = sum(widths.values())
    if split == 1 and len(rows) > 2 and separator != ",":
        return 0
    return (max(widths.values()) + split) / 2 - stray_quotes / 4


def _is_split_number(row: list[str]) -> bool:
    return re.fullmatch(r"-?[\d\s]+(,\d+)?", ",".join(row)) is not None
