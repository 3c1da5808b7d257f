"""The numbers, dates and times in a text, and other ways to write them, wrong or right."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal

from deskwork.grading.setting import Setting
from deskwork.language import reading

_DOI = re.compile(r"\b10\.\d{4,9}/[\w./-]+", re.ASCII)


@dataclass(frozen=True)
class Figure:
    start: int
    end: int
    text: str
    wrong: tuple[str, ...]
    """Other values, written alike."""
    respelt: tuple[str, ...]
    """The same value, written otherwise."""

    def put(self, text: str, new: str) -> str:
        return text[: self.start] + new + text[self.end :]


def figures_in(text: str, setting: Setting) -> Iterator[Figure]:
    lang = setting.language.code
    for number in reading.numbers_in(text, lang):
        if not number.spelt:
            figure = _number(number, setting)
            # A DOI's digits can be wrong, but have no other spelling.
            is_in_doi = any(doi.start() <= number.start < doi.end() for doi in _DOI.finditer(text))
            yield replace(figure, respelt=()) if is_in_doi else figure
    for day in reading.dates_in(text, lang, setting.today):
        if day.certain:
            wrong = tuple(setting.language.day(day.value + timedelta(days), "year") for days in (1, -2))
            yield Figure(day.start, day.end, day.text, wrong, tuple(reading.spell_date(day.value, lang)))
    for moment in reading.times_in(text, lang):
        if moment.certain:
            wrong = tuple(
                f"{datetime.combine(setting.today, moment.value) + timedelta(hours=h):%H:%M}" for h in (1, -2)
            )
            yield Figure(moment.start, moment.end, moment.text, wrong, (f"{moment.value:%H:%M}",))


def wrong_numbers(value: Decimal) -> tuple[Decimal, Decimal]:
    """Off by the smallest step that is written, and by a tenth."""
    step = Decimal(1).scaleb(max(-2, min(0, int(value.normalize().as_tuple().exponent))))
    return value + step, value - max(step, (abs(value) / 10).quantize(step))


def _number(number: reading.NumberMention, setting: Setting) -> Figure:
    language = setting.language
    value, unit = (number.value * 100, "%") if number.percent else (number.value, "")
    if number.currency:
        unit = f" {number.currency}"
    wrong = tuple(language.number(other) + unit for other in wrong_numbers(value))
    respelt = tuple(spelling + unit for spelling in reading.spell_number(value, language.code))
    return Figure(number.start, number.end, number.text, wrong, respelt)
