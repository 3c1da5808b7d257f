"""Numbers in digits: which marks group thousands, and which one starts the fraction."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from deskwork.language.codes import Lang
from deskwork.language.reading.plain import LETTER


@dataclass(frozen=True, slots=True)
class Figure:
    """A bare number, before its sign, scale and currency are read."""

    start: int
    end: int
    value: Decimal
    alternative: Decimal | None = None
    spelt: bool = False


_LONGEST = 48
_RUN = re.compile(
    rf"[1-9][0-9]{{0,2}}(?:[ '][0-9]{{3}}(?![0-9]|-{LETTER})){{1,8}}(?:[.,][0-9]++)?"
    r"|[0-9]++(?:[.,][0-9]++)*+"
    r"|(?<![^\s(£$€=-])\.[0-9]++"
)
_POINT = re.compile(r"(?:0?[0-9]|[1-9][0-9]*|[1-9][0-9]{0,2}(?:[ ',][0-9]{3})+)?(?:\.[0-9]+)?")
_COMMA = re.compile(r"(?:0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:[ '.][0-9]{3})+)(?:,[0-9]+)?")
_EITHER = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_SPACED_FRACTION = re.compile(r"[0-9]+[ '][0-9 ']+,[0-9]+")
_TWO_FIELDS = re.compile(r"[1-9][0-9]*,[0-9]{3,}")


def figures_in(text: str, lang: Lang) -> Iterator[Figure]:
    for run in _RUN.finditer(text):
        if figure := _figure(run[0], run.start(), lang):
            yield figure
            continue
        # No one number, so perhaps a list or a line of CSV: "10,20,30".
        start = run.start()
        for field in run[0].split(","):
            if figure := _figure(field, start, lang):
                yield figure
            start += len(field) + 1


def _figure(written: str, start: int, lang: Lang) -> Figure | None:
    if len(written) > _LONGEST:
        return None
    end = start + len(written)
    if lang == "ru" and _EITHER.fullmatch(written):
        return Figure(start, end, Decimal(written.replace(",", ".")), Decimal(re.sub("[.,]", "", written)))
    if _POINT.fullmatch(written) and not _SPACED_FRACTION.fullmatch(written):
        return Figure(start, end, Decimal(re.sub("[ ',]", "", written)))
    if _COMMA.fullmatch(written) and (lang == "ru" or not _TWO_FIELDS.fullmatch(written)):
        return Figure(start, end, Decimal(re.sub("[ '.]", "", written).replace(",", ".")))
    return None
