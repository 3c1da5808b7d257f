"""The people and records that a task.toml names, and the blanks such as {boss.email} that stand for them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from deskwork.apps.people import Person
from deskwork.config.errors import AuthoringError, did_you_mean

_BLANK = re.compile(r"\{([A-Za-z_]\w*)(?:\.(\w+))?\}")
_TEMPLATE = re.compile(r"\{\{\w+\}\}")
_OF_A_PERSON = ("name", "given", "family", "email", "phone", "title", "department")


@dataclass
class Names:
    known: dict[str, Person | Mapping[str, Any]] = field(default_factory=dict)

    def add(self, name: str, what: Person | Mapping[str, Any]) -> None:
        if name in self.known or not _BLANK.fullmatch(f"{{{name}}}"):
            raise AuthoringError(f"{name!r} is taken, or is not made of letters, digits and underscores.")
        self.known[name] = what

    def person(self, name: str) -> Person:
        people = {key: what for key, what in self.known.items() if isinstance(what, Person)}
        if name not in people:
            raise AuthoringError(f"There is nobody called {name!r} in [people].{did_you_mean(name, people)}")
        return people[name]

    def filled(self, value: Any) -> Any:
        """A text that is one blank and nothing more becomes the value itself, such as a number."""
        if isinstance(value, dict):
            return {key: self.filled(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.filled(item) for item in value]
        if not isinstance(value, str):
            return value
        whole = _BLANK.fullmatch(value)
        return self._value(whole) if whole else _BLANK.sub(lambda blank: str(self._value(blank)), value)

    def refuse_misspelt(self, text: str) -> None:
        """For a text that people read. In code, and in a template's double braces, any name may stand."""
        for blank in _BLANK.finditer(_TEMPLATE.sub("", text)):
            near = get_close_matches(blank[1].lower(), self.known, n=1, cutoff=0.8)
            if near and blank[1] not in self.known:
                raise AuthoringError(f"{blank[0]} names nobody and nothing. Did you mean {near[0]}?")

    def fact(self, value: Any) -> Any:
        """As `filled`, but a person stays a person, whom prose may name in any usual way."""
        whole = _BLANK.fullmatch(value) if isinstance(value, str) else None
        is_person = whole and not whole[2] and isinstance(self.known.get(whole[1]), Person)
        return self.known[whole[1]] if whole and is_person else self.filled(value)

    def blanked(self, value: Any) -> Any:
        """The reverse of `filled` for addresses and ids, which a later release may draw otherwise."""
        if isinstance(value, dict):
            return {key: self.blanked(item) for key, item in value.items() if item is not None}
        if isinstance(value, list):
            return [self.blanked(item) for item in value]
        for name, what in self.known.items():
            part = "email" if isinstance(what, Person) else "id"
            if value == _parts(what).get(part):
                return f"{{{name}.{part}}}"
        return value

    def _value(self, blank: re.Match[str]) -> Any:
        name, part = blank.groups()
        if name not in self.known:
            # Braces are also plain text, as in a template. One with a dot is meant as a blank.
            if part and (near := did_you_mean(name, self.known)):
                raise AuthoringError(f"{blank[0]} names nobody and nothing.{near}")
            return blank[0]
        parts = _parts(self.known[name])
        part = part or ("name" if isinstance(self.known[name], Person) else "id")
        if part not in parts:
            raise AuthoringError(
                f"{name} has no {part!r}.{did_you_mean(part, parts)} It has {', '.join(parts)}."
            )
        return parts[part]


def _parts(what: Person | Mapping[str, Any]) -> Mapping[str, Any]:
    return {part: getattr(what, part) for part in _OF_A_PERSON} if isinstance(what, Person) else what
