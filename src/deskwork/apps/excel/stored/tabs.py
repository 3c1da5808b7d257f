"""Adding, copying, renaming, ordering and deleting sheets."""

import re

from deskwork.apps.excel.stored.book import Book
from deskwork.apps.excel.stored.formulas import formula_nodes, rewrite_everywhere, rewritten_from, sheet_of
from deskwork.apps.excel.stored.markup import add, ensure, put, remove, unset
from deskwork.apps.excel.stored.parts import LINK_ID
from deskwork.apps.excel.stored.shifting import pivot_sources
from deskwork.documents.addresses import quote_sheet
from deskwork.documents.formulas.syntax import Token
from deskwork.documents.package.nodes import child, children
from deskwork.world import ToolError

MAX_SHEETS = 500
A4 = 9


def add_sheet(book: Book, name: str) -> None:
    _new_part(book, name)
    set_usual_page(book, name)


def _new_part(book: Book, name: str) -> str:
    _check_name(book, name)
    if len(book.entries) >= MAX_SHEETS:
        raise ToolError(f"A workbook may have {MAX_SHEETS} sheets.")
    part = book.parts.add_xml("xl/worksheets/sheet{}.xml", "worksheet", "worksheet")
    number = max(int(entry.get("sheetId", 0)) for entry in book.entries.values()) + 1
    entry = add(ensure(book.root, "sheets"), "sheet", name=name, sheetId=number)
    entry.set(LINK_ID, book.parts.link(book.parts.main, part, "worksheet"))
    return part


def set_usual_page(book: Book, name: str) -> None:
    root = book.sheet(name).root
    ensure(root, "sheetPr/pageSetUpPr", fitToPage=True)
    ensure(root, "pageSetup", paperSize=A4, fitToHeight=0)


def copy_sheet(book: Book, source: str, name: str) -> None:
    original = book.sheet(source)
    for tag in (
        "drawing",
        "legacyDrawing",
        "legacyDrawingHF",
        "tableParts",
        "picture",
        "oleObjects",
        "controls",
    ):
        if child(original.root, tag) is not None:
            raise ToolError(
                "A sheet with charts, pictures, comments or tables cannot be copied. Add a new one."
            )
    book.parts.copy(original.part, _new_part(book, name))
    root = book.sheet(name).root
    for view in root.iter("{*}sheetView"):
        unset(view, "tabSelected")
    for node in children(root, "sheetPr"):
        unset(node, "codeName")
    owner = str(list(book.entries).index(source))
    for node in [node for node in book.root.iter("{*}definedName") if node.get("localSheetId") == owner]:
        formula = rewritten_from("", node.text or "", lambda token, _: _renamed(token, source, name))
        book.define(node.get("name", ""), formula, book.sheet(name))


def rename_sheet(book: Book, old: str, new: str) -> None:
    _check_name(book, new, but=old)
    rewrite_everywhere(book, lambda token, _: _renamed(token, old, new))
    for source in pivot_sources(book, old):
        put(source, sheet=new)
    put(book.entries[old], name=new)


def move_sheet(book: Book, name: str, position: int) -> None:
    before, entry = list(book.entries), book.entries[name]
    remove(entry)
    ensure(book.root, "sheets").insert(position - 1, entry)
    _renumber(book, before)


def hide_sheet(book: Book, name: str, hidden: bool) -> None:
    put(book.entries[name], state="hidden" if hidden else "visible")
    _renumber(book, list(book.entries))


def delete_sheet(book: Book, name: str) -> None:
    part, before = book.part_of(name), list(book.entries)
    if book.parts.related(part, "pivotTable") or any(True for _ in pivot_sources(book, name)):
        raise ToolError(f"{name!r} holds or feeds a pivot table, and cannot be deleted.")
    tables = {
        book.parts.tree(table).get("displayName", "").lower() for table in book.parts.related(part, "table")
    }

    def broken(token: Token, _: str) -> str | None:
        gone = name.lower() in sheet_of(token).lower().split(":")
        return "#REF!" if gone or token.text.partition("[")[0].lower() in tables else None

    for node, home in formula_nodes(book):
        formula = rewritten_from(home, node.text or "", broken)
        if formula != node.text and home not in ("", name):
            raise ToolError(f"The sheet {home!r} uses {name!r}, in ={node.text}. Change that first.")
        node.text = formula
    remove(book.entries[name])
    _renumber(book, before)
    book.parts.unlink(book.parts.main, part)


def _renamed(token: Token, old: str, new: str) -> str | None:
    names = sheet_of(token).split(":")
    if old.lower() not in map(str.lower, names):
        return None
    return quote_sheet(":".join(new if n.lower() == old.lower() else n for n in names)) + f"!{token.text}"


def _renumber(book: Book, before: list[str]) -> None:
    """Names and the open tab refer to sheets by their place."""
    after = list(book.entries)
    shown = [name for name, entry in book.entries.items() if entry.get("state", "visible") == "visible"]
    if not shown:
        raise ToolError("A workbook needs one visible sheet.")
    for node in [node for node in book.root.iter("{*}definedName") if node.get("localSheetId")]:
        owner = before[int(node.get("localSheetId", 0))]
        if owner in after:
            put(node, localSheetId=after.index(owner))
        else:
            remove(node)
    for view in book.root.iter("{*}workbookView"):
        active = dict(enumerate(before)).get(int(view.get("activeTab", 0)), "")
        put(view, activeTab=after.index(active if active in shown else shown[0]), firstSheet=0)
        if active in after and active not in shown:
            for sheet_view in book.parts.tree(book.part_of(active)).iter("{*}sheetView"):
                unset(sheet_view, "tabSelected")


def _check_name(book: Book, name: str, but: str = "") -> None:
    if not re.fullmatch(r"(?!')[^\[\]:*?/\\\t\n]{1,31}(?<!')", name) or not name.strip():
        raise ToolError(f"{name!r} cannot name a sheet. Use 1 to 31 characters, and none of [ ] : * ? / \\.")
    if name.lower() in (other.lower() for other in book.entries if other != but):
        raise ToolError(f"There is already a sheet named {name!r}.")
