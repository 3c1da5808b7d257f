"""How a sheet is laid out on screen and on paper."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from deskwork.documents.addresses import LAST_COLUMN, Area, address, column_letters
from deskwork.documents.model import Props, present
from deskwork.documents.package.nodes import Node, attribute, child, children, flag, local, number
from deskwork.documents.xlsx.cells import StoredSheet

if TYPE_CHECKING:  # It loads openpyxl, which every task would then wait for.
    from deskwork.documents.xlsx.styles import Styles

# A column's width is stored in digits of the default font, which are 7 pixels wide.
POINTS_PER_DIGIT = 5.25
_PAPERS = {1: "Letter", 5: "Legal", 8: "A3", 9: "A4", 11: "A5"}


def merged_areas(sheet: StoredSheet) -> list[Area]:
    areas = (Area.parse(node.get("ref", "")) for node in children(child(sheet.root, "mergeCells")))
    return sorted(area for area in areas if area.size > 1)


def default_sizes(sheet: StoredSheet) -> tuple[float, float]:
    """The width of a column and the height of a row that have none of their own."""
    node = child(sheet.root, "sheetFormatPr")
    digits = number(node, "defaultColWidth")
    return digits * POINTS_PER_DIGIT if digits else 48, number(node, "defaultRowHeight") or 15


def column_widths(sheet: StoredSheet) -> dict[int, float]:
    """Of the columns that state one. A hidden column's is 0."""
    stated = (
        (column, 0 if flag(node, "hidden") else number(node, "width")) for column, node in _columns(sheet)
    )
    return {column: width * POINTS_PER_DIGIT for column, width in stated if width is not None}


def sheet_props(sheet: StoredSheet, styles: "Styles") -> Props:
    root = sheet.root
    view = child(root, "sheetViews/sheetView")
    used = max((column for _, column in (*sheet.cells.constants, *sheet.cells.formulas)), default=0)
    widths = {
        column_letters(column): round(width * POINTS_PER_DIGIT, 2)
        for column, node in _columns(sheet)
        if column <= used and (width := number(node, "width")) and flag(node, "customWidth")
    }
    return present(
        {
            "name": sheet.cells.name,
            "merged": tuple(map(str, merged_areas(sheet))) or None,
            "column_widths": widths or None,
            "row_heights": {str(row): height for row, height in sheet.heights.items()} or None,
            "freeze": _frozen_at(child(view, "pane")),
            "filter": attribute(child(root, "autoFilter"), "ref"),
            "gridlines": view is None or flag(view, "showGridLines", default=True),
            "protected": flag(child(root, "sheetProtection"), "sheet"),
            "tab_color": styles.color(child(root, "sheetPr/tabColor")),
        }
        | (_page_setup(root) if local(root) == "worksheet" else {})
    )


def _columns(sheet: StoredSheet) -> Iterator[tuple[int, Node]]:
    done = 0
    for node in sorted(children(child(sheet.root, "cols")), key=lambda node: int(node.get("min", 1))):
        last = min(int(node.get("max", 1)), LAST_COLUMN)
        yield from ((column, node) for column in range(max(int(node.get("min", 1)), done + 1), last + 1))
        done = max(done, last)


def _frozen_at(pane: Node | None) -> str | None:
    if attribute(pane, "state") not in ("frozen", "frozenSplit"):
        return None
    return address(int(number(pane, "ySplit") or 0) + 1, int(number(pane, "xSplit") or 0) + 1)


def _page_setup(root: Node) -> Props:
    setup, margins = child(root, "pageSetup"), child(root, "pageMargins")
    paper = int(number(setup, "paperSize") or 0)
    props: Props = {
        "orientation": "landscape" if attribute(setup, "orientation") == "landscape" else "portrait",
        "paper": _PAPERS.get(paper, str(paper or "")),
        "row_breaks": tuple(int(node.get("id", 0)) for node in children(child(root, "rowBreaks"))) or None,
    }
    if flag(child(root, "sheetPr/pageSetUpPr"), "fitToPage"):
        props["fit_width"] = int(attribute(setup, "fitToWidth") or 1)
        props["fit_height"] = int(attribute(setup, "fitToHeight") or 1)
    else:
        props["scale"] = int(attribute(setup, "scale") or 100)
    for side in ("top", "bottom", "left", "right"):
        inches = number(margins, side)
        props[f"margin_{side}"] = None if inches is None else round(inches * 72, 2)
    return props
