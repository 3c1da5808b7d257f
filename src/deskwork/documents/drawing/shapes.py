"""Shapes, groups, connectors, pictures and frames, which are written alike in all three formats."""

from collections.abc import Callable

from deskwork.documents.drawing.charts import ChartReader, Lookup
from deskwork.documents.drawing.geometry import BOX, Frame
from deskwork.documents.drawing.paint import fill_props, line_props
from deskwork.documents.drawing.pictures import digest, embedded_picture
from deskwork.documents.drawing.tables import ANCHORS, fill_table
from deskwork.documents.drawing.text import Layer, TextReader
from deskwork.documents.drawing.theme import Theme
from deskwork.documents.model import Element, Props, present
from deskwork.documents.package.nodes import (
    Node,
    attribute,
    child,
    chosen,
    content,
    descendants,
    first,
    flag,
    local,
    number,
)
from deskwork.documents.package.parts import Part

#: Takes a shape's own frame to its place on the page.
Placing = Callable[[Frame | None], Frame | None]

_KINDS = {
    **dict.fromkeys(("sp", "wsp", "graphicFrame", "inline", "anchor"), "shape"),
    **dict.fromkeys(("grpSp", "wgp", "wpc", "lockedCanvas"), "group"),
    "cxnSp": "connector",
    "pic": "picture",
}
_LINES = {"line": "line", "straightConnector": "line", "bentConnector": "elbow", "curvedConnector": "curve"}
_FITS = {"normAutofit": "shrink", "spAutoFit": "resize"}


