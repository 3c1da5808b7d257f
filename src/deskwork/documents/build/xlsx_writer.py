"""Writes a `Workbook`. Formulas carry their results, as in a file that Excel has saved."""

from collections.abc import Callable, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ironcalc
import xlsxwriter  # type: ignore[import-untyped]
from xlsxwriter.utility import xl_cell_to_rowcol, xl_range  # type: ignore[import-untyped]

from deskwork.documents.build.archive import timeless
from deskwork.documents.build.csv_file import Value
from deskwork.documents.build.measure import text_width
from deskwork.documents.build.themes import MUTED, RULE, WHITE
from deskwork.documents.build.workbook import Cell, Column, Formula, Sheet, SheetChart, Workbook

_TOTAL = {"en": "Total", "ru": "Итого", "zh": "合计"}
_DATE = {"en": "dd/mm/yyyy", "ru": r"dd\.mm\.yyyy", "zh": "yyyy-mm-dd"}
_WIDEST = 48
_A4 = 9

# A formula's result by sheet, row and column, counted as ironcalc counts them.
Results = Callable[[int, int, int], str | float | bool | None]


def write_workbook(workbook: Workbook) -> bytes:
    if not any(_has_formulas(sheet) for sheet in workbook.sheets):
        return timeless(_write(workbook, lambda *place: None))
    with TemporaryDirectory() as folder:
        draft = Path(folder, "draft.xlsx")
        draft.write_bytes(_write(workbook, None))
        model = ironcalc.load_from_xlsx(str(draft))
    model.evaluate()
    return timeless(_write(workbook, model.get_cell_value))


def _has_formulas(sheet: Sheet) -> bool:
    values = (_cell(item).value for row in sheet.rows for item in row)
    return any(column.total for column in sheet.columns) or any(isinstance(v, Formula) for v in values)


def _cell(item: Value | Formula | Cell) -> Cell:
    return item if isinstance(item, Cell) else Cell(item)


def _write(workbook: Workbook, results: Results | None) -> bytes:
    """With no results, a draft for the calculator: cells alone, without comments or charts."""
    file = BytesIO()
    font = workbook.theme.east_asian_font if workbook.lang == "zh" else workbook.theme.body_font
    base = {"font_name": font, "font_size": 11 if font == "Calibri" else 10, "font_scheme": ""}
    options = {"in_memory": True, "use_future_functions": True, "remove_timezone": True}
    with xlsxwriter.Workbook(file, options | {"default_format_properties": base}) as book:
        book.set_properties({"author": workbook.author})
        for index, sheet in enumerate(workbook.sheets):
            _SheetWriter(workbook, index, book, book.add_worksheet(sheet.name), results).write()
        book.worksheets()[[sheet.hidden for sheet in workbook.sheets].index(False)].activate()
    return file.getvalue()


