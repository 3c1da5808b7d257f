"""Word's attributes, which are namespaced, and its units."""

from collections.abc import Iterator

from deskwork.documents.package.nodes import Node, child, chosen, local

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_POINTS_PER_UNIT = {"pt": 1, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12, "pi": 12}


def value(node: Node | None, name: str = "val") -> str | None:
    return None if node is None else node.get(W + name)


def setting(node: Node | None, path: str) -> str | None:
    return value(child(node, path))


def whole(node: Node | None, name: str = "val") -> int | None:
    text = value(node, name)
    return int(float(text)) if text else None


def is_on(node: Node | None) -> bool:
    return node is not None and value(node) not in ("0", "false", "off", "none")


def length(node: Node | None, name: str = "val", per_point: int = 20) -> float | None:
    """In points. Most lengths are stored in twentieths of one."""
    text = value(node, name)
    if not text or text.endswith("%"):
        return None
    unit = _POINTS_PER_UNIT.get(text[-2:])
    return round(float(text[:-2]) * unit if unit else float(text) / per_point, 2)


def unwrapped(node: Node | None, name: str) -> Iterator[Node]:
    """The children of this name, also those inside content controls."""
    for item in chosen(node):
        if local(item) == name:
            yield item
        elif local(item) in ("sdt", "sdtContent", "customXml"):
            yield from unwrapped(item, name)
