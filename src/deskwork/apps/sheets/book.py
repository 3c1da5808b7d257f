"""A spreadsheet in memory. Saving it writes what the user typed as theirs, and the rest as side effects."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from deskwork.apps import drive
from deskwork.apps.drive.views import Standing
from deskwork.apps.excel.arguments import sheet_and_area
from deskwork.apps.excel.stored.formulas import rewritten_from
from deskwork.apps.sheets.calculating import calculate, formula_fault
from deskwork.apps.sheets.cells import Entry, Line
from deskwork.apps.sheets.tab import MAX_ROWS, Tab, laid_out
from deskwork.apps.sheets.tables import COLUMNS, rows, tabs
from deskwork.documents.addresses import Area, address
from deskwork.documents.formulas.syntax import Token
from deskwork.world import Context, Row, ToolError

MAX_TABS = 30
MAX_TEXT = 2_000_000

_TAB_NAME = re.compile(r"(?!')[^\[\]:*?/\\\x00-\x1f]{1,31}(?<!')")


class Book:
    def __init__(self, ctx: Context, item: Row) -> None:
        self.ctx, self.item = ctx, item
        own = "spreadsheet_id = ?", item["id"]
        by_id = {row["id"]: Tab(row["id"], row["name"]) for row in ctx.db.all(tabs.where(*own))}
        self.tabs = list(by_id.values())
        self._saved = {row["id"]: row for row in ctx.db.all(rows.where(*own))}
        for row in self._saved.values():
            values = {column: row[letter] for column, letter in COLUMNS.items() if row[letter] is not None}
            written = row["formulas"] or {}
            formulas = {column: written[letter] for column, letter in COLUMNS.items() if letter in written}
            by_id[row["tab_id"]].lines[row["number"]] = Line(row["id"], values, formulas)

    def tab(self, name: str) -> Tab:
        for tab in self.tabs:
            if tab.name.lower() == name.lower() or (not name and len(self.tabs) == 1):
                return tab
        problem = f"There is no tab {name!r}." if name else "Name the `tab`."
        raise ToolError(f"{problem} The tabs are: {', '.join(tab.name for tab in self.tabs)}.")

    def locate(self, tab: str, reference: str) -> tuple[Tab, Area]:
        name, area = sheet_and_area(tab, reference)
        return self.tab(name), area

    def add_tab(self, name: str) -> Tab:
        if len(self.tabs) >= MAX_TABS:
            raise ToolError(f"A spreadsheet has at most {MAX_TABS} tabs.")
        row = self.ctx.db.insert(tabs, spreadsheet_id=self.item["id"], name=self.free_name(name))
        self.tabs.append(Tab(row["id"], row["name"]))
        return self.tabs[-1]

    def drop_tab(self, tab: Tab) -> None:
        # The harmless mark is the user's step, so that a grader sees that rows which they added are gone.
        self.ctx.db.all("UPDATE sheets_rows SET binned_with = tab_id WHERE tab_id = ?", tab.id)
        with self.ctx.side_effect():
            self.ctx.db.all("DELETE FROM sheets_rows WHERE tab_id = ?", tab.id)
        self.ctx.db.delete(tabs, tab.id)
        self.tabs.remove(tab)
        self._saved = {key: row for key, row in self._saved.items() if row["tab_id"] != tab.id}

    def free_name(self, name: str, but: Tab | None = None) -> str:
        if not _TAB_NAME.fullmatch(name := name.strip()):
            raise ToolError("A tab's name has 1 to 31 characters, none of []:*?/\\ and no ' at either end.")
        if any(tab.name.lower() == name.lower() and tab is not but for tab in self.tabs):
            raise ToolError(f"There is a tab {name!r} already.")
        return name

    def redirect(self, target: Tab, change: Callable[[Token], str]) -> None:
        """Rewrites every formula's references to a tab."""

        def replacement(token: Token, owner: str) -> str | None:
            return change(token) if token.kind == "area" and owner == target.name.lower() else None

        for tab, _, line in self._lines():
            line.formulas = {c: rewritten_from(tab.name, f, replacement) for c, f in line.formulas.items()}

    def save(self) -> list[str]:
        """Returns what could not be calculated."""
        self._check()
        problems, ctx = calculate(self.tabs, self.ctx.today), self.ctx
        kept = {line.id for _, _, line in self._lines()}
        for key in self._saved:
            if key not in kept:
                ctx.db.delete(rows, key)
        for tab, number, line in self._lines():
            columns = columns_of(tab, number, line)
            if line.id is None:
                line.id = ctx.db.insert(rows, spreadsheet_id=self.item["id"], **columns)["id"]
            elif any(self._saved[line.id][name] != value for name, value in columns.items()):
                if line.typed:
                    ctx.db.update(rows, line.id, **{name: columns[name] for name in sorted(line.typed)})
                with ctx.side_effect():
                    ctx.db.update(rows, line.id, **columns)
        with ctx.side_effect():
            self.item = ctx.db.update(drive.items, self.item["id"], **drive.touched(ctx))
        return problems

    def _lines(self) -> Iterator[tuple[Tab, int, Line]]:
        return ((tab, number, line) for tab in self.tabs for number, line in sorted(tab.lines.items()))

    def _check(self) -> None:
        lines, names = list(self._lines()), {tab.name.lower() for tab in self.tabs}
        if len(lines) > MAX_ROWS or any(tab.last_row > MAX_ROWS for tab in self.tabs):
            raise ToolError(f"A spreadsheet holds at most {MAX_ROWS:,} rows in all its tabs.")
        if sum(len(str(line.entry(column))) for *_, line in lines for column in line.columns) > MAX_TEXT:
            raise ToolError(f"A spreadsheet holds at most {MAX_TEXT:,} characters.")
        for tab, number, line in lines:
            for column, formula in line.formulas.items():
                if fault := formula_fault(formula, names):
                    cell = f"{tab.name}!{address(number, column)}"
                    raise ToolError(f"The formula in {cell} {fault}. For text, start with '.")


def columns_of(tab: Tab, number: int, line: Line) -> Row:
    cells = {letter: line.values.get(column) for column, letter in COLUMNS.items()}
    formulas = {COLUMNS[column]: text for column, text in sorted(line.formulas.items())}
    return {"tab_id": tab.id, "tab": tab.name, "number": number, **cells, "formulas": formulas or None}


def open_book(ctx: Context, spreadsheet_id: int, needed: Standing = "viewer") -> Book:
    return Book(ctx, drive.open_item(ctx, spreadsheet_id, needed, kind="spreadsheet"))


def add_spreadsheet(
    ctx: Context,
    name: str,
    content: Mapping[str, Sequence[Sequence[Entry | None]]],
    folder_id: int | None = None,
) -> Book:
    """Plant a spreadsheet of `ctx.user` from the rows of each tab. Formulas are calculated.

    `book.item` is what `drive.grant` takes, and `book.tab(name).lines[2].id` is the key of row 2.
    """
    book = Book(ctx, drive.add_item(ctx, "spreadsheet", name, folder_id))
    for tab_name, entries in content.items():
        book.add_tab(tab_name).type_in(laid_out(entries, 1))
    book.save()
    return Book(ctx, book.item)
