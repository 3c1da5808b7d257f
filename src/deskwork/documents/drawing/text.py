"""Paragraphs in shapes and slide tables, with what they inherit from layouts, masters and themes."""

from collections.abc import Callable, Sequence

from deskwork.documents.drawing.paint import fill_color, stated_fill
from deskwork.documents.drawing.theme import Theme
from deskwork.documents.model import Element, Props, Span, present
from deskwork.documents.package.nodes import (
    Node,
    attribute,
    child,
    children,
    chosen,
    content,
    descendants,
    flag,
    local,
    number,
    points,
)
from deskwork.documents.package.parts import Part
from deskwork.documents.spans import Marks, set_spans

#: A list style, which has properties for each level, or properties that hold for all levels.
Layer = Node | Props | None

_ALIGNMENTS = {"l": "left", "ctr": "center", "r": "right", "just": "justify", "dist": "justify"}
_PLAIN_RUN: Props = {"size": 18.0}


class TextReader:
    def __init__(self, part: Part, theme: Theme, link: Callable[[Node], Props]) -> None:
        self._part, self._theme, self._link = part, theme, link
        self._levels: dict[tuple[Node, int], tuple[Props, Props]] = {}

    def add_paragraphs(self, parent: Element, body: Node | None, inherited: Sequence[Layer]) -> None:
        """`inherited` runs from the most general layer to the most specific."""
        layers = [*inherited, child(body, "lstStyle")]
        for node in children(body, "p"):
            own = child(node, "pPr")
            level = int(number(own, "lvl") or 0) + 1
            layout: Props = {"align": "left", "line_spacing": 1.0}
            look = _PLAIN_RUN | {"font": self._theme.font("+mn-lt"), "color": self._theme.named("tx1")}
            for layer in layers:
                if isinstance(layer, dict):
                    look |= layer
                elif layer is not None:
                    more_layout, more_look = self._level(layer, level)
                    layout, look = layout | more_layout, look | more_look
            layout |= _paragraph_props(own) | {"level": level}
            role = "list_item" if layout.get("list") else "body"
            self._add_runs(
                parent.add("paragraph", self._part.source(node), "", layout, role=role), node, look
            )

    def _add_runs(self, paragraph: Element, node: Node, look: Props) -> None:
        runs, marks = [], Marks(paragraph)
        for run in chosen(node):
            kind = local(run)
            if kind not in ("r", "br", "fld", "m"):
                continue
            text = "\n" if kind == "br" else "".join(map(content, descendants(run, "t")))
            own, over = child(run, "rPr"), []
            stated = self._run_props(own)
            if kind == "fld":
                role = stated["field"] = "page" if run.get("type") == "slidenum" else "date"
                over.append(paragraph.add("field", self._part.source(run), role=role))
            if (link := child(own, "hlinkClick")) is not None:
                over.append(marks.mark("link", self._part.source(link), self._link(link)))
            marks.write(text, over)
            runs.append(Span(text, present(look | stated)))
        set_spans(paragraph, runs, present(look | self._run_props(child(node, "endParaRPr"))))
        for name in ("space_before", "space_after"):
            if lines := paragraph.props.pop(f"{name}_lines", None):
                paragraph.props[name] = round(lines * paragraph.props.get("size", 0), 2)
        self._part.package.count_elements(len(node) // 5 + len(paragraph.text) // 500)

    def _level(self, style: Node, level: int) -> tuple[Props, Props]:
        if (style, level) not in self._levels:
            node = child(style, f"lvl{level}pPr")
            self._levels[style, level] = _paragraph_props(node), self._run_props(child(node, "defRPr"))
        return self._levels[style, level]

    def _run_props(self, node: Node | None) -> Props:
        if node is None:
            return {}
        size, raised, fill = number(node, "sz"), attribute(node, "baseline"), stated_fill([node])
        height = float((raised or "0").rstrip("%"))
        stated = {
            "size": size and size / 100,
            "bold": node.get("b") and flag(node, "b"),
            "italic": node.get("i") and flag(node, "i"),
            "underline": node.get("u") and node.get("u") != "none",
            "strike": node.get("strike") and node.get("strike") != "noStrike",
            "caps": node.get("cap") and node.get("cap") != "none" and node.get("cap"),
            "script": raised and height != 0 and ("superscript" if height > 0 else "subscript"),
            "color": None if fill is None else fill_color(fill, self._theme) or False,
            "highlight": self._theme.color(child(node, "highlight")),
            "font": self._theme.font(attribute(child(node, "latin"), "typeface")),
            "east_asian_font": self._theme.font(attribute(child(node, "ea"), "typeface")),
        }
        if child(node, "hlinkClick") is not None:
            stated |= {"color": self._theme.named("hlink"), "underline": True}
        return {name: value for name, value in stated.items() if value is not None}


def _paragraph_props(node: Node | None) -> Props:
    if node is None:
        return {}
    stated: Props = {"align": _ALIGNMENTS.get(node.get("algn", ""))}
    for name, key in (("indent_left", "marL"), ("indent_first", "indent")):
        stated[name] = node.get(key) and (points(node, key) or False)
    for item in node:
        kind = local(item)
        if kind in ("lnSpc", "spcBef", "spcAft"):
            stated |= _spacing(kind, item)
        elif kind in ("buNone", "buChar", "buBlip", "buAutoNum"):
            stated["list"] = kind != "buNone" and ("decimal" if kind == "buAutoNum" else "bullet")
            stated["label"] = item.get("char") or False
    return {name: value for name, value in stated.items() if value is not None}


def _spacing(kind: str, node: Node) -> Props:
    exact = (number(child(node, "spcPts")) or 0) / 100
    text = attribute(child(node, "spcPct")) or "0"
    lines = float(text.rstrip("%")) / (100 if "%" in text else 100_000)
    if kind == "lnSpc":
        return {"line_spacing": lines or False, "line_height": exact or False}
    name = "space_before" if kind == "spcBef" else "space_after"
    return {name: exact or False, f"{name}_lines": lines or False}
