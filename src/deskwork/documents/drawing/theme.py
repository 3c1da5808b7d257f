"""Theme colours and fonts, and the tints that are applied to them."""

import colorsys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from deskwork.documents.package.nodes import Node, attribute, child, children, local
from deskwork.documents.package.parts import Part

_USUAL_MAP = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}
_GAMMA = 2.3

Rgb = tuple[float, float, float]


@dataclass(frozen=True, slots=True)
class Theme:
    colors: Mapping[str, str] = field(default_factory=dict)
    #: By the names that DrawingML refers to them with, such as `+mn-lt`.
    fonts: Mapping[str, str] = field(default_factory=dict)
    formats: Node | None = None
    color_map: Mapping[str, str] = field(default_factory=lambda: _USUAL_MAP)

    @classmethod
    def of(cls, owner: Part | None) -> "Theme":
        part = owner.related("theme") if owner else None
        return part.derived(_read_theme) if part else cls({"dk1": "000000", "lt1": "FFFFFF"})

    def mapped(self, color_map: Node | None) -> "Theme":
        if color_map is None:
            return self
        return replace(self, color_map={str(name): str(value) for name, value in color_map.items()})

    def font(self, name: str | None) -> str | None:
        return self.fonts.get(name) if name and name.startswith("+") else name

    def named(self, name: str) -> str | None:
        return self.colors.get(self.color_map.get(name, name))

    def color(self, holder: Node | None, placeholder: str | None = None) -> str | None:
        """The colour inside a node such as `solidFill`. `placeholder` is what `phClr` stands for."""
        node = child(holder, "*")
        return None if node is None else self.resolve(node, placeholder)

    def resolve(self, node: Node, placeholder: str | None = None) -> str | None:
        base = placeholder if node.get("val") == "phClr" else self._base(node)
        if base is None or not len(node):
            return base
        rgb = _rgb(base)
        for change in node:
            text = change.get("val", "0")
            rgb = _changed(rgb, local(change), float(text.rstrip("%")) / (100 if "%" in text else 100_000))
        return _hex(rgb)

    def _base(self, node: Node) -> str | None:
        kind, value = local(node), node.get("val", "")
        if kind == "schemeClr":
            return self.named(value)
        if kind == "sysClr":
            return node.get("lastClr", "FFFFFF" if value == "window" else "000000").upper()
        if kind == "scrgbClr":
            red, green, blue = ((int(node.get(channel, 0)) / 100_000) ** (1 / _GAMMA) for channel in "rgb")
            return _hex((red, green, blue))
        if kind == "hslClr":
            hue, light, saturation = (int(node.get(name, 0)) / 100_000 for name in ("hue", "lum", "sat"))
            return _hex(colorsys.hls_to_rgb(hue / 216, light, saturation))
        if kind == "prstClr":
            from PIL.ImageColor import colormap, getrgb

            return bytes(getrgb(value)).hex().upper() if value.lower() in colormap else None
        return value.upper() if kind == "srgbClr" else None


@lru_cache(maxsize=1024)
def tinted(color: str, tint: float) -> str:
    """Excel's tint: towards white when positive, towards black when negative."""
    rgb = _changed(_rgb(color), "lumMod", 1 - abs(tint))
    return _hex(_changed(rgb, "lumOff", max(tint, 0)))


def _read_theme(part: Part) -> Theme:
    elements = child(part.root, "themeElements")
    colors = {local(node): Theme().color(node) or "000000" for node in children(child(elements, "clrScheme"))}
    fonts = {}
    for prefix, name in (("+mj", "majorFont"), ("+mn", "minorFont")):
        scheme = child(elements, f"fontScheme/{name}")
        chinese = (font.get("typeface") for font in children(scheme, "font") if font.get("script") == "Hans")
        fonts[f"{prefix}-lt"] = attribute(child(scheme, "latin"), "typeface") or ""
        fonts[f"{prefix}-ea"] = attribute(child(scheme, "ea"), "typeface") or next(chinese, "") or ""
    return Theme(colors, fonts, child(elements, "fmtScheme"))


def _changed(rgb: Rgb, change: str, amount: float) -> Rgb:
    if change in ("tint", "shade"):
        white = 1 - amount if change == "tint" else 0
        red, green, blue = (max(part**_GAMMA * amount + white, 0) ** (1 / _GAMMA) for part in rgb)
        return red, green, blue
    hue, light, saturation = colorsys.rgb_to_hls(*rgb)
    light = {"lumMod": light * amount, "lumOff": light + amount}.get(change, light)
    saturation = {"satMod": saturation * amount, "satOff": saturation + amount}.get(change, saturation)
    red, green, blue = map(_clamped, colorsys.hls_to_rgb(hue, _clamped(light), _clamped(saturation)))
    return red, green, blue


def _clamped(share: float) -> float:
    return min(max(share, 0), 1)


def _rgb(color: str) -> Rgb:
    red, green, blue = (part / 255 for part in bytes.fromhex(color))
    return red, green, blue


def _hex(rgb: Rgb) -> str:
    return bytes(round(_clamped(part) * 255) for part in rgb).hex().upper()
