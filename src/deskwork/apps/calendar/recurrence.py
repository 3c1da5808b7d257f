"""Recurrence rules: which ones the calendar takes, and when they recur. Nothing here reads the database."""

import re
from collections.abc import Sequence
from datetime import MAXYEAR, datetime, time
from functools import lru_cache
from itertools import takewhile
from typing import cast

from dateutil.parser import isoparse
from dateutil.rrule import rrule, rrulestr

from deskwork.language.zones import zone
from deskwork.world import Row, ToolError

MAX_OCCURRENCES = 750
MAX_YEARS = 30

_WEEKDAY = "(MO|TU|WE|TH|FR|SA|SU)"
_ORDINAL = r"[+-]?[1-9]\d?"
_PARTS = {
    "FREQ": "DAILY|WEEKLY|MONTHLY|YEARLY",
    "INTERVAL": r"[1-9]\d?",
    "COUNT": r"[1-9]\d{0,5}",
    "UNTIL": r"(19|2[01])\d\d-?\d\d-?\d\d(T[\d:+-]+Z?)?",
    "BYDAY": f"({_ORDINAL})?{_WEEKDAY}(,({_ORDINAL})?{_WEEKDAY})*",
    "BYMONTHDAY": f"{_ORDINAL}(,{_ORDINAL})*",
    "BYMONTH": r"\d\d?(,\d\d?)*",
    "BYSETPOS": f"{_ORDINAL}(,{_ORDINAL})*",
    "WKST": _WEEKDAY,
}
_EXAMPLE = "FREQ=WEEKLY;BYDAY=MO,TH;UNTIL=20260930"
_CALENDAR_CYCLE_YEARS = 400


def occurrence_starts(event: Row) -> list[datetime]:
    """When each occurrence starts by the event's own rule, in its zone. A single event has one.

    It takes a row of `calendar_events` from the database or from the journal. Two spellings of one series
    give equal lists. Cancellations and moved occurrences are not applied.
    """
    start = event["start"]
    start = datetime.fromisoformat(start) if isinstance(start, str) else start
    start = start.astimezone(zone(event["zone"]))
    if not event["recurrence"]:
        return [start]
    return list(_expanded(event["recurrence"], start.replace(tzinfo=None), event["zone"]))


def checked_rule(text: str, start: datetime, zone_name: str) -> str:
    """The rule as it is stored, if it makes a bounded series that begins at `start`."""
    rule = "".join(text.upper().split()).removeprefix("RRULE:").strip(";")
    _check_parts(rule)
    first = start.astimezone(zone(zone_name)).replace(tzinfo=None)
    try:
        if not _begins_at(rule, first):
            raise ToolError(
                f"`start` must be the series' first occurrence, but {rule} does not fall on {first.date()}."
            )
        starts = _expanded(rule, first, zone_name)
    except (ValueError, IndexError, OverflowError):
        raise ToolError(f"The recurrence {rule} cannot be read. Write it like {_EXAMPLE}.") from None
    if not starts:
        raise ToolError("The recurrence's UNTIL is before `start`.")
    if _too_long(starts):
        raise ToolError(
            f"A series has at most {MAX_OCCURRENCES} occurrences and {MAX_YEARS} years. End it sooner."
        )
    return rule


def _check_parts(rule: str) -> None:
    names = []
    for part in rule.split(";"):
        name, _, value = part.partition("=")
        if name in names or name not in _PARTS or not re.fullmatch(_PARTS[name], value, re.ASCII):
            raise ToolError(
                f"A recurrence cannot have {part!r}. It takes {', '.join(_PARTS)}, each at most once, "
                f"and repeats daily at most. Write it like {_EXAMPLE}."
            )
        names.append(name)
    if "FREQ" not in names or ("COUNT" in names) == ("UNTIL" in names):
        raise ToolError(f"A recurrence needs FREQ, and either COUNT or UNTIL. Write it like {_EXAMPLE}.")


def _begins_at(rule: str, first: datetime) -> bool:
    # Given a rule that never occurs, dateutil searches on to the year 9999. So try only the first period,
    # in the last year that has the same calendar.
    cycles = (MAXYEAR - 1 - first.year) // _CALENDAR_CYCLE_YEARS
    twin = first.replace(year=first.year + cycles * _CALENDAR_CYCLE_YEARS)
    return next(iter(_without_until(rule, twin).replace(interval=10**6)), None) == twin


def _without_until(rule: str, first: datetime) -> rrule:
    parts = [part for part in rule.split(";") if not part.startswith("UNTIL=")]
    return cast(rrule, rrulestr(";".join(parts), dtstart=first))


@lru_cache(maxsize=1024)
def _expanded(rule: str, first: datetime, zone_name: str) -> tuple[datetime, ...]:
    # The rule runs on wall-clock times, so a meeting keeps its hour when the clocks change.
    last = _last_start(rule, zone_name)
    starts: list[datetime] = []
    for start in takewhile(lambda start: start <= last, _without_until(rule, first)):
        starts.append(start.replace(tzinfo=zone(zone_name)))
        if _too_long(starts):
            break
    return tuple(starts)


def _too_long(starts: Sequence[datetime]) -> bool:
    return len(starts) > MAX_OCCURRENCES or starts[-1].year - starts[0].year > MAX_YEARS


def _last_start(rule: str, zone_name: str) -> datetime:
    until = re.search("UNTIL=([^;]+)", rule)
    if until is None:
        return datetime.max
    last = isoparse(until[1])
    if "T" not in until[1]:
        return datetime.combine(last, time.max)
    return last.astimezone(zone(zone_name)).replace(tzinfo=None) if last.tzinfo else last
