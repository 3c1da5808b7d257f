"""The accepted ways to write a value. The audit respells correct work with them, and it must still pass."""

from datetime import date
from decimal import Decimal

from deskwork.language.codes import Lang
from deskwork.language.reading.chinese import DIGITS
from deskwork.language.reading.vocabulary import ENGLISH_MONTHS, RUSSIAN_MONTHS

# A thousands mark and a decimal mark.
_MARKS: dict[Lang, tuple[tuple[str, str], ...]] = {
    "en": ((",", "."), ("", "."), ("\u202f", "."), ("'", ".")),
    "ru": ((" ", ","), ("\u00a0", ","), ("\u202f", ","), ("", ","), ("", "."), (" ", ".")),
    "zh": (("", "."), (",", ".")),
}
_SCALES: dict[Lang, tuple[tuple[int, str], ...]] = {
    "en": ((3, "k"), (3, " thousand"), (6, " million"), (9, "bn")),
    "ru": ((3, " тыс."), (6, " млн"), (9, " млрд")),
    "zh": ((4, "万"), (8, "亿")),
}
_FULL_WIDTH = str.maketrans("0123456789.-", "０１２３４５６７８９．－")


def spell_number(value: Decimal, lang: Lang) -> list[str]:
    """Exact spellings with no currency or unit, the most usual first."""
    digits = [f"{value:,f}"]
    if value != value.to_integral_value() and value == round(value, 2):
        digits += [f"{value:,.2f}", f"{value.normalize():,f}"]
    ways = [_marked(written, *marks) for written in digits for marks in _MARKS[lang]]
    for power, word in _SCALES[lang]:
        scaled = value.scaleb(-power)
        if 1 <= abs(scaled) < 1000 and scaled == round(scaled, 2):
            ways.append(_marked(f"{scaled.normalize():f}", *_MARKS[lang][0]) + word)
    if lang == "zh":
        ways.append(ways[0].translate(_FULL_WIDTH))
    if value < 0:
        ways.append(ways[0].replace("-", "−"))
    return list(dict.fromkeys(ways))


def spell_date(day: date, lang: Lang) -> list[str]:
    """Spellings with a year, so that each means the same day whenever it is read. The most usual first."""
    d, m, y = day.day, day.month, day.year
    if lang == "en":
        month = ENGLISH_MONTHS[m - 1]
        nth = f"{d}{'th' if 11 <= d <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(d % 10, 'th')}"
        ways = [f"{d} {month} {y}", f"{nth} {month} {y}", f"{d} {month[:3]} {y}", f"{month} {d}, {y}"]
        ways += [f"{d:02}/{m:02}/{y}", f"{d}/{m}/{y}", f"{d:02}-{month[:3]}-{y}"]
    elif lang == "ru":
        month = RUSSIAN_MONTHS[m - 1]
        ways = [f"{d:02}.{m:02}.{y}", f"{d} {month} {y} г.", f"{d} {month} {y} года", f"{d} {month} {y}"]
        ways += [f"«{d:02}» {month} {y} г.", f"{d}-го {month} {y} года"]
    else:
        year = "".join(DIGITS[int(digit)] for digit in str(y)).replace("零", "〇")
        ways = [f"{y}年{m}月{d}日", f"{y}年{m:02}月{d:02}日", f"{y} 年 {m} 月 {d} 日", f"{y}年{m}月{d}号"]
        ways += [f"{y}/{m}/{d}", f"{y}.{m:02}.{d:02}", f"{year}年{_numeral(m)}月{_numeral(d)}日"]
    return list(dict.fromkeys([*ways, day.isoformat()]))


def _marked(written: str, thousands: str, point: str) -> str:
    return written.translate({ord(","): thousands, ord("."): point})


def _numeral(number: int) -> str:
    tens, units = divmod(number, 10)
    return (DIGITS[tens] if tens > 1 else "") + ("十" if tens else "") + (DIGITS[units] if units else "")
