"""Tools for conditional formats and data validation."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps.excel.arguments import Range, SheetName, app
from deskwork.apps.excel.stored import rules
from deskwork.apps.excel.stored.book import Book, editing
from deskwork.apps.excel.stored.formulas import stored_formula
from deskwork.apps.excel.stored.markup import add
from deskwork.apps.excel.stored.styles import Look
from deskwork.apps.files.arguments import Color, XmlLine
from deskwork.documents.xlsx.values import DAYS_FROM_1900_TO_1904, stored_form
from deskwork.world import Context, Line, ToolError

MAX_LIST_CHARACTERS = 255
Message = Annotated[XmlLine, Field(max_length=225)]

_OPERATORS = {
    ">": "greaterThan",
    ">=": "greaterThanOrEqual",
    "<": "lessThan",
    "<=": "lessThanOrEqual",
    "=": "equal",
    "<>": "notEqual",
}
_RANKED = {"top": False, "bottom": True}


@app.tool(writes=True, slow=True)
def add_conditional_format(
    ctx: Context,
    path: Line,
    range: Range,
    when: Literal[
        ">",
        ">=",
        "<",
        "<=",
        "=",
        "<>",
        "between",
        "formula",
        "duplicate",
        "top",
        "bottom",
        "color_scale",
        "data_bar",
    ],
    sheet: SheetName = "",
    values: Annotated[Sequence[XmlLine], Field(max_length=2)] = (),
    fill: Color | None = None,
    color: Color | None = None,
    bold: bool | None = None,
    scale: Annotated[Sequence[Color], Field(min_length=2, max_length=3)] = ("F8696B", "FFEB84", "63BE7B"),
) -> str:
    """Highlight the cells that meet a condition. Earlier rules win.

    Args:
        values: What to compare with: a number, date, text or =formula; two for `between`. For `formula`, one
            written for the first cell, such as =$D2>$E2. For `top` and `bottom`, how many.
        fill: The cells' background, or a data bar's colour.
        color: The text's.
        scale: For `color_scale`, from low to high.
    """
    needed = {"between": 2, "duplicate": 0, "color_scale": 0, "data_bar": 0}.get(when, 1)
    if len(values) != needed:
        raise ToolError(f"`{when}` takes {needed} `values`.")
    if when in _RANKED and not re.fullmatch("[1-9][0-9]{0,2}", values[0]):
        raise ToolError(f"`{when}` takes a number of cells from 1 to 999.")
    with editing(ctx, path) as book:
        target, area = book.locate(sheet, range)
        if when == "color_scale":
            rules.add_scale(target, area, "colorScale", scale)
        elif when == "data_bar":
            rules.add_scale(target, area, "dataBar", [fill or "638EC6"])
        elif not (fill or color or bold):
            raise ToolError("Give a `fill`, a `color` or `bold` to highlight with.")
        else:
            look = book.styles.conditional(Look(fill=fill, color=color, bold=bold))
            if when in _RANKED:
                rules.add_conditional_format(
                    target, area, "top10", dxfId=look, rank=values[0], bottom=_RANKED[when]
                )
            else:
                kind = {"formula": "expression", "duplicate": "duplicateValues"}.get(when, "cellIs")
                operator = _OPERATORS.get(when, when) if kind == "cellIs" else None
                rule = rules.add_conditional_format(target, area, kind, dxfId=look, operator=operator)
                for value in values:
                    add(rule, "formula", (stored_formula if when == "formula" else _operand)(book, value))
    return f"Added a conditional format to {range} on {target.name}."


@app.tool(writes=True, slow=True)
def add_validation(
    ctx: Context,
    path: Line,
    range: Range,
    allow: Literal["list", "whole", "decimal", "date", "textLength", "custom"],
    sheet: SheetName = "",
    options: Annotated[Sequence[XmlLine], Field(max_length=128)] = (),
    formula: XmlLine = "",
    minimum: XmlLine = "",
    maximum: XmlLine = "",
    prompt: Message = "",
    error_message: Message = "",
) -> str:
    """Restrict what may be typed in a range, in place of any earlier rule there.

    Args:
        options: The items of a drop-down `list`.
        formula: The cells of a `list`, such as =Lists!$A$1:$A$9, or a `custom` test for the first cell.
        minimum: A number, a date or a =formula. Give it, `maximum` or both.
    """
    with editing(ctx, path) as book:
        target, area = book.locate(sheet, range)
        operator = None
        if allow == "list" and options:
            formulas = [_listed(options)]
        elif allow in ("list", "custom"):
            formulas = [stored_formula(book, formula)] if formula else []
        else:
            formulas = [_operand(book, bound) for bound in (minimum, maximum) if bound]
            operator = "between" if minimum and maximum else _OPERATORS[">=" if minimum else "<="]
        if not formulas or (operator and any(bound.startswith('"') for bound in formulas)):
            wanted = {"list": "`options` or a `formula`", "custom": "a `formula`"}
            raise ToolError(
                f"`{allow}` needs {wanted.get(allow, 'a number or a date as `minimum` or `maximum`')}."
            )
        messages = {"prompt": prompt or None, "error": error_message or None}
        rules.add_validation(target, area, formulas, type=allow, operator=operator, **messages)
    return f"Added validation to {range} on {target.name}."


def _operand(book: Book, value: str) -> str:
    if value.startswith("="):
        return stored_formula(book, value)
    if re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?%?", value):
        return value
    with suppress(ValueError):
        return str(int(stored_form(date.fromisoformat(value))) - DAYS_FROM_1900_TO_1904 * book.from_1904)
    return _quoted(value)


def _listed(options: Sequence[str]) -> str:
    joined = ",".join(options)
    if len(joined) > MAX_LIST_CHARACTERS or any("," in option for option in options):
        raise ToolError(
            f"`options` hold no commas and {MAX_LIST_CHARACTERS} characters in all. "
            "Write them in cells, and give those as the `formula`."
        )
    return _quoted(joined)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
