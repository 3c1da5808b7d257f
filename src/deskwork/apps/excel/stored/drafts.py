"""Scratch workbooks that XlsxWriter makes, from which the more intricate parts are taken."""

import io
from collections.abc import Callable
from functools import cache
from typing import Any

from deskwork.apps.excel.stored.parts import Parts


def draft(fill: Callable[[Any, Any], object], font: str = "Calibri") -> bytes:
    """`fill` is given XlsxWriter's workbook and its one worksheet."""
    import xlsxwriter  # type: ignore[import-untyped]

    from deskwork.documents.build.archive import timeless

    file = io.BytesIO()
    options = {"in_memory": True, "default_format_properties": {"font_name": font, "font_scheme": ""}}
    with xlsxwriter.Workbook(file, options) as book:
        fill(book, book.add_worksheet())
    return timeless(file.getvalue())


@cache
def blank_workbook(font: str = "Calibri") -> bytes:
    return draft(lambda book, sheet: None, font)


def drafted_part(name: str, fill: Callable[[Any, Any], object]) -> bytes:
    return Parts(draft(fill)).contents[name]
