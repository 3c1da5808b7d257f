"""The look of a cell, from its index in the workbook's styles."""

from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.styles.numbers import BUILTIN_FORMATS

from deskwork.documents.drawing.theme import Theme, tinted
from deskwork.documents.model import Props, present
from deskwork.documents.package.nodes import Node, attribute, child, children, first, flag, number
from deskwork.documents.package.parts import Part

_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)), "hlink", "folHlink")
_FORMATS = {
    **BUILTIN_FORMATS,
    # Chinese, Japanese and Korean Excel have built-in dates and times of their own.
    **dict.fromkeys([*range(27, 32), 36, *range(50, 55), 57, 58], 'yyyy"年"m"月"d"日"'),
    **dict.fromkeys([*range(32, 36), 55, 56], 'h"时"mm"分"'),
}
_BORDER_WIDTHS = {"hair": 0.25, "thick": 2.25, "double": 2.25}


class Styles:
    def __init__(self, workbook: Part, theme: Theme) -> None:
        root = workbook.related_root("styles")
        self._theme = theme
        self._formats = _FORMATS | {
            int(node.get("numFmtId", 0)): node.get("formatCode", "")
            for node in children(child(root, "numFmts"))
        }
        palette = [node.get("rgb", "") for node in children(child(root, "colors/indexedColors"))]
        self._palette = dict(enumerate(palette or COLOR_INDEX[:64]))
        self._lists = {
            name: dict(enumerate(children(child(root, name))))
            for name in ("cellXfs", "fonts", "fills", "borders", "dxfs")
        }
        self._looks: dict[int, Props] = {}

    def look(self, index: int) -> Props:
        if index not in self._looks:
            self._looks[index] = self._read_look(self._lists["cellXfs"].get(index))
        return self._looks[index]

    def conditional_look(self, rule: Node) -> Props:
        node = first(child(rule, "dxf"), self._lists["dxfs"].get(int(rule.get("dxfId", -1))))
        pattern, font = child(node, "fill/patternFill"), self._font(child(node, "font"))
        fill = self.color(first(child(pattern, "bgColor"), child(pattern, "fgColor")))
        return {name: font[name] for name in ("color", "bold", "italic", "strike")} | {"fill": fill}

    def color(self, node: Node | None) -> str | None:
        if node is None:
            return None
        base = node.get("rgb")
        if (theme := number(node, "theme")) is not None and theme < len(_THEME_ORDER):
            base = self._theme.named(_THEME_ORDER[int(theme)])
        elif (indexed := number(node, "indexed")) is not None:
            base = self._palette.get(int(indexed))
        tint = number(node, "tint")
        return base and (tinted(base[-6:], tint) if tint else base[-6:].upper())

    def _read_look(self, style: Node | None) -> Props:
        def listed(name: str, key: str) -> Node | None:
            return self._lists[name].get(int(number(style, key) or 0))

        font, alignment = self._font(listed("fonts", "fontId")), child(style, "alignment")
        code = self._formats.get(int(number(style, "numFmtId") or 0), "General")
        horizontal, vertical = attribute(alignment, "horizontal"), attribute(alignment, "vertical")
        protection = child(style, "protection")
        return present(
            font
            | self._borders(listed("borders", "borderId"))
            | {
                "color": font["color"] or "000000",
                "fill": self._fill(listed("fills", "fillId")),
                "number_format": None if code.lower() == "general" else code,
                "align": None if horizontal == "general" else horizontal,
                "valign": "middle" if vertical == "center" else vertical or "bottom",
                "wrap": flag(alignment, "wrapText"),
                "indent_level": number(alignment, "indent") or None,
                "rotation": number(alignment, "textRotation") or None,
                "unlocked": protection is not None and not flag(protection, "locked", default=True),
            }
        )

    def _font(self, node: Node | None) -> Props:
        underline = child(node, "u")
        return {
            "font": attribute(child(node, "name")),
            "size": number(child(node, "sz")),
            "bold": flag(child(node, "b"), default=True),
            "italic": flag(child(node, "i"), default=True),
            "strike": flag(child(node, "strike"), default=True),
            "underline": underline is not None and underline.get("val") != "none",
            "color": self.color(child(node, "color")),
        }

    def _fill(self, node: Node | None) -> str | None:
        pattern = child(node, "patternFill")
        if attribute(pattern, "patternType") in (None, "none"):
            return self.color(child(node, "gradientFill/stop/color"))
        return self.color(child(pattern, "fgColor"))

    def _borders(self, node: Node | None) -> Props:
        found: Props = {}
        for side in ("top", "bottom", "left", "right"):
            edge = child(node, side)
            style = attribute(edge, "style")
            if style and style != "none":
                found[f"border_{side}"] = 1.5 if "medium" in style else _BORDER_WIDTHS.get(style, 0.75)
                found[f"border_{side}_color"] = self.color(child(edge, "color")) or "000000"
        return found
