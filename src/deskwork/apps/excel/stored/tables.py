"""Excel tables, filters and defined names."""

import re

from deskwork.apps.excel.stored.book import Book
from deskwork.apps.excel.stored.cells import store_text, stored_text
from deskwork.apps.excel.stored.formulas import absolute, formula_nodes, rewritten_from
from deskwork.apps.excel.stored.markup import add, ensure, escaped, put, remove, unset
from deskwork.apps.excel.stored.parts import LINK_ID
from deskwork.apps.excel.stored.sheet import Sheet, ref
from deskwork.documents.addresses import Area, address
from deskwork.documents.formulas.syntax import Token
from deskwork.documents.package.nodes import Node, child, children
from deskwork.documents.xlsx.cells import unescaped
from deskwork.world import ToolError

FILTER_NAME = "_xlnm._FilterDatabase"
USUAL_STYLE = "TableStyleMedium2"


def set_name(book: Book, sheet: Sheet, area: Area, name: str) -> None:
    _check_name(name, [table.get("displayName", "") for table in _all_tables(book)])
    book.define(name, absolute(sheet.name, area))


def set_filter(book: Book, sheet: Sheet, area: Area) -> None:
    if any(ref(table).overlap(area) for table in sheet.tables):
        raise ToolError(f"{area} overlaps a table, which has filter buttons of its own.")
    remove_filter(book, sheet, Area.parse("A:XFD"))
    add(sheet.root, "autoFilter", ref=area)
    book.define(FILTER_NAME, absolute(sheet.name, area), sheet)


def remove_filter(book: Book, sheet: Sheet, area: Area) -> None:
    """If it overlaps the area. The rows that it hid show again."""
    node = child(sheet.root, "autoFilter")
    if node is None or not ref(node).overlap(area):
        return
    filtered = ref(node)
    for number, row in sheet.rows.items() if len(node) else ():
        if filtered.top < number <= filtered.bottom:
            unset(row, "hidden")
    remove(node)
    book.define(FILTER_NAME, "", sheet)


def set_table(book: Book, sheet: Sheet, area: Area, name: str, style: str) -> str:
    """Makes a table, or resizes the one that starts in the same cell. Returns its name."""
    table = next((table for table in sheet.tables if ref(table)[:2] == area[:2]), None)
    for other in (*sheet.merges, *sheet.tables):
        if other is not table and ref(other).overlap(area):
            raise ToolError(f"{area} overlaps {ref(other)}, which is merged or is another table.")
    if area.height < 2:
        raise ToolError("A table needs a row of headings and at least one row below it.")
    remove_filter(book, sheet, area)
    if table is None:
        table = _new_table(book, sheet, name)
    elif name and name != table.get("displayName"):
        raise ToolError(f"The table there is named {table.get('displayName')}, and cannot be renamed.")
    elif table.get("totalsRowCount", "0") != "0" and area.bottom != ref(table).bottom:
        raise ToolError("This table ends in a totals row. Insert or delete rows above that row instead.")
    columns = ensure(table, "tableColumns")
    for column in list(columns)[area.width :]:
        remove_column(book, table, column)
    while len(columns) < area.width:
        add_column(table, len(columns))
    put(table, ref=area)
    if (buttons := child(table, "autoFilter")) is not None:
        put(buttons, ref=area._replace(bottom=area.bottom - int(table.get("totalsRowCount", 0))))
    remove(child(table, "sortState"))
    if style:
        ensure(table, "tableStyleInfo", name=style)
    match_headings(book, sheet, area)
    return table.get("displayName", "")


def add_column(table: Node, index: int) -> str:
    columns = ensure(table, "tableColumns")
    number = max((int(column.get("id", 0)) for column in columns), default=0) + 1
    name = f"Column{number}"
    columns.insert(index, add(columns, "tableColumn", id=number, name=name))
    put(columns, count=len(columns))
    return name


