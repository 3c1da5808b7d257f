"""Making SpreadsheetML nodes, in the order that Excel insists on."""

import re

from lxml import etree

from deskwork.documents.package.nodes import Node, child, local

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"

_ORDERS = {
    parent: {tag: rank for rank, tag in enumerate(tags.split())}
    for parent, tags in {
        "workbook": """fileVersion fileSharing workbookPr workbookProtection bookViews sheets functionGroups
            externalReferences definedNames calcPr oleSize customWorkbookViews pivotCaches smartTagPr
            smartTagTypes webPublishing fileRecoveryPr webPublishObjects extLst""",
        "worksheet": """sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection
            protectedRanges scenarios autoFilter sortState dataConsolidate customSheetViews mergeCells
            phoneticPr conditionalFormatting dataValidations hyperlinks printOptions pageMargins pageSetup
            headerFooter rowBreaks colBreaks customProperties cellWatches ignoredErrors smartTags drawing
            legacyDrawing legacyDrawingHF drawingHF picture oleObjects controls webPublishItems tableParts
            extLst""",
        "styleSheet": """numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs tableStyles colors
            extLst""",
        "font": "b i strike condense extend outline shadow u vertAlign sz color name family charset scheme",
        "border": "left right top bottom diagonal vertical horizontal",
        "xf": "alignment protection extLst",
        "sheetPr": "tabColor outlinePr pageSetUpPr",
        "sheetView": "pane selection pivotSelection extLst",
        "headerFooter": "oddHeader oddFooter evenHeader evenFooter firstHeader firstFooter",
        "table": "autoFilter sortState tableColumns tableStyleInfo extLst",
        "c": "f v is extLst",
    }.items()
}
# Excel takes one of these with nothing in it for damage.
_LISTS = ("mergeCells", "dataValidations", "hyperlinks", "tableParts", "definedNames", "cols")


def add(parent: Node, tag: str, text: str | None = None, /, **attributes: object) -> Node:
    node = etree.SubElement(parent, f"{{{MAIN}}}{tag}")
    node.text = text
    put(node, **attributes)
    if order := _ORDERS.get(local(parent)):
        later = next((other for other in parent if order.get(local(other), -1) > order[tag]), None)
        if later is not None:
            later.addprevious(node)
    return node


def put(node: Node, /, **attributes: object) -> None:
    """Sets the attributes that are not None."""
    for name, value in attributes.items():
        if value is not None:
            node.set(name, str(int(value) if isinstance(value, bool) else value))


def ensure(parent: Node, path: str, /, **attributes: object) -> Node:
    for tag in path.split("/"):
        found = child(parent, tag)
        parent = add(parent, tag) if found is None else found
    put(parent, **attributes)
    return parent


def replace(parent: Node, tag: str, /, **attributes: object) -> Node:
    remove(child(parent, tag))
    return add(parent, tag, **attributes)


def remove(node: Node | None) -> None:
    if node is not None and (parent := node.getparent()) is not None:
        parent.remove(node)


def unset(node: Node, *names: str) -> None:
    for name in names:
        if name in node.attrib:
            del node.attrib[name]


def tidy_lists(root: Node) -> None:
    for node in [node for node in root if local(node) in _LISTS]:
        if not len(node):
            remove(node)
        elif "count" in node.attrib:
            put(node, count=len(node))


def add_text(parent: Node, text: str) -> None:
    add(parent, "t", escaped(text)).set("{http://www.w3.org/XML/1998/namespace}space", "preserve")


def escaped(text: str) -> str:
    """Excel would read `_x0041_` as a character's code."""
    return re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)
