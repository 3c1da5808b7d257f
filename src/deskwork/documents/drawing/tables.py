"""Tables on slides."""

from lxml import etree

from deskwork.documents.addresses import Area
from deskwork.documents.drawing.paint import fill_color, fill_props, stated_fill
from deskwork.documents.drawing.text import Layer, TextReader
from deskwork.documents.drawing.theme import Theme
from deskwork.documents.model import Element, Props, present, span_props
from deskwork.documents.package.nodes import Node, attribute, child, children, content, flag, points
from deskwork.documents.package.parts import Part

ANCHORS = {"t": "top", "ctr": "middle", "b": "bottom"}

_EDGES = {"top": "lnT", "bottom": "lnB", "left": "lnL", "right": "lnR"}

# PowerPoint knows its default table style without a definition, and python-pptx writes none.
_DEFAULT_STYLE = "{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}"
_STYLE_MARKUP = """<s xmlns="style">
  <wholeTbl><tcStyle><fill><solidFill>{light}</solidFill></fill></tcStyle></wholeTbl>
  <band1H><tcStyle><fill><solidFill>{band}</solidFill></fill></tcStyle></band1H>
  <band1V><tcStyle><fill><solidFill>{band}</solidFill></fill></tcStyle></band1V>
  <firstCol>{strong}</firstCol><lastCol>{strong}</lastCol><firstRow>{strong}</firstRow><lastRow>{strong}</lastRow>
</s>""".format(
    light='<schemeClr val="accent1"><tint val="20000"/></schemeClr>',
    band='<schemeClr val="accent1"><tint val="40000"/></schemeClr>',
    strong='<tcTxStyle b="on"><schemeClr val="lt1"/></tcTxStyle>'
    '<tcStyle><fill><solidFill><schemeClr val="accent1"/></solidFill></fill></tcStyle>',
)


def fill_table(
    table: Element, node: Node, part: Part, theme: Theme, text: TextReader, base: list[Layer]
) -> None:
    options, rows = child(node, "tblPr"), list(children(node, "tr"))
    widths = tuple(points(column, "w") for column in children(child(node, "tblGrid")))
    style, merged = _style(part, content(child(options, "tableStyleId"))), []
    for row, row_node in enumerate(rows, 1):
        for column, cell_node in enumerate(children(row_node, "tc"), 1):
            if flag(cell_node, "hMerge") or flag(cell_node, "vMerge"):
                continue
            area = Area(
                row, column, row + _span(cell_node, "rowSpan") - 1, column + _span(cell_node, "gridSpan") - 1
            )
            if area.size > 1:
                merged.append(str(area.overlap(Area(1, 1, len(rows), len(widths))) or area))
            regions = [child(style, name) for name in _regions(options, row, column, len(rows), len(widths))]
            cell = table.add_cell(
                part.source(cell_node), row, column, _cell_props(cell_node, regions, theme) | span_props(area)
            )
            looks = [_text_props(child(region, "tcTxStyle"), theme) for region in regions]
            text.add_paragraphs(cell, child(cell_node, "txBody"), [*base, *looks])
            if stated_fill([child(cell_node, "tcPr")]) is None:
                cell.implied = frozenset({"fill"})
            for paragraph in cell.children if any("bold" in look for look in looks) else ():
                paragraph.implied = frozenset({"bold"})
    table.implied = frozenset({"header_rows", "height"})
    table.props |= present(
        {
            "rows": len(rows),
            "columns": len(widths),
            "column_widths": widths,
            "merged": tuple(merged) or None,
            "header_rows": flag(options, "firstRow") and 1,
        }
    )


def _style(part: Part, identity: str) -> Node | None:
    styles = children(part.package.main.related_root("tableStyles"))
    defined = next((style for style in styles if style.get("styleId") == identity), None)
    return etree.fromstring(_STYLE_MARKUP) if defined is None and identity == _DEFAULT_STYLE else defined


def _span(cell: Node, name: str) -> int:
    return max(int(cell.get(name, 1)), 1)


def _regions(options: Node | None, row: int, column: int, rows: int, columns: int) -> list[str]:
    """The parts of a table's style that cover a cell, weakest first."""
    covering = {
        "wholeTbl": True,
        f"band{2 - (row - flag(options, 'firstRow')) % 2}H": flag(options, "bandRow"),
        f"band{2 - (column - flag(options, 'firstCol')) % 2}V": flag(options, "bandCol"),
        "lastCol": flag(options, "lastCol") and column == columns,
        "firstCol": flag(options, "firstCol") and column == 1,
        "lastRow": flag(options, "lastRow") and row == rows,
        "firstRow": flag(options, "firstRow") and row == 1,
    }
    return [name for name, covers in covering.items() if covers]


def _cell_props(node: Node, regions: list[Node | None], theme: Theme) -> Props:
    own = child(node, "tcPr")
    props = fill_props([own, *(child(region, "tcStyle/fill") for region in reversed(regions))], None, theme)
    props["valign"] = ANCHORS.get(attribute(own, "anchor") or "t")
    for side, name in _EDGES.items():
        if color := fill_color(stated_fill([child(own, name)]), theme):
            props |= {f"border_{side}": points(child(own, name), "w") or 1.0, f"border_{side}_color": color}
    return present(props)


def _text_props(style: Node | None, theme: Theme) -> Props:
    colors = (
        color for node in children(style) if node.tag.endswith("Clr") and (color := theme.resolve(node))
    )
    return present({"bold": flag(style, "b"), "italic": flag(style, "i"), "color": next(colors, None)})
