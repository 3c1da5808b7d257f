"""Facts, and finding them however a person would write them, in prose or in a cell."""

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from deskwork.config.errors import AuthoringError
from deskwork.documents import Value
from deskwork.grading.phones import is_same_phone, phone_pattern
from deskwork.grading.setting import Setting
from deskwork.language import reading
from deskwork.language.folding import fold
from deskwork.language.names import Named
from deskwork.language.reading.plain import plain

MAX_VALUES = 300
"""Of one kind in one text. More state nothing."""

_CURRENCY_SIGNS = {"£": "GBP", "₽": "RUB", "¥": "CNY", "￥": "CNY", "$": "USD", "€": "EUR"}
_EXPONENT = re.compile(r"-?[0-9][.,][0-9]+[eE][-+][0-9]{1,2}")
_GROUPING = re.compile(r"(?<=\d)[ ,'](?=\d{3}(?!\d))")
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+", re.ASCII)

# A fact, its rivals and its traps all look through the same text.
_numbers_in = lru_cache(maxsize=64)(reading.numbers_in)
_dates_in = lru_cache(maxsize=64)(reading.dates_in)


class Sighting(NamedTuple):
    """A value of a fact's kind in a text."""

    start: int
    end: int
    value: Hashable
    is_it: bool
    is_near: bool = False
    """Another value, close enough to be a guess at this one."""
    unit: str | None = None
    """A number's currency, or %."""


class Fact(ABC):
    @abstractmethod
    def sightings(self, text: str, setting: Setting) -> list[Sighting]: ...

    @abstractmethod
    def fills(self, value: Value, setting: Setting) -> bool:
        """Whether a cell holds this and nothing else."""

    def resembles(self, value: Value, setting: Setting) -> bool:
        """Whether a cell holds another thing of the same sort."""
        return False

    def is_shown(self, value: Value, number_format: str, setting: Setting) -> bool:
        """Whether a cell holds it, in a format that shows it as what it is."""
        return self.fills(value, setting)


@dataclass(frozen=True)
class Number(Fact):
    value: Decimal
    places: int | None = None
    is_money: bool = False
    currency: str | None = None
    """Of a sum whose text names one. Any other is in the world's."""

    def __str__(self) -> str:
        places = "" if self.places is None or self.is_money else f" (to {self.places} decimals)"
        return f"{self.value:f}{places}" + (f" {self.currency}" if self.currency else "")

    def sightings(self, text: str, setting: Setting) -> list[Sighting]:
        mentions = _numbers_in(text, setting.language.code)[: 2 * MAX_VALUES]
        # Where sums carry their currency, a bare number beside them is a count or a year.
        priced = self.is_money and any(mention.currency for mention in mentions)
        found = []
        for mention in mentions:
            is_it = self._is(mention, setting)
            is_other_kind = (self.is_money and mention.percent) or (priced and not mention.currency)
            if is_it or len(mentions) > MAX_VALUES or not (mention.spelt or is_other_kind):
                is_near = not is_it and abs(mention.value - self.value) <= abs(self.value) / 10
                unit = "%" if mention.percent else mention.currency
                found.append(Sighting(mention.start, mention.end, mention.value, is_it, is_near, unit))
        return found

    def is_shown(self, value: Value, number_format: str, setting: Setting) -> bool:
        shown = number_format.replace("[$", "[")  # As in [$£-809].
        foreign = (sign for sign, code in _CURRENCY_SIGNS.items() if code != self._currency(setting))
        misleads = self.is_money and any(sign in shown for sign in ("%", *foreign))
        return not misleads and self.fills(value, setting)

    def fills(self, value: Value, setting: Setting) -> bool:
        mention = number_in_cell(value, setting)
        return mention is not None and self._is(mention, setting)

    def resembles(self, value: Value, setting: Setting) -> bool:
        return number_in_cell(value, setting) is not None

    def _currency(self, setting: Setting) -> str:
        return self.currency or setting.language.currency

    def _is(self, mention: reading.NumberMention, setting: Setting) -> bool:
        if self.is_money and (mention.percent or mention.currency not in (None, self._currency(setting))):
            return False
        return mention.equals(self.value, places=self.places)


def number_in_cell(value: Value, setting: Setting) -> reading.NumberMention | None:
    if isinstance(value, str) and _EXPONENT.fullmatch(value):  # As a spreadsheet saves it in a CSV file.
        value = float(value.replace(",", "."))
    if isinstance(value, str):
        return reading.as_number(value, setting.language.code)
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e30:
        return reading.NumberMention(0, 0, "", Decimal(f"{value:.12g}"))  # Without a float's dust.
    return None


