"""What changed on one element, leaving out what programs restate when they save a file."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from deskwork.documents.comparison.tolerance import is_recompressed, same
from deskwork.documents.model import Cell, Element, Span
from deskwork.documents.spans import EAST_ASIAN

Changes = dict[str, tuple[Any, Any]]

_LOOK = frozenset(
    {"font", "east_asian_font", "size", "color", "highlight", "shading", "script", "field"}
    | {"bold", "italic", "underline", "strike", "double_strike", "caps", "small_caps"}
)
# Bookkeeping, and properties that only repeat what is compared elsewhere.
_IGNORED = frozenset(
    {"id", "start_id", "end_id", "target_id", "to_id", "linked", "section_break", "autofit"}
    | {"application", "label", "placeholder", "words", "pixels", "format", "preview", "separator", "rows"}
    | {"leading_break"}
)
_IGNORED_FOR_KIND = {
    "slide": {"title", "layout", "width", "height"},
    "table": {"columns", "merged"},
    "paragraph": _LOOK,
}
# Where a file is silent about these, each program chooses, and some write their choice down.
_AUTOMATIC = {
    "sheet": {"paper", "margin_top", "margin_bottom", "margin_left", "margin_right"},
    "cell": {"font", "size"},
    "series": {"color", "point_colors"},
    "axis": {"number_format"},
}
# The text of the others is that of their children, or of the paragraph that they mark.
_WITH_OWN_TEXT = frozenset({"axis", "bookmark", "hidden_text", "form_field", "name", "series"})
_WITH_TEXT_WHEN_CHILDLESS = frozenset({"cell", "comment", "header", "footer", "shape"})
# These change when what they point at is reworded or moved. While its id stays, the pointer is the same.
_POINTERS = {"start_text": "start_id", "end_text": "end_id", "target_text": "target_id", "to_slide": "to_id"}
# A drawing on a sheet is sized by columns, whose widths depend on the fonts that a program has.
_SHEET_DRAWING_TOLERANCE = 0.3


def changes(old: Element, new: Element) -> Changes:
    found = _content_changes(old, new)
    # What is hidden with its parent is reported there.
    if old.hidden != new.hidden and not (
        old.parent and new.parent and old.parent.hidden != new.parent.hidden
    ):
        found["hidden"] = old.hidden, new.hidden
    if old.role != new.role and old.kind in ("paragraph", "shape"):
        found["role"] = old.role, new.role
    if old.props != new.props:
        differing = _differing(old.props, new.props, _compared_names(old, new))
        found |= {name: values for name, values in differing.items() if not _is_restated(name, old, new)}
    if found and old.kind == "paragraph" and any(map(_is_remark, old.ancestors())):
        return {name: values for name, values in found.items() if name == "text"}
    return {name: values for name, values in found.items() if not _is_implied(name, old, new)}


def typed_text(paragraph: Element) -> str:
    if paragraph.role == "contents_entry":
        return paragraph.text.rstrip("0123456789")
    return "".join(span.text for span in _typed_spans(paragraph)) if paragraph.spans else paragraph.text


def _typed_spans(paragraph: Element) -> list[Span]:
    """Without page numbers and the like, which a program fills in anew."""
    return [
        span for span in paragraph.spans if "field" not in span.props or paragraph.role == "contents_entry"
    ]


def _is_remark(element: Element) -> bool:
    """Programs show comments and speaker notes in a look of their own."""
    return element.kind == "comment" or element.role == "speaker"


def _content_changes(old: Element, new: Element) -> Changes:
    if isinstance(old, Cell) and isinstance(new, Cell) and old.place.sheet is not None:
        return _cell_changes(old, new)
    if old.kind == "paragraph":
        return _paragraph_changes(old, new)
    childless = old.kind in _WITH_TEXT_WHEN_CHILDLESS and not old.children and not new.children
    own = (old.kind in _WITH_OWN_TEXT and not _follows_cells(old, "name")) or old.role == "deletion"
    return (
        {"text": (old.text, new.text)} if (own or childless) and old.text.strip() != new.text.strip() else {}
    )


def _follows_cells(series: Element, name: str) -> bool:
    return series.place.sheet is not None and f"{name}_ref" in series.props


def _cell_changes(old: Cell, new: Cell) -> Changes:
    """A formula that is still there has not changed, whatever its inputs now make of it."""
    found: Changes = {}
    was, now = (None if cell.formula in ("=TRUE()", "=FALSE()") else cell.formula for cell in (old, new))
    if not same("formula", was, now):
        found["formula"] = old.formula, new.formula
    elif was or old.role == new.role == "spilled":
        return {}
    if old.value != new.value or isinstance(old.value, bool) != isinstance(new.value, bool):
        found["value"] = old.value, new.value
    return found


def _paragraph_changes(old: Element, new: Element) -> Changes:
    before, after = typed_text(old).rstrip(), typed_text(new).rstrip()
    if before != after:
        restyled = _look_changes(old.props, new.props, after) if before and after else {}
        return {"text": (old.text, new.text)} | restyled
    found: Changes = {}
    if old.spans != new.spans:
        looks = ([span.props for span in _typed_spans(side) for _ in span.text] for side in (old, new))
        seen = set()
        for character, was, now in zip(before, *looks, strict=False):
            key = (id(was), id(now), EAST_ASIAN.match(character) is None)
            if key not in seen and not character.isspace():
                seen.add(key)
                found = _look_changes(was, now, character) | found
    return found


def _look_changes(old: Mapping[str, Any], new: Mapping[str, Any], text: str) -> Changes:
    """Only the font that the text is drawn in counts."""
    unused = {"east_asian_font"}
    if EAST_ASIAN.search(text):
        unused = {"font"} if "east_asian_font" in old else {"font", "east_asian_font"}
    return _differing(old, new, _LOOK - unused - {"field"})


def _compared_names(old: Element, new: Element) -> set[str]:
    names = (old.props.keys() | new.props.keys()) - _IGNORED - _IGNORED_FOR_KIND.get(old.kind, set())
    names -= _AUTOMATIC.get(old.kind, set()) - old.props.keys()
    if "id" in old.props or "id" in new.props:
        names.discard("name")
    if old.kind == "series":
        # In a workbook the references count. Elsewhere they point into a private copy, and the values count.
        parts = ("name", "categories", "values", "sizes")
        names -= {part if _follows_cells(old, part) else f"{part}_ref" for part in parts}
    return names


def _is_implied(name: str, old: Element, new: Element) -> bool:
    if name == "line_width" and new.props.get(name, 0) > 1:
        return False  # Programs disagree on the theme's lines, but none makes one thick.
    if old.kind == "cell" and old.place.slide and name.startswith("border"):
        return name not in old.props  # The borders of a slide table's style are not read.
    return name in old.implied and (old.kind != "cell" or name in new.implied)


def _is_lost_by_libreoffice(name: str, old: Element, new: Element) -> bool:
    """It drops a few things by itself, and on a sheet writes down the font that it fell back on."""
    if not any("LibreOffice" in owner.props.get("application", "") for owner in new.ancestors()):
        return False
    if name == "font":
        return EAST_ASIAN.search(old.text + old.props.get(name, "")) is not None
    losable = ("alt", "author", "style", "freeze") if old.place.sheet else ("alt",)
    return name in losable and not new.props.get(name, "").strip()


def _is_restated(name: str, old: Element, new: Element) -> bool:
    was, now = old.props, new.props
    if name == "fingerprint":
        return is_recompressed(was, now)
    if (pointer := _POINTERS.get(name)) and pointer in was:
        return bool(was[pointer] == now.get(pointer))
    if name in ("x", "y") and name in was and name in now:
        # A box that is fitted to its text keeps its middle or one of its edges.
        side = "width" if name == "x" else "height"
        marks = ((was[name] + was[side] * share, now[name] + now[side] * share) for share in (0.5, 1))
        return side in old.implied and any(same(name, *pair) for pair in marks)
    if name in ("space_before", "space_after") and old.place.slide and was.get("size") and name in was:
        # On a slide it is often a share of the type's size, and follows that.
        return same(name, was[name] * now.get("size", 0) / was["size"], now.get(name))
    if name in ("width", "height") and old.place.sheet:
        return math.isclose(was.get(name, 0), now.get(name, 0), rel_tol=_SHEET_DRAWING_TOLERANCE)
    return _is_lost_by_libreoffice(name, old, new)


def _differing(old: Mapping[str, Any], new: Mapping[str, Any], names: Iterable[str]) -> Changes:
    pairs = ((name, old.get(name), new.get(name)) for name in sorted(names))
    return {
        name: (bool(was), bool(now)) if was is True or now is True else (was, now)
        for name, was, now in pairs
        if not same(name, was, now)
    }
