"""What one `rPr` or `pPr` states. A property that it turns off is False, so that it overrides."""

from collections.abc import Iterable

from deskwork.documents.docx.markup import is_on, length, value, whole
from deskwork.documents.drawing.theme import Theme, tinted
from deskwork.documents.model import Props
from deskwork.documents.package.nodes import Node, child, children, first, local

TOGGLES = {"b": "bold", "i": "italic", "strike": "strike", "vanish": "vanish"}
ALIGNMENTS = {"start": "left", "end": "right", "both": "justify", "distribute": "justify"}
SIDES = ("top", "bottom", "left", "right")

_THEME_COLORS = {
    **{f"{name}{n}": f"dk{n}" for name in ("text", "dark") for n in (1, 2)},
    **{f"{name}{n}": f"lt{n}" for name in ("background", "light") for n in (1, 2)},
    "hyperlink": "hlink",
    "followedHyperlink": "folHlink",
}
_HIGHLIGHTS = {
    "yellow": "FFFF00",
    "green": "00FF00",
    "cyan": "00FFFF",
    "magenta": "FF00FF",
    "blue": "0000FF",
    "red": "FF0000",
    "darkBlue": "000080",
    "darkCyan": "008080",
    "darkGreen": "008000",
    "darkMagenta": "800080",
    "darkRed": "800000",
    "darkYellow": "808000",
    "darkGray": "808080",
    "lightGray": "C0C0C0",
    "black": "000000",
    "white": "FFFFFF",
}
_SWITCHES = {
    "keepNext": "keep_with_next",
    "keepLines": "keep_together",
    "pageBreakBefore": "page_break_before",
}
_INDENTS = {"left": "indent_left", "start": "indent_left", "right": "indent_right", "end": "indent_right"}


def run_props(holder: Node | None, theme: Theme) -> Props:
    props: Props = {}
    for node in children(holder):
        tag = local(node)
        if tag in TOGGLES:
            props[TOGGLES[tag]] = is_on(node)
        elif tag == "rFonts":
            props |= _fonts(node, theme)
        elif tag == "sz":
            props["size"] = length(node, per_point=2)
        elif tag == "color":
            props["color"] = _color(node, theme, "val", "themeColor", "theme") or "000000"
        elif tag == "u":
            props["underline"] = value(node) not in (None, "none")
        elif tag == "highlight":
            props["highlight"] = _HIGHLIGHTS.get(value(node) or "", False)
        elif tag == "shd":
            props["shading"] = shading(node, theme)
        elif tag == "vertAlign":
            props["script"] = value(node) != "baseline" and value(node)
        elif tag in ("caps", "smallCaps", "dstrike"):
            props[{"caps": "caps", "smallCaps": "small_caps", "dstrike": "double_strike"}[tag]] = is_on(node)
    return props


def paragraph_props(holder: Node | None, theme: Theme) -> Props:
    props: Props = {}
    for node in children(holder):
        tag = local(node)
        if tag in _SWITCHES:
            props[_SWITCHES[tag]] = is_on(node)
        elif tag == "jc":
            props["align"] = ALIGNMENTS.get(value(node) or "", value(node))
        elif tag == "spacing":
            props |= _spacing(node)
        elif tag == "ind":
            props |= _indents(node)
        elif tag == "shd":
            props["fill"] = shading(node, theme)
        elif tag == "pBdr":
            props |= borders(node, theme, SIDES)
        elif tag == "outlineLvl":
            props["outline_level"] = (whole(node) or 0) < 9 and (whole(node) or 0) + 1
        elif tag == "numPr":
            props |= {f"_{local(item)}": whole(item) for item in node if local(item) in ("numId", "ilvl")}
        elif tag == "tabs":
            props |= {
                f"_tab {length(tab, 'pos')}": value(tab) not in ("clear", "num") and _tab(tab) for tab in node
            }
    return props


def shading(node: Node | None, theme: Theme) -> str | bool:
    if value(node) == "solid":
        return _color(node, theme, "color", "themeColor", "theme") or "000000"
    return (value(node) != "nil" and _color(node, theme, "fill", "themeFill", "themeFill")) or False


def borders(holder: Node | None, theme: Theme, sides: Iterable[str]) -> Props:
    props: Props = {}
    for side in sides if holder is not None else ():
        node = first(child(holder, side), child(holder, {"left": "start", "right": "end"}.get(side, side)))
        if node is not None:
            drawn = value(node) not in ("nil", "none")
            props[f"border_{side}"] = drawn and (length(node, "sz", 8) or 0.25)
            props[f"border_{side}_color"] = drawn and (
                _color(node, theme, "color", "themeColor", "theme") or "000000"
            )
    return props


def _color(node: Node | None, theme: Theme, plain: str, themed: str, prefix: str) -> str | None:
    name, stated = value(node, themed), (value(node, plain) or "auto").lstrip("#").upper()
    base = name and theme.named(_THEME_COLORS.get(name, name))
    if not base:
        return None if stated == "AUTO" else stated
    lighter, darker = (int(value(node, prefix + change) or "FF", 16) / 255 for change in ("Tint", "Shade"))
    color = tinted(base, 1 - lighter if lighter < 1 else darker - 1)
    # Word saves its own rounding of a tint beside it, which is the figure that people see in its dialogs.
    agrees = len(stated) == 6 and all(
        abs(a - b) <= 2 for a, b in zip(*map(bytes.fromhex, (color, stated)), strict=True)
    )
    return stated if agrees else color


def _fonts(node: Node, theme: Theme) -> Props:
    props: Props = {}
    for name, slot in (("font", "ascii"), ("east_asian_font", "eastAsia")):
        themed = value(node, f"{slot}Theme")
        key = themed and ("+mj" if "major" in themed else "+mn") + ("-ea" if "East" in themed else "-lt")
        if font := theme.font(key) or value(node, slot):
            props[name] = font
    return props


def _spacing(node: Node) -> Props:
    props: Props = {
        f"space_{side}": length(node, side) or False for side in ("before", "after") if value(node, side)
    }
    for side in ("before", "after"):
        if (lines := length(node, f"{side}Lines", 100)) is not None:
            props[f"space_{side}_lines"] = lines or False
    if value(node, "line"):
        rule = value(node, "lineRule") or "auto"
        props["line_spacing"] = rule == "auto" and length(node, "line", 240)
        props["line_height"] = rule == "exact" and length(node, "line")
        props["min_line_height"] = rule == "atLeast" and length(node, "line")
    return props


def _indents(node: Node) -> Props:
    props: Props = {name: length(node, side) or False for side, name in _INDENTS.items() if value(node, side)}
    if value(node, "hanging") or value(node, "firstLine"):
        props["indent_first"] = -(length(node, "hanging") or 0) or length(node, "firstLine") or False
    if value(node, "firstLineChars"):
        props["indent_first_chars"] = length(node, "firstLineChars", 100) or False
    return props


def _tab(node: Node) -> tuple[float, str, str]:
    kind = value(node) or "left"
    return length(node, "pos") or 0, ALIGNMENTS.get(kind, kind), value(node, "leader") or "none"
