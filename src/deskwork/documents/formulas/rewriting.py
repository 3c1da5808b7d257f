"""Rewrites a formula into the plain subset that the engine computes as Excel does.

Names and tables become ranges, whole columns shrink to the rows in use, the clock and chance are fixed,
and a function that is given an array where it takes one value is mapped over that array.
"""

import re
from collections.abc import Mapping
from itertools import count
from types import MappingProxyType
from typing import NamedTuple

from deskwork.documents.addresses import LAST_COLUMN, LAST_ROW, Area, quote_sheet, split_sheet
from deskwork.documents.formulas import functions, tables
from deskwork.documents.formulas.functions import Piece
from deskwork.documents.formulas.request import Workbook
from deskwork.documents.formulas.stand_ins import STAND_INS, located
from deskwork.documents.formulas.syntax import Call, Expression, Malformed, Token, parse

_ANY_ROW = "1048573"
_CELL = re.compile(r"(?<![\w.$])(\$?[A-Z]{1,3}\$?)([0-9]+)(?![\w.(!])")
_NOT_PLAIN = re.compile(rf"""[:\["']|{_ANY_ROW}""")
_BAD_REFERENCE, _BAD_NAME = Piece("#REF!"), Piece("#NAME?")


class _Scope(NamedTuple):
    #: Where a plain formula's own result takes one value, a range means its cell in this row or column.
    intersect: bool = False
    whole_ranges: bool = False
    variables: Mapping[str, Piece] = MappingProxyType({})
    open_names: frozenset[str] = frozenset()

    def inner(self, *, intersect: bool = False, whole_ranges: bool = False) -> "_Scope":
        return _Scope(intersect, whole_ranges, self.variables, self.open_names)


