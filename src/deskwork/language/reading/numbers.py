"""Numbers with what is attached to them: a sign, a scale, a currency or a per cent."""

import re
from dataclasses import dataclass
from decimal import Decimal

from deskwork.language.codes import Lang
from deskwork.language.reading.chinese import numeral_value, numerals_in
from deskwork.language.reading.codes import without_addresses, without_identifiers
from deskwork.language.reading.dates import ANY_DAY, find_dates
from deskwork.language.reading.figures import Figure, figures_in
from deskwork.language.reading.mentions import NumberMention
from deskwork.language.reading.plain import BLANK, DASH, GAP, HAN, LETTER, any_of, before, blank, plain
from deskwork.language.reading.times import find_times
from deskwork.language.reading.vocabulary import (
    CURRENCIES,
    CURRENCY,
    CURRENCY_CODE,
    MEASURE,
    PERCENT,
    SCALES,
)
from deskwork.language.reading.words import spelt_in

_SIGN = rf"(?:{DASH}\**|\+|(?<!{LETTER})(?:minus|минус|negative) |负)"
_LEAD = re.compile(
    rf"(?P<outer>{_SIGN})?(?:(?P<percent>百分之)"
    rf"|(?P<currency>(?<!{LETTER})(?:{CURRENCY_CODE}|us\$|hk\$|cn¥|jp¥)|[£$€¥₽]|人民币){GAP}(?P<inner>{_SIGN})?)?\Z"
)
_JOINS = re.compile(rf"(?:[a-zа-я0-9%){BLANK}]|{DASH}|[0-9]{MEASURE})\**\Z")
_CHINESE_BEFORE = re.compile(rf"{HAN}\**\Z")
_HALF = re.compile(rf" (?:and a half|с половиной)|(?:个|{MEASURE})半")
_SCALE = re.compile(rf"{GAP}(?P<word>{any_of(SCALES)})(?:(?<=\.)|(?!{LETTER}))(?:(?<=млн|лрд)\.(?= [а-я₽]))?")
_LOWER_TERM = re.compile(rf" (?P<digits>[1-9][0-9]{{0,2}})(?= (?:{any_of(SCALES)}|{CURRENCY}))")
_SHORT_SCALE = re.compile(rf"(?:[kкmbw]|(?<=[0-9]) [km])(?!{LETTER})")
_SHORT_SCALES = {"k": 10**3, "к": 10**3, "w": 10**4, "m": 10**6, "b": 10**9}
_UNIT = "(?:万亿|[十百千]?[万亿]|百(?!分)|千(?![克米瓦]))"
_CHINESE_SCALE = re.compile(
    rf"{GAP}[多余]?(?P<units>{_UNIT}(?:零?[0-9]{{1,4}}{_UNIT}){{0,4}}(?:零?[0-9]{{1,4}}(?![0-9]|\.[0-9]))?)"
)
_TRAIL = re.compile(
    rf"{GAP}(?:(?P<percent>{PERCENT})|(?P<currency>{CURRENCY})(?:(?<![£$€¥])|(?![0-9]))"
    rf"|(?P<small>(?:коп(?:еек|ейк[аиу]|\.)?|pence|(?<=[0-9])p)(?!{LETTER})))"
)
_SMALL_CHANGE = re.compile(
    rf" ?(?:and )?(?P<cents>[0-9]{{1,2}}) ?(?:коп(?:еек|ейк[аиу]|\.)?|pence|cents?)(?!{LETTER})"
    r"|(?P<jiao>[0-9一二两三四五六七八九])(?:[角毛](?:(?P<fen>[0-9一二两三四五六七八九])分?)?"
    r"|(?<=块.)(?![\w.]))"
)
_RANGE = re.compile(rf"{DASH}|~|至|到")


@dataclass(slots=True)
class _Amount:
    figure: Figure
    start: int
    end: int
    factor: Decimal = Decimal(1)
    extra: Decimal = Decimal(0)
    negative: bool = False
    percent: bool = False
    currency: str | None = None

    def reading(self, bare: Decimal) -> Decimal:
        value = bare if self.factor == 1 and not self.extra else bare * self.factor + self.extra
        value = value.scaleb(-2) if self.percent else value
        return value.copy_negate() if self.negative and value else value

    def mention(self, text: str) -> NumberMention:
        other = self.figure.alternative
        return NumberMention(
            self.start,
            self.end,
            text[self.start : self.end],
            self.reading(self.figure.value),
            self.percent,
            self.currency,
            self.figure.spelt,
            None if other is None else self.reading(other),
        )


