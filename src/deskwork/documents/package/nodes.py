"""Finding things in XML by local name. Every function takes a missing node, so that lookups chain."""

from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

Node: TypeAlias = etree._Element

RELATIONSHIPS = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
EMU_PER_POINT = 12_700


def local(node: Node) -> str:
    return node.tag.rpartition("}")[2]


def child(node: Node | None, path: str) -> Node | None:
    """The first node along a path such as `spPr/xfrm`."""
    for name in path.split("/"):
        if node is None:
            return None
        node = next(node.iterchildren("{*}" + name), None)
    return node


def children(node: Node | None, name: str = "*") -> Iterator[Node]:
    return iter(()) if node is None else node.iterchildren("{*}" + name)


def descendants(node: Node | None, name: str) -> Iterator[Node]:
    return iter(()) if node is None else node.iterdescendants("{*}" + name)


def first(*nodes: Node | None) -> Node | None:
    return next((node for node in nodes if node is not None), None)


def attribute(node: Node | None, name: str = "val") -> str | None:
    return None if node is None else node.get(name)


def number(node: Node | None, name: str = "val") -> float | None:
    text = attribute(node, name)
    return float(text) if text else None


def flag(node: Node | None, name: str = "val", *, default: bool = False) -> bool:
    """False without the node; `default` when the node lacks the attribute."""
    if node is None:
        return False
    text = node.get(name)
    return default if text is None else text in ("1", "true", "on")


def points(node: Node | None, name: str) -> float | None:
    """A DrawingML length."""
    length = number(node, name)
    return None if length is None else round(length / EMU_PER_POINT, 2)


def content(node: Node | None) -> str:
    return "" if node is None else node.text or ""


def chosen(node: Node | None) -> Iterator[Node]:
    """The children, with each set of alternatives replaced by the one that current Office shows."""
    for item in () if node is None else node:
        if item.tag.endswith("}AlternateContent"):
            yield from chosen(child(item, "*"))
        else:
            yield item
