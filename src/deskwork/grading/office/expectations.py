"""What properties should be, and whether the values that were read will do."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

from deskwork.config.errors import AuthoringError
from deskwork.documents import Element, describe
from deskwork.documents.comparison.tolerance import same
from deskwork.grading.check import quoted
from deskwork.grading.matches import Match
from deskwork.grading.office.properties import readings
from deskwork.grading.office.property_names import FONTS, OF_TEXT, require_known
from deskwork.grading.office.sight import Sight
from deskwork.grading.setting import Setting
from deskwork.language.folding import fold

# Chinese Office shows these fonts under the first name, and files hold either.
_FONT_NAMES = {
    "宋体": "simsun",
    "新宋体": "nsimsun",
    "黑体": "simhei",
    "仿宋": "fangsong",
    "楷体": "kaiti",
    "微软雅黑": "microsoft yahei",
    "等线": "dengxian",
}
_CHOICES = {
    "align": ("left", "center", "right", "justify"),
    "valign": ("top", "middle", "bottom"),
    "orientation": ("portrait", "landscape"),
    "trigger": ("click", "with_previous", "after_previous"),
    "stored_as": ("number", "date", "text", "boolean", "error"),
}
_MEASURES = re.compile(r"size|x|y|level|.*width|.*height|(?:margin|indent|space)_.*|line_spacing")
_SWITCHES = ("bold", "italic", "underline", "strike", "keep_with_next", "starts_page")


class Expectations:
    def __init__(self, wanted: Mapping[str, object], on: str | None = None) -> None:
        require_known(wanted)
        if on is not None and not (on.strip() and OF_TEXT.issuperset(wanted)):
            raise AuthoringError("`on` names words, and goes only with properties of text, such as `bold`.")
        self._on = on
        self._wanted = {name: _checked(name, wanted[name]) for name in sorted(wanted)}
        if "east_asian_font" in wanted and "font" in wanted:
            self._wanted["latin_font"] = self._wanted.pop("font")
        if wanted.get("freeze") is True:
            self._wanted["frozen_heads"] = self._wanted.pop("freeze")

    def __str__(self) -> str:
        listed = ", ".join(f"{name.replace('_', ' ')} {spelt(value)}" for name, value in self._wanted.items())
        return listed if self._on is None else f"{listed} on “{self._on}”"

    def faults(self, sight: Sight, elements: Sequence[Element], setting: Setting) -> Iterator[str]:
        return faults_of(self._wanted, sight, elements, setting, self._on)


def faults_of(
    wanted: Mapping[str, Any],
    sight: Sight,
    elements: Sequence[Element],
    setting: Setting,
    on: str | None = None,
) -> Iterator[str]:
    read = set()
    for element in elements:
        for name, expected in wanted.items():
            for reading in readings(sight, element, name, on):
                read.add(name)
                if not _agrees(name, expected, reading.value, setting):
                    part = reading.text.strip() not in ("", reading.element.text.strip())
                    where = f"{quoted(reading.text[:40])} in " * part + describe(reading.element)
                    yield f"{where} has {name.replace('_', ' ')} {spelt(reading.value)[:300]}"
    # Text in one script has no use for the other's font.
    for name in sorted(wanted.keys() - read - (FONTS if read & FONTS else set())):
        yield f"no {f'“{on}”' if on else 'text'} there to have {name.replace('_', ' ')}"


def spelt(value: object) -> str:
    match value:
        case Match():
            return value.expected
        case None | bool():
            return "on" if value else "off"
        case float():
            return f"{value:.10g}"
        case tuple():
            return f"[{', '.join(map(spelt, value))}]"
    return str(value)


def _agrees(name: str, expected: Any, value: Any, setting: Setting) -> bool:
    if isinstance(expected, Match):
        return expected.holds(0 if value is None and _MEASURES.fullmatch(name) else value, setting)
    if expected is None or isinstance(expected, bool):
        return bool(expected) == bool(value)
    if isinstance(expected, str) and isinstance(value, str):
        if name in FONTS:
            return _font(expected) == _font(value)
        return same(name, expected, value) or fold(expected) == fold(value)
    if isinstance(expected, dict) != isinstance(value, dict):
        return False
    return same(name, expected, 0 if value is None and isinstance(expected, int | float) else value)


def _font(name: str) -> str:
    return _FONT_NAMES.get(name.strip(), fold(name))


def _checked(name: str, value: object) -> Any:
    if value is None or isinstance(value, Match):
        return value
    if isinstance(value, list | tuple):
        return tuple(value)
    if isinstance(value, dict):
        return dict(sorted(value.items()))
    if isinstance(value, Decimal):
        value = float(value)
    if not isinstance(value, str | int | float):
        raise AuthoringError(f"{name} cannot be {value!r}. For a choice of values, use `one_of`.")
    if isinstance(value, str) and (name.endswith("color") or name in ("fill", "shading", "highlight")):
        if not re.fullmatch("#?[0-9A-Fa-f]{6}", value):
            raise AuthoringError(f"A colour is written like '1F4E79', not {value!r}.")
        return value.lstrip("#").upper()
    if value not in _CHOICES.get(name, (value,)):
        raise AuthoringError(f"{name} is one of {', '.join(_CHOICES[name])}, not {value!r}.")
    if isinstance(value, str) and (name in _SWITCHES or _MEASURES.fullmatch(name)):
        raise AuthoringError(
            f"{name} is {'True or False' if name in _SWITCHES else 'a number'}, not {value!r}."
        )
    return value