class _SheetWriter:
    def __init__(self, workbook: Workbook, index: int, book: Any, page: Any, results: Results | None) -> None:
        self.workbook, self.index, self.book, self.page, self.results = workbook, index, book, page, results
        self.sheet, self.theme = workbook.sheets[index], workbook.theme
        self.columns = self.sheet.columns or [Column("")] * max(map(len, self.sheet.rows), default=0)
        self.top = self.sheet.first_row - 1
        self.bottom = self.top + len(self.sheet.rows) - 1
        self.formats = [column.format or self._usual_format(x) for x, column in enumerate(self.columns)]
        self.widths = [0] * len(self.columns)
        self.styles: dict[str, Any] = {}

    def write(self) -> None:
        sheet, page = self.sheet, self.page
        for area in sheet.merges:
            page.merge_range(area, "")
        self._titles()
        if sheet.header:
            self._header()
        for y, row in enumerate(sheet.rows, self.top):
            self._row(y, row, {"bottom": 1, "bottom_color": f"#{RULE}"} if sheet.header else {})
        totalled = self._totals()
        for y, note in enumerate(sheet.notes, self.bottom + 2 + totalled):
            page.write_string(y, 0, note, self._style(italic=True, font_color=f"#{MUTED}"))
        for x, column in enumerate(self.columns):
            width = column.width or min(max(self.widths[x] * 1.1 + 3, 9), _WIDEST)
            page.set_column(x, x, width, None, {"hidden": column.hidden})
        for number, chart in enumerate(sheet.charts if self.results else ()):
            self._chart(chart, number)
        if sheet.fitted:
            self._fit_to_paper()
        if sheet.print_area:
            page.print_area(sheet.print_area)
        if sheet.hidden:
            page.hide()

    def _fit_to_paper(self) -> None:
        self.page.set_paper(_A4)
        self.page.fit_to_pages(1, 0)
        if self.sheet.charts or sum(self.widths) > 80:
            self.page.set_landscape()
        if self.sheet.header:
            self.page.repeat_rows(self.top - 1)

    def _style(self, **properties: object) -> Any:
        key = repr(properties)
        if key not in self.styles:
            self.styles[key] = self.book.add_format({"valign": "vcenter"} | properties)
        return self.styles[key]

    def _values(self, x: int) -> list[Value | Formula]:
        return [_cell(row[x]).value for row in self.sheet.rows if x < len(row)]

    def _usual_format(self, x: int) -> str:
        """Decimals in one column show the same number of places, and never fewer than they have."""
        exponents = [value.as_tuple().exponent for value in self._values(x) if isinstance(value, Decimal)]
        places = max((-exponent for exponent in exponents if isinstance(exponent, int)), default=0)
        return "#,##0." + "0" * places if places > 0 else ""

    def _titles(self) -> None:
        sheet = self.sheet
        if sheet.title:
            style = self._style(bold=True, font_size=15, font_color=f"#{self.theme.accent}")
            self.page.write_string(0, 0, sheet.title, style)
            self.page.set_row(0, 26)
        if sheet.subtitle:
            self.page.write_string(
                int(bool(sheet.title)), 0, sheet.subtitle, self._style(font_color=f"#{MUTED}")
            )

    def _header(self) -> None:
        y = self.top - 1
        look = {"bold": True, "font_color": f"#{WHITE}", "bg_color": f"#{self.theme.accent}"}
        for x, column in enumerate(self.columns):
            textual = any(isinstance(value, str) for value in self._values(x)[:1])
            side = {"align": "left", "indent": int(x > 0)} if textual else {"align": "right"}
            self.page.write_string(y, x, column.name, self._style(**look, **side))
            self.widths[x] = text_width(column.name) + 2 * self.sheet.filter
        self.page.set_row(y, 21)
        if self.sheet.freeze:
            self.page.freeze_panes(self.top, 0)
        if self.sheet.filter:
            self.page.autofilter(y, 0, self.bottom, len(self.columns) - 1)

    def _totals(self) -> bool:
        if not self.sheet.rows or not any(column.total for column in self.columns):
            return False
        row: list[Value | Formula] = [
            Formula(f"=SUM({xl_range(self.top, x, self.bottom, x)})") if column.total else None
            for x, column in enumerate(self.columns)
        ]
        row[0] = row[0] or self.sheet.total_label or _TOTAL[self.workbook.lang]
        self._row(self.bottom + 1, row, {"bold": True, "top": 1, "bg_color": f"#{self.theme.tint}"})
        return True

    def _row(self, y: int, row: Sequence[Value | Formula | Cell], look: dict[str, object]) -> None:
        for x, cell in enumerate(map(_cell, row)):
            own = {
                "num_format": cell.format or self._format(x, cell.value),
                "bold": cell.bold,
                "font_color": cell.colour and f"#{cell.colour}",
                "bg_color": cell.fill and f"#{cell.fill}",
                "text_wrap": isinstance(cell.value, str)
                and ("\n" in cell.value or text_width(cell.value) > _WIDEST),
                # Keeps text clear of the right-aligned number on its left.
                "indent": int(isinstance(cell.value, str) and x > 0),
            }
            style = look | {key: value for key, value in own.items() if value}
            if "indent" in style:
                style["align"] = "left"
            self.widths[x] = max(self.widths[x], _width(self._put(y, x, cell.value, self._style(**style))))
            if cell.comment and self.results:
                self.page.write_comment(y, x, cell.comment, {"author": self.workbook.author})

    def _format(self, x: int, value: Value | Formula) -> str:
        if self.columns[x].format or not isinstance(value, date | time):
            return self.formats[x]
        day = _DATE[self.workbook.lang]
        return f"{day} hh:mm" if isinstance(value, datetime) else day if isinstance(value, date) else "hh:mm"

    def _put(self, y: int, x: int, value: Value | Formula, style: Any) -> Value:
        """Write a cell, and return what it shows."""
        if isinstance(value, Formula):
            result = value.cached
            if result is None and self.results:
                result = self.results(self.index, y + 1, x + 1)
            text = value.text.replace("{row}", str(y + 1))
            self.page.write_formula(y, x, text, style, 0 if result is None else result)
            return result
        if isinstance(value, str) and value:
            self.page.write_string(y, x, value, style)
        else:
            self.page.write(y, x, value, style)
        return value

    def _chart(self, chart: SheetChart, number: int) -> None:
        names, sheet = [column.name for column in self.columns], self.sheet.name
        native = self.book.add_chart({"type": chart.kind})
        labels = names.index(chart.categories)
        for index, x in enumerate(map(names.index, chart.series)):
            colour = {"color": f"#{self.theme.colour(index)}"}
            series = {
                "name": [sheet, self.top - 1, x],
                "categories": [sheet, self.top, labels, self.bottom, labels],
                "values": [sheet, self.top, x, self.bottom, x],
            }
            slices = [{"fill": {"color": f"#{self.theme.colour(y)}"}} for y in range(len(self.sheet.rows))]
            looks: dict[str, Any] = {"line": {"line": colour}, "pie": {"points": slices}}
            native.add_series(series | looks.get(chart.kind, {"fill": colour, "gap": 70}))
        native.set_title({"name": chart.title, "name_font": {"size": 12}} if chart.title else {"none": True})
        native.set_legend({"position": "bottom", "none": len(chart.series) == 1 and chart.kind != "pie"})
        grid = {"major_gridlines": {"visible": True, "line": {"color": f"#{RULE}"}}, "line": {"none": True}}
        (native.set_x_axis if chart.kind == "bar" else native.set_y_axis)(grid)
        beside = (self.top + 17 * number, len(self.columns) + 1)
        self.page.insert_chart(*(xl_cell_to_rowcol(chart.anchor) if chart.anchor else beside), native)


def _width(value: Value) -> int:
    if isinstance(value, int | float | Decimal):
        return len(f"{value:,.2f}") + 1
    return text_width(str(value or ""))
