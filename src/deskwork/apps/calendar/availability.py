"""Tools that show when colleagues and rooms are taken, and never by what."""

from collections.abc import Sequence
from datetime import date, time
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import Field

from deskwork.apps import people
from deskwork.apps.calendar.booking import room_intervals
from deskwork.apps.calendar.occurrences import busy_intervals
from deskwork.apps.calendar.tables import app, rooms
from deskwork.apps.calendar.timing import Interval, whole_days, zone_named
from deskwork.apps.calendar.views import Availability, Busy, Room
from deskwork.world import Context, Day, Email, Line, ToolError

WORKING_HOURS = (time(9), time(18))
MAX_DAYS = 62

Colleagues = Annotated[Sequence[Email], Field(min_length=1, max_length=25)]


def zone_of(ctx: Context, email: str) -> ZoneInfo:
    """The time zone of an employee's office."""
    office = people.by_email(ctx, email).office
    if office is None:
        raise ToolError(f"{email} is outside the company, so their calendar cannot be seen. Ask them.")
    return zone_named(ctx, ctx.db.get(people.offices, office)["zone"])


@app.tool()
def free_busy(
    ctx: Context, emails: Colleagues, since: Day, until: Day | None = None, zone: Line | None = None
) -> list[Availability]:
    """Get the times when you or colleagues are busy, with each person's own zone and working hours there.

    Declined and cancelled events leave the time free. Tentative and unanswered ones do not.

    Args:
        since: The first day to include.
        until: The last day to include, 62 days in all at most. By default, the same day.
        zone: The IANA zone of these days and of the busy times. By default, the company's.
    """
    where = zone_named(ctx, zone)
    span = _span(since, until, where)
    return [
        Availability(
            email=email,
            name=people.by_email(ctx, email).name,
            zone=zone_of(ctx, email).key,
            working_hours="Mon-Fri {:%H:%M}-{:%H:%M}".format(*WORKING_HOURS),
            busy=_shown(busy_intervals(ctx, email, *span), where),
        )
        for email in dict.fromkeys(emails)
    ]


@app.tool()
def list_rooms(ctx: Context, since: Day | None = None, until: Day | None = None) -> list[Room]:
    """List the meeting rooms of all offices, with the times when each is booked, in the company's zone.

    To book one, give its name as an event's `room`.

    Args:
        since: The first day of bookings to show. By default, today.
        until: The last day, 62 days in all at most. By default, the same day.
    """
    span = _span(since or ctx.today, until, ctx.language.zone)
    return [
        Room(
            **room | {"office": ctx.db.get(people.offices, room["office"])["city"]},
            busy=_shown(room_intervals(ctx, room["name"], *span), ctx.language.zone),
        )
        for room in ctx.db.all(rooms.where().order_by("position"))
    ]


def _span(since: date, until: date | None, where: ZoneInfo) -> Interval:
    if until and (until - since).days >= MAX_DAYS:
        raise ToolError(f"Ask for {MAX_DAYS} days at most at a time.")
    return whole_days(since, until or since, where)


def _shown(intervals: Sequence[Interval], where: ZoneInfo) -> list[Busy]:
    return [Busy(start=start.astimezone(where), end=end.astimezone(where)) for start, end in intervals]
