"""A workbook that is being edited. It is saved only if it then reads as a whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from deskwork import documents
from deskwork.apps.excel.arguments import sheet_among, sheet_and_area
from deskwork.apps.excel.stored.markup import MAIN, add, ensure, remove, tidy_lists
from deskwork.apps.excel.stored.parts import Parts
from deskwork.apps.excel.stored.results import store_results
from deskwork.apps.excel.stored.sheet import Sheet
from deskwork.apps.excel.stored.styles import Styles
from deskwork.apps.files.opening import document_from, guarded_bytes, library_errors
from deskwork.documents import Area, Document, Grid
from deskwork.documents.errors import Flaw
from deskwork.documents.package.nodes import Node, child, children, flag
from deskwork.documents.xlsx.cells import string_of
from deskwork.world import Context, ToolError


class Book:
    def __init__(self, ctx: Context, path: str, data: bytes) -> None:
        self.ctx, self.path = ctx, path
        self.parts = Parts(data)
        if MAIN.encode() not in self.parts.contents[self.parts.main]:
            raise ToolError(f"{path} is in the Strict Open XML format, which can be read but not edited.")
        self.root = self.parts.tree(self.parts.main)
        self.from_1904 = flag(child(self.root, "workbookPr"), "date1904")
        self._opened: dict[str, Sheet] = {}
        self._settled: Document | None = None

    @property
    def entries(self) -> dict[str, Node]:
        """The workbook's list of its sheets, by name."""
        return {node.get("name", ""): node for node in children(child(self.root, "sheets"))}

    def part_of(self, name: str) -> str:
        part = self.parts.follow(self.parts.main, self.entries[name])
        if part is None:
            raise Flaw(f"is damaged: the sheet {name!r} is missing")
        return part

    def sheet(self, wanted: str) -> Sheet:
        name = sheet_among(list(self.entries), wanted)
        part = self.part_of(name)
        if part not in self._opened:
            self._opened[part] = Sheet(self.parts, name, part)
        self._opened[part].name = name  # It may have been renamed.
        return self._opened[part]

    def locate(self, sheet: str, reference: str) -> tuple[Sheet, Area]:
        name, area = sheet_and_area(sheet, reference)
        return self.sheet(name), area

    @cached_property
    def styles(self) -> Styles:
        return Styles(self.parts)

    @cached_property
    def strings(self) -> list[str]:
        names = self.parts.related(self.parts.main, "sharedStrings")
        return [string_of(item) for name in names for item in children(self.parts.tree(name), "si")]

    def define(self, name: str, formula: str, sheet: Sheet | None = None) -> None:
        """Sets a defined name, or with no formula deletes it."""
        owner = None if sheet is None else str(list(self.entries).index(sheet.name))
        names = ensure(self.root, "definedNames")
        for node in list(names):
            if node.get("name", "").lower() == name.lower() and node.get("localSheetId") == owner:
                remove(node)
        if formula:
            hidden = name == "_xlnm._FilterDatabase" or None
            add(names, "definedName", formula, name=name, localSheetId=owner, hidden=hidden)

    def calculate(self) -> Document:
        """The workbook as it would be read now."""
        return document_from(self.ctx, self.path, self._packed())

    def grid(self, sheet: Sheet) -> Grid:
        return next(grid for grid in self.calculate().grids if grid.name == sheet.name)

    def settle(self) -> Document:
        """Calculates for the last time, and stores the results for viewers that do not calculate."""
        if self._settled is None:
            self._settled = self.calculate()
            for grid in self._settled.grids:
                if any(cell.formula for cell in grid.cells()):
                    doubtful = bool(self._settled.problems)
                    store_results(self.sheet(grid.name), grid, self.from_1904, keep_over_errors=doubtful)
        return self._settled

    def save(self) -> None:
        for chain in self.parts.related(self.parts.main, "calcChain"):
            self.parts.unlink(self.parts.main, chain)  # Excel makes a new one, and rejects a stale one.
        ensure(self.root, "calcPr", fullCalcOnLoad=True)
        self.settle()
        data = self._packed()
        with library_errors(self.path):
            documents.check_package(data, f"After this change, {self.path}")
        self.ctx.computer.workspace.write(self.path, data)

    def _packed(self) -> bytes:
        for sheet in self._opened.values():
            sheet.finish()
        tidy_lists(self.root)
        return self.parts.packed()


@contextmanager
def editing(ctx: Context, path: str) -> Iterator[Book]:
    data = guarded_bytes(ctx, path, "xlsx")
    try:
        book = Book(ctx, path, data)
        yield book
        book.save()
    except Flaw as flaw:
        raise ToolError(f"{path} {flaw}.") from None
    except (ValueError, LookupError, OverflowError) as error:
        raise ToolError(f"{path} is damaged: {str(error)[:200]}.") from error
