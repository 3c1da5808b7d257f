"""Numbers in English and Russian words."""

import re
from collections.abc import Iterator
from decimal import Decimal

from deskwork.language.reading.figures import Figure
from deskwork.language.reading.plain import LETTER, before
from deskwork.language.reading.vocabulary import SCALES, by_word, declined

_ENGLISH = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_REGULAR_STEMS = (
    "девят десят одиннадцат двенадцат тринадцат четырнадцат пятнадцат шестнадцат семнадцат восемнадцат "
    "девятнадцат двадцат тридцат"
)
_COMPOUND_STEMS = {5: "пят", 6: "шест", 7: "сем", 8: "восем", 9: "девят"}
_RUSSIAN = {
    0: "ноль нуль нуля ноля нулю",
    1: "один " + declined("одн", "а о у ого ому им ом ой"),
    2: "два две двух двум двумя двое двоих двоим",
    3: "три трех трем тремя трое троих троим",
    4: "четыре четырех четырем четырьмя четверо четверых",
    5: "пять пяти пятью пятеро пятерых",
    6: "шесть шести шестью шестеро шестерых",
    7: "семь семи семеро семерых",  # "Семью" is far more often a family.
    8: "восемь восьми восемью восьмью",
    40: "сорок сорока",
    50: "пятьдесят пятидесяти пятьюдесятью",
    60: "шестьдесят шестидесяти шестьюдесятью",
    70: "семьдесят семидесяти семьюдесятью",
    80: "восемьдесят восьмидесяти восемьюдесятью",
    90: "девяносто девяноста",
    100: "сто ста",
    200: "двести двухсот двумстам двумястами двухстах",
    300: "триста трехсот тремстам тремястами трехстах",
    400: "четыреста четырехсот четыремстам четырьмястами четырехстах",
}
_RUSSIAN |= {
    value: declined(stem, "ь и ью")
    for value, stem in zip((*range(9, 21), 30), _REGULAR_STEMS.split(), strict=True)
}
_RUSSIAN |= {
    value * 100: f"{stem}ьсот " + declined(stem.replace("восем", "восьм"), "исот истам истах ьюстами")
    for value, stem in _COMPOUND_STEMS.items()
}
CARDINALS = by_word(_RUSSIAN) | dict(zip(_ENGLISH.split(), (*range(20), *range(20, 100, 10)), strict=True))
_ONE_AND_A_HALF = ("полтора", "полторы", "полутора")
_MULTIPLIERS = {"dozen": 12, "hundred": 100} | SCALES
_OPENERS = {*CARDINALS, *_ONE_AND_A_HALF, "a", "тысяча", "тысячу"}

_WORD = re.compile(f"{LETTER}++")
_NEXT = re.compile(rf"(?P<link> and |[ -])(?P<word>{LETTER}++)")
_PRONOUN_BEFORE = re.compile(
    rf"(?<!{LETTER})(?:no|any|every|some|each|the|this|that|which|new|old|other|last|next|ни)[ -]\Z"
)
_PRONOUN_AFTER = re.compile(r"[- ](?:another|off|by one|on[- ]one|to[- ]one|и то|и та|и тот|и ту|стороны)")
_SECOND_ONE = re.compile(r"one[- ](?:by|on|to)[- ]\Z")
_ORDINAL_AFTER = re.compile(
    r"(?:[- ](?:first|thirds?|fourths?|fifths?|sixth|seventh|eighth|ninth)|-second| (?:перв|втор|трет|четверт"
    rf"|пят|шест|седьм|восьм|девят)(?:ый|ой|ий|ь?его|ого|ое|ье|ая|ья|и(?<=трети)|ь(?<=треть)))(?!{LETTER})"
)


def spelt_in(text: str) -> Iterator[Figure]:
    done = 0
    for word in _WORD.finditer(text):
        if word.start() < done or word[0] not in _OPENERS:
            continue
        value, done = _phrase(text, word)
        if text[word.start() : done] == "a" or _ORDINAL_AFTER.match(text, done):
            continue
        if text.endswith("half ", 0, word.start()) and word[0] == "a":
            yield Figure(word.start() - len("half "), done, value / 2, spelt=True)
        elif value != 1 or not _is_pronoun(text, word.start(), done):
            yield Figure(word.start(), done, value, spelt=True)


def _is_pronoun(text: str, start: int, end: int) -> bool:
    return bool(
        before(_PRONOUN_BEFORE, text, start)
        or before(_SECOND_ONE, text, start)
        or _PRONOUN_AFTER.match(text, end)
    )


def _phrase(text: str, first: re.Match[str]) -> tuple[Decimal, int]:
    """The longest well-formed number that starts with this word, and where it ends."""
    if first[0] in _ONE_AND_A_HALF:
        return Decimal("1.5"), first.end()
    total, group, ceiling = 0, CARDINALS.get(first[0], 1), 10**12
    room = _room_after(group)
    if first[0] in SCALES:
        total, group, ceiling, room = 1000, 0, 1000, 1000
    end = first.end()
    while following := _NEXT.match(text, end):
        word, joined = following["word"], following["link"] == " and "
        factor = _MULTIPLIERS.get(word, 0) if group and not joined else 0
        if 0 < CARDINALS.get(word, 0) < room and (room >= 100 or not joined):
            group, room = group + CARDINALS[word], _room_after(CARDINALS[word])
        elif 0 < factor <= 100 and group < 100:
            group, room = group * factor, 100 if factor == 100 else 0
        elif 100 < factor < ceiling:
            total, group, ceiling, room = total + group * factor, 0, factor, 1000
        else:
            break
        end = following.end()
    return Decimal(total + group), end


def _room_after(value: int) -> int:
    """What may still be added is below this: units after "twenty", tens after "двести"."""
    return 100 if value >= 100 else 10 if value >= 20 else 0
