"""Between what a sheet stores (numbers and text) and what its reader sees (dates and times too)."""

import re
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from deskwork.documents.formulas.request import Scalar
from deskwork.documents.model import Value

DAYS_FROM_1900_TO_1904 = 1462

_EPOCH = datetime(1899, 12, 30)
_LAST_DAY = 2_958_465
# Excel counts a 29 February 1900, so serials before it are one day out.
_LEAP_BUG = 60
_DECORATION = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|e[+-]', re.IGNORECASE)


@lru_cache(maxsize=1024)
def shows_as(number_format: str) -> str:
    """`date`, `time` or `number`. An elapsed time such as `[h]:mm` is a number of days."""
    codes = _DECORATION.sub("", number_format).split(";")[0].lower()
    if "[" in codes:
        return "number"
    clock = "h" in codes or "s" in codes
    if "d" in codes or "y" in codes or ("m" in codes and not clock):
        return "date"
    return "time" if clock else "number"


def seen(stored: Scalar, number_format: str) -> Value:
    if isinstance(stored, str):
        return str(stored)
    if isinstance(stored, bool):
        return stored
    if number_format and shows_as(number_format) != "number" and 0 <= stored <= _LAST_DAY:
        moment = _EPOCH + timedelta(days=1 <= stored < _LEAP_BUG, seconds=round(stored * 86_400))
        if stored < 1:
            return moment.time()
        return moment.date() if moment.time() == time() else moment
    if not stored.is_integer():
        stored = float(f"{stored:.15g}")  # Excel keeps 15 digits.
    return int(stored) if stored.is_integer() and abs(stored) < 1e15 else stored


def stored_form(value: str | float | date | time) -> Scalar:
    if isinstance(value, str | bool):
        return value
    if isinstance(value, time):
        return (value.hour * 3600 + value.minute * 60 + value.second) / 86_400
    if isinstance(value, date):
        moment = (
            value.replace(tzinfo=None) if isinstance(value, datetime) else datetime.combine(value, time())
        )
        days = (moment - _EPOCH) / timedelta(days=1)
        return days - 1 if 1 < days <= _LEAP_BUG else days
    return float(value)


def as_text(value: Value) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    return "" if value is None else str(value)