def remove_column(book: Book, table: Node, column: Node) -> None:
    remove(column)
    mention = _bracketed(unescaped(column.get("name", ""))).lower()
    name = table.get("displayName", "").lower()
    for node, _ in formula_nodes(book):
        text = (node.text or "").lower()
        if mention in text and f"{name}[" in text:
            raise ToolError(f"The formula ={node.text} uses the table's column {mention}. Change it first.")
    ensure(table, "tableColumns", count=len(ensure(table, "tableColumns")))


def match_headings(book: Book, sheet: Sheet, changed: Area) -> None:
    """A table lists its headings, and Excel calls the file damaged if the cells say otherwise."""
    for table in sheet.tables:
        area = ref(table)
        if table.get("headerRowCount") == "0" or not changed.overlap(area._replace(bottom=area.top)):
            continue
        renamed, taken = {}, {""}
        for number, column in enumerate(children(child(table, "tableColumns")), area.left):
            cell = sheet.cell(area.top, number)
            heading = stored_text(book, cell)
            is_text = cell.get("t") in ("s", "inlineStr")
            if heading.lower() in taken or len(heading) > 255 or (not is_text and _is_dated(book, cell)):
                raise ToolError(
                    f"{address(area.top, number)} heads a table's column, so it needs a short text that no "
                    "other heading has."
                )
            taken.add(heading.lower())
            if not is_text:
                store_text(cell, heading)
            if (old := unescaped(column.get("name", ""))) != heading:
                renamed[_bracketed(old).lower()] = _bracketed(heading)
                put(column, name=escaped(heading).replace("\n", "_x000a_"))
        if renamed:
            _rename_columns(book, sheet, table.get("displayName", ""), renamed)


def _is_dated(book: Book, cell: Node) -> bool:
    return "y" in book.styles.number_format(cell).lower()


def _rename_columns(book: Book, sheet: Sheet, table: str, renamed: dict[str, str]) -> None:
    def change(token: Token, home: str) -> str | None:
        owner = token.text.partition("[")[0].lower()
        if token.kind != "table" or not (owner == table.lower() if owner else home == sheet.name.lower()):
            return None
        return re.sub(r"\[(?:'.|[^\[\]'])*\]", lambda old: renamed.get(old[0].lower(), old[0]), token.text)

    for node, home in formula_nodes(book):
        if "[" in (node.text or ""):
            node.text = rewritten_from(home, node.text or "", change)


def _bracketed(heading: str) -> str:
    return "[" + re.sub(r"[\[\]#']", r"'\g<0>", heading) + "]"


def _new_table(book: Book, sheet: Sheet, name: str) -> Node:
    others = _all_tables(book)
    number = max((int(table.get("id", 0)) for table in others), default=0) + 1
    name = name or f"Table{number}"
    taken = [table.get("displayName", "") for table in others]
    _check_name(name, taken + [node.get("name", "") for node in book.root.iter("{*}definedName")])
    part = book.parts.add_xml("xl/tables/table{}.xml", "table", "table")
    listed = add(ensure(sheet.root, "tableParts", count=0), "tablePart")
    listed.set(LINK_ID, book.parts.link(sheet.part, part, "table"))
    table = book.parts.tree(part)
    put(table, id=number, name=name, displayName=name)
    add(table, "autoFilter")
    add(table, "tableStyleInfo", name=USUAL_STYLE, showRowStripes=True)
    return table


def _all_tables(book: Book) -> list[Node]:
    parts = book.parts
    return [parts.tree(part) for name in book.entries for part in parts.related(book.part_of(name), "table")]


def _check_name(name: str, taken: list[str]) -> None:
    like_a_cell = re.fullmatch(r"[a-z]{1,3}\d+|r\d*(c\d*)?|c\d*|true|false|_xl.*", name.lower())
    if like_a_cell or not re.fullmatch(r"[^\W\d][\w.]{0,254}", name):
        raise ToolError(
            f"{name!r} cannot be a name. Start with a letter, use no spaces, and avoid what reads as a cell."
        )
    if name.lower() in map(str.lower, taken):
        raise ToolError(f"The name {name} is taken.")
