"""A document's styles and lists. A usual style that it lacks is taken from the house template."""

import re
from copy import deepcopy
from functools import cache
from io import BytesIO
from typing import Any

from docx import Document
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.parts.numbering import NumberingPart

from deskwork.apps.editing.nodes import remove
from deskwork.apps.word.nodes import every, find, make, put
from deskwork.config.errors import did_you_mean
from deskwork.documents.build import Report
from deskwork.documents.docx.markup import W, setting, value
from deskwork.language.codes import Lang
from deskwork.world import ToolError

MAX_NEW_LISTS = 200


@cache
def house_document(lang: Lang) -> bytes:
    return Report([], lang=lang).render()


class Styles:
    def __init__(self, main: Any) -> None:
        self._main, self._root = main, main.styles.element
        self._lists_made = 0
        self._named = {(setting(node, "name") or "").lower(): node for node in every(self._root, "style")}

    def names(self, kind: str) -> list[str]:
        names = (setting(node, "name") or "" for node in self._named.values() if value(node, "type") == kind)
        return [name[:1].upper() + name[1:] for name in names]

    def has(self, name: str) -> bool:
        return name.lower() in self._named

    def key(self, name: str, kind: str = "paragraph") -> str:
        return value(self.node(name, kind), "styleId") or ""

    def node(self, name: str, kind: str = "paragraph") -> Any:
        node = self.usual(name)
        if node is None or value(node, "type") != kind:
            near = did_you_mean(name, self.names(kind)) or " word_read lists the styles."
            raise ToolError(f"There is no {kind} style {name!r}.{near}")
        return node

    def usual(self, name: str) -> Any:
        """The document's own style of this name, or else the house one, or else None."""
        name = name.lower()
        if name in self._named:
            return self._named[name]
        deep = re.fullmatch("(heading|toc) ([4-9])", name)
        model = _house_styles().get(f"{deep[1]} 3" if deep else name)
        if model is None:
            return None
        style = self.add(name if deep else setting(model, "name") or name, value(model, "type") or "")
        style.extend(
            deepcopy(node) for node in model if node.tag not in (W + "name", W + "basedOn", W + "qFormat")
        )
        remove(*every(style, "rFonts"))  # The document's own fonts suit it better.
        if deep and deep[1] == "heading":
            put(style, "pPr/outlineLvl", val=int(deep[2]) - 1)
        elif deep:
            put(style, "pPr/ind", left=240 * (int(deep[2]) - 1))
        return style

    def add(self, name: str, kind: str) -> Any:
        taken = {value(node, "styleId") for node in every(self._root, "style")}
        key = re.sub("[^A-Za-z0-9]", "", name.title()) or "Style"
        key = next(key + suffix for n in range(len(taken) + 1) if key + (suffix := str(n or "")) not in taken)
        style = self._named[name.lower()] = make("style", make("name", val=name), type=kind, styleId=key)
        defaults = (node for node in self._named.values() if value(node, "default") in ("1", "true"))
        if (base := next((node for node in defaults if value(node, "type") == kind), None)) is not None:
            put(style, "basedOn", val=value(base, "styleId"))
        put(style, "qFormat")
        self._root.append(style)
        return style

    def rebase(self, style: Any, name: str) -> None:
        base = self.node(name, value(style, "type") or "")
        by_key = {value(node, "styleId"): node for node in self._named.values()}
        ancestor = base
        for _ in by_key:
            if ancestor is style:
                raise ToolError(f"A style cannot be based on itself, as it would be through {name!r}.")
            ancestor = by_key.get(setting(ancestor, "basedOn"))
        put(style, "basedOn", val=value(base, "styleId"))

    def new_list(self, *, numbered: bool) -> int:
        """Each list has a definition of its own, so that its numbers start again."""
        self._lists_made += 1
        if self._lists_made > MAX_NEW_LISTS:
            raise ToolError(f"One call begins at most {MAX_NEW_LISTS} lists.")
        root = self._numbering()
        schemes, lists = root.findall(W + "abstractNum"), root.findall(W + "num")
        scheme, key = _unused(schemes, "abstractNumId"), _unused(lists, "numId")
        definition = make("abstractNum", *(_level(n, numbered) for n in range(9)), abstractNumId=scheme)
        position = len(root.findall(W + "numPicBullet")) + len(schemes)
        root.insert(position, definition)
        root.insert(position + 1 + len(lists), make("num", make("abstractNumId", val=scheme), numId=key))
        return key

    def list_of(self, paragraph: Any) -> str | None:
        key = setting(paragraph, "pPr/pStyle")
        style = next((node for node in self._named.values() if value(node, "styleId") == key), None)
        return setting(paragraph, "pPr/numPr/numId") or setting(style, "pPr/numPr/numId")

    def has_level(self, key: object, level: int) -> bool:
        root = self._numbering()
        named = (node for node in root.findall(W + "num") if value(node, "numId") == str(key))
        scheme = setting(next(named, None), "abstractNumId")
        schemes = (node for node in root.findall(W + "abstractNum") if value(node, "abstractNumId") == scheme)
        return any(value(node, "ilvl") == str(level - 1) for one in schemes for node in every(one, "lvl"))

    def _numbering(self) -> Any:
        try:
            return self._main.part_related_by(RELATIONSHIP_TYPE.NUMBERING).element
        except KeyError:
            name, root = PackURI("/word/numbering.xml"), make("numbering")
            part = NumberingPart(name, CONTENT_TYPE.WML_NUMBERING, root, self._main.package)
            self._main.relate_to(part, RELATIONSHIP_TYPE.NUMBERING)
            return root


@cache
def _house_styles() -> dict[str, Any]:
    root = Document(BytesIO(house_document("en"))).styles.element
    return {(value(find(node, "name")) or "").lower(): node for node in every(root, "style")}


def _unused(nodes: list[Any], name: str) -> int:
    return max((int(key) for node in nodes if (key := value(node, name) or "").isdecimal()), default=0) + 1


def _level(depth: int, numbered: bool) -> Any:
    return make(
        "lvl",
        make("start", val=1),
        make("numFmt", val="decimal" if numbered else "bullet"),
        make("lvlText", val=f"%{depth + 1}." if numbered else "•–"[depth % 2]),
        make("pPr", make("ind", left=480 + 360 * depth, hanging=340)),
        ilvl=depth,
    )
