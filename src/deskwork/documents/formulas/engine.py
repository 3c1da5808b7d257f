"""Builds an ironcalc model from bare cells and computes it."""

import re
from collections import defaultdict
from functools import cache, partial
from itertools import chain

import ironcalc

from deskwork.documents.addresses import LAST_COLUMN, LAST_ROW, address
from deskwork.documents.errors import Flaw
from deskwork.documents.formulas.request import ErrorValue, Position, Results, Scalar, Sheet, Workbook
from deskwork.documents.formulas.rewriting import Rewriter

MAX_SPILLED_CELLS = 200_000

# The engine's own errors, with what Excel would show and what to tell the reader.
_ENGINE_ERRORS = {
    "#CIRC!": ("#REF!", "the formula depends on a circular reference"),
    "#N/IMPL!": ("#VALUE!", "the engine cannot compute this use of a function"),
    "#ERROR!": ("#NAME?", "the engine cannot understand the formula"),
}
_SEES_HIDDEN_ROWS = re.compile("SUBTOTAL|AGGREGATE", re.IGNORECASE)

Problems = defaultdict[str, list[str]]


def recalculate(workbook: Workbook) -> Results:
    used = [position for sheet in workbook.sheets for position in (*sheet.constants, *sheet.formulas)]
    extent = _extent(used)
    try:
        results, clipped = _compute(workbook, extent)
        reach = _extent(used + [position for values in results.values for position in values])
        # A result that spills beyond the cells in use was cut off from whole-column references.
        return _compute(workbook, reach)[0] if clipped and reach != extent else results
    except ironcalc.WorkbookError as error:
        raise Flaw(f"cannot be recalculated: {error}") from error


def _extent(positions: list[Position]) -> Position:
    """One row and column more than are used, so that a whole column still ends in an empty cell."""
    rows, columns = max(row for row, _ in positions), max(column for _, column in positions)
    return min(rows + 1, LAST_ROW), min(columns + 1, LAST_COLUMN)


def _compute(workbook: Workbook, extent: Position) -> tuple[Results, bool]:
    model = ironcalc.create("workbook")
    rewriter = Rewriter(workbook, _add_sheets(model, workbook), *extent)
    problems: Problems = defaultdict(list)
    for index, sheet in enumerate(workbook.sheets):
        _enter_constants(model, index, sheet)
        _enter_formulas(model, index, sheet, rewriter, problems)
    _hide_rows(model, workbook)
    model.evaluate()
    values = _collect(model, workbook, problems)
    return Results(values, [_sentence(*problem) for problem in sorted(problems.items())]), rewriter.clipped


def _add_sheets(model: ironcalc.Model, workbook: Workbook) -> list[str]:
    """Returns the names that the engine knows them by: their own, for INDIRECT, unless it refuses one."""
    for index, sheet in enumerate(workbook.sheets):
        add = model.add_sheet if index else partial(model.rename_sheet, 0)
        try:
            add(sheet.name)
        except ironcalc.WorkbookError:
            add(f"unnamed sheet {index}")
    return [properties["name"] for properties in model.get_worksheets_properties()]


def _enter_constants(model: ironcalc.Model, index: int, sheet: Sheet) -> None:
    for (row, column), value in sheet.constants.items():
        if isinstance(value, ErrorValue):
            model.set_user_input(index, row, column, value if value.startswith("#") else "#VALUE!")
        elif isinstance(value, str):
            model.update_cell_with_text(index, row, column, value)
        elif isinstance(value, bool):
            model.update_cell_with_bool(index, row, column, value)
        else:
            model.update_cell_with_number(index, row, column, value)


def _hide_rows(model: ironcalc.Model, workbook: Workbook) -> None:
    """Each row costs more than the last, so it is done only for the functions that can tell."""
    formulas = (formula.text for sheet in workbook.sheets for formula in sheet.formulas.values())
    if any(_SEES_HIDDEN_ROWS.search(text) for text in chain(formulas, workbook.names.values())):
        for index, sheet in enumerate(workbook.sheets):
            for row in sorted(sheet.hidden_rows & {row for row, _ in chain(sheet.constants, sheet.formulas)}):
                model.set_row_hidden(index, row, True)


def _enter_formulas(
    model: ironcalc.Model, index: int, sheet: Sheet, rewriter: Rewriter, problems: Problems
) -> None:
    for (row, column), (text, block, dynamic) in sheet.formulas.items():
        formula = "=" + rewriter.rewrite(text, index, row, column, array=block is not None)
        lacking = {f"the engine lacks the function {name}" for name in rewriter.called if not _is_known(name)}
        for problem in rewriter.complaints | lacking:
            problems[problem].append(f"{sheet.name}!{address(row, column)}")
        if block is None or dynamic:
            model.update_cell_with_formula(index, row, column, formula)
        elif block.size > MAX_SPILLED_CELLS:
            raise Flaw(f"has an array formula over more than {MAX_SPILLED_CELLS:,} cells")
        else:
            model.set_user_array_formula(index, row, column, block.width, block.height, formula)


def _collect(model: ironcalc.Model, workbook: Workbook, problems: Problems) -> list[dict[Position, Scalar]]:
    cells = model.get_all_cells()
    entered = sum(len(sheet.constants) + len(sheet.formulas) for sheet in workbook.sheets)
    if len(cells) - entered > MAX_SPILLED_CELLS:
        raise Flaw(f"has formulas that spill into more than {MAX_SPILLED_CELLS:,} cells")
    values: list[dict[Position, Scalar]] = [{} for _ in workbook.sheets]
    for index, row, column in cells:
        sheet = workbook.sheets[index]
        if (row, column) in sheet.constants or (value := model.get_cell_value(index, row, column)) is None:
            continue
        if isinstance(value, str) and model.get_cell_type(index, row, column) == ironcalc.CellType.ErrorValue:
            if value in _ENGINE_ERRORS:
                value, problem = _ENGINE_ERRORS[value]
                problems[problem].append(f"{sheet.name}!{address(row, column)}")
            value = ErrorValue(value)
        values[index][row, column] = value
    return values


@cache
def _is_known(function: str) -> bool:
    model = ironcalc.create("probe")
    model.update_cell_with_formula(0, 1, 1, f"={function}()")
    model.evaluate()
    return model.get_cell_value(0, 1, 1) != "#NAME?"


def _sentence(problem: str, cells: list[str]) -> str:
    more = f" and {len(cells) - 3} more" if len(cells) > 3 else ""
    return f"{', '.join(cells[:3])}{more}: {problem}"