class ShapeReader:
    """Reads the drawings of one part. Slides and Word documents extend it with what they add."""

    def __init__(self, part: Part, theme: Theme, lookup: Lookup | None = None) -> None:
        self.part, self.theme, self._lookup = part, theme, lookup
        self.text = TextReader(part, theme, self.link_props)
        self.by_id: dict[str | None, Element] = {}
        self._connectors: list[tuple[Element, Node | None]] = []

    def add(self, parent: Element, node: Node, placing: Placing = lambda frame: frame) -> Element | None:
        kind = _KINDS.get(local(node))
        if kind is None:
            return None
        lineage = [node, *self.ancestry(node)]
        holders = [first(child(item, "spPr"), child(item, "grpSpPr"), item) for item in lineage]
        transform = first(*(child(holder, "xfrm") for holder in holders))
        frame = placing(Frame.of(transform))
        label = first(child(node, "cNvPr"), child(node, "docPr"), child(node, "*/cNvPr"))
        element = parent.add(kind, self.part.source(node), "", frame.props() if frame else {})
        self.label(element, label)
        if kind == "group":
            self._fill_group(element, node, frame, Frame.of(transform, "chOff", "chExt"))
        elif (data := child(node, "graphic/graphicData")) is not None:
            self._fill_frame(element, data)
        else:
            self._fill_drawn(element, lineage, holders, frame)
        return element

    def label(self, element: Element, node: Node | None) -> None:
        if node is None:
            return
        self.by_id[node.get("id")] = element
        element.props |= present({"id": node.get("id"), "name": node.get("name"), "alt": node.get("descr")})
        if flag(node, "hidden"):
            for hidden in (element, *element.descendants()):
                hidden.hidden = True
        link = child(node, "hlinkClick")
        if link is not None and (props := self.link_props(link)):
            element.add("link", self.part.source(link), "", props)

    def join_connectors(self) -> None:
        """Names the shapes that connectors are glued to, once all of them have been read."""
        for connector, node in self._connectors:
            for end, tag in (("start", "stCxn"), ("end", "endCxn")):
                if (glue := child(node, tag)) is not None:
                    connector.props |= self.pointer(end, glue.get("id"))
                    connector.implied |= {f"{end}_x", f"{end}_y"}

    def pointer(self, prefix: str, identity: str | None) -> Props:
        shape = self.by_id.get(identity)
        if shape is None:
            return {}
        lines = (part.text for part in shape.descendants() if part.kind == "paragraph")
        return present({f"{prefix}_id": identity, f"{prefix}_text": "\n".join(filter(None, lines))})

    def ancestry(self, node: Node) -> list[Node]:
        """The shapes that this one inherits from, nearest first."""
        return []

    def text_layers(self, lineage: list[Node]) -> list[Layer]:
        style = child(lineage[0], "style/fontRef") if lineage else None
        font = {"major": "+mj-lt", "minor": "+mn-lt"}.get(attribute(style, "idx") or "")
        return [present({"color": self.theme.color(style), "font": self.theme.font(font)})]

    def add_text(self, element: Element, lineage: list[Node]) -> None:
        self.text.add_paragraphs(element, child(lineage[0], "txBody"), self.text_layers(lineage))

    def link_props(self, node: Node) -> Props:
        link = self.part.link(node)
        return {"url": link.target} if link else {}

    def _fill_group(self, group: Element, node: Node, frame: Frame | None, canvas: Frame | None) -> None:
        group.implied = BOX  # It is whatever holds the members.
        for member in chosen(node):
            self.add(
                group, member, lambda own: own.within(frame, canvas) if own and frame and canvas else own
            )

    def _fill_frame(self, element: Element, data: Node) -> None:
        if (table := child(data, "tbl")) is not None:
            element.kind = "table"
            fill_table(element, table, self.part, self.theme, self.text, self.text_layers([]))
        elif chart := self.part.follow(child(data, "chart")):
            element.kind = "chart"
            ChartReader(chart, self.theme, self._lookup).fill(element)
        elif diagram := self.part.follow(child(data, "relIds"), "dm"):
            element.role = "diagram"
            for body in descendants(diagram.root, "pt"):
                for line in descendants(body, "p"):
                    if text := "".join(map(content, descendants(line, "t"))):
                        element.add("paragraph", diagram.source(line), text, role="body")
        elif (embedded := next(descendants(data, "oleObj"), None)) is not None:
            element.kind, element.role = "media", "object"
            element.props |= present({"program": embedded.get("progId")})

    def _fill_drawn(
        self, element: Element, lineage: list[Node], holders: list[Node | None], frame: Frame | None
    ) -> None:
        node = lineage[0]
        outline = first(*(child(holder, tag) for holder in holders for tag in ("prstGeom", "custGeom")))
        geometry = "rect" if outline is None else outline.get("prst", "custom")
        line = _LINES.get(geometry.rstrip("12345"))
        props = line_props(holders, child(node, "style/lnRef"), self.theme) | {"geometry": line or geometry}
        if element.kind == "connector" or line:
            element.kind = "connector"
            props |= frame.ends() if frame else {}
            self._connectors.append((element, first(child(node, "*/cNvCxnSpPr"), child(node, "cNvCnPr"))))
        else:
            props |= fill_props(holders, child(node, "style/fillRef"), self.theme)
        picture = first(child(node, "blipFill"), child(holders[0], "blipFill"))
        if picture is not None:
            props |= self.picture_props(picture)
        for role in ("audio", "video"):
            if (media := child(node, f"*/nvPr/{role}File")) is not None:
                element.kind, element.role = "media", role
                embedded = child(node, "*/nvPr/extLst/ext/media")
                stored = self.part.follow(embedded, "embed") or self.part.follow(media, "link")
                props["media_fingerprint"] = stored and stored.derived(_media_digest)
        element.props |= present(props | _box_props(lineage))
        self.add_text(element, lineage)
        element.implied = _implied(element, holders)

    def picture_props(self, fill: Node) -> Props:
        blip, cut = child(fill, "blip"), child(fill, "srcRect")
        stored, linked = self.part.follow(blip, "embed"), self.part.link(blip, "link")
        crop = tuple(round((number(cut, side) or 0) / 100_000, 3) for side in "ltrb")
        shown = stored.derived(embedded_picture) if stored else {}
        return shown | {"crop": any(crop) and crop, "url": linked and linked.target}


def _implied(element: Element, holders: list[Node | None]) -> frozenset[str]:
    props, names = element.props, set()
    if not any(attribute(child(holder, "ln"), "w") for holder in holders):
        names.add("line_width")
    if element.kind == "connector":  # It is its ends that count, and a glued end follows its shape.
        names |= BOX | {"flip_h", "flip_v"}
    elif not any(paragraph.text for paragraph in element.children):
        names |= {"valign", "wrap"}
    else:
        fitted = props.get("autofit") == "resize"
        if fitted:
            names.add("height")
        if not props.get("wrap") and (fitted or not props.keys() & {"fill", "line_color"}):
            names |= {"width", "height"}
    return frozenset(names)


def _media_digest(part: Part) -> str:
    return digest(part.data)


def _box_props(lineage: list[Node]) -> Props:
    """How a shape holds its text."""
    boxes = [first(child(node, "txBody/bodyPr"), child(node, "bodyPr")) for node in lineage]
    if boxes[0] is None:
        return {}

    def stated(name: str) -> str | None:
        return next((value for box in boxes if (value := attribute(box, name))), None)

    fit = first(*(child(box, tag) for box in boxes for tag in (*_FITS, "noAutofit")))
    return {
        "valign": ANCHORS.get(stated("anchor") or "t"),
        "wrap": stated("wrap") != "none",
        "autofit": None if fit is None else _FITS.get(local(fit)),
    }
