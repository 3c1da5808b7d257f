"""What a sheet carries besides its cells: rules, tables, links, comments, headers and names."""

import re
from itertools import product

from deskwork.documents.addresses import Area
from deskwork.documents.model import Element, Place
from deskwork.documents.package.nodes import (
    Node,
    attribute,
    child,
    children,
    content,
    descendants,
    flag,
    local,
)
from deskwork.documents.package.parts import Part
from deskwork.documents.xlsx.cells import StoredSheet, string_of, unescaped
from deskwork.documents.xlsx.styles import Styles

_PRINT_NAMES = {"_xlnm.Print_Area": "print_area", "_xlnm.Print_Titles": "print_titles"}
_HEADER_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|\d+|.)')
_HEADER_WORDS = {"&&": "&", "&L": "\t", "&C": "\t", "&R": "\t"} | {
    f"&{code}": f"&[{word}]"
    for code, word in zip("PNDTAF", ("Page", "Pages", "Date", "Time", "Tab", "File"), strict=True)
}


def add_extras(element: Element, sheet: StoredSheet, styles: Styles) -> None:
    _add_tables(element, sheet.part)
    _add_comments(element, sheet.part)
    _add_headers(element, sheet)
    for node in children(child(sheet.root, "hyperlinks")):
        link = sheet.part.link(node)
        props = {"range": node.get("ref"), "url": link and link.target, "target": node.get("location")}
        element.add("link", sheet.source(node), "", props)
    # Both kinds of rule are in an extension when they refer to another sheet.
    for node in descendants(sheet.root, "dataValidation"):
        _add_validation(element, sheet, node)
    for node in sorted(descendants(sheet.root, "cfRule"), key=lambda rule: int(rule.get("priority", 0))):
        _add_conditional_format(element, sheet, node, styles)


def add_names(root: Element, book: Part) -> None:
    sheets = dict(enumerate(root.children))
    for node in sorted(
        children(child(book.root, "definedNames")), key=lambda node: node.get("name", "").lower()
    ):
        name, owner = node.get("name", ""), sheets.get(int(node.get("localSheetId", -1)))
        if name in _PRINT_NAMES and owner:
            areas = (area.rpartition("!")[2].replace("$", "") for area in content(node).split(","))
            owner.props[_PRINT_NAMES[name]] = " ".join(sorted(areas))
        elif not name.startswith("_xl"):
            element = root.add(
                "name", book.source(node), name, {"formula": content(node)}, hidden=flag(node, "hidden")
            )
            element.place = owner.place if owner else Place()


def _add_tables(element: Element, sheet: Part) -> None:
    for part in sheet.all_related("table"):
        node = part.root
        props = {
            "name": node.get("displayName"),
            "range": node.get("ref"),
            "headings": tuple(unescaped(c.get("name", "")) for c in children(child(node, "tableColumns"))),
            "totals_row": node.get("totalsRowCount", "0") != "0",
            "style": attribute(child(node, "tableStyleInfo"), "name"),
        }
        element.add("table", part.source(node), "", props)


def _add_comments(element: Element, sheet: Part) -> None:
    for part in sheet.all_related("comments"):
        authors = dict(enumerate(map(content, children(child(part.root, "authors")))))
        nodes = children(child(part.root, "commentList"))
        for node in sorted(nodes, key=lambda node: Area.parse(node.get("ref", ""))):
            text = "".join(map(string_of, children(node, "text")))
            props = {"range": node.get("ref"), "author": authors.get(int(node.get("authorId", 0)))}
            element.add("comment", part.source(node), text, props)


def _add_headers(element: Element, sheet: StoredSheet) -> None:
    holder = child(sheet.root, "headerFooter")
    in_use = {"odd": True, "even": flag(holder, "differentOddEven"), "first": flag(holder, "differentFirst")}
    found = {}
    for node in children(holder):
        pages, kind = local(node)[:-6], local(node)[-6:].lower()
        text = _HEADER_CODE.sub(lambda code: _HEADER_WORDS.get(code[0], ""), unescaped(content(node))).strip()
        if text and in_use.get(pages):
            found[pages, kind] = sheet.source(node)
            element.add(kind, sheet.source(node), text, role="default" if pages == "odd" else pages)
    # Pages that are set apart and given nothing lose what the others show.
    for pages, kind in product(("even", "first"), ("header", "footer")):
        if in_use[pages] and ("odd", kind) in found and (pages, kind) not in found:
            element.add(kind, found["odd", kind], "", role=pages)


def _add_validation(element: Element, sheet: StoredSheet, node: Node) -> None:
    kind = node.get("type", "none")
    formulas = [_all_text(child(node, name)) for name in ("formula1", "formula2")]
    operator = None if kind in ("list", "custom", "none") else node.get("operator", "between")
    props = {
        "range": _ranges(node),
        "type": kind,
        "operator": operator,
        "formulas": tuple(formulas[: 2 if operator in ("between", "notBetween") else 1]),
        "enforced": flag(node, "showErrorMessage") and node.get("errorStyle", "stop") == "stop",
        "prompt": node.get("prompt"),
        "error_message": node.get("error"),
    }
    element.add("validation", sheet.source(node), "", props)


def _add_conditional_format(element: Element, sheet: StoredSheet, node: Node, styles: Styles) -> None:
    kind = node.get("type")
    if kind == "dataBar" and node.get("id"):
        return  # The extension's half of a rule that has been read.
    formulas = (*children(node, "formula"), *children(node, "f"))
    props = styles.conditional_look(node) | {
        "range": _ranges(node.getparent()),
        "type": kind,
        "operator": node.get("operator") if kind == "cellIs" else None,
        "formulas": tuple(map(content, formulas)) or None,
        "stop_if_true": flag(node, "stopIfTrue"),
        "rank": int(node.get("rank", 0)) * (-1 if flag(node, "bottom") else 1) if kind == "top10" else None,
        "colors": tuple(styles.color(color) for color in children(child(node, kind or "*"), "color")) or None,
    }
    element.add("conditional_format", sheet.source(node), "", props)


def _ranges(node: Node | None) -> str:
    listed = attribute(node, "sqref") or content(child(node, "sqref"))
    return " ".join(map(str, sorted(map(Area.parse, listed.split()))))


def _all_text(node: Node | None) -> str:
    return content(node).strip() or content(child(node, "f"))
