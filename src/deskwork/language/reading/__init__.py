"""Finds numbers, dates and times in prose and cells, as people write them."""

from deskwork.language.reading.cells import as_date, as_number, as_time
from deskwork.language.reading.dates import dates_in
from deskwork.language.reading.mentions import DateMention, NumberMention, TimeMention
from deskwork.language.reading.numbers import numbers_in
from deskwork.language.reading.spelling import spell_date, spell_number
from deskwork.language.reading.times import times_in

__all__ = [
    "DateMention",
    "NumberMention",
    "TimeMention",
    "as_date",
    "as_number",
    "as_time",
    "dates_in",
    "numbers_in",
    "spell_date",
    "spell_number",
    "times_in",
]
