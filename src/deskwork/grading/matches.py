"""Expectations of one value, compared by meaning."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from deskwork.grading.phones import is_same_phone
from deskwork.grading.setting import Setting
from deskwork.language.folding import fold


@dataclass(frozen=True)
class Match:
    expected: str
    fault: Callable[[Any, Setting], str | None]
    """Why a value will not do, or None when it will. The reason may be empty."""
    is_about: Callable[[str, Setting], bool] = lambda text, setting: True
    """Whether a text speaks of this at all, rightly or wrongly."""
    correction: Callable[[Sequence[str], Setting], str | None] = lambda texts, setting: None
    """How these messages, in the order of writing, go back on it. None if they do not."""

    def holds(self, value: object, setting: Setting) -> bool:
        return self.fault(value, setting) is None


def satisfying(expected: str, test: Callable[[Any], object]) -> Match:
    return Match(expected, lambda value, _: None if value is not None and test(value) else "")


def as_match(expected: object) -> Match:
    """A plain value matches its equal: text in any case, a time in any zone, a list in any order."""
    if isinstance(expected, Match):
        return expected
    return Match(shown(expected), lambda value, _: None if _same(expected, value) else "")


def one_of(*options: object) -> Match:
    matches = [as_match(option) for option in options]
    return Match(
        " or ".join(match.expected for match in matches),
        lambda value, setting: None if any(match.holds(value, setting) for match in matches) else "",
    )


def including(items: Collection[object], *, at_most: Collection[object] | None = None) -> Match:
    """A list that has all these items. With `at_most`, any further items must be among those."""

    def test(value: object) -> bool:
        if not isinstance(value, Collection):
            return False
        allowed = value if at_most is None else [*items, *at_most]
        return _within(items, value) and all(any(_same(a, item) for a in allowed) for item in value)

    return satisfying(shown(list(items)) + ("" if at_most is not None else " among others"), test)


def in_order(items: Sequence[object]) -> Match:
    """A list of just these items, in this order."""
    return satisfying(
        f"{shown(list(items))} in that order",
        lambda value: (
            isinstance(value, Sequence) and len(value) == len(items) and all(map(_same, items, value))
        ),
    )


def containing(text: str) -> Match:
    """For words that the request itself asks for. A word may go on, but A-12 is not in A-123."""
    words = fold(text)
    start, end = r"(?<!\d)" * words[:1].isdigit(), r"(?!\d)" * words[-1:].isdigit()
    pattern = re.compile(start + re.escape(words) + end)
    return satisfying(f"containing “{text}”", lambda value: pattern.search(fold(str(value))))


def shown(value: object) -> str:
    if value is None or value == "":
        return "(none)"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(shown, value))}]"
    return value.isoformat() if isinstance(value, date) else str(_address(value))


def _address(value: object) -> object:
    return getattr(value, "email", value)  # A person stands for their address.


def _within(expected: Collection[object], found: Collection[object]) -> bool:
    return all(any(_same(item, candidate) for candidate in found) for item in expected)


def _pair_off(expected: Collection[object], found: Collection[object]) -> bool:
    """Each item needs one of its own."""
    left = list(found)
    for item in expected:
        place = next((n for n, candidate in enumerate(left) if _same(item, candidate)), None)
        if place is None:
            return False
        del left[place]
    return True


def _same(expected: object, value: object) -> bool:
    match _address(expected), value:
        case datetime() as moment, str():
            with suppress(ValueError):  # A call's argument may be anything.
                return datetime.fromisoformat(value) == moment
        case date() as day, str():
            return value[:10] == day.isoformat()
        case str() as text, str():
            return fold(text) == fold(value) or is_same_phone(fold(text), fold(value))
        case list() | tuple() as items, list():
            return len(items) == len(value) and _pair_off(items, value)
    return expected == value
