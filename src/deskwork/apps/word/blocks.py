"""Adding, moving and deleting whole paragraphs and tables."""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from io import BytesIO
from typing import Any

from docx.shared import Pt

from deskwork.apps.editing.markup import check_texts, pieces
from deskwork.apps.editing.nodes import remove
from deskwork.apps.files.opening import CheckedPicture, library_errors
from deskwork.apps.word.arguments import Block
from deskwork.apps.word.file import WordFile
from deskwork.apps.word.nodes import enclosing, every, find, make, put
from deskwork.apps.word.passages import mark_deleted, mark_inserted, written
from deskwork.apps.word.references import caption_start, has_caption, renumber
from deskwork.apps.word.runs import own_runs
from deskwork.documents import Element
from deskwork.documents.docx.markup import W, setting, value
from deskwork.world import ToolError

_CAPTIONS = {"figure_caption": "Figure", "table_caption": "Table"}
_LIST_STYLES = {"bullet": "List Bullet", "number": "List Number"}


def insert(file: WordFile, blocks: Sequence[Block], after: int | None, *, track: bool = False) -> list[Any]:
    check_texts(block.text for block in blocks)
    anchor = file.anchor(after)
    writer = _Writer(file, anchor)
    nodes = [writer.paragraph(block) for block in blocks]
    for node in nodes if track else ():
        mark_inserted(file, node)
    add(file, nodes, anchor)
    return nodes


def add(file: WordFile, nodes: list[Any], anchor: Any) -> None:
    file.place(nodes, anchor)
    if has_caption(nodes):
        renumber(file)


def caption(file: WordFile, kind: str, text: str, home: Any) -> Any:
    paragraph = caption_start(file, kind)
    paragraph.extend(written(file, file.body if home is None else home, pieces(text)))
    return paragraph


class _Writer:
    def __init__(self, file: WordFile, anchor: Any) -> None:
        self._file, self._home = file, file.body if anchor is None else anchor
        self._body_style = _body_style(file)
        #: For each kind of list that is under way, the properties of its items.
        self._lists: dict[str, Any] = {}
        seen = file.element_of(anchor) if anchor is not None else None
        if seen and seen.role == "list_item" and find(anchor, "pPr") is not None:
            model = deepcopy(find(anchor, "pPr"))
            remove(*every(model, "sectPr", "pPrChange", "ins", "del", "moveFrom", "moveTo"))
            put(model, "numPr/numId", val=file.styles.list_of(anchor))
            self._lists["bullet" if seen.props["list"] == "bullet" else "number"] = model
        self._after_table = anchor is not None and anchor.tag == W + "tbl"

    def paragraph(self, block: Block) -> Any:
        file = self._file
        if block.kind not in _LIST_STYLES:
            self._lists.clear()
        if block.kind in _CAPTIONS:
            node = caption_start(file, _CAPTIONS[block.kind])
        elif block.kind in _LIST_STYLES:
            node = make("p", self._item(block))
        elif block.kind == "page_break":
            node = make("p", make("r", make("br", type="page")))
        else:
            node = make("p")
        usual = {"heading": f"heading {block.level}", "title": "Title", "paragraph": self._body_style}
        if style := block.style or usual.get(block.kind):
            put(node, "pPr/pStyle", val=file.styles.key(style))
        if self._after_table and block.kind == "paragraph" and not block.style:
            put(node, "pPr/spacing", before=200)
        self._after_table = False
        node.extend(written(file, self._home, pieces(block.text)))
        return node

    def _item(self, block: Block) -> Any:
        styles, model = self._file.styles, self._lists.get(block.kind)
        if model is None or not styles.has_level(setting(model, "numPr/numId"), block.level):
            model = make("pPr", make("pStyle", val=styles.key(_LIST_STYLES[block.kind])))
            put(model, "numPr/numId", val=styles.new_list(numbered=block.kind == "number"))
            self._lists[block.kind] = model
        if block.level == 1:
            self._lists = {block.kind: model}
        item = deepcopy(model)
        if (setting(item, "numPr/ilvl") or "0") != str(block.level - 1):
            remove(find(item, "ind"))
        put(item, "numPr/ilvl", val=block.level - 1)
        return item