class Rewriter:
    def __init__(self, workbook: Workbook, engine_names: list[str], rows: int, columns: int) -> None:
        self._workbook = workbook
        self._rows, self._columns = rows, columns
        self._indexes = {sheet.name.lower(): index for index, sheet in enumerate(workbook.sheets)}
        self._prefixes = [f"{quote_sheet(name)}!" for name in engine_names]
        self._sheet = self._row = self._column = 0
        self._serials = count()
        self._copied: dict[tuple[int, str], tuple[str, set[str], set[str]] | None] = {}
        self._used_names = False
        #: Whether any range has been cut to the rows and columns in use.
        self.clipped = False
        #: Of the last formula: the functions that it leaves to the engine, and what is wrong with it.
        self.called: set[str] = set()
        self.complaints: set[str] = set()

    def rewrite(self, formula: str, sheet: int, row: int, column: int, *, array: bool) -> str:
        """A formula over single cells that is copied down a column is worked out once."""
        if array or _NOT_PLAIN.search(formula):
            return self._rewrite(formula, sheet, row, column, array=array)
        own_row = str(row)
        pattern = _CELL.sub(lambda cell: cell[1] + _ANY_ROW if cell[2] == own_row else cell[0], formula)
        if (sheet, pattern) not in self._copied:
            self._used_names = False
            text = self._rewrite(pattern, sheet, row, column, array=False)
            self._copied[sheet, pattern] = None if self._used_names else (text, self.called, self.complaints)
        if copied := self._copied[sheet, pattern]:
            text, self.called, self.complaints = copied
            return text.replace(_ANY_ROW, own_row)
        return self._rewrite(formula, sheet, row, column, array=False)

    def _rewrite(self, formula: str, sheet: int, row: int, column: int, *, array: bool) -> str:
        self._sheet, self._row, self._column = sheet, row, column
        self._serials, self.called, self.complaints = count(), set(), set()
        try:
            return self._expression(parse(formula), _Scope(intersect=not array)).text
        except (Malformed, RecursionError, IndexError):
            self.complaints.add("the formula is malformed")
            return _BAD_NAME.text

    def _expression(self, items: Expression, scope: _Scope) -> Piece:
        if len(items) == 1 and not _is_operator(items[0]):
            return self._operand(items[0], scope)
        marks = {item.text for item in items if isinstance(item, Token) and item.kind == "operator"}
        scope = scope.inner(intersect=scope.intersect and ":" not in marks)
        pieces = []
        for before, item in zip([None, *items], items, strict=False):
            if before and not _is_operator(before) and not _is_operator(item):
                if not (isinstance(before, Call) and isinstance(item, Call) and not item.name):
                    raise Malformed  # Two operands in a row are right only where a LAMBDA is called.
                pieces.append(Piece(f"({','.join(p.text for p in self._arguments(item, scope.inner()))})"))
            else:
                pieces.append(self._operand(item, scope))
        text = "".join(_as_range_end(piece) if ":" in marks else piece.text for piece in pieces)
        array = bool(marks & {":", "#"}) or ("@" not in marks and any(piece.array for piece in pieces))
        return Piece(text, array, marks in ({":"}, {"#"}))

    def _operand(self, item: Token | Call, scope: _Scope) -> Piece:
        if isinstance(item, Call):
            return self._call(item, scope)
        if item.kind == "error" or item.sheet == "#REF!":
            return Piece(item.text) if item.kind == "error" else _BAD_REFERENCE
        if "[" in item.sheet:
            self.complaints.add("the formula refers to another workbook")
            return _BAD_REFERENCE
        if item.kind == "area":
            return self._area(item, scope)
        if item.kind == "table":
            return self._table(item.text, scope)
        return self._name(item, scope) if item.kind == "name" else Piece(item.text, item.kind == "array")

    def _sheets(self, token: Token) -> range:
        if not token.sheet:
            return range(self._sheet, self._sheet + 1)
        ends = [
            self._indexes.get(name.lower(), -1) for name in (split_sheet(token.sheet)[0] or "").split(":")
        ]
        return range(0) if -1 in ends else range(min(ends), max(ends) + 1)

    def _area(self, token: Token, scope: _Scope) -> Piece:
        try:
            area = Area.parse(token.text)
        except ValueError:  # Such as `ZZZ1`, which lies beyond the last column.
            return self._name(token, scope)
        pieces = [self._range(sheet, area, scope) for sheet in self._sheets(token)]
        if len(pieces) == 1:
            return pieces[0]
        return Piece(",".join(piece.text for piece in pieces), True, True) if pieces else _BAD_REFERENCE

    def _table(self, reference: str, scope: _Scope) -> Piece:
        found = tables.resolve(reference, self._workbook.tables, self._sheet, self._row, self._column)
        return self._range(*found, scope) if found else _BAD_REFERENCE

    def _range(self, sheet: int, area: Area, scope: _Scope) -> Piece:
        if scope.intersect and area.width == 1 and area.top <= self._row <= area.bottom:
            area = area._replace(top=self._row, bottom=self._row)
        elif scope.intersect and area.height == 1 and area.left <= self._column <= area.right:
            area = area._replace(left=self._column, right=self._column)
        if not scope.whole_ranges and area.bottom == LAST_ROW:
            area, self.clipped = area._replace(bottom=max(self._rows, area.top)), True
        if not scope.whole_ranges and area.right == LAST_COLUMN:
            area, self.clipped = area._replace(right=max(self._columns, area.left)), True
        return Piece(
            f"{'' if sheet == self._sheet else self._prefixes[sheet]}{area}", area.size > 1, True, area
        )

    def _name(self, token: Token, scope: _Scope) -> Piece:
        key, names = token.text.lower(), self._workbook.names
        self._used_names = True
        if key in scope.variables:
            return scope.variables[key]
        if key in ("true", "false"):
            return Piece(key.upper())
        definition = names.get((next(iter(self._sheets(token)), None), key)) or names.get((None, key))
        if definition is None or key in scope.open_names:
            return self._table(key, scope) if key in self._workbook.tables else _BAD_NAME
        inner = _Scope(scope.intersect, scope.whole_ranges, {}, scope.open_names | {key})
        piece = self._expression(parse(f"({definition})"), inner)
        return piece._replace(text=piece.text[1:-1]) if piece.text.startswith("(LAMBDA(") else piece

    def _arguments(self, call: Call, scope: _Scope) -> list[Piece]:
        name = call.name.upper()
        single = functions.SINGLE_VALUED.get(name, range(0))
        return [
            self._expression(
                argument,
                scope.inner(
                    intersect=scope.intersect and (index in single or not name),
                    whole_ranges=index == 0 and name in functions.MEASURE_RANGES,
                ),
            )
            for index, argument in enumerate(call.arguments)
        ]

    def _call(self, call: Call, scope: _Scope) -> Piece:
        name = call.name.upper()
        if name in ("LET", "LAMBDA"):
            return self._binding(name, call.arguments, scope)
        if name in ("TODAY", "NOW"):
            return Piece(repr(self._workbook.today))
        arguments = self._arguments(call, scope)
        listed = ",".join(argument.text for argument in arguments)
        if not name:
            if len(arguments) == 1 and arguments[0].reference:
                return arguments[0]
            union = all(argument.reference for argument in arguments)
            return Piece(listed if union else f"({listed})", any(a.array for a in arguments), union)
        if name.lower() in scope.variables or (None, name.lower()) in self._workbook.names:
            callee = self._name(Token("name", call.name), scope).text
            if name.lower() in scope.variables or callee.startswith("LAMBDA("):
                return Piece(f"{callee}({listed})")
        return self._mapped(name, arguments)

    def _mapped(self, name: str, arguments: list[Piece]) -> Piece:
        single = functions.SINGLE_VALUED.get(name, range(0))
        arrays = {i: argument.text for i, argument in enumerate(arguments) if argument.array and i in single}
        if not arrays or name in functions.SPREAD_BY_ENGINE:
            array = bool(arrays) or functions.returns_array(name, arguments)
            reference = name in ("OFFSET", "INDIRECT", "ANCHORARRAY") or (
                name == "INDEX" and arguments[0].reference
            )
            as_reference = located(arguments) if name == "INDEX" and reference and not array else None
            return Piece(self._function(name, arguments), array, reference, located=as_reference)
        items = {index: self._variable() for index in arrays}
        body = self._function(name, [Piece(items[i]) if i in items else a for i, a in enumerate(arguments)])
        return Piece(f"MAP({','.join(arrays.values())},LAMBDA({','.join(items.values())},{body}))", True)

    def _function(self, name: str, arguments: list[Piece]) -> str:
        if name in functions.RANDOM:
            self.complaints.add(f"{name} is held at its middle value")
        if name in STAND_INS and (text := STAND_INS[name](arguments)):
            return text
        texts = [argument.text for argument in arguments]
        if name in functions.TAKE_REFERENCES:
            texts[0] = arguments[0].located or texts[0]
        if name == "SUBTOTAL" and texts[0].isdigit() and any(s.filtered for s in self._workbook.sheets):
            texts[0] = str(100 + int(texts[0]) % 100)  # The engine knows hidden rows, but not filters.
        self.called.add(name)
        return f"{name}({','.join(texts)})"

    def _binding(self, name: str, arguments: list[Expression], scope: _Scope) -> Piece:
        variables = dict(scope.variables)
        inner = _Scope(False, False, variables, scope.open_names)
        *declarations, body = arguments
        step, texts = (2 if name == "LET" else 1), []
        for index in range(0, len(declarations), step):
            declared = declarations[index]
            if len(declared) != 1 or not isinstance(declared[0], Token):
                raise Malformed
            value = self._expression(arguments[index + 1], inner) if name == "LET" else None
            if value and value.reference:  # The engine's variables forget that they are ranges.
                variables[declared[0].text.lower()] = value
                continue
            variable = variables[declared[0].text.lower()] = Piece(
                self._variable(), bool(value and value.array)
            )
            texts += [variable.text, value.text] if value else [variable.text]
        result = self._expression(body, inner)
        if name == "LET" and not texts:
            return Piece(f"({result.text})", result.array)
        return Piece(f"{name}({','.join([*texts, result.text])})", name == "LET" and result.array)

    def _variable(self) -> str:
        return f"value__{next(self._serials)}"


def _as_range_end(piece: Piece) -> str:
    """The engine cannot parse `Sheet!A1:INDEX(...)`, but takes a range between two calls to OFFSET."""
    if piece.area:
        return f"OFFSET({piece.text},0,0,{piece.area.height},{piece.area.width})"
    return piece.located or piece.text


def _is_operator(item: Token | Call) -> bool:
    return isinstance(item, Token) and item.kind == "operator"
