"""From the times, days and zones that a tool is given to exact moments."""

from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from deskwork.config.errors import did_you_mean
from deskwork.language.zones import zone, zone_names
from deskwork.world import Context, Row, ToolError

DAY = timedelta(days=1)
MAX_EVENT_DAYS = 366


class Interval(NamedTuple):
    start: datetime
    end: datetime

    def overlaps(self, start: datetime, end: datetime) -> bool:
        return self.start < end and start < self.end


def zone_named(ctx: Context, name: str | None) -> ZoneInfo:
    """The company's zone when none is named."""
    if not name:
        return ctx.language.zone
    if name not in zone_names():
        near = did_you_mean(name, sorted(zone_names()))
        raise ToolError(f"There is no time zone {name!r}. Give an IANA name, such as Europe/Paris.{near}")
    return zone(name)


def midnight(day: date, where: ZoneInfo) -> datetime:
    return datetime.combine(day, time.min, where)


def whole_days(since: date, until: date, where: ZoneInfo) -> Interval:
    if until < since:
        raise ToolError(f"`until` must not be before `since`, which is {since}.")
    return Interval(midnight(since, where), midnight(until + DAY, where))


def days_of(event: Row) -> tuple[date, date]:
    """The first and the last day of an all-day event."""
    where = zone(event["zone"])
    return event["start"].astimezone(where).date(), event["end"].astimezone(where).date() - DAY


def end_if_moved(event: Row, start: datetime) -> datetime:
    """An all-day event keeps its number of days, and any other its real length."""
    if event["all_day"]:
        first, last = days_of(event)
        return start.astimezone(zone(event["zone"])) + (last - first) + DAY
    length: timedelta = event["end"].astimezone(UTC) - event["start"].astimezone(UTC)
    return start.astimezone(UTC) + length


def timed_span(ctx: Context, start: datetime, end: datetime, where: ZoneInfo) -> Row:
    start, end = exact(ctx, start, where), exact(ctx, end, where)
    if not timedelta(0) < end - start <= MAX_EVENT_DAYS * DAY:
        raise ToolError(f"`end` must be after `start`, by {MAX_EVENT_DAYS} days at most.")
    return {"start": start, "end": end}


def all_day_span(ctx: Context, first: date, last: date, where: ZoneInfo) -> Row:
    start, end = midnight(first, where), midnight(last, where) + DAY
    if not timedelta(0) < end - start <= MAX_EVENT_DAYS * DAY:
        raise ToolError(f"An all-day event lasts from 1 to {MAX_EVENT_DAYS} days, and `end` is its last day.")
    return {"start": ctx.local(start), "end": ctx.local(end)}


def exact(ctx: Context, moment: datetime, where: ZoneInfo) -> datetime:
    """As the database will give it back. A time with no offset is read in `where`."""
    aware = moment if moment.tzinfo else moment.replace(tzinfo=where)
    return ctx.local(aware.astimezone(UTC).replace(microsecond=0))
