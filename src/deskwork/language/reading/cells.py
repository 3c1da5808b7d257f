"""A cell, a field or an answer that holds one value and nothing else."""

import re
from dataclasses import replace
from datetime import date, time

from deskwork.language.codes import Lang
from deskwork.language.reading.dates import dates_in
from deskwork.language.reading.mentions import DateMention, Mention, NumberMention, TimeMention
from deskwork.language.reading.numbers import numbers_in
from deskwork.language.reading.plain import HAN, LETTER, blank, plain
from deskwork.language.reading.times import times_in
from deskwork.language.reading.vocabulary import CURRENCIES, CURRENCY, WEEKDAY

_LONGEST = 200
_PADDING = " \t\r\n*\"'«»“”。"
_UNIT = re.compile(
    r"(?:(?:working|business|calendar|sq\.?|рабочих|рабочий|раб\.|календарных|кал\.|кв\.) ?)?"
    rf"(?:{LETTER}{{1,12}}[²³]?\.?|{HAN}{{1,4}})?"
    rf"(?: ?(?:/|per |a |в |за )(?:{LETTER}{{1,8}}\.?|{HAN}{{1,2}}))?\.?"
)
_HEDGE = re.compile(
    rf"(?<!{LETTER})(?:max|maximum|minimum|plus|ish|or|no|not|maybe|approx|или|нет|макс|примерно)\b"
    r"|以[上下内]|左右|[多余或]"
)
_BRACKETS = re.compile(rf"(?P<lead>{CURRENCY})? ?\((?P<inside>[^()]+)\) ?(?P<trail>{CURRENCY})?")
_BESIDE_DATE = re.compile(rf"(?:[\0\s*,，.。()\"']|{WEEKDAY}|(?<=\0)t(?=\0)|the|utc)*+")
_BESIDE_TIME = re.compile(
    r"(?:[\0\s*.。()\"']|at|в|(?:utc|gmt)(?:[-+][0-9]{1,2})?|bst|cst|msk|мск|北京时间)*+"
)
_DOTTED_TIME = re.compile(r"\s*[0-9]{1,2}\.[0-9]{2}\s*")


def as_number(text: str, lang: Lang) -> NumberMention | None:
    """The number that this text is, with at most a currency or a short unit. "(5)" is minus five."""
    if len(text.strip()) > _LONGEST:
        return None
    simple = plain(text)
    start, end = len(simple) - len(simple.lstrip(_PADDING)), len(simple.rstrip(_PADDING))
    if brackets := _BRACKETS.fullmatch(simple, start, end):
        inner = as_number(text[slice(*brackets.span("inside"))], lang)
        if not inner or inner.spelt:
            return None
        return replace(
            inner,
            start=start,
            end=end,
            text=text[start:end],
            value=-abs(inner.value),
            alternative=inner.alternative and -abs(inner.alternative),
            currency=inner.currency or CURRENCIES.get(brackets["lead"] or brackets["trail"]),
        )
    found = numbers_in(text, lang)
    if len(found) != 1 or found[0].start > start:
        return None
    unit = simple[found[0].end :].strip(_PADDING)
    return found[0] if _UNIT.fullmatch(unit) and not _HEDGE.search(unit) else None


def as_date(text: str, lang: Lang, today: date) -> DateMention | None:
    """The date that this text is, with at most a weekday or a time of midnight."""
    found = dates_in(text, lang, today) if len(text.strip()) <= _LONGEST else []
    if len(found) != 1:
        return None
    midnights = [moment for moment in times_in(text, lang) if moment.equals(time())]
    return found[0] if _BESIDE_DATE.fullmatch(_rest(text, [*found, *midnights])) else None


def as_time(text: str, lang: Lang) -> TimeMention | None:
    """The time that this text is. Asking for one is cue enough for "14.30"."""
    if len(text.strip()) > _LONGEST:
        return None
    dotted = _DOTTED_TIME.fullmatch(plain(text))
    found = times_in(plain(text).replace(".", ":") if dotted else text, lang)
    if len(found) != 1 or not _BESIDE_TIME.fullmatch(_rest(text, [*found])):
        return None
    return replace(found[0], text=text[found[0].start : found[0].end])


def _rest(text: str, mentions: list[Mention]) -> str:
    return blank(plain(text), ((mention.start, mention.end) for mention in mentions))
