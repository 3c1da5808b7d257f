"""Small edits to any XML tree."""

from typing import Any

from lxml import etree


def remove(*nodes: Any) -> None:
    for node in nodes:
        if node is not None and node.getparent() is not None:
            node.getparent().remove(node)


def strip_remarks(root: Any) -> Any:
    """Takes out XML comments and instructions, which the readers skip too."""
    etree.strip_tags(root, etree.Comment, etree.ProcessingInstruction)
    return root


def add_after(anchor: Any, nodes: list[Any]) -> None:
    for node in reversed(nodes):
        anchor.addnext(node)
