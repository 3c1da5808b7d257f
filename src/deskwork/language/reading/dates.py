"""Dates in digits, or with a month's name in any of the three languages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from deskwork.language.codes import Lang
from deskwork.language.reading.chinese import SMALL_NUMERAL, small_value
from deskwork.language.reading.codes import without_addresses
from deskwork.language.reading.mentions import DateMention
from deskwork.language.reading.plain import DASH, GAP, LETTER, any_of, before, blank, plain
from deskwork.language.reading.vocabulary import AMOUNT_AFTER, LABEL_BEFORE, MEASURE, MONTHS, WEEKDAY

# Stands for today where only the places of dates matter, not their years.
ANY_DAY = date(2024, 7, 1)

_APART = "(?<![a-zа-я0-9£$€¥₽#№_])(?<![0-9][.:/])"
_START = rf"{_APART}(?<!{LETTER}-)"
_END = rf"(?![0-9]|[.:/][0-9]|,[0-9]{{1,3}}(?![0-9./-])|{AMOUNT_AFTER})"
_DAY = "(?:3[01]|[12][0-9]|0?[1-9])(?![0-9])"
_SUFFIX = "(?:st|nd|rd|th|-?(?:ого|го|ое|е|му)(?![а-я]))"
_YEAR = "(?:19|20)[0-9]{2}"
_YEAR_WORD = rf"(?: ?(?:года?|году|г)(?!{LETTER})(?:(?<=г)\.)?)"
_ENGLISH_MONTH = any_of(name for name in MONTHS if name.isascii())
_TO = rf"(?: ?{DASH} ?| (?:to|until|till|through|по|до) )"
_AND = "(?:,? and | & | и | or | или )"
_CHINESE_TO = rf" ?(?:{DASH}{{1,2}}|[~至到、和及或]) ?"
_CHINESE_DAY = rf"(?:[0-9]{{1,2}}(?![0-9])|{SMALL_NUMERAL})"

_YEAR_FIRST = re.compile(
    rf"(?:{_START}|(?<=[0-9]{{2}}/))(?P<year>{_YEAR})(?P<mark>[-/.–])"
    rf"(?P<month>[0-9]{{1,2}})(?P=mark)(?P<day>{_DAY})"
)
_YEAR_LAST = re.compile(
    rf"{_START}(?P<a>[0-9]{{1,2}})(?P<mark>[-/.])(?P<b>[0-9]{{1,2}})(?P=mark)"
    rf"(?P<year>{_YEAR}|[0-9]{{2}})(?![0-9]|\.[0-9]){_YEAR_WORD}?"
)
_NO_YEAR = re.compile(rf"{_START}(?P<a>[0-9]{{1,2}})(?P<mark>[/.-])(?P<b>[0-9]{{1,2}}){_END}(?!{LETTER})")
_DAY_FIRST = re.compile(
    rf'{_APART}(?<![0-9],)(?:«|"(?=[0-9]+"))?(?P<day>{_DAY})[»"]?'
    rf"{_SUFFIX}?(?:(?P<mark>[-/.])|{GAP}(?:of )?)"
    rf"(?P<month>{any_of(MONTHS)})(?!{LETTER})"
    rf"(?:(?:\.?{GAP}|[-/]|, (?=20[1-4]))(?P<year>{_YEAR}){_END}{_YEAR_WORD}?"
    rf"|(?:(?(mark)(?P=mark)|\.? (?=[0-9]{{2}}(?: г\.|\Z)))|(?<![a-z]{{4}}) (?=2[0-9][,.;)])| ')"
    rf"(?P<short>[0-9]{{2}}){_END}(?! ?{any_of(MONTHS)}){_YEAR_WORD}?)?"
)
_MONTH_FIRST = re.compile(
    rf"(?<![a-zа-я0-9])(?<!\bin )(?P<month>{_ENGLISH_MONTH})(?:\.?{GAP}(?:the )?|-)(?P<day>{_DAY}){_SUFFIX}?"
    rf"(?:(?:,?{GAP}|-)(?P<year>{_YEAR}))?{_END}(?!{LETTER}| ?[ap]m\b)"
)
_CHINESE = re.compile(
    r"(?:(?:(?P<year>(?<![0-9])(?:[0-9]{2}){1,2}|[零〇一二三四五六七八九]{4})|(?P<relative>[去今明]))"
    rf"{GAP}年{GAP})?(?<![0-9])(?P<month>[0-9]{{1,2}}|十[一二]?|[一二三四五六七八九]){GAP}月{GAP}"
    rf"(?P<day>{_CHINESE_DAY})(?:{GAP}[日号]|(?<=[0-9]){_END}(?! ?{MEASURE})"
    rf"|(?={_CHINESE_TO}{_CHINESE_DAY}[日号]))"
)

_DAY_BEFORE = re.compile(
    rf"{_START}(?<![0-9],)(?P<day>{_DAY}{_SUFFIX}?)(?:(?P<to>{_TO})|{_AND}|(?P<comma>, ))"
    rf"(?:{WEEKDAY},? )?(?:the )?\Z"
)
_DAY_AFTER = re.compile(
    rf"(?:{DASH}|(?P<loose>{_TO}|{_AND}))(?P<whole>(?P<day>{_DAY})(?P<suffix>{_SUFFIX})?"
    rf"(?:,? (?P<year>{_YEAR}))?){_END}(?! ?[ap]\.?m\b|{LETTER})"
)
_CHINESE_DAY_AFTER = re.compile(
    rf"(?: ?\({WEEKDAY}\))?{_CHINESE_TO}(?P<whole>(?P<day>{_CHINESE_DAY}) ?[日号])(?!会议室|楼|线)"
)
_COUNTED = re.compile(r" (?!(?:in|at|for|and|inclusive|as|with|on|is|are|was|so|if|to)\b)[a-z]")
_LABEL = re.compile(rf"{LABEL_BEFORE}|(?<!{LETTER}){any_of(MONTHS)}[ -]\Z")
_LINK = re.compile(rf"(?: ?\({WEEKDAY}\))?(?:{_TO}|{_AND}|{_CHINESE_TO})(?:{WEEKDAY},? )?")
_CUE_BEFORE = re.compile(
    rf"(?:(?<!{LETTER})(?:on|due|by|until|dated?|до|с|по|от|к|срок|дата|{WEEKDAY})[:,]? "
    rf"|[于在至到]|日期:?|截止:?){GAP}\Z"
)
_CUE_AFTER = re.compile(rf" ?\(?{WEEKDAY}|[前起]|,? (?:в |at )?[0-9]{{1,2}}:[0-9]{{2}}")
_PRICE_BEFORE = re.compile(r"(?:цен|стоим|сумм|курс|рос|сниз|упал|увелич|уменьш)[^,;\n]*\Z")
_PLURAL_AFTER = re.compile(r" (?:people|[a-z]{3,}s)\b")
_CLOCK_CUE = re.compile(rf"(?<!{LETTER})в \Z")
_VERB_AFTER = re.compile(" (?:not|be|have|need|also|still|[a-z]{4,})")


@dataclass(slots=True)
class _Written:
    start: int
    end: int
    year: int | None
    month: int
    day: int
    certain: bool = True

    def near(self, today: date) -> date | None:
        # Four years either way always reach a 29 February.
        years = [self.year] if self.year else range(today.year + 4, today.year - 5, -1)
        days = [day for year in years if (day := _date(year, self.month, self.day))]
        return min(days, key=lambda day: abs(day.toordinal() - today.toordinal()), default=None)


def dates_in(text: str, lang: Lang, today: date) -> list[DateMention]:
    """Every date, in order; a range gives its two ends. With no year, it is the one nearest to today."""
    return find_dates(text, without_addresses(plain(text)), lang, today)


def find_dates(original: str, text: str, lang: Lang, today: date) -> list[DateMention]:
    found: list[_Written] = []
    for reader in (_chinese, _numeric, _day_first, _month_first, _yearless):
        batch = list(reader(original, text, lang, today))
        text = blank(text, ((written.start, written.end) for written in batch))
        found += batch
    found.sort(key=lambda written: written.start)
    _share_years(found, text)
    return [
        DateMention(written.start, written.end, original[written.start : written.end], day, written.certain)
        for written in found
        if (day := written.near(today))
    ]


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _year(written: str | None) -> int | None:
    if not written:
        return None
    year = small_value(written)
    return year if len(written) == 4 else year + (2000 if year < 70 else 1900)


def _chinese(original: str, text: str, lang: Lang, today: date) -> Iterator[_Written]:
    for found in _CHINESE.finditer(text):
        year = (
            today.year + "去今明".index(found["relative"]) - 1 if found["relative"] else _year(found["year"])
        )
        last = _Written(*found.span(), year, small_value(found["month"]), small_value(found["day"]))
        yield last
        while (more := _CHINESE_DAY_AFTER.match(text, last.end)) and small_value(more["day"]) > last.day:
            last = _Written(*more.span("whole"), year, last.month, small_value(more["day"]))
            yield last


def _numeric(original: str, text: str, lang: Lang, today: date) -> Iterator[_Written]:
    iso = list(_YEAR_FIRST.finditer(text))
    for found in iso:
        yield _Written(*found.span(), int(found["year"]), int(found["month"]), int(found["day"]))
    text = blank(text, (found.span() for found in iso))
    for found in _YEAR_LAST.finditer(text):
        is_version = found["mark"] != "/" and len(found["year"]) == 2 and len(found["b"]) == 1
        if not is_version and (written := _ordered(found, _year(found["year"]), lang)):
            yield from _with_days_before(written, text, dash_only=True)


def _yearless(original: str, text: str, lang: Lang, today: date) -> Iterator[_Written]:
    for found in _NO_YEAR.finditer(text):
        a, b, mark = found["a"], found["b"], found["mark"]
        if mark == "." and (
            lang != "ru" or len(b) < 2 or int(b) > 12 or before(_CLOCK_CUE, text, found.start())
        ):
            continue
        if mark == "-" and not (lang == "zh" and a[0] == "0" and len(b) == 2):
            continue
        if written := _ordered(found, None, lang):
            padded = a[0] == "0" or (mark == "/" and b[0] == "0")
            cued = before(_CUE_BEFORE, text, found.start()) or _CUE_AFTER.match(text, found.end())
            written.certain = bool(padded or (cued and not before(_PRICE_BEFORE, text, found.start())))
            yield written


def _ordered(found: re.Match[str], year: int | None, lang: Lang) -> _Written | None:
    a, b = int(found["a"]), int(found["b"])
    month_first = lang == "zh" and found["mark"] != "."
    for month, day in ((a, b), (b, a)) if month_first else ((b, a), (a, b)):
        if _date(year or 2024, month, day):
            return _Written(*found.span(), year, month, day)
    return None


def _day_first(original: str, text: str, lang: Lang, today: date) -> Iterator[_Written]:
    for found in _DAY_FIRST.finditer(text):
        if original.endswith(f"{found['day']} may", 0, found.end()) and _VERB_AFTER.match(text, found.end()):
            continue
        year = _year(found["year"] or found["short"])
        yield from _with_days_before(
            _Written(*found.span(), year, MONTHS[found["month"]], int(found["day"])), text
        )


def _with_days_before(last: _Written, text: str, *, dash_only: bool = False) -> Iterator[_Written]:
    """A date, and the bare days that borrow its month: "15–19 June", "1, 2 и 3 июня"."""
    yield last
    listing = False
    while found := before(_DAY_BEFORE, text, last.start):
        day = int(found["day"].rstrip("stndrh-огему"))
        if day >= last.day or before(_LABEL, text, found.start()):
            return
        if (found["comma"] and not listing) or (dash_only and not found["to"]):
            return
        listing = not found["to"]
        last = _Written(*found.span("day"), last.year, last.month, day)
        yield last


def _month_first(original: str, text: str, lang: Lang, today: date) -> Iterator[_Written]:
    for found in _MONTH_FIRST.finditer(text):
        first = _Written(*found.span(), _year(found["year"]), MONTHS[found["month"]], int(found["day"]))
        first.certain = found.end() > found.end("day") or not _PLURAL_AFTER.match(text, first.end)
        yield first
        more = None if first.year else _DAY_AFTER.match(text, first.end)
        if not more or int(more["day"]) <= first.day:
            continue
        if not more["loose"] or more["suffix"] or more["year"] or not _COUNTED.match(text, more.end()):
            yield _Written(*more.span("whole"), _year(more["year"]), first.month, int(more["day"]))


def _share_years(found: list[_Written], text: str) -> None:
    """The ends of a range lend each other a year, which turns over between December and January."""
    linked = [(a, b) for a, b in pairwise(found) if _LINK.fullmatch(text, a.end, b.start)]
    for first, second in linked:
        if first.year and not second.year:
            second.year = first.year + _turns_over(first, second)
    for first, second in reversed(linked):
        if second.year and not first.year:
            first.year = second.year - _turns_over(first, second)
        first.certain = second.certain = first.certain or second.certain


def _turns_over(first: _Written, second: _Written) -> bool:
    # A small step back is a date brought forward ("from 19 June to 15 June"), not a year-long range.
    return first.month - second.month >= 6
