"""Reads a workbook: its cells as stored, then their values as recalculated, then all that is around them."""

from collections.abc import Iterable, Mapping
from datetime import date

from deskwork.documents.addresses import Area, address
from deskwork.documents.document import Document
from deskwork.documents.drawing.theme import Theme
from deskwork.documents.errors import Flaw
from deskwork.documents.formulas.request import (
    ErrorValue,
    Formula,
    FormulaText,
    Position,
    Results,
    Scalar,
    Table,
    Workbook,
)
from deskwork.documents.model import Element, Place, Source, Value
from deskwork.documents.native.pool import run_confined
from deskwork.documents.package.nodes import child, children, content, descendants, flag
from deskwork.documents.package.parts import Package, Part
from deskwork.documents.xlsx import values
from deskwork.documents.xlsx.cells import MAX_CELLS, StoredSheet, string_of, unescaped
from deskwork.documents.xlsx.drawings import CellLookup, add_drawings
from deskwork.documents.xlsx.extras import add_extras, add_names
from deskwork.documents.xlsx.layout import column_widths, merged_areas, sheet_props
from deskwork.documents.xlsx.styles import Styles

MAX_TEXT = 100_000_000
# CPU time for recalculation: enough for a small workbook, and more for each cell that lookups may scan.
BASE_SECONDS, SECONDS_PER_CELL, MAX_SECONDS = 3, 0.003, 120

# An empty cell is an element only when it has one of these to show.
_SHOWS = frozenset({"fill", "border_top", "border_bottom", "border_left", "border_right"})

Inputs = Mapping[tuple[str, int, int], Value]


def read_workbook(data: bytes, today: date, inputs: Inputs) -> Document:
    book = Package(data, "xlsx").main
    theme = Theme.of(book)
    styles = Styles(book, theme)
    root = book.package.document({})
    sheets = _load_sheets(book, root)
    if flag(child(book.root, "workbookPr"), "date1904"):
        _move_to_1900(sheets, styles)
    _set_inputs(sheets, inputs)
    results = _recalculate(book, sheets, today)
    for sheet, element, computed in zip(sheets, root.children, results.values, strict=True):
        element.props = sheet_props(sheet, styles)
        _add_cells(element, sheet, computed, styles)
    add_names(root, book)
    lookup = CellLookup(root, book.package)
    for sheet, element in zip(sheets, root.children, strict=False):
        add_extras(element, sheet, styles)
        add_drawings(element, sheet, theme, lookup)
    return Document("xlsx", root, results.problems)


def _load_sheets(book: Part, root: Element) -> list[StoredSheet]:
    strings = [string_of(item) for item in children(book.related_root("sharedStrings"), "si")]
    sheets: list[StoredSheet] = []
    taken: set[str | Part] = set()
    room = MAX_CELLS
    for node in children(child(book.root, "sheets"), "sheet"):
        name, part = node.get("name", ""), book.follow(node)
        if part is None or part in taken or name.lower() in taken:
            raise Flaw(f"is damaged: the sheet {name!r} is missing or listed twice")
        taken |= {part, name.lower()}
        sheets.append(StoredSheet(name, part, strings, room))
        room -= len(sheets[-1].styles)
        element = root.add("sheet", book.source(node), hidden=node.get("state", "visible") != "visible")
        element.place = Place(sheet=name)
    if not sheets:
        raise Flaw("has no sheets")
    _check_text(sheet.cells.constants for sheet in sheets)
    return sheets


def _check_text(sheets: Iterable[Mapping[Position, Scalar]]) -> None:
    """One long shared string in every cell takes little room in the file."""
    if sum(len(value) for cells in sheets for value in cells.values() if isinstance(value, str)) > MAX_TEXT:
        raise Flaw(f"holds more than {MAX_TEXT:,} characters")


def _move_to_1900(sheets: list[StoredSheet], styles: Styles) -> None:
    for sheet in sheets:
        for position, value in sheet.cells.constants.items():
            code = styles.look(sheet.styles[position]).get("number_format", "")
            if isinstance(value, float) and values.shows_as(code) == "date":
                sheet.cells.constants[position] = value + values.DAYS_FROM_1900_TO_1904


def _set_inputs(sheets: list[StoredSheet], inputs: Inputs) -> None:
    for (name, row, column), value in inputs.items():
        sheet = next((sheet for sheet in sheets if sheet.cells.name.lower() == name.lower()), None)
        if sheet is None:
            raise Flaw(f"has no sheet named {name!r}")
        sheet.styles.setdefault((row, column), 0)
        sheet.cells.formulas.pop((row, column), None)
        sheet.cells.constants.pop((row, column), None)
        if isinstance(value, FormulaText):
            sheet.cells.formulas[row, column] = Formula(str(value), None, False)
        elif value is not None:
            sheet.cells.constants[row, column] = values.stored_form(value)


def _recalculate(book: Part, sheets: list[StoredSheet], today: date) -> Results:
    formulas = sum(len(sheet.cells.formulas) for sheet in sheets)
    if not formulas:
        return Results([{} for _ in sheets], [])
    names = {}
    for node in children(child(book.root, "definedNames")):
        owner = node.get("localSheetId")
        names[int(owner) if owner else None, node.get("name", "").lower()] = content(node).removeprefix("=")
    tables = {}
    for index, sheet in enumerate(sheets):
        listed = [part.root for part in sheet.part.all_related("table")]
        sheet.cells.filtered = bool(sheet.cells.hidden_rows) and any(
            len(column) for node in (sheet.root, *listed) for column in descendants(node, "filterColumn")
        )
        for node in listed:
            tables[node.get("displayName", "").lower()] = Table(
                index,
                Area.parse(node.get("ref", "")),
                tuple(unescaped(column.get("name", "")) for column in children(child(node, "tableColumns"))),
                int(node.get("headerRowCount", 1)),
                int(node.get("totalsRowCount", 0)),
            )
    workbook = Workbook([sheet.cells for sheet in sheets], names, tables, float(values.stored_form(today)))
    cells = formulas + sum(len(sheet.cells.constants) for sheet in sheets)
    seconds = min(BASE_SECONDS + SECONDS_PER_CELL * cells, MAX_SECONDS)
    results: Results = run_confined(
        "deskwork.documents.formulas.engine:recalculate", workbook, seconds=seconds, doing="recalculate"
    )
    _check_text(results.values)
    return results


def _add_cells(
    element: Element, sheet: StoredSheet, computed: dict[Position, Scalar], styles: Styles
) -> None:
    stored, formulas = sheet.cells.constants | computed, sheet.cells.formulas
    rows, columns = (
        sheet.cells.hidden_rows,
        {column for column, width in column_widths(sheet).items() if not width},
    )
    covered = set(sheet.within(merged_areas(sheet)))
    for position in sorted([*sheet.styles, *(computed.keys() - sheet.styles.keys())]):
        look = styles.look(sheet.styles.get(position, 0))
        value = stored.get(position)
        if value is None and position not in formulas and (position in covered or _SHOWS.isdisjoint(look)):
            continue
        row, column = position
        cell = element.add_cell(Source(sheet.part.name, None, address(row, column)), row, column, look)
        code = look.get("number_format", "")
        if value is not None:
            cell.value, cell.error = values.seen(value, code), isinstance(value, ErrorValue)
            cell.text = values.as_text(cell.value)
        if position in formulas:
            cell.formula = formulas[position].text
        elif position in computed:
            cell.role = "spilled"
        if row in rows or column in columns or position in covered or code == ";;;":
            cell.hidden = True
