"""The parts of a workbook's archive, open to change."""

import io
import posixpath
from collections.abc import Iterator
from copy import deepcopy
from itertools import count
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from lxml import etree

from deskwork.apps.excel.stored.markup import MAIN, remove
from deskwork.documents.package.nodes import RELATIONSHIPS, Node, children
from deskwork.documents.package.parts import Package, Part

OFFICE = "application/vnd.openxmlformats-officedocument."
LINK_ID = f"{RELATIONSHIPS}id"

_TYPES = "[Content_Types].xml"
_LINKS = "http://schemas.openxmlformats.org/package/2006/relationships"


class Parts:
    def __init__(self, data: bytes) -> None:
        self._package = Package(data, "xlsx")
        self.contents = self._package.contents
        self.main = self._package.main.name
        self._trees: dict[str, Node] = {}

    def tree(self, name: str) -> Node:
        """The part's XML. What is done to it is saved."""
        if name not in self._trees:
            self._trees[name] = Part(self._package, name).root
        return self._trees[name]

    def add(self, pattern: str, content: bytes | str, content_type: str) -> str:
        """Stores a new part under the first free name like `xl/tables/table{}.xml`."""
        taken = {name.lower() for name in self.contents}
        name = next(name for name in map(pattern.format, count(1)) if name.lower() not in taken)
        self.contents[name] = content.encode() if isinstance(content, str) else content
        types = self.tree(_TYPES)
        etree.SubElement(
            types, types.tag.replace("Types", "Override"), PartName=f"/{name}", ContentType=content_type
        )
        return name

    def copy(self, source: str, target: str) -> None:
        """Over a part in the same folder. Both then lead to the same other parts."""
        for old, new in ((source, target), (_links_of(source), _links_of(target))):
            if old in self.contents:
                self.contents[new], self._trees[new] = self.contents[old], deepcopy(self.tree(old))

    def add_xml(self, pattern: str, root: str, kind: str) -> str:
        markup = f'<{root} xmlns="{MAIN}" xmlns:r="{RELATIONSHIPS[1:-1]}"/>'
        return self.add(pattern, markup, f"{OFFICE}spreadsheetml.{kind}+xml")

    def link(self, source: str, target: str, kind: str) -> str:
        """Relates two parts, and returns the relationship's id."""
        self.contents.setdefault(_links_of(source), f'<Relationships xmlns="{_LINKS}"/>'.encode())
        links = self.tree(_links_of(source))
        taken = {link.get("Id") for link in links}
        key = next(key for key in map("rId{}".format, count(1)) if key not in taken)
        path = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{source}"))
        etree.SubElement(
            links, f"{{{_LINKS}}}Relationship", Id=key, Type=f"{RELATIONSHIPS[1:-1]}/{kind}", Target=path
        )
        return key

    def related(self, source: str, *kinds: str) -> list[str]:
        return [
            name for link, name in self._links(source) if link.get("Type", "").rpartition("/")[2] in kinds
        ]

    def follow(self, source: str, node: Node | None) -> str | None:
        key = None if node is None else node.get(LINK_ID)
        return next((name for link, name in self._links(source) if link.get("Id") == key), None)

    def unlink(self, source: str, target: str) -> None:
        """Also deletes the target and all below it, but for what is still in use."""
        before = self._reachable()
        for link, name in list(self._links(source)):
            if name == target:
                remove(link)
        for name in before - self._reachable():
            for gone in (name, _links_of(name)):
                self.contents.pop(gone, None)
            for entry in list(children(self.tree(_TYPES), "Override")):
                if entry.get("PartName") == f"/{name}":
                    remove(entry)

    def packed(self) -> bytes:
        file = io.BytesIO()
        with ZipFile(file, "w") as archive:
            for name, content in self.contents.items():
                if name in self._trees:
                    content = etree.tostring(self._trees[name], xml_declaration=True, encoding="UTF-8")
                archive.writestr(ZipInfo(name), content, ZIP_DEFLATED, 3)
        return file.getvalue()

    def _links(self, source: str) -> Iterator[tuple[Node, str]]:
        if _links_of(source) not in self.contents:
            return
        for link in self.tree(_links_of(source)):
            path = posixpath.join(posixpath.dirname(source), link.get("Target", ""))
            name = posixpath.normpath(path).lstrip("/")
            if name not in self.contents and (respelt := self._package.part(name)):
                name = respelt.name
            if link.get("TargetMode") != "External" and name in self.contents:
                yield link, name

    def _reachable(self) -> set[str]:
        found, waiting = set[str](), [""]
        while waiting:
            new = {name for _, name in self._links(waiting.pop())} - found
            found |= new
            waiting += new
        return found


def _links_of(name: str) -> str:
    folder, file = posixpath.split(name)
    return posixpath.join(folder, "_rels", f"{file}.rels")
