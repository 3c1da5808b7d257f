"""The part of a page that shows why a search found it."""

import re

from deskwork.world.search import match_expression

BEFORE = 60
LENGTH = 200


def term_patterns(query: str) -> list[re.Pattern[str]]:
    """The search's words and phrases, cut to the same stems as the index is asked for."""
    phrases = re.findall(r'"([^"]*)"', match_expression(query))
    return [re.compile(_pattern(phrase), re.IGNORECASE) for phrase in phrases if phrase]


def snippet(body: str, terms: list[re.Pattern[str]]) -> str:
    text = " ".join(body.split())
    first = min((found.start() for term in terms if (found := term.search(text))), default=0)
    start = max(0, first - BEFORE)
    if start and (gap := text.find(" ", start, first)) >= 0:
        start = gap + 1
    end = start + LENGTH
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")


def _pattern(phrase: str) -> str:
    # Chinese words start anywhere, so only other scripts need the edge of a word.
    edge = r"(?<![a-zа-яё])" if re.match("[a-zа-я]", phrase) else ""
    return edge + r"[\W_]*".join(map(re.escape, phrase.split())).replace("е", "[её]")
