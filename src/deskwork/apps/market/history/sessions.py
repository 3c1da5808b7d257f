"""The days on which the exchange trades."""

from datetime import date, timedelta
from functools import cache

from deskwork.apps.market.exchange import WORDS
from deskwork.language.codes import LANGS, Lang
from deskwork.world import Context

SESSIONS = 510
FIRST_DAY = date(2024, 4, 1)


def weekdays(ctx: Context) -> list[date]:
    """Prices are drawn for all of these, so that a day has the same price in every language."""
    days = (FIRST_DAY + timedelta(offset) for offset in range((ctx.today - FIRST_DAY).days))
    return [day for day in days if day.weekday() < 5]


def sessions(ctx: Context) -> list[date]:
    """As many in every language, so an exchange with more holidays goes further back."""
    return [day for day in weekdays(ctx) if day not in _holidays(ctx.language.code)][-SESSIONS:]


@cache
def open_everywhere(day: date) -> date:
    """This day, or the first after it on which all three exchanges trade."""
    while day.weekday() > 4 or any(day in _holidays(lang) for lang in LANGS):
        day += timedelta(1)
    return day


@cache
def _holidays(lang: Lang) -> frozenset[date]:
    return frozenset(map(date.fromisoformat, WORDS.entry("holidays")[lang].split()))
