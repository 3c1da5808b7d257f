"""Storing values in cells: constants, and what formulas have come to."""

from datetime import date

from deskwork.apps.excel.stored.markup import add, escaped, put, remove, unset
from deskwork.apps.excel.stored.sheet import Sheet, positions, ref
from deskwork.documents import Area, Cell, Grid, Value
from deskwork.documents.formulas.request import Position
from deskwork.documents.package.nodes import Node, child
from deskwork.documents.xlsx.values import DAYS_FROM_1900_TO_1904, stored_form

# A newer error, such as #SPILL!, needs metadata that is not worth making.
_ERRORS = ("#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A")


def empty(cell: Node) -> None:
    del cell[:]
    unset(cell, "t", "cm", "vm")


def store_value(cell: Node, value: Value, from_1904: bool) -> None:
    for tag in ("v", "is"):
        remove(child(cell, tag))
    unset(cell, "t")
    if isinstance(value, str) or value is None:
        put(cell, t="str")
        add(cell, "v", escaped(value or ""))
    elif isinstance(value, bool):
        put(cell, t="b")
        add(cell, "v", str(int(value)))
    else:
        number = float(stored_form(value)) - DAYS_FROM_1900_TO_1904 * (from_1904 and isinstance(value, date))
        add(cell, "v", repr(number).removesuffix(".0"))


def store_results(sheet: Sheet, grid: Grid, from_1904: bool, *, keep_over_errors: bool) -> None:
    """With `keep_over_errors`, a result that Excel stored outlives a function that our engine lacks."""
    spilled = {(cell.row, cell.column) for cell in grid.cells() if cell.role == "spilled"}
    results = []
    for cell in grid.cells():
        node = sheet.cells.get((cell.row, cell.column))
        if cell.error and keep_over_errors and child(node, "v") is not None:
            continue
        if cell.formula or cell.role == "spilled":
            results.append(cell)
        formula = child(node, "f") if node is not None and node.get("cm") else None
        if formula is not None and formula.get("ref"):
            for _, stale in sheet.within(ref(formula)):
                if child(stale, "f") is None:
                    empty(stale)
            put(formula, ref=_claim_spill(cell, spilled))
    for cell in results:
        node = sheet.cell(cell.row, cell.column)
        store_value(node, "#VALUE!" if cell.error and cell.value not in _ERRORS else cell.value, from_1904)
        put(node, t="e" if cell.error else None)


def _claim_spill(anchor: Cell, unclaimed: set[Position]) -> Area:
    bottom, right = anchor.row, anchor.column
    while (anchor.row, right + 1) in unclaimed:
        right += 1
    while (bottom + 1, anchor.column) in unclaimed:
        bottom += 1
    area = Area(anchor.row, anchor.column, bottom, right)
    unclaimed.difference_update(positions(area))
    return area
