"""A Word file that is open for editing, and the numbers by which tools address its blocks."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import cached_property
from io import BytesIO
from itertools import count
from pathlib import PurePosixPath
from typing import Any

from docx.opc.constants import CONTENT_TYPE
from docx.opc.part import PartFactory
from docx.package import Package
from docx.parts.document import DocumentPart
from docx.parts.story import StoryPart
from lxml import etree

from deskwork.apps import people
from deskwork.apps.editing.arguments import existing, numbers_in
from deskwork.apps.editing.nodes import add_after, remove, strip_remarks
from deskwork.apps.editing.relations import used_relations
from deskwork.apps.files.opening import document_from, guarded_bytes, library_errors
from deskwork.apps.word.nodes import enclosing, every, find, make
from deskwork.apps.word.styles import Styles
from deskwork.documents import Element
from deskwork.documents.docx.markup import W, value
from deskwork.documents.docx.sections import section_props
from deskwork.world import Context, ToolError

_MAIN_TYPES = {
    ".docx": CONTENT_TYPE.WML_DOCUMENT_MAIN,
    ".dotx": "application/vnd.openxmlformats-officedocument.wordprocessingml.template.main+xml",
    ".docm": "application/vnd.ms-word.document.macroEnabled.main+xml",
}
_NOTE_TYPES = (CONTENT_TYPE.WML_FOOTNOTES, CONTENT_TYPE.WML_ENDNOTES)
_STORY_TYPES = (CONTENT_TYPE.WML_HEADER, CONTENT_TYPE.WML_FOOTER, *_NOTE_TYPES)
_ANCHORS = ("bookmarkStart", "bookmarkEnd", "commentReference", "footnoteReference", "endnoteReference")
_OWNERS = {
    W + owner + ending: owner
    for owner in ("bookmark", "comment", "footnote", "endnote")
    for ending in ("", "Start", "End", "RangeStart", "RangeEnd", "Reference")
}

# Left to itself, python-docx keeps these parts as bytes.
PartFactory.part_type_for |= dict.fromkeys(_MAIN_TYPES.values(), DocumentPart)
PartFactory.part_type_for |= dict.fromkeys(_NOTE_TYPES, StoryPart)


class WordFile:
    def __init__(self, ctx: Context, path: str, data: bytes) -> None:
        self.ctx, self.path = ctx, path
        #: The file as the graders saw it when it was opened.
        self.seen = document_from(ctx, path, data)
        with library_errors(path):
            self.main: Any = Package.open(BytesIO(data)).main_document_part
            self.document, self.body = self.main.document, self.main.element.body
            self.styles = Styles(self.main)
        self.blocks = self._numbered()
        self._unmoved = set(self.blocks)
        parts = (part for part in self.main.package.iter_parts() if isinstance(part, StoryPart))
        self._nodes: dict[str, Any] = {
            part.partname[1:]: list(strip_remarks(part.element).iter("*")) for part in parts
        }
        blocks = (e for e in self.seen.elements if e.kind in ("paragraph", "table"))
        self._elements = {self.node_of(e): e for e in blocks if e.source.part in self._nodes}
        self._anchored = _anchored(self.stories)
        self._text_boxes = {box: etree.tostring(box) for box in self._all("txbxContent")}
        self._relations = {part: used_relations(part.element) for part in self.stories}

    @property
    def stories(self) -> list[Any]:
        """The body first, so that a new header changes none of its numbers."""
        parts = {link.target_part for link in self.main.rels.values() if not link.is_external}
        others = (part for part in parts if part.content_type in _STORY_TYPES)
        return [self.main, *sorted(others, key=lambda part: str(part.partname))]

    @cached_property
    def author(self) -> str:
        person = people.find(self.ctx, self.ctx.user)
        return person.name if person else self.ctx.user

    @cached_property
    def ids(self) -> Iterator[int]:
        """For new bookmarks and tracked changes."""
        taken = (node.get(W + "id", "") for nodes in self._nodes.values() for node in nodes)
        return count(max((int(key) for key in taken if key.isdecimal() and len(key) < 9), default=0) + 1)

    def stamp(self) -> dict[str, object]:
        return {"id": next(self.ids), "author": self.author, "date": f"{self.ctx.now:%Y-%m-%dT%H:%M:%S}Z"}

    def part_of(self, node: Any) -> Any:
        root = node.getroottree().getroot()
        if root is self.main.element:
            return self.main
        return next((part for part in self.stories if part.element is root), self.main)

    def element_of(self, node: Any) -> Element | None:
        """What the graders saw of a paragraph or table."""
        return self._elements.get(node)

    def node_of(self, element: Element) -> Any:
        return self._nodes[element.source.part][element.source.position]

    def block(self, number: int, tag: str = "") -> Any:
        node = self.blocks[existing(number, len(self.blocks), "block") - 1]
        if tag and node.tag != W + tag:
            found, wanted = ("a table", "a paragraph") if tag == "p" else ("a paragraph", "a table")
            raise ToolError(f"Block {number} is {found}, not {wanted}. See the numbers with word_read.")
        return node

    def chosen(self, numbers: str) -> list[Any]:
        return [self.blocks[number - 1] for number in sorted(numbers_in(numbers, len(self.blocks), "block"))]

    def paragraphs(self, numbers: str) -> list[Any]:
        """A table stands for all the paragraphs in it."""
        inside = ([node] if node.tag == W + "p" else every(node, "p") for node in self.chosen(numbers))
        return list(dict.fromkeys(paragraph for group in inside for paragraph in group))

    def anchor(self, after: int | None) -> Any:
        """The node that new blocks follow; None at the very start."""
        if after is None:
            ends = list(
                self.body.iterchildren(W + "p", W + "tbl", W + "sdt", W + "customXml", W + "altChunk")
            )
            if ends and _is_filler(ends[-1]):
                return ends[-1].getprevious()
            return ends[-1] if ends else None
        if after == 0:
            return None
        node = self.block(after)
        control = enclosing(node, "sdt")
        if control is not None and find(control, "sdtPr/docPartObj") is not None:
            return control if node is every(control, "p")[-1] else node
        return node

    def place(self, nodes: list[Any], anchor: Any) -> None:
        self._unmoved -= set(nodes)
        following = next(iter(self.body), None) if anchor is None else anchor.getnext()
        if following is not None and following not in nodes and _is_filler(following):
            remove(following)
        if anchor is None:
            remove(*nodes)
            self.body[:0] = nodes
        else:
            add_after(anchor, nodes)

    def sections(self) -> list[Any]:
        self.body.get_or_add_sectPr()
        return [node for node in every(self.body, "sectPr") if enclosing(node, "sectPrChange") is None]

    def section_at(self, node: Any) -> Any:
        sections = self.sections()
        if node is None:
            return sections[0]
        later = node.xpath("(descendant-or-self::* | following::*)[local-name()='sectPr'][1]")
        return later[0] if later else sections[-1]

    def text_area(self, node: Any) -> tuple[float, float]:
        """The room for a block that stands at this node."""
        page = section_props(self.section_at(node))
        margin = {side: page[f"margin_{side}"] or 0 for side in ("left", "right", "top", "bottom")}
        width = (page["width"] - margin["left"] - margin["right"]) / max(page["columns"], 1)
        cell = None if node is None else enclosing(node, "tc")
        size = None if cell is None else find(cell, "tcPr/tcW")
        if value(size, "type") == "dxa" and (value(size, "w") or "").isdecimal():
            width = int(value(size, "w") or 0) / 20 - 11
        return max(width, 20), max(page["height"] - margin["top"] - margin["bottom"], 20)

    def numbers_of(self, nodes: list[Any]) -> str:
        self._keep_tables_apart()
        inside = {block for node in nodes for block in every(node, "p", "tbl")}
        numbers = [n for n, block in enumerate(self._numbered(), 1) if block in inside]
        return f"block {numbers[0]}" if len(numbers) == 1 else f"blocks {numbers[0]}-{numbers[-1]}"

    def number_of(self, node: Any) -> int:
        return self._numbered().index(node) + 1

    def packed(self) -> bytes:
        self._keep_tables_apart()
        self._drop_orphans()
        self._mirror_text_boxes()
        for part, used in self._relations.items():
            for key in used - used_relations(part.element):
                part.rels.pop(key, None)
        self.main._content_type = _MAIN_TYPES[PurePosixPath(self.path).suffix.lower()]
        with library_errors(self.path, "saved"):
            self.main.package.save(file := BytesIO())
        return file.getvalue()

    def save(self) -> None:
        data = self.packed()
        document_from(self.ctx, self.path, data)  # An edit may take a file past the readers' limits.
        self.ctx.computer.workspace.write(self.path, data)

    def _all(self, *tags: str) -> list[Any]:
        found = (node for part in self.stories for node in every(part.element, *tags))
        return [node for node in found if next(node.iterancestors("{*}Fallback"), None) is None]

    def _numbered(self) -> list[Any]:
        return self._all("p", "tbl")

    def _keep_tables_apart(self) -> None:
        """Word joins tables that touch, and wants a paragraph at the end of every cell and story."""
        known = self._unmoved
        for table in self._all("tbl"):
            following = table.getnext()
            touching = following is not None and following.tag == table.tag
            if touching and not {table, following} <= known:
                table.addnext(make("p"))
        for holder in self._all("body", "tc", "hdr", "ftr", "txbxContent", "footnote", "endnote"):
            blocks = list(holder.iterchildren(W + "p", W + "tbl", W + "sdt", W + "customXml"))
            if not blocks:
                holder.insert(0 if holder is self.body else len(holder), make("p"))
            elif blocks[-1].tag == W + "tbl" and (holder is not self.body or blocks[-1] not in known):
                blocks[-1].addnext(make("p"))

    def _drop_orphans(self) -> None:
        """Notes, comments and the far ends of bookmarks go with the text that held them."""
        lost = {(_OWNERS[tag], key) for tag, key in self._anchored - _anchored(self.stories)}
        for nodes in self._nodes.values() if lost else ():
            owned = (node for node in nodes if node.tag in _OWNERS)
            remove(*(node for node in owned if (_OWNERS[node.tag], value(node, "id")) in lost))

    def _mirror_text_boxes(self) -> None:
        """A text box is stored twice, the second time for older programs."""
        for box, before in self._text_boxes.items():
            both = next(box.iterancestors("{*}AlternateContent"), None)
            if both is not None and etree.tostring(box) != before:
                copies = every(both, "txbxContent")
                twin = copies.index(box) + len(copies) // 2
                if len(copies) % 2 == 0 and twin < len(copies):
                    copies[twin][:] = deepcopy(box)[:]


def opened(ctx: Context, path: str) -> WordFile:
    return WordFile(ctx, path, guarded_bytes(ctx, path, "docx"))


@contextmanager
def editing(ctx: Context, path: str) -> Iterator[WordFile]:
    file = opened(ctx, path)
    yield file
    file.save()


def _is_filler(node: Any) -> bool:
    """The bare paragraph that ends a body only because Word wants one there."""
    previous, following = node.getprevious(), node.getnext()
    last = following is not None and following.tag == W + "sectPr"
    return bool(
        node.tag == W + "p" and not len(node) and last and (previous is None or previous.tag == W + "tbl")
    )


def _anchored(stories: list[Any]) -> set[tuple[str, str | None]]:
    return {(node.tag, value(node, "id")) for part in stories for node in every(part.element, *_ANCHORS)}
