"""The form of a text that the patterns run on. Every step keeps its length, so offsets stay true."""

import re
from collections.abc import Iterable

LETTER = "[a-zа-я]"
HAN = "[\u4e00-\u9fff]"
DASH = "[-–—−]"
GAP = "[ *]{0,6}+"  # Spaces and Markdown emphasis, which `plain` turns into asterisks.
BLANK = "\0"

_SAME = str.maketrans(
    {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F) if chr(code) not in "，．"}
    | dict.fromkeys("\u00a0\u1680\u202f\u205f\u3000", " ")
    | dict.fromkeys(map(chr, range(0x2000, 0x200B)), " ")
    | dict.fromkeys("`\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", "*")
    | dict.fromkeys("‐‑‒﹣", "-")
    | {"―": "—", "〜": "~", "’": "'", "ʼ": "'", "￥": "¥", "￡": "£", "﹪": "%", "．": "."}
    | {"ё": "е", "Ё": "е", "İ": "i"}  # The last is the one letter that grows when lowered.
)
_WIDE_COMMA = re.compile("(?<=[０-９])，(?=[０-９]{3}(?![０-９]))")
_EMPHASIS = re.compile(r"(?<![a-zа-я0-9_])_++|(?<!_)_++(?![a-zа-я0-9])")
_TIMES = re.compile("(?<=[0-9])[xх](?=[0-9])")
_FOREIGN_DIGIT = re.compile(r"[^\D0-9]")


def plain(text: str) -> str:
    """Lower case and narrow, with one kind of space, of emphasis and of digit."""
    text = _WIDE_COMMA.sub(",", text).translate(_SAME).lower()
    text = _EMPHASIS.sub(lambda found: "*" * len(found[0]), text)
    return _TIMES.sub("×", _FOREIGN_DIGIT.sub(BLANK, text))


def blank(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Hide what one reader has claimed from the readers after it."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            pieces += [text[done:start], BLANK * (end - max(start, done))]
            done = end
    return "".join(pieces) + text[done:]


def before(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str] | None:
    r"""Match a pattern that ends in \Z against the few characters that lead up to a position."""
    return pattern.search(text, max(0, position - 24), position)


def any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(words, key=len, reverse=True))) + ")"
