"""Reads a Word document: its sections with their headers and footers, and the blocks in them."""

from collections.abc import Iterator

from deskwork.documents.document import Document
from deskwork.documents.docx.drawings import DrawingReader
from deskwork.documents.docx.markup import is_on, value
from deskwork.documents.docx.paragraphs import Flow, ParagraphReader, control_props
from deskwork.documents.docx.sections import section_props
from deskwork.documents.docx.styles import Regions, Styles
from deskwork.documents.docx.tables import TableReader
from deskwork.documents.errors import Flaw
from deskwork.documents.model import Element, Place, present
from deskwork.documents.outline import place_under_headings
from deskwork.documents.package.nodes import Node, child, children, chosen, content, descendants, local
from deskwork.documents.package.parts import Package, Part

_WRAPPERS = ("sdt", "sdtContent", "customXml", "ins", "moveTo")


def read_word_document(data: bytes) -> Document:
    return _WordReader(Package(data, "docx").main).read()


class _WordReader:
    def __init__(self, main: Part) -> None:
        self._main, self._styles = main, Styles(main)
        self._settings = main.related_root("settings")
        self._margins: dict[tuple[str, str], Part] = {}
        self._problems: list[str] = []
        self._referable = {
            (kind, value(node, "id")): (part, node)
            for kind in ("footnote", "endnote", "comment")
            for part in main.all_related(f"{kind}s")
            for node in children(part.root, kind)
        }

    def read(self) -> Document:
        body = child(self._main.root, "body")
        if body is None:
            raise Flaw("has no body")
        props = present({"track_changes": is_on(child(self._settings, "trackRevisions"))})
        root = self._main.package.document(props)
        flow = self._flow(self._main)
        for number, (setup, blocks) in enumerate(_sections(body), 1):
            root.place = Place(section=number)
            self._add_section(root, body if setup is None else setup)
            for node in blocks:
                self._add_block(root, node, flow, ())
        root.place = Place()
        flow.drawings.join_connectors()
        for kind, key in list(self._referable):
            if kind == "comment":
                self._add_note(root, kind, key, "", hidden=True)  # Word shows no comment that has no anchor.
        place_under_headings(root)
        return Document("docx", root, self._problems)

    def _flow(self, part: Part) -> Flow:
        def add_text_box(shape: Element, node: Node) -> None:
            self._add_blocks(shape, node, Flow(self._styles, drawings, self._add_referred, [], {}, set()))

        drawings = DrawingReader(part, self._styles.theme, add_text_box)
        return Flow(self._styles, drawings, self._add_referred, [], {}, set())

    def _add_section(self, root: Element, node: Node) -> None:
        section = root.add("section", self._main.source(node), "", section_props(node))
        in_use = {
            "default": True,
            "first": "different_first_page" in section.props,
            "even": is_on(child(self._settings, "evenAndOddHeaders")),
        }
        for kind in ("header", "footer"):
            own = {
                value(ref, "type") or "default": self._main.follow(ref)
                for ref in children(node, f"{kind}Reference")
            }
            self._margins |= {(kind, pages): part for pages, part in own.items() if part}
            for pages, used in in_use.items():
                part = self._margins.get((kind, pages))
                if part and (used or pages in own):
                    props = {"linked": pages not in own}
                    margin = section.add(kind, part.source(part.root), "", props, role=pages, hidden=not used)
                    self._add_blocks(margin, part.root, self._flow(part))

    def _add_blocks(self, parent: Element, holder: Node, flow: Flow, regions: Regions = ()) -> None:
        for node in _blocks(holder):
            self._add_block(parent, node, flow, regions)

    def _add_block(self, parent: Element, node: Node, flow: Flow, regions: Regions) -> None:
        part, tag = flow.drawings.part, local(node)
        if tag == "p":
            own = child(node, "pPr")
            formatting = self._styles.paragraph(own, regions, counted=child(own, "rPr/del") is None)
            paragraph = parent.add("paragraph", part.source(node), "", formatting.props, role=formatting.role)
            ParagraphReader(paragraph, formatting, flow).read(node)
        elif tag == "tbl":
            reader = TableReader(node, part, self._styles)
            reader.add(parent, lambda cell, holder, regions: self._add_blocks(cell, holder, flow, regions))
        elif tag == "sdt":
            text = "".join(map(content, descendants(child(node, "sdtContent"), "t")))
            parent.add("control", part.source(node), text, control_props(node))
        elif tag == "altChunk":
            self._problems.append("Content that Word would import on opening (altChunk) is not read")

    def _add_referred(self, paragraph: Element, reference: Node, anchor: str) -> None:
        self._add_note(paragraph, local(reference).removesuffix("Reference"), value(reference, "id"), anchor)

    def _add_note(
        self, parent: Element, kind: str, key: str | None, anchor: str, *, hidden: bool = False
    ) -> None:
        if found := self._referable.pop((kind, key), None):
            part, node = found
            if kind == "comment":
                props = {"author": value(node, "author"), "target_text": anchor}
                note = parent.add("comment", part.source(node), "", props, hidden=hidden)
            else:
                note = parent.add("note", part.source(node), role=kind)
            self._add_blocks(note, node, self._flow(part))


def _blocks(holder: Node) -> Iterator[Node]:
    for node in chosen(holder):
        yield node
        if local(node) in _WRAPPERS:
            yield from _blocks(node)


def _sections(body: Node) -> Iterator[tuple[Node | None, list[Node]]]:
    """A section's set-up is stored at its end."""
    blocks: list[Node] = []
    for node in _blocks(body):
        blocks.append(node)
        if (setup := child(node, "pPr/sectPr")) is not None:
            yield setup, blocks
            blocks = []
    yield child(body, "sectPr"), blocks
