"""Formulas as the agent types them, as the file spells them, and wherever in a workbook they are."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from deskwork.apps.excel.stored.book import Book
from deskwork.documents.addresses import Area, column_letters, quote_sheet, split_sheet
from deskwork.documents.formulas.functions import RETURN_ARRAYS
from deskwork.documents.formulas.syntax import Call, Expression, Malformed, Token, parse, tokens
from deskwork.documents.package.nodes import Node
from deskwork.world import ToolError

MAX_LENGTH, MAX_NESTING = 8192, 64

_HOLDERS = ("f", "formula", "formula1", "formula2", "calculatedColumnFormula", "totalsRowFormula")
_SIGNS = ("+", "-", "@")
_ENDINGS = ("%", "#")


def rewritten(formula: str, change: Callable[[Token], str | None]) -> str:
    """Replaces the tokens, with their sheets, for which `change` gives a text. The spacing stays."""
    pieces, done = [], 0
    for token in tokens(formula):
        old = token.sheet + token.text
        start = formula.index(old, done)
        pieces += [formula[done:start], change(token) or old]
        done = start + len(old)
    return "".join(pieces) + formula[done:]


def sheet_of(token: Token) -> str:
    return split_sheet(token.sheet)[0] or ""


def absolute(sheet: str, area: Area) -> str:
    start, end = f"${column_letters(area.left)}${area.top}", f"${column_letters(area.right)}${area.bottom}"
    return f"{quote_sheet(sheet)}!{start if area.size == 1 else f'{start}:{end}'}"


def stored_formula(book: Book, typed: str) -> str:
    """As a file spells it. It is checked, since Excel calls a file damaged over one bad formula."""
    from openpyxl.utils.formulas import FORMULAE

    text = typed.strip().removeprefix("=").strip()
    try:
        if not 0 < len(text) <= MAX_LENGTH:
            raise Malformed
        variables = set(_checked_variables(parse(text), 0))
    except Malformed:
        raise ToolError(
            f"Excel would not accept the formula {typed[:200]!r}. Use English function names, commas between "
            f"arguments and paired brackets, in at most {MAX_LENGTH:,} characters. For text, start with '."
        ) from None
    sheets = {name.lower() for name in book.entries}

    def spelt(token: Token) -> str | None:
        if token.sheet and not sheets.issuperset(sheet_of(token).lower().split(":")):
            raise ToolError(f"The formula {typed[:200]!r} names a sheet that this workbook does not have.")
        word = token.text.upper()
        if token.kind in ("call", "name") and word in variables:
            return f"_xlpm.{token.text}"
        if token.kind == "table":
            return re.sub(r"\[@(?:\[(.*)\]|(.*))\]$", r"[[#This Row],[\1\2]]", token.text)
        if token.kind == "area":
            return token.sheet + word if _is_area(word) else "#REF!"
        if token.kind != "call" or not word:
            return None
        if not word.isascii():
            raise ToolError(f"Write {token.text} by its English name: a file stores no other.")
        return word if word in FORMULAE else "_xlfn." + "_xlws." * (word in ("FILTER", "SORT")) + word

    return rewritten(plain_formula(text), spelt)


def plain_formula(stored: str) -> str:
    return re.sub(r'("[^"]*")|_xl(?:fn|ws|pm)\.', lambda match: match[1] or "", stored)


def needs_array(formula: str) -> bool:
    """Whether Excel, had this been typed into it, would save it as a dynamic array."""
    return _works_on_arrays(parse(formula), alone=True)


def formula_nodes(book: Book) -> Iterator[tuple[Node, str]]:
    """Every node whose text is a formula, with the sheet that its bare references mean."""
    parts = book.parts
    for node in book.root.iter("{*}definedName"):
        yield node, ""
    for name in book.entries:
        part = book.part_of(name)
        drawings = parts.related(part, "drawing")
        charts = [chart for drawing in drawings for chart in parts.related(drawing, "chart", "chartEx")]
        for holder in (part, *parts.related(part, "table"), *charts):
            found = parts.tree(holder).iter(*(f"{{*}}{tag}" for tag in _HOLDERS))
            yield from ((node, name) for node in found if node.text)


def rewrite_everywhere(book: Book, change: Callable[[Token, str], str | None]) -> None:
    """`change` is also given the name, in lower case, of the sheet that the token refers to."""
    for node, home in formula_nodes(book):
        node.text = rewritten_from(home, node.text or "", change)
    for name in book.entries:
        for link in book.parts.tree(book.part_of(name)).iter("{*}hyperlink"):
            if link.get("location"):
                link.set("location", rewritten_from(name, link.get("location", ""), change))


def rewritten_from(home: str, formula: str, change: Callable[[Token, str], str | None]) -> str:
    with suppress(Malformed):
        return rewritten(formula, lambda token: change(token, (sheet_of(token) or home).lower()))
    return formula


def _is_area(text: str) -> bool:
    with suppress(ValueError):
        return bool(Area.parse(text))
    return False


def _checked_variables(expression: Expression, depth: int) -> Iterator[str]:
    """The names that LET and LAMBDA declare. Raises `Malformed` unless operands and operators alternate."""
    after_operand = False
    for item in expression:
        if isinstance(item, Token) and item.kind == "operator":
            if not after_operand and item.text not in _SIGNS:
                raise Malformed
            after_operand = item.text in _ENDINGS
            continue
        applied = isinstance(item, Call) and not item.name
        if (after_operand and not applied) or depth > MAX_NESTING:
            raise Malformed
        after_operand = True
        if isinstance(item, Call):
            step = {"LET": 2, "LAMBDA": 1}.get(item.name.upper())
            declared = item.arguments[:-1:step] if step else []
            yield from (name.text.upper() for each in declared for name in each if isinstance(name, Token))
            for argument in item.arguments:
                yield from _checked_variables(argument, depth + 1)
    if expression and not after_operand:
        raise Malformed


def _works_on_arrays(expression: Expression, *, alone: bool) -> bool:
    for item in expression:
        if isinstance(item, Call):
            name = item.name.upper()
            spreads = name in ("", "IF", "ABS", "LEN", "MONTH", "YEAR", "TEXT", "TRIM", "ROUND", "ISNUMBER")
            inside = (_works_on_arrays(argument, alone=spreads) for argument in item.arguments)
            if name in RETURN_ARRAYS or (name != "SUMPRODUCT" and any(inside)):
                return True
        elif (alone or len(expression) > 1) and _is_several_cells(item):
            return True
    return False


def _is_several_cells(token: Token) -> bool:
    if token.kind == "table":
        return "#" not in token.text
    return token.kind == "area" and ":" in token.text