def numbers_in(text: str, lang: Lang) -> list[NumberMention]:
    """Every quantity, in order. Digits in dates, times, addresses and identifiers are none."""
    rest = without_addresses(plain(text))
    rest = blank(rest, ((d.start, d.end) for d in find_dates(text, rest, lang, ANY_DAY) if d.certain))
    rest = blank(rest, ((t.start, t.end) for t in find_times(text, rest) if t.certain))
    rest = without_identifiers(rest)
    amounts: list[_Amount] = []
    figures = [*figures_in(rest, lang), *spelt_in(rest), *numerals_in(rest)]
    for figure in sorted(figures, key=lambda figure: figure.start):
        done = amounts[-1].end if amounts else 0
        if figure.start < done:
            continue
        amount = _Amount(figure, figure.start, figure.end)
        _read_lead(amount, rest, done)
        _read_scale(amount, rest, text, lang)
        _read_trail(amount, rest)
        if _is_label(amount, text):
            continue
        if amounts and _RANGE.fullmatch(rest, done, amount.start):
            _share_units(amounts[-1], amount)
        amounts.append(amount)
    return [amount.mention(text) for amount in amounts]


def _read_lead(amount: _Amount, text: str, done: int) -> None:
    lead = _LEAD.search(text, max(done, amount.start - 20), amount.start)
    if not lead or not lead[0]:
        return
    sign = lead["outer"]
    if sign and (lead.start() == done > 0 or _is_punctuation(text, lead.start())):
        sign = None
    amount.start = lead.start() if sign else lead.start() + len(lead["outer"] or "")
    amount.negative = (sign or lead["inner"] or "+") != "+"
    amount.percent = bool(lead["percent"])
    amount.currency = CURRENCIES.get(lead["currency"])


def _is_punctuation(text: str, position: int) -> bool:
    """Whether the dash here joins two things, as in "3-5" and "张三—40"."""
    if text[position] not in "-–—−":
        return False
    return bool(
        before(_JOINS, text, position) or (text[position] == "—" and before(_CHINESE_BEFORE, text, position))
    )


def _read_scale(amount: _Amount, text: str, original: str, lang: Lang) -> None:
    if half := _HALF.match(text, amount.end):
        amount.extra, amount.end = Decimal("0.5"), half.end()
    if scale := _SCALE.match(text, amount.end):
        amount.factor, amount.end = Decimal(SCALES[scale["word"]]), scale.end()
        amount.extra *= amount.factor
        _read_lower_terms(amount, text)
    elif chinese := _CHINESE_SCALE.match(text, amount.end):
        # The value is linear in the leading figure, so two samples give its factor and the rest.
        one, two = (numeral_value(digit + chinese["units"]) for digit in "12")
        if one and two:
            amount.factor, amount.extra, amount.end = two - one, 2 * one - two, chinese.end()
    elif short := _SHORT_SCALE.match(text, amount.end):
        # With no currency, "5m" is minutes or metres and "12B" is a room. In Chinese, "w" is 万.
        letter = original[short.end() - 1]
        if (
            amount.currency
            or letter in "kKкКM"
            or (letter == "w" and lang == "zh")
            or _TRAIL.match(text, short.end())
        ):
            amount.factor, amount.end = Decimal(_SHORT_SCALES[short[0].strip()]), short.end()


def _read_lower_terms(amount: _Amount, text: str) -> None:
    """The rest of "1 млн 200 тыс. 500 руб."."""
    ceiling = amount.factor
    while ceiling > 1 and (term := _LOWER_TERM.match(text, amount.end)):
        scale = _SCALE.match(text, term.end())
        factor = Decimal(SCALES[scale["word"]] if scale else 1)
        if factor >= ceiling:
            return
        amount.extra += int(term["digits"]) * factor
        amount.end, ceiling = (scale or term).end(), factor


def _read_trail(amount: _Amount, text: str) -> None:
    trail = _TRAIL.match(text, amount.end)
    if not trail:
        return
    if trail["percent"]:
        amount.percent, amount.end = True, trail.end()
    elif trail["small"]:
        if not amount.currency:
            amount.currency = "RUB" if trail["small"].startswith("коп") else "GBP"
            amount.factor /= 100
        amount.end = trail.end()
    elif amount.currency in (None, CURRENCIES[trail["currency"]]):
        amount.currency, amount.end = CURRENCIES[trail["currency"]], trail.end()
        if change := _SMALL_CHANGE.match(text, amount.end):
            jiao, fen = (numeral_value(change[name] or "0") or 0 for name in ("jiao", "fen"))
            amount.extra += Decimal(int(change["cents"] or 0) + jiao * 10 + fen) / 100
            amount.end = change.end()


def _is_label(amount: _Amount, original: str) -> bool:
    """Digits with one capital after them name a thing: 12B, 3D, 1С."""
    after = original[amount.end : amount.end + 2]
    bare = amount.end == amount.figure.end and not amount.currency
    return bare and after[:1].isupper() and not after[1:].isalpha()


def _share_units(first: _Amount, second: _Amount) -> None:
    """In "10-15%" and "3-5万" the first number is in the second's units."""
    if first.end == first.figure.end and first.figure.value < second.figure.value and not second.extra:
        first.factor, first.percent = second.factor, first.percent or second.percent
    first.currency = first.currency or second.currency
    second.currency = second.currency or first.currency
