"""What a reader finds: a place in a text, and the value that is written there."""

from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from fractions import Fraction
from math import floor


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class NumberMention(Mention):
    value: Decimal
    percent: bool = False
    currency: str | None = None
    spelt: bool = False
    alternative: Decimal | None = None  # Russian "1,234" is a fraction or a thousand.

    def equals(self, value: Decimal | int | float, *, places: int | None = None) -> bool:
        """Exactly, or once both are rounded half up. `places` counts in the value: 12.3% has three."""
        # Digits past the fifteenth are a float's noise, not its value.
        wanted = Decimal(f"{value:.15g}") if isinstance(value, float) else Decimal(value)
        if not wanted.is_finite():
            return False
        readings = [reading for reading in (self.value, self.alternative) if reading is not None]
        if places is None:
            return wanted in readings
        return _rounded(wanted, places) in [_rounded(reading, places) for reading in readings]


@dataclass(frozen=True, slots=True)
class DateMention(Mention):
    value: date
    certain: bool = True  # "12.05" and "3/4" may as well be numbers, and are found as both.

    def equals(self, day: date) -> bool:
        return self.value.toordinal() == day.toordinal()


@dataclass(frozen=True, slots=True)
class TimeMention(Mention):
    value: time
    certain: bool = True  # "at 12.50" may as well be a price, and is found as both.
    alternative: time | None = None  # A bare "2:30" is likelier in the afternoon, but may be at night.

    def equals(self, t: time) -> bool:
        """By the wall clock: a time zone on either side is ignored."""
        return time(t.hour, t.minute, t.second) in (self.value, self.alternative)


def _rounded(value: Decimal, places: int) -> int:
    units = floor(abs(Fraction(value)) * Fraction(10) ** places + Fraction(1, 2))
    return -units if value < 0 else units
