"""Meeting rooms, and the rule that no two events hold one at once."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from deskwork.apps.calendar.occurrences import merged, within
from deskwork.apps.calendar.tables import events, rooms
from deskwork.apps.calendar.timing import Interval
from deskwork.language.folding import fold
from deskwork.world import Context, Row, ToolError


def room_named(ctx: Context, name: str) -> str:
    """The room's name as it is stored, whatever the letter case. An empty name is no room."""
    if not name.strip():
        return ""
    names: list[str] = [room["name"] for room in ctx.db.all(rooms.where().order_by("position"))]
    for known in names:
        if fold(known) == fold(name).strip('"'):
            return known
    raise ToolError(
        f"There is no room {name!r}. Rooms: {', '.join(names)}. Put any other place in `location`."
    )


def room_intervals(ctx: Context, room: str, start: datetime, end: datetime) -> list[Interval]:
    """When a room is booked between two moments: in order, merged, and cut to that range."""
    span = Interval(ctx.local(start), ctx.local(end))
    return merged(ctx, _bookings(ctx, room, span), span)


def check_rooms(ctx: Context, occurrences: Sequence[Row]) -> None:
    """Refuse to give one event these occurrences if that would book a room twice."""
    held = [each for each in occurrences if each["room"] and not each["cancelled"]]
    for room in dict.fromkeys(each["room"] for each in held):
        wanted = [each for each in held if each["room"] == room]
        span = Interval(min(each["start"] for each in wanted), max(each["end"] for each in wanted))
        others = [each for each in _bookings(ctx, room, span) if each["id"] != wanted[0]["id"]]
        for earlier, later in pairwise(sorted([*wanted, *others], key=lambda each: each["start"])):
            if later["start"] < earlier["end"]:
                raise ToolError(
                    f"{room} is already booked at {ctx.local(later['start']):%Y-%m-%d %H:%M}. Choose another "
                    "room or time: calendar_list_rooms shows the bookings."
                )


def _bookings(ctx: Context, room: str, span: Interval) -> list[Row]:
    using = events.where(
        "room = ? OR id IN (SELECT event_id FROM calendar_exceptions WHERE room = ?)", room, room
    )
    return [each for each in within(ctx, using, span) if each["room"] == room and not each["cancelled"]]
