"""Times of day, on the 24-hour clock or with a word for the part of the day."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import time
from itertools import pairwise

from deskwork.language.codes import Lang
from deskwork.language.reading.chinese import SMALL_NUMERAL, small_value
from deskwork.language.reading.codes import without_addresses
from deskwork.language.reading.dates import ANY_DAY, find_dates
from deskwork.language.reading.mentions import TimeMention
from deskwork.language.reading.plain import DASH, GAP, HAN, LETTER, any_of, before, blank, plain
from deskwork.language.reading.vocabulary import AMOUNT_AFTER, LABEL_BEFORE, by_word
from deskwork.language.reading.words import CARDINALS

_PERIODS = by_word(
    {
        "morning": "am morning утра 上午 早上 早晨 清晨 凌晨 今早 明早",
        "noon": "noon 中午",
        "afternoon": "pm afternoon дня 下午 午后",
        "evening": "evening вечера 晚上 傍晚 今晚 明晚 晚",
        "night": "midnight ночи 夜里 夜间 半夜 深夜",
    }
)
_CHINESE_PERIOD = any_of(word for word in _PERIODS if re.match(HAN, word))
_HOUR_WORD = any_of(word for word, value in CARDINALS.items() if 0 < value <= 12)
_SIXTY = "[0-5][0-9](?![0-9])"
_CLOCK = re.compile(
    rf"(?:(?P<lead>{_CHINESE_PERIOD}){GAP}"
    r"|(?P<relative>half past|quarter past|quarter to) )?"
    r"(?:(?:(?<![a-zа-я0-9£$€¥₽#№_])(?<![0-9][.:])|(?<=\0t))"
    rf"(?P<hour>[0-9]{{1,2}}(?![0-9])|{_HOUR_WORD}(?!{LETTER}))"
    rf"|(?<![十百第])(?P<numeral>{SMALL_NUMERAL}))"
    rf"(?:(?P<mark>[:.])(?P<minute>{_SIXTY})(?::(?P<second>{_SIXTY})(?:\.[0-9]{{1,9}})?)?"
    rf"(?:z(?!{LETTER})|(?:\+|(?(second)-|(?!)))(?:0[0-9]|1[0-4]):?(?:00|30|45)(?![0-9:]))?"
    r"(?![.:][0-9])"
    rf"| ?(?P<dian>点钟?|时(?![间区段长]))(?: ?(?P<part>半|整|[一三]刻)"
    rf"| ?(?P<fen>[0-5]?[0-9](?= ?分)|{_SIXTY}|{SMALL_NUMERAL}(?=分|(?<=十)|(?<=[十零].)))"
    r"(?: ?分(?!钟))?)?|(?![.:][0-9]))"
    rf"(?: ?(?P<unit>o'clock|hrs|h|час(?:ов|ам|а|у)?|ч)(?!{LETTER})"
    r"(?:\.? (?P<min>[0-5]?[0-9]) мин(?:ут[аы]?)?)?)?"
    rf"(?:{GAP}(?:in the )?(?P<trail>[ap]\.m\.|[ap]\.?m|noon|midnight|(?<=the )(?:morning|afternoon|evening)"
    rf"|утра|вечера|дня|ночи)(?!{LETTER}))?"
)
_NAMED = re.compile(
    rf"(?<!{LETTER})(?:(?P<noon>noon|midday|полдень|(?<!после )полудн[яю])|midnight|полночь|полуночи"
    rf"|(?P<one>час[ау]? дня))(?!{LETTER})|(?P<zhengwu>正午|中午(?![饭餐]))|午夜"
)
_FIRM_CUE = re.compile(rf"(?<!{LETTER})(?:в|к){GAP}\Z")
_CUE = re.compile(rf"(?<!{LETTER})(?:at|from|until|till|between|time:?|с|со|до|после|время:?){GAP}\Z")
_DURATION = re.compile(r"от \S+ до \Z")
_RANGE = re.compile(rf"{GAP}(?:{DASH}|~|to|until|till|and|or|до|по|и|или|至|到|或){GAP}")
_LABEL = re.compile(LABEL_BEFORE)
_AMOUNT = re.compile(
    rf"{AMOUNT_AFTER}| each| per |建议|意见|要求|原因|说明|问题|注意|[零一二三四五六七八九0-9]"
)
_EVENT = re.compile("[开见到至前后在的出之左]")
_QUARTERS = {"半": 30, "一刻": 15, "三刻": 45, "half past": 30, "quarter past": 15, "quarter to": -15}


@dataclass(slots=True)
class _Clock:
    """Something that could be a time. A bare hour is one only as the end of a range."""

    start: int
    end: int
    hour: int
    seconds: int
    period: str | None
    padded: bool
    is_time: bool
    certain: bool

    def since_midnight(self, period: str | None) -> int:
        hour = self.hour
        if hour <= 12 and period:
            late = {
                "morning": False,
                "noon": hour < 6 or hour == 12,
                "night": 6 < hour < 12,
                "evening": hour < 12,
            }
            hour = hour % 12 + 12 * late.get(period, True)
        return (hour * 3600 + self.seconds) % 86400

    def mention(self, text: str) -> TimeMention:
        literal = _time(self.since_midnight(self.period))
        place = self.start, self.end, text[self.start : self.end]
        if self.period or self.padded or not 1 <= self.hour <= 7:
            return TimeMention(*place, literal, self.certain)
        return TimeMention(*place, _time(self.since_midnight("afternoon")), self.certain, literal)


def times_in(text: str, lang: Lang) -> list[TimeMention]:
    """Every time of day, in order; a range gives its two ends."""
    rest = without_addresses(plain(text))
    dates = find_dates(text, rest, lang, ANY_DAY)
    return find_times(text, blank(rest, ((day.start, day.end) for day in dates if day.certain)))


def find_times(original: str, text: str) -> list[TimeMention]:
    clocks = list(_clocks(text))
    named = _NAMED.finditer(blank(text, ((clock.start, clock.end) for clock in clocks if clock.is_time)))
    for found in named:
        hour = 13 if found["one"] else 12 if found["noon"] or found["zhengwu"] else 0
        clocks.append(_Clock(*found.span(), hour, 0, None, padded=True, is_time=True, certain=True))
    clocks.sort(key=lambda clock: clock.start)
    for first, second in pairwise(clocks):
        if _RANGE.fullmatch(text, first.end, second.start) and not before(_LABEL, text, first.start):
            _join(first, second, text)
    return [clock.mention(original) for clock in clocks if clock.is_time]


def _time(seconds: int) -> time:
    return time(seconds // 3600, seconds // 60 % 60, seconds % 60)


def _clocks(text: str) -> Iterator[_Clock]:
    for found in _CLOCK.finditer(text):
        written = found["hour"] or found["numeral"]
        hour = CARDINALS.get(written) or small_value(written)
        minutes = small_value(found["minute"] or found["fen"] or found["min"] or "0")
        minutes += _QUARTERS.get(found["part"] or found["relative"], 0)
        if hour > 24 or (hour == 24 and minutes):
            continue
        word = found["lead"] or (found["trail"] or "").replace(".", "")
        period = "noon" if word == "上午" and hour == 12 else _PERIODS.get(word)
        seconds = minutes * 60 + int(found["second"] or 0)
        padded = written[0] == "0" or found["second"] is not None
        yield _Clock(*found.span(), hour, seconds, period, padded, *_evidence(found, text))


def _evidence(found: re.Match[str], text: str) -> tuple[bool, bool]:
    """Whether this is a time when taken alone, and whether it can be nothing else."""
    firm, cue = before(_FIRM_CUE, text, found.start()), before(_CUE, text, found.start())
    if found["mark"] == ":" or found["relative"] or found["unit"] == "o'clock":
        return True, True
    if found["trail"] in ("дня", "ночи"):  # Also "days" and "nights": "3 дня".
        return bool(found["unit"] or (found["mark"] and firm)), True
    if found["trail"]:
        return True, True
    if found["dian"]:
        if found["lead"] or found["part"] or found["fen"] or found["dian"] == "点钟":
            return True, True
        event = found["hour"] or (found["numeral"] != "一" and _EVENT.match(text, found.end()))
        return bool(event and not _AMOUNT.match(text, found.end())), True
    if found["mark"]:
        cued = firm or cue or found["lead"] or found["unit"] in ("h", "hrs")
        return bool(cued and not _AMOUNT.match(text, found.end())), bool(firm or found["lead"])
    if before(_DURATION, text, found.start()):
        return False, True
    russian_hours = (found["unit"] or "").startswith("ч")
    return bool(russian_hours and (firm or cue)), bool(firm or not russian_hours)


def _join(first: _Clock, second: _Clock, text: str) -> None:
    """The ends of a range vouch for each other, and share a part of the day: "2–3pm", "下午2点到4点"."""
    written = text[second.start : second.end]
    opening = text[first.start : first.end]
    if not first.is_time and not second.is_time:
        # "В 14–16 часов" has its cue at one end and its unit at the other.
        cued = before(_FIRM_CUE, text, first.start) is not None
        first.is_time = second.is_time = cued and "ч" in written
    elif not first.is_time:
        first.is_time = bool(second.period or ":" not in written) and not opening.endswith(("ч", "h"))
        first.certain = second.certain
    elif not second.is_time and (("." in opening and "." in written) or written.endswith(("点", "时"))):
        second.is_time, second.certain = not _AMOUNT.match(text, second.end), first.certain
    if not (first.is_time and second.is_time):
        return
    if second.period and not first.period and not first.padded:
        in_order = first.since_midnight(second.period) <= second.since_midnight(second.period)
        first.period = second.period if in_order else "morning" if second.period != "morning" else "evening"
    elif first.period and not second.period and not second.padded:
        in_order = first.since_midnight(first.period) <= second.since_midnight(first.period)
        second.period = first.period if in_order else None
