"""Whether two values of a property are the same, but for a program's rounding or spelling."""

import math
import re
from collections.abc import Mapping
from typing import Any

from deskwork.documents.formulas.syntax import canonical

_TOLERANCES = {
    **dict.fromkeys(("x", "y", "width", "height", "start_x", "start_y", "end_x", "end_y", "backdrop"), 1.0),
    **dict.fromkeys(("column_widths", "row_heights"), 1.5),
    **dict.fromkeys(("line_spacing", "crop", "duration", "delay", "advance_after"), 0.011),
    **dict.fromkeys(("values", "categories", "sizes", "min", "max", "step"), 0.0),
}
_USUAL_TOLERANCE = 0.15
_COLOR_TOLERANCE = 3
_PREVIEW_TOLERANCE = 24
_FORMAT_NOISE = re.compile(r'["\\]|\[\$-[0-9a-f]+\]|;@$')
# The built-in short date is shown as the computer's region has it, and some programs spell that out.
_SHORT_DATES = {"mm-dd-yy", "m/d/yyyy", "mm/dd/yyyy"}


def same(name: str, old: Any, new: Any) -> bool:
    if old == new:
        return True
    if isinstance(old, int | float) and isinstance(new, int | float):
        return math.isclose(old, new, rel_tol=1e-12, abs_tol=_TOLERANCES.get(name, _USUAL_TOLERANCE))
    if isinstance(old, tuple) and isinstance(new, tuple):
        return len(old) == len(new) and all(same(name, *items) for items in zip(old, new, strict=True))
    if isinstance(old, dict) or isinstance(
        new, dict
    ):  # Sizes and colours that were not stated are automatic.
        return all(same(name, value, (new or {}).get(key)) for key, value in (old or {}).items())
    return isinstance(old, str) and isinstance(new, str) and _same_words(name, old, new)


def is_recompressed(old: Mapping[str, Any], new: Mapping[str, Any]) -> bool:
    """Whether two pictures differ only by a change of resolution, or by one to or from JPEG."""
    lossy = (old.get("format") == "jpeg") != (new.get("format") == "jpeg") or old.get("pixels") != new.get(
        "pixels"
    )
    return lossy and _distance(old.get("preview", ""), new.get("preview", "")) <= _PREVIEW_TOLERANCE


def _same_words(name: str, old: str, new: str) -> bool:
    if name.startswith("formula"):
        return canonical(old) == canonical(new)
    if name.endswith("_ref"):
        return canonical(old).replace("$", "") == canonical(new).replace("$", "")
    if name == "number_format":
        codes = {_FORMAT_NOISE.sub("", code.lower()) for code in (old, new)}
        return len(codes) == 1 or codes <= _SHORT_DATES
    if "color" in name or name in ("fill", "shading", "highlight", "backdrop"):
        return _distance(old, new) <= _COLOR_TOLERANCE
    if name == "code":  # A field's switches may come in any order.
        return sorted(map(str.strip, old.lower().split("\\"))) == sorted(
            map(str.strip, new.lower().split("\\"))
        )
    if name == "url":
        return old.rstrip("/") == new.rstrip("/")
    return name in ("style", "font", "east_asian_font") and old.lower() == new.lower()


def _distance(old: str, new: str) -> float:
    """The largest difference in any channel between colours written in hex."""
    try:
        return max(abs(a - b) for a, b in zip(bytes.fromhex(old), bytes.fromhex(new), strict=True))
    except ValueError:
        return math.inf
