"""Chinese numerals, alone (三百五十) or mixed with digits (1万2千)."""

import re
from collections.abc import Iterator
from decimal import Decimal

from deskwork.language.reading.figures import Figure
from deskwork.language.reading.plain import HAN, before
from deskwork.language.reading.vocabulary import CURRENCY, MEASURE

DIGITS = "零一二三四五六七八九"
SMALL_NUMERAL = "(?:[二三四五]?十[一二三四五六七八九]?|[零〇]?[一二两三四五六七八九]|零)"

_TO_DIGITS = str.maketrans(DIGITS + "〇两", "012345678902")
_UNITS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_PIECE = re.compile(r"[0-9]+(?:\.[0-9]+)?|.")
_DIGIT = "[零〇一二两三四五六七八九]"
_NUMERAL = re.compile(
    rf"(?<![0-9十百千万亿几数])(?:{_DIGIT}|十)(?:{_DIGIT}|[十万亿]|百(?!分)|千(?![克米瓦]))*+"
    rf"(?:点(?P<fraction>{_DIGIT}++)(?![十刻]))?"
)
_COUNTS = re.compile(f"{MEASURE}|{CURRENCY}")
_CHINESE = re.compile(HAN)
_STATES = re.compile(rf"(?:(?<!{HAN})|[是为共计有剩负]|等于|百分之)\Z")
_IDIOM_BEFORE = re.compile(r"[统唯同每这那哪另某任上下前后进万单逐]\Z")
_IDIOM_AFTER = re.compile("分之|[几多余]|块儿|行人|个个|次性|条龙")


def numeral_value(written: str) -> Decimal | None:
    """None for a run that is no one number, such as 三四 ("three or four")."""
    total = section = Decimal(0)
    pending: Decimal | None = None
    unit = 1
    for piece in _PIECE.findall(written):
        if piece in "零〇":
            unit = 1
        elif piece not in _UNITS:
            if pending is not None:
                return None
            pending = Decimal(piece.translate(_TO_DIGITS))
        elif (unit := _UNITS[piece]) >= 10**4:
            section += pending or 0
            total = (total + section) * unit if total < unit else total + section * unit
            section, pending = Decimal(0), None
        elif (pending is None and piece != "十") or 0 < section < unit * 10:
            return None
        else:
            section, pending = section + (1 if pending is None else pending) * unit, None
    if pending is not None and pending < 10 and unit >= 100:
        pending *= unit // 10  # 三百五 is 350 and 1万2 is 12,000.
    return total + section + (pending or 0)


def small_value(written: str) -> int:
    """A day, month, hour or minute in digits or numerals, or a year read digit by digit."""
    return int(numeral_value(written) or 0) if "十" in written else int(written.translate(_TO_DIGITS))


def numerals_in(text: str) -> Iterator[Figure]:
    for found in _NUMERAL.finditer(text):
        if len(found[0]) > 24 or not _is_quantity(text, found):
            continue
        value = numeral_value(found[0].partition("点")[0])
        if value is not None:
            fraction = Decimal("0." + found["fraction"].translate(_TO_DIGITS)) if found["fraction"] else 0
            yield Figure(found.start(), found.end(), value + fraction, spelt=True)


def _is_quantity(text: str, found: re.Match[str]) -> bool:
    start, end = found.span()
    if _IDIOM_AFTER.match(text, end) or text.endswith("分之", 0, start) > text.endswith("百分之", 0, start):
        return False
    if len(found[0]) > 1:
        return found[0] != "一点一"
    if found[0] == "一" and before(_IDIOM_BEFORE, text, start):
        return False
    # One numeral is most often part of a word (一起, 十分, 张三): it must count something or stand clear.
    stands_clear = before(_STATES, text, start) and not _CHINESE.match(text, end)
    return bool(stands_clear or _COUNTS.match(text, end))
