"""Refusing small files that describe huge ranges, which the editing libraries would fill cell by cell."""

import re

from deskwork.documents.addresses import Area, column_number
from deskwork.documents.errors import Flaw
from deskwork.documents.package.archive import is_xml
from deskwork.documents.package.parts import Package

MAX_COVERED_CELLS = 100_000
MAX_SHEET_EXTENT = 5_000_000
MAX_COLUMN_SPAN = 1_000

_COVERED = re.compile(rb"""[<:](?:mergeCell|hyperlink|comment)\s[^<>]*?\bref\s*=\s*["']([^"']*)""")
_COLUMNS = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{1,3})[0-9]""")
_ROWS = re.compile(rb"""\sr\s*=\s*["'][A-Za-z]{0,3}([0-9]{1,12})""")
_SPANS = re.compile(rb"""(?:gridSpan|gridBefore|gridAfter|rowSpan)(?:\s+\w+:val)?\s*=\s*["']([0-9]{1,12})""")


def check_extents(package: Package) -> None:
    covered = 0
    for content in filter(is_xml, package.contents.values()):
        markup = content.replace(b"\0", b"")  # Enough to search UTF-16.
        covered += sum(Area.parse(area.decode()).size for area in _COVERED.findall(markup))
        if covered > MAX_COVERED_CELLS:
            raise Flaw(f"merges or links more than {MAX_COVERED_CELLS:,} cells")
        if b"sheetData" in markup:
            _check_sheet(markup)
            continue
        package.count_nodes(markup)
        if max(map(int, _SPANS.findall(markup)), default=0) > MAX_COLUMN_SPAN:
            raise Flaw(f"has a table cell that spans more than {MAX_COLUMN_SPAN:,} others")


def _check_sheet(markup: bytes) -> None:
    rows = max(map(int, set(_ROWS.findall(markup))), default=0)
    columns = max((column_number(letters.decode()) for letters in set(_COLUMNS.findall(markup))), default=1)
    if rows * columns > MAX_SHEET_EXTENT:
        raise Flaw(f"has a sheet of {rows:,} rows by {columns:,} columns, which is too large to edit")