@dataclass(frozen=True)
class Day(Fact):
    value: date

    def __str__(self) -> str:
        return self.value.isoformat()

    def sightings(self, text: str, setting: Setting) -> list[Sighting]:
        return [
            Sighting(m.start, m.end, m.value, m.equals(self.value), 0 < abs((m.value - self.value).days) <= 7)
            for m in _dates_in(text, setting.language.code, setting.today)
            if m.certain or m.equals(self.value)
        ]

    def fills(self, value: Value, setting: Setting) -> bool:
        return self._in_cell(value, setting) == self.value

    def resembles(self, value: Value, setting: Setting) -> bool:
        return self._in_cell(value, setting) is not None

    def _in_cell(self, value: Value, setting: Setting) -> date | None:
        if isinstance(value, str):
            mention = reading.as_date(value, setting.language.code, setting.today)
            return mention.value if mention else None
        return value.date() if isinstance(value, datetime) else value if isinstance(value, date) else None


@dataclass(frozen=True)
class TimeOfDay(Fact):
    value: time

    def __str__(self) -> str:
        return f"{self.value:%H:%M}"

    def sightings(self, text: str, setting: Setting) -> list[Sighting]:
        return [
            Sighting(m.start, m.end, m.value, m.equals(self.value))
            for m in reading.times_in(text, setting.language.code)
            if m.certain or m.equals(self.value)
        ]

    def fills(self, value: Value, setting: Setting) -> bool:
        if isinstance(value, str):
            mention = reading.as_time(value, setting.language.code)
            return mention is not None and mention.equals(self.value)
        return (value.time() if isinstance(value, datetime) else value) == self.value


@dataclass(frozen=True)
class Someone(Fact):
    person: Named

    def __str__(self) -> str:
        return self.person.name

    def sightings(self, text: str, setting: Setting) -> list[Sighting]:
        hits = setting.roster.find(text, self.person)
        return [Sighting(start, end, person.name, person == self.person) for start, end, person in hits]

    def fills(self, value: Value, setting: Setting) -> bool:
        return isinstance(value, str) and {s.is_it for s in self._in_cell(value, setting)} == {True}

    def resembles(self, value: Value, setting: Setting) -> bool:
        return isinstance(value, str) and bool(self._in_cell(value, setting))

    def _in_cell(self, text: str, setting: Setting) -> list[Sighting]:
        """A whole name may come with more, such as a department. Half a name must stand alone."""
        found = self.sightings(text, setting) if len(text) < 120 else []
        if found and setting.roster.by_whole_name(text):
            return found
        return [s for s in found if len(re.findall(r"\w", text[: s.start] + text[s.end :])) < 3]


@dataclass(frozen=True)
class Address(Fact):
    email: str

    def __str__(self) -> str:
        return self.email

    def sightings(self, text: str, setting: Setting) -> list[Sighting]:
        addresses = ((match, match[0].lower()) for match in _ADDRESS.finditer(text))
        return [Sighting(*match.span(), a, a == self.email, a != self.email) for match, a in addresses]

    def fills(self, value: Value, setting: Setting) -> bool:
        return {sighting.value for sighting in self.sightings(str(value), setting)} == {self.email}

    def resembles(self, value: Value, setting: Setting) -> bool:
        return bool(self.sightings(str(value), setting))


@dataclass(frozen=True)
class Term(Fact):
    """An identifier, or a word that the request itself gives."""

    text: str

    def __str__(self) -> str:
        return self.text

    def sightings(self, text: str, setting: Setting) -> list[Sighting]:
        words = phone_pattern(fold(self.text)) or r"\s+".join(map(re.escape, plain(self.text).split()))
        found = re.finditer(rf"(?<![a-zа-я0-9]){words}(?![a-zа-я0-9])", plain(text))
        return [Sighting(match.start(), match.end(), self.text, True) for match in found]

    def fills(self, value: Value, setting: Setting) -> bool:
        written = int(value) if isinstance(value, float) and value.is_integer() else value
        text = fold(str(written))
        is_same = fold(self.text) in (text, _GROUPING.sub("", text)) or is_same_phone(fold(self.text), text)
        return value is not None and is_same

    def resembles(self, value: Value, setting: Setting) -> bool:
        """Identifiers resemble each other when they differ only in their digits."""
        shape = re.sub(r"\d+", "0", fold(self.text))
        return "0" in shape and shape == re.sub(r"\d+", "0", fold(str(value)))


def money(minor: int) -> Fact:
    """A sum in the world's currency, from its minor units."""
    return Number(Decimal(minor).scaleb(-2), places=2, is_money=True)


def rounded(value: Decimal | float, places: int) -> Fact:
    """A number that is right once rounded to so many decimals. 12.3% has three."""
    return Number(Decimal(str(value)), places)


def as_fact(value: object) -> Fact:
    match value:
        case Fact():
            return value
        case Named():
            return Someone(value)
        case datetime() | bool() | float():
            pass
        case date():
            return Day(value)
        case time():
            return TimeOfDay(value)
        case int() | Decimal():
            return Number(Decimal(value))
        case str():
            return Address(value.lower()) if _ADDRESS.fullmatch(value) else Term(value)
    raise AuthoringError(
        f"{value!r} is no fact. Give a person, date, time, int, Decimal, text, money() or rounded()."
    )
