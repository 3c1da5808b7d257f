"""A whole text whose words are fixed, and whose figures may be written in any usual way."""

import re

from deskwork.grading.facts import Day, Fact, Number
from deskwork.grading.matches import Match
from deskwork.grading.setting import Setting
from deskwork.language import reading
from deskwork.language.folding import fold


def worded(expected: str) -> Match:
    def fault(value: object, setting: Setting) -> str | None:
        text = str(value)
        return None if fold(text) == fold(expected) or _is_respelt(expected, text, setting) else ""

    return Match(expected, fault)


def _is_respelt(expected: str, text: str, setting: Setting) -> bool:
    lang = setting.language.code
    figures: list[tuple[int, int, Fact]] = [
        (
            number.start,
            number.end,
            Number(number.value, is_money=bool(number.currency), currency=number.currency),
        )
        for number in reading.numbers_in(expected, lang)
        if not number.spelt
    ]
    days = reading.dates_in(expected, lang, setting.today)
    figures += [(day.start, day.end, Day(day.value)) for day in days if day.certain]
    figures.sort(key=lambda figure: figure[0])
    starts, ends = [*(figure[0] for figure in figures), None], [0, *(figure[1] for figure in figures)]
    words = [fold(expected[end:start]) for end, start in zip(ends, starts, strict=True)]
    return _fits(fold(text), words, [figure[2] for figure in figures], setting)


def _fits(text: str, words: list[str], facts: list[Fact], setting: Setting) -> bool:
    """Whether the text is these stretches of words, with a fact between each two."""
    if not facts or not text.startswith(words[0]):
        return not facts and text == words[0]
    rest = text.removeprefix(words[0])
    cuts = (found.start() for found in re.finditer(f"(?={re.escape(words[1])})", rest[: 40 + len(words[1])]))
    return any(
        facts[0].fills(rest[:cut], setting) and _fits(rest[cut:], words[1:], facts[1:], setting)
        for cut in cuts
    )
