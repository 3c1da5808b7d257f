"""Cell comments. Each is in two parts: its text, and a VML box without which Excel does not show it."""

import re
from collections.abc import Callable, Mapping

from deskwork.apps.excel.stored.drafts import drafted_part
from deskwork.apps.excel.stored.markup import add, add_text, ensure, put, remove
from deskwork.apps.excel.stored.parts import LINK_ID, OFFICE, Parts
from deskwork.apps.excel.stored.sheet import Sheet, ref
from deskwork.documents.addresses import Area, address
from deskwork.documents.formulas.request import Position
from deskwork.documents.package.nodes import Node, child, content

# VML from Excel is not always well-formed XML, so it is edited as text.
_BOX = re.compile(rb"<(\w+):shape\s.*?</\1:shape>", re.DOTALL)
_CELL = re.compile(rb"(:Row>)\s*(\d+)(\s*</\w+:Row>\s*<\w+:Column>)\s*(\d+)")
_END = b"</xml>"


def move_comments(sheet: Sheet, follow: Callable[[Area], Area | None]) -> None:
    """Deletes those for whose cell `follow` gives None."""
    for root in sheet.trees("comments", "threadedComment"):
        for node in list(root.iter("{*}comment", "{*}threadedComment")):
            if area := follow(ref(node)):
                put(node, ref=area)
            else:
                remove(node)

    def move_box(box: re.Match[bytes]) -> bytes:
        cell = _CELL.search(box[0])
        if cell is None or b'"Note"' not in box[0]:
            return box[0]
        area = follow(Area(*(int(cell[2]) + 1, int(cell[4]) + 1) * 2))
        if area is None:
            return b""
        return box[0].replace(cell[0], b"%b%d%b%d" % (cell[1], area.top - 1, cell[3], area.left - 1))

    if name := sheet.parts.follow(sheet.part, child(sheet.root, "legacyDrawing")):
        sheet.parts.contents[name] = _BOX.sub(move_box, sheet.parts.contents[name])


def set_comments(sheet: Sheet, texts: Mapping[Position, str], author: str) -> None:
    """An empty text deletes the cell's comment."""
    move_comments(sheet, lambda area: None if area[:2] in texts else area)
    texts = {position: text for position, text in texts.items() if text}
    if not texts:
        return
    parts = sheet.parts
    if not parts.related(sheet.part, "comments"):
        parts.link(sheet.part, parts.add_xml("xl/comments{}.xml", "comments", "comments"), "comments")
    root = sheet.trees("comments")[0]
    number = _author_number(ensure(root, "authors"), author)
    for position, text in texts.items():
        comment = add(ensure(root, "commentList"), "comment", ref=address(*position), authorId=number)
        add_text(add(comment, "text"), text)
    _add_boxes(sheet, list(texts))


def _author_number(authors: Node, author: str) -> int:
    if author not in map(content, authors):
        add(authors, "author", author)
    return list(map(content, authors)).index(author)


def _add_boxes(sheet: Sheet, cells: list[Position]) -> None:
    parts = sheet.parts
    drafted = drafted_part(
        "xl/drawings/vmlDrawing1.vml",
        lambda _, page: [
            page.write_comment(row - 1, column - 1, "-", {"x_scale": 1.6}) for row, column in cells
        ],
    )
    last = _last_box_number(parts)
    name = parts.follow(sheet.part, child(sheet.root, "legacyDrawing"))
    if name is None:
        block = last // 1024 + 1  # Each drawing numbers its shapes in a block of its own.
        frame, last = _BOX.sub(b"", drafted).replace(b'data="1"', b'data="%d"' % block), block * 1024
        name = parts.add("xl/drawings/vmlDrawing{}.vml", frame, f"{OFFICE}vmlDrawing")
        add(sheet.root, "legacyDrawing").set(LINK_ID, parts.link(sheet.part, name, "vmlDrawing"))
    # The file's own prefixes may differ from the draft's.
    namespaces = b" ".join(re.findall(rb'xmlns:\w+="[^"]*"', drafted))
    boxes = (
        re.sub(rb'id="_x0000_s\d+"', b'%b id="_x0000_s%d"' % (namespaces, number), box[0])
        for number, box in enumerate(_BOX.finditer(drafted), last + 1)
    )
    parts.contents[name] = parts.contents[name].replace(_END, b"".join(boxes) + _END)


def _last_box_number(parts: Parts) -> int:
    drawings = (markup for name, markup in parts.contents.items() if name.endswith(".vml"))
    return max((int(n) for markup in drawings for n in re.findall(rb"_x0000_s(\d{1,9})", markup)), default=0)
