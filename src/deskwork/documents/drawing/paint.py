"""Fills and outlines, from the most specific source that states them."""

from collections.abc import Iterable, Sequence

from deskwork.documents.drawing.theme import Theme
from deskwork.documents.model import Props
from deskwork.documents.package.nodes import Node, attribute, child, children, first, local, number, points

_FILLS = frozenset({"noFill", "solidFill", "gradFill", "pattFill", "blipFill", "grpFill"})
_BACKGROUND_STYLES_FROM = 1000
_THINNEST_LINE = 0.75


def stated_fill(holders: Iterable[Node | None]) -> Node | None:
    return next((node for holder in holders for node in children(holder) if local(node) in _FILLS), None)


def fill_color(fill: Node | None, theme: Theme, placeholder: str | None = None) -> str | None:
    """A gradient gives its first colour, and a pattern its foreground."""
    if fill is None or local(fill) in ("noFill", "blipFill", "grpFill"):
        return None
    stop = min(children(child(fill, "gsLst")), key=lambda stop: number(stop, "pos") or 0, default=None)
    return theme.color(first(stop, child(fill, "fgClr"), fill), placeholder)


def fill_props(holders: Sequence[Node | None], reference: Node | None, theme: Theme) -> Props:
    """`reference` is a `fillRef` or `bgRef`: the theme's fill, which applies when no holder states one."""
    fill = stated_fill(holders)
    if fill is None:
        index = int(number(reference, "idx") or 0)
        styles = "bgFillStyleLst" if index > _BACKGROUND_STYLES_FROM else "fillStyleLst"
        fill = _nth(child(theme.formats, styles), index % _BACKGROUND_STYLES_FROM)
    kind = {"gradFill": "gradient", "pattFill": "pattern", "blipFill": "picture"}
    return {
        "fill": fill_color(fill, theme, theme.color(reference)),
        "fill_type": None if fill is None else kind.get(local(fill)),
    }


def line_props(holders: Sequence[Node | None], reference: Node | None, theme: Theme) -> Props:
    themed = _nth(child(theme.formats, "lnStyleLst"), int(number(reference, "idx") or 0))
    lines = [*(child(holder, "ln") for holder in holders), themed]
    color = fill_color(stated_fill(lines), theme, theme.color(reference))
    if color is None:
        return {}

    def stated(name: str, key: str, plain: str) -> str | None:
        value = attribute(first(*(child(line, name) for line in lines)), key)
        return None if value == plain else value

    width = next((width for line in lines if (width := points(line, "w")) is not None), None)
    return {
        "line_color": color,
        "line_width": width or _THINNEST_LINE,
        "line_dash": "custom"
        if child(lines[0], "custDash/ds") is not None
        else stated("prstDash", "val", "solid"),
        "start_arrow": stated("headEnd", "type", "none"),
        "end_arrow": stated("tailEnd", "type", "none"),
    }


def _nth(styles: Node | None, index: int) -> Node | None:
    return styles[index - 1] if styles is not None and 0 < index <= len(styles) else None
