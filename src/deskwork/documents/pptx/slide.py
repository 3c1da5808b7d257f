"""The shapes of a slide, with what its placeholders inherit from the layout and the master."""

import re
from collections.abc import Mapping

from deskwork.documents.drawing.paint import fill_props
from deskwork.documents.drawing.shapes import Placing, ShapeReader
from deskwork.documents.drawing.text import Layer
from deskwork.documents.drawing.theme import Theme
from deskwork.documents.model import Element, Props, present
from deskwork.documents.package.nodes import Node, attribute, child, chosen, first
from deskwork.documents.package.parts import Part

#: The properties of a link to each slide, by the name of the slide's part.
SlideLinks = Mapping[str, Props]

_ROLES = {
    "ctrTitle": "title",
    "subTitle": "subtitle",
    "obj": "body",
    "dt": "date",
    "ftr": "footer",
    "hdr": "header",
    "sldNum": "slide_number",
    "pic": "picture",
    "tbl": "table",
}
_OWN_MASTER_SHAPE = ("title", "date", "footer", "header", "slide_number", "sldImg")


def shapes_of(part: Part) -> list[Node]:
    return list(chosen(child(part.root, "cSld/spTree")))


def placeholder(node: Node) -> Node | None:
    return child(node, "*/nvPr/ph")


def placeholder_role(node: Node) -> str | None:
    mark = placeholder(node)
    return None if mark is None else _ROLES.get(mark.get("type", "obj"), mark.get("type"))


class SlideReader(ShapeReader):
    def __init__(self, part: Part, layout: Part | None, master: Part | None, links: SlideLinks) -> None:
        overrides = (child(owner.root, "clrMapOvr/overrideClrMapping") for owner in (part, layout) if owner)
        color_map = first(*overrides, child(master.root if master else None, "clrMap"))
        super().__init__(part, Theme.of(master).mapped(color_map))
        self._layout, self._master, self._links = layout, master, links

    def add(self, parent: Element, node: Node, placing: Placing = lambda frame: frame) -> Element | None:
        element = super().add(parent, node, placing)
        if element and (role := placeholder_role(node)):
            element.role = element.role or role
            element.props["placeholder"] = True
            for paragraph in element.children:
                if paragraph.kind == "paragraph" and role != "body":
                    paragraph.role = role
                if role in ("footer", "date", "slide_number"):
                    paragraph.implied = frozenset({"align"})
        return element

    def background(self) -> Props:
        owners = (owner for owner in (self.part, self._layout, self._master) if owner)
        node = first(*(child(owner.root, "cSld/bg") for owner in owners))
        props = fill_props([child(node, "bgPr")], child(node, "bgRef"), self.theme)
        return present(props) or {"fill": self.theme.named("bg1") if node is None else "FFFFFF"}

    def ancestry(self, node: Node) -> list[Node]:
        role = placeholder_role(node)
        if role is None:
            return []
        index = attribute(placeholder(node), "idx") or "0"
        offered = self._layout.derived(_placeholders) if self._layout else []
        same_index = [shape for shape in offered if (attribute(placeholder(shape), "idx") or "0") == index]
        same_role = (shape for shape in same_index + offered if placeholder_role(shape) == role)
        on_layout = first(*same_role) if role in _OWN_MASTER_SHAPE else first(*same_index, *same_role)
        family = role if role in _OWN_MASTER_SHAPE else "body"
        on_master = self._master.derived(_placeholders) if self._master else []
        found = (on_layout, first(*(shape for shape in on_master if placeholder_role(shape) == family)))
        return [shape for shape in found if shape is not None]

    def text_layers(self, lineage: list[Node]) -> list[Layer]:
        role = placeholder_role(lineage[0]) if lineage else None
        master = self._master.root if self._master else None
        if role == "title":
            base = child(master, "txStyles/titleStyle")
        elif role and role not in _OWN_MASTER_SHAPE:
            base = first(child(master, "txStyles/bodyStyle"), child(master, "notesStyle"))
        else:
            base = child(self.part.package.main.root, "defaultTextStyle")
        inherited = (child(shape, "txBody/lstStyle") for shape in reversed(lineage[1:]))
        return [base, *inherited, *super().text_layers(lineage)]

    def link_props(self, node: Node) -> Props:
        link = self.part.link(node)
        if jump := re.search(r"jump=(\w+?)(slide)?$", node.get("action", "")):
            return {"jump": jump[1]}
        if link and link.target in self._links:
            return self._links[link.target]
        return super().link_props(node)


def _placeholders(part: Part) -> list[Node]:
    return [shape for shape in shapes_of(part) if placeholder(shape) is not None]
