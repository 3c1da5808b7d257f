"""Page set-up."""

from deskwork.documents.docx.formatting import SIDES
from deskwork.documents.docx.markup import is_on, length, setting, value, whole
from deskwork.documents.model import Props
from deskwork.documents.package.nodes import Node, child

_STARTS = {"nextPage": "new_page", "oddPage": "odd_page", "evenPage": "even_page", "nextColumn": "new_column"}


def section_props(node: Node | None) -> Props:
    size, margins, numbers = child(node, "pgSz"), child(node, "pgMar"), child(node, "pgNumType")
    width, height = length(size, "w") or 612.0, length(size, "h") or 792.0
    start = setting(node, "type") or "nextPage"
    return {
        "width": width,
        "height": height,
        # The page's shape decides: setting only the flag turns nothing.
        "orientation": "landscape" if width > height else "portrait",
        **{f"margin_{side}": length(margins, side) for side in SIDES},
        "columns": whole(child(node, "cols"), "num") or 1,
        "start": _STARTS.get(start, start),
        "different_first_page": is_on(child(node, "titlePg")),
        "page_number_format": value(numbers, "fmt") or "decimal",
        "first_page_number": whole(numbers, "start"),
    }
