"""Formulas: checking them, and having the confined engine work them out."""

from collections.abc import Collection, Sequence
from datetime import date

from deskwork.apps.excel.stored.formulas import needs_array, sheet_of
from deskwork.apps.sheets.cells import MAX_CELL_TEXT, moment_in, scalar, stored
from deskwork.apps.sheets.tab import Tab
from deskwork.documents.addresses import Area, address
from deskwork.documents.errors import Flaw
from deskwork.documents.formulas.request import Formula, Results, Sheet, Workbook
from deskwork.documents.formulas.syntax import Call, Expression, Malformed, Token, parse, tokens
from deskwork.documents.native.pool import run_confined
from deskwork.documents.xlsx.values import seen, stored_form
from deskwork.world import ToolError

MAX_SECONDS = 5
MAX_NESTING = 30

_GIVE_DATES = ("DATE", "DATEVALUE", "EDATE", "EOMONTH", "NOW", "TODAY", "WORKDAY")
# The arguments from which a function takes its result.
_PASS_ON = {
    **dict.fromkeys(("", "MIN", "MAX", "IFERROR", "IFNA"), slice(None)),
    **dict.fromkeys(("INDEX", "MINIFS", "MAXIFS"), slice(1)),
    "IF": slice(1, None),
    "XLOOKUP": slice(2, 3),
}


def formula_fault(formula: str, tab_names: Collection[str]) -> str | None:
    """Why a formula cannot stand in a spreadsheet with these tabs, whose names are in small letters."""
    try:
        if not parse(formula):
            raise Malformed
    except Malformed:
        return "is malformed: use commas between arguments, and paired brackets"
    depth = 0
    for token in tokens(formula):
        depth += (token.kind == "call") - (token.text == ")")
        if depth > MAX_NESTING:
            return f"nests more than {MAX_NESTING} levels deep"
        if token.kind == "call" and not token.text.isascii():
            return f"needs the English name of {token.text}"
        if token.sheet and sheet_of(token).lower() not in tab_names:
            return f"names the tab {sheet_of(token)}, which is not there"
    return None


def calculate(tabs: Sequence[Tab], today: date) -> list[str]:
    """Gives each formula its value. Returns what the engine could not work out."""
    if not any(line.formulas for tab in tabs for line in tab.lines.values()):
        return []
    workbook = Workbook([_request(tab) for tab in tabs], {}, {}, float(stored_form(today)))
    try:
        results: Results = run_confined(
            "deskwork.documents.formulas.engine:recalculate", workbook, seconds=MAX_SECONDS, doing="calculate"
        )
    except Flaw as flaw:
        raise ToolError(f"After this change, the spreadsheet {flaw}.") from None
    for tab, sheet, values in zip(tabs, workbook.sheets, results.values, strict=True):
        if spilled := values.keys() - sheet.formulas.keys():
            raise ToolError(
                f"A formula's result would spill into {tab.name}!{address(*min(spilled))}. "
                "Here each formula gives one value: pick it with INDEX, or use SUM or TEXTJOIN."
            )
        for row, column in sheet.formulas:
            tab.lines[row].values.pop(column, None)
    for tab, sheet, values in zip(tabs, workbook.sheets, results.values, strict=True):
        for (row, column), formula in sheet.formulas.items():
            result = values.get((row, column), 0.0)
            is_day = isinstance(result, float) and result >= 1 and _is_date(parse(formula.text), tab, tabs)
            value = stored(seen(result, "yyyy-mm-dd" if is_day else "") or result)
            tab.lines[row].values[column] = "#VALUE!" if len(str(value)) > MAX_CELL_TEXT else value
    return results.problems


def _request(tab: Tab) -> Sheet:
    sheet = Sheet(tab.name)
    for row, line in sorted(tab.lines.items()):
        for column in line.columns:
            if text := line.formulas.get(column):
                block = Area(row, column, row, column) if needs_array(text) else None
                sheet.formulas[row, column] = Formula(text[1:], block, dynamic=block is not None)
            else:
                sheet.constants[row, column] = scalar(line.values[column])
    return sheet


def _is_date(expression: Expression, home: Tab, tabs: Sequence[Tab]) -> bool:
    """Cells have no formats, so this goes by the sum: a date plus days is a date, less a date it is not."""
    dates, sign = 0, 1
    for item in expression:
        if isinstance(item, Call):
            name = item.name.upper()
            sources = item.arguments[_PASS_ON.get(name, slice(0))]
            dates += sign * (name in _GIVE_DATES or any(_is_date(source, home, tabs) for source in sources))
        elif item.kind == "operator":
            if item.text not in ("+", "-"):
                return False
            sign = -1 if item.text == "-" else 1
        elif item.kind == "area":
            dates += sign * _holds_dates(item, home, tabs)
    return dates == 1


def _holds_dates(token: Token, home: Tab, tabs: Sequence[Tab]) -> bool:
    tab = next((tab for tab in tabs if tab.name.lower() == sheet_of(token).lower()), home)
    try:
        area = Area.parse(token.text)
    except ValueError:
        return False
    lines = (tab.lines.get(row) for row in (area.top, min(area.top + 1, area.bottom)))
    return any(line and moment_in(line.values.get(area.left)) for line in lines)
