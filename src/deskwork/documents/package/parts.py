"""The parts of an Office file and the relationships between them."""

import posixpath
import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar, cast
from urllib.parse import unquote

from lxml import etree

from deskwork.documents.errors import Flaw
from deskwork.documents.kinds import DESCRIPTIONS
from deskwork.documents.model import Element, Props, Source, present
from deskwork.documents.package.archive import unpack
from deskwork.documents.package.nodes import RELATIONSHIPS, Node, child, children, content

T = TypeVar("T")

MAX_TREE_NODES = 3_000_000
MAX_ELEMENTS, FREE_ELEMENTS, PACKED_BYTES_PER_ELEMENT = 400_000, 60_000, 2
MAX_DECODED_PIXELS = 60_000_000

_ROOTS = {b"workbook": "xlsx", b"document": "docx", b"presentation": "pptx"}
_FIRST_TAG = re.compile(rb"<(?:[\w.-]+:)?(\w+)")
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


class Relationship(NamedTuple):
    kind: str
    target: str
    external: bool


class Package:
    def __init__(self, data: bytes, kind: str) -> None:
        self.contents = unpack(data)
        self._names = {unquote(name).lower(): name for name in self.contents}
        self._parts: dict[str, Part] = {}
        self._nodes = self._elements = 0
        self._max_elements = min(MAX_ELEMENTS, FREE_ELEMENTS + len(data) // PACKED_BYTES_PER_ELEMENT)
        self.pixels_left = MAX_DECODED_PIXELS
        main = Part(self, "").related("officeDocument")
        tag = main and _FIRST_TAG.search(main.data[:4096].replace(b"\0", b""))
        actual = _ROOTS.get(tag[1]) if tag else None
        if main is None or actual != kind:
            other = "an OpenDocument file" if "mimetype" in self.contents else "a ZIP archive"
            raise Flaw(f"is really {DESCRIPTIONS[actual] if actual else other}, not {DESCRIPTIONS[kind]}")
        if "[content_types].xml" not in self._names:
            raise Flaw("lacks its list of content types")
        self.main = main

    def part(self, name: str) -> "Part | None":
        stored = self._names.get(unquote(name).lower())
        if stored is not None and stored not in self._parts:
            self._parts[stored] = Part(self, stored)
        return None if stored is None else self._parts[stored]

    def document(self, props: Props) -> Element:
        """The element that all others go under."""
        application = content(child(Part(self, "").related_root("extended-properties"), "Application"))
        return Element(
            "document", "", present(props | {"application": application}), Source(self.main.name, 0)
        )

    def count_nodes(self, markup: bytes) -> None:
        """Accounts for markup that stays in memory as a tree."""
        self._nodes += markup.count(b"<") - markup.count(b"</") + markup.count(b"=")
        if self._nodes > MAX_TREE_NODES:
            raise Flaw(f"holds more than {MAX_TREE_NODES:,} XML nodes")

    def count_elements(self, count: int = 1) -> None:
        """Accounts for what is built, since one part may be shown many times over."""
        self._elements += count
        if self._elements > self._max_elements:
            raise Flaw(f"holds more than {self._max_elements:,} elements")


class Part:
    def __init__(self, package: Package, name: str) -> None:
        self.package = package
        self.name = name
        self.data = package.contents.get(name, b"")
        self._derived: dict[object, object] = {}

    def derived(self, make: Callable[["Part"], T]) -> T:
        """`make(self)`, worked out once however many elements use this part."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return cast(T, self._derived[make])

    @property
    def root(self) -> Node:
        return self.derived(_parse)

    @property
    def relationships(self) -> dict[str, Relationship]:
        return self.derived(_relationships)

    def source(self, node: Node) -> Source:
        self.package.count_elements()
        return Source(self.name, self.derived(_positions)[node])

    def all_related(self, kind: str) -> list["Part"]:
        links = (link for link in self.relationships.values() if link.kind == kind and not link.external)
        return [part for link in links if (part := self.package.part(link.target))]

    def related(self, kind: str) -> "Part | None":
        return next(iter(self.all_related(kind)), None)

    def related_root(self, kind: str) -> Node | None:
        part = self.related(kind)
        return part.root if part else None

    def link(self, node: Node | None, name: str = "id") -> Relationship | None:
        """The relationship that an attribute such as `r:id` names."""
        return None if node is None else self.relationships.get(node.get(RELATIONSHIPS + name, ""))

    def follow(self, node: Node | None, name: str = "id") -> "Part | None":
        link = self.link(node, name)
        return self.package.part(link.target) if link and not link.external else None


def _parse(part: Part) -> Node:
    markup = part.data
    part.package.count_nodes(markup)
    if b"purl.oclc.org" in markup[:4096]:
        markup = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", markup)
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(markup, parser)
    except etree.XMLSyntaxError as error:
        raise Flaw(f"has broken XML in {part.name}: {error.msg}") from error


def _positions(part: Part) -> dict[Node, int]:
    return {node: position for position, node in enumerate(part.root.iter("*"))}


def _relationships(part: Part) -> dict[str, Relationship]:
    folder, name = posixpath.split(part.name)
    listing = part.package.part(posixpath.join(folder, "_rels", f"{name}.rels"))
    found = {}
    for node in children(listing.root if listing else None, "Relationship"):
        target, external = node.get("Target", ""), node.get("TargetMode") == "External"
        if not external:
            target = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
        found[node.get("Id", "")] = Relationship(node.get("Type", "").rpartition("/")[2], target, external)
    return found
