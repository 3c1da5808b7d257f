"""Editing one element of a file where it is written, so that the rest stays byte for byte."""

import copy
import csv
import io
import zipfile
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

from lxml import etree
from pptx.oxml import parse_xml

from deskwork.apps.editing.arguments import TextFormat
from deskwork.apps.slides.arguments import ShapeFormat
from deskwork.apps.slides.formatting import format_paragraph
from deskwork.apps.word.arguments import Format
from deskwork.apps.word.formatting import set_layout, set_look
from deskwork.apps.word.runs import own_runs
from deskwork.audit import pdf_edits
from deskwork.documents import Cell, Document, Element
from deskwork.documents.package.nodes import Node, children, descendants, local
from deskwork.documents.plain.encoding import decode

LOOKS = {"docx": frozenset(Format.model_fields), "pptx": frozenset(TextFormat.model_fields)}
"""The properties of a paragraph that can be set, by the kind of file."""
_CHART_DATA = {"values": ("val", "yVal"), "categories": ("cat", "xVal")}


class EditableFile:
    """Each method returns the edited bytes, or None where that edit cannot be made."""

    def __init__(self, data: bytes, document: Document) -> None:
        self._data = data
        self.document = document

    def without(self, element: Element) -> bytes | None:
        if isinstance(element, Cell) and element.source.address:
            return self.with_cell(element, "")
        if self.document.kind == "text":
            return self.with_text(element, element.text, "")
        if self.document.kind == "pdf":
            return pdf_edits.without(self._data, element)
        return self._edited(element, _remove)

    def with_text(self, element: Element, old: str, new: str) -> bytes | None:
        if isinstance(element, Cell) and element.source.address:
            return self.with_cell(element, element.text.replace(old, new, 1))
        if self.document.kind == "text":
            lines = decode(self._data).splitlines()
            at = (element.source.position or 1) - 1
            return "\n".join([*lines[:at], "\n".join(lines[at:]).replace(old, new, 1)]).encode()
        if self.document.kind == "pdf":
            return pdf_edits.with_text(self._data, element, element.text.replace(old, new, 1))
        return self._edited(element, lambda node: _replace_text(node, old, new))

    def with_cell(self, cell: Cell, value: str | float, *, formula: bool = False) -> bytes | None:
        if self.document.kind == "csv":
            return None if formula else self._with_field(cell, str(value))
        return self._edited(cell, lambda node: _fill_cell(node, value, formula))

    def with_look(self, paragraph: Element, name: str, value: object) -> bytes | None:
        """Set directly, so that it overrides a style, and no other paragraph of that style changes."""
        if name not in LOOKS.get(self.document.kind, ()):
            return None
        restyle = _format_in_word if self.document.kind == "docx" else _format_on_slide
        return self._edited(paragraph, partial(restyle, {name: value}))

    def with_point(self, series: Element, data: str, index: int, value: str | float) -> bytes | None:
        """With one of its `values` or `categories` changed, in the chart's own copy."""
        return self._edited(series, partial(_set_point, _CHART_DATA[data], index, str(value)))

    def reverted(self, element: Element, original: "EditableFile", was: Element) -> bytes | None:
        """With an element put back as it was in the input."""
        if isinstance(element, Cell) and isinstance(was, Cell) and was.value != element.value:
            plain = was.value if isinstance(was.value, int | float) else was.text
            return self.with_cell(element, was.formula or plain, formula=bool(was.formula))
        old = original._node(was)
        if old is None:
            return self.with_text(element, element.text, was.text)
        return self._edited(element, partial(_swap, copy.deepcopy(old)))

    def restored(self, original: "EditableFile", removed: Element) -> bytes | None:
        """With an element that was removed from the input put back."""
        old = original._node(removed)
        parent = None if old is None else old.getparent()
        root = self._root(removed.source.part)
        if old is None or parent is None or root is None:
            return None
        trail = [
            up.index(node)
            for node in (parent, *parent.iterancestors())
            if (up := node.getparent()) is not None
        ]
        target = root
        for index in reversed(trail):
            if index >= len(target):
                return None
            target = target[index]
        target.insert(min(parent.index(old), max(0, len(target) - 1)), copy.deepcopy(old))
        return self._with_part(removed.source.part, root)

    def _edited(self, element: Element, edit: Callable[[Node], object]) -> bytes | None:
        node = self._node(element)
        if node is None or node.getparent() is None:
            return None
        root = node.getroottree().getroot()
        edit(node)
        return self._with_part(element.source.part, root)

    def _root(self, part: str) -> Node | None:
        if not part:
            return None
        with zipfile.ZipFile(io.BytesIO(self._data)) as package:
            return etree.fromstring(package.read(part)) if part in package.namelist() else None

    def _node(self, element: Element) -> Node | None:
        part, position, address = element.source
        root = self._root(part)
        if root is None:
            return None
        if address:
            return next((node for node in descendants(root, "c") if node.get("r") == address), None)
        return None if position is None else next(islice(root.iter("*"), position, None), None)

    def _with_part(self, part: str, root: Node) -> bytes:
        written = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(self._data)) as old, zipfile.ZipFile(written, "w") as new:
            for name in old.namelist():
                new.writestr(name, etree.tostring(root, encoding="UTF-8") if name == part else old.read(name))
        return written.getvalue()

    def _with_field(self, cell: Cell, text: str) -> bytes:
        separator = self.document.root.props["separator"]
        rows = list(csv.reader(io.StringIO(decode(self._data)), delimiter=separator))
        rows[cell.row - 1][cell.column - 1] = text
        written = io.StringIO()
        csv.writer(written, delimiter=separator).writerows(rows)
        return written.getvalue().encode()