def _body_style(file: WordFile) -> str | None:
    """The style that most of the document's prose has."""
    weights: Counter[str] = Counter()
    for element in file.seen.root.children:
        if _is_prose(element):
            weights[element.props["style"]] += len(element.text)
    if weights.total() < 200 and file.styles.has("Table Text"):  # Too little to go by, in the house style.
        return "Body Text"
    return next((name for name, _ in weights.most_common() if file.styles.has(name)), None)


def _is_prose(element: Element) -> bool:
    return element.kind == "paragraph" and element.role == "body" and bool(element.text)


def picture_paragraph(
    file: WordFile, picture: CheckedPicture, anchor: Any, width: float | None, alt: str
) -> Any:
    room = file.text_area(anchor)
    natural = min(picture.width * 0.75, room[0], room[1] * 0.8 * picture.width / picture.height)
    if width and width > room[0] + 1:
        raise ToolError(f"The text is only {room[0]:.0f} points wide there.")
    width = width or natural
    height = width * picture.height / picture.width
    if height > room[1]:
        raise ToolError(f"The picture would be {height:.0f} points tall, and the page holds {room[1]:.0f}.")
    part = file.main if anchor is None else file.part_of(anchor)
    with library_errors("The picture"):
        inline = part.new_pic_inline(BytesIO(picture.data), Pt(max(width, 0.1)), Pt(max(height, 0.1)))
    inline.docPr.set("descr", alt)
    paragraph = make("p", make("r", make("drawing", inline)))
    put(paragraph, "pPr/pStyle", val=file.styles.key("Figure"))
    return paragraph


def outermost(nodes: list[Any]) -> list[Any]:
    chosen = set(nodes)
    outer = [node for node in nodes if chosen.isdisjoint(node.iterancestors())]
    steps = Counter(value(mark, "fldCharType") for node in outer for mark in every(node, "fldChar"))
    if steps["begin"] != steps["end"]:
        raise ToolError(
            "That would cut a field, such as a table of contents, in two. Include all its blocks."
        )
    return outer


def move(file: WordFile, nodes: list[Any], anchor: Any) -> None:
    part = file.main if anchor is None else file.part_of(anchor)
    if anchor is not None and not {anchor, *anchor.iterancestors()}.isdisjoint(nodes):
        raise ToolError("Blocks cannot be moved to a place among themselves.")
    if any(file.part_of(node) is not part for node in nodes):
        raise ToolError("Blocks cannot move between the body, a header, a footer and the notes.")
    if anchor is not None and anchor.getparent() is not file.body and any(every(n, "sectPr") for n in nodes):
        raise ToolError("A section break can only stand in the body itself.")
    add(file, nodes, anchor)


def delete(file: WordFile, nodes: list[Any], *, track: bool = False) -> None:
    if track:
        for node in nodes:
            _mark_deleted(file, node)
        return
    captioned = has_caption(nodes)
    for node in nodes:
        control = enclosing(node, "sdt")
        if find(node, "pPr/sectPr") is not None and own_runs(node):
            node[1:] = []  # Its text goes. The section, with its headers and set-up, stays.
        else:
            remove(node)
        if control is not None and not every(control, "p"):
            remove(control)
    if captioned:
        renumber(file)


def _mark_deleted(file: WordFile, node: Any) -> None:
    for row in every(node, "tr") if node.tag == W + "tbl" else ():
        put(row, "trPr").append(make("del", **file.stamp()))
    for paragraph in every(node, "p") if node.tag == W + "tbl" else [node]:
        mark_deleted(file, own_runs(paragraph))
        put(paragraph, "pPr/rPr/del", **file.stamp())
