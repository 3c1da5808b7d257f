"""Transitions and animations."""

from collections.abc import Iterator
from itertools import takewhile

from deskwork.documents.drawing.shapes import ShapeReader
from deskwork.documents.model import Element
from deskwork.documents.package.nodes import (
    Node,
    attribute,
    child,
    children,
    chosen,
    descendants,
    flag,
    local,
    number,
)

_CLASSES = {"entr": "entrance", "emph": "emphasis", "mediacall": "media"}
_TRIGGERS = {"clickEffect": "click", "withEffect": "with_previous", "afterEffect": "after_previous"}
_WAYS_IN_AND_OUT = {
    1: "appear",
    2: "fly",
    3: "blinds",
    9: "dissolve",
    10: "fade",
    16: "split",
    22: "wipe",
    53: "zoom",
}
_SPEEDS = {"fast": 0.5, "med": 0.75, "slow": 1.0}


def add_motion(slide: Element, shapes: ShapeReader) -> None:
    for node in chosen(shapes.part.root):
        if local(node) == "transition":
            _add_transition(slide, node, shapes)
        elif local(node) == "timing":
            for effect in descendants(node, "cTn"):
                if effect.get("presetClass"):
                    _add_animation(slide, effect, shapes)
            for identity in _started_unasked(node):
                if (clip := shapes.by_id.get(identity)) and clip.kind == "media":
                    clip.props["autoplay"] = True


def _started_unasked(timing: Node) -> Iterator[str | None]:
    """Clips whose own clock starts with the slide, and those that are played before the first click."""
    for player in descendants(timing, "cMediaNode"):
        start = child(player, "cTn/stCondLst/cond")
        if (attribute(start, "delay") or "").isdigit() and attribute(start, "evt") is None:
            yield attribute(child(player, "tgtEl/spTgt"), "spid")
    for main in (node for node in descendants(timing, "cTn") if node.get("nodeType") == "mainSeq"):
        for effect in takewhile(lambda step: step.get("nodeType") != "clickEffect", descendants(main, "cTn")):
            for command in children(child(effect, "childTnLst"), "cmd"):
                if command.get("cmd", "").startswith(("play", "togglePause")):
                    yield attribute(next(descendants(command, "spTgt"), None), "spid")


def _add_transition(slide: Element, node: Node, shapes: ShapeReader) -> None:
    effect = next((item for item in children(node) if local(item) not in ("sndAc", "extLst")), None)
    on_click, after = flag(node, "advClick", default=True), _seconds(node.get("advTm"))
    if effect is None and on_click and after is None:
        return
    props = {"on_click": on_click, "advance_after": after}
    exact = next((str(value) for name, value in node.items() if str(name).endswith("}dur")), None)
    described = (
        {}
        if effect is None
        else {
            "effect": effect.get("prst") or local(effect),
            "direction": effect.get("dir"),
            "duration": _seconds(exact) or _SPEEDS.get(node.get("spd", "fast")),
        }
    )
    slide.add("transition", shapes.part.source(node), "", props | described)


def _add_animation(slide: Element, node: Node, shapes: ShapeReader) -> None:
    group, preset = node.get("presetClass", ""), int(node.get("presetID", 0))
    target = next(descendants(node, "spTgt"), None)
    paragraph = number(child(target, "txEl/pRg"), "st")
    props = shapes.pointer("target", attribute(target, "spid")) | {
        "effect": (group in ("entr", "exit") and _WAYS_IN_AND_OUT.get(preset)) or f"preset {preset}",
        "trigger": _TRIGGERS.get(node.get("nodeType", "")),
        "delay": _seconds(attribute(child(node, "stCondLst/cond"), "delay")) or None,
        "duration": max((_seconds(step.get("dur")) or 0 for step in descendants(node, "cTn")), default=None),
        "target_paragraph": None if paragraph is None else int(paragraph) + 1,
    }
    slide.add("animation", shapes.part.source(node), "", props, role=_CLASSES.get(group, group))


def _seconds(milliseconds: str | None) -> float | None:
    return int(milliseconds) / 1000 if milliseconds and milliseconds.isdigit() else None