def _remove(node: Node) -> None:
    parent = node.getparent()
    if local(node) == "tc":  # A row needs all its cells.
        for text in descendants(node, "t"):
            text.text = ""
    elif parent is not None:
        parent.remove(node)


def _swap(new: Node, node: Node) -> None:
    if (parent := node.getparent()) is not None:
        parent.replace(node, new)


def _replace_text(node: Node, old: str, new: str) -> None:
    """Also where the words are split across runs."""
    pieces = [*descendants(node, "t"), *descendants(node, "v")]
    start = "".join(piece.text or "" for piece in pieces).find(old)
    end = start + len(old)
    for piece in pieces if start >= 0 else ():
        text = piece.text or ""
        if start < len(text) and end > 0:
            piece.text = text[: max(0, start)] + new + text[end:]
            new = ""
        start, end = start - len(text), end - len(text)


def _format_in_word(stated: dict[str, Any], paragraph: Node) -> None:
    look = Format.model_construct(**stated)
    set_layout(paragraph, look)
    for run in own_runs(paragraph):
        set_look(run, look)


def _format_on_slide(stated: dict[str, Any], paragraph: Node) -> None:
    editable = parse_xml(etree.tostring(paragraph))
    format_paragraph(editable, ShapeFormat.model_construct(**stated))
    _swap(editable, paragraph)


def _set_point(tags: tuple[str, ...], index: int, text: str, series: Node) -> None:
    for point in (
        point for tag in tags for data in children(series, tag) for point in descendants(data, "pt")
    ):
        if point.get("idx") == str(index):
            point[0].text = text


def _fill_cell(node: Node, value: str | float, formula: bool) -> None:
    namespace = node.tag.removesuffix("c")
    node[:] = []
    node.attrib.pop("t", "")
    if formula:
        etree.SubElement(node, f"{namespace}f").text = str(value).removeprefix("=")
    elif not isinstance(value, str):
        etree.SubElement(node, f"{namespace}v").text = repr(value)
    elif value:
        node.set("t", "inlineStr")
        etree.SubElement(etree.SubElement(node, f"{namespace}is"), f"{namespace}t").text = value
