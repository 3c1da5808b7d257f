"""Tools for an event's organiser."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated

from pydantic import Field

from deskwork.apps import people
from deskwork.apps.calendar.booking import check_rooms, room_named
from deskwork.apps.calendar.notices import tell
from deskwork.apps.calendar.occurrences import OWN_COLUMNS, laid_out, meant, visible_event
from deskwork.apps.calendar.reading import get
from deskwork.apps.calendar.recurrence import checked_rule
from deskwork.apps.calendar.revising import retimed, revise_event, revise_occurrence
from deskwork.apps.calendar.tables import app, events
from deskwork.apps.calendar.timing import all_day_span, timed_span, zone_named
from deskwork.apps.calendar.views import Event
from deskwork.world import Context, Day, Email, Id, Line, Moment, Row, ToolError, given

MAX_GUESTS = 200

Guests = Annotated[Sequence[Email], Field(max_length=MAX_GUESTS)]
# Shorter than other texts, because every guest is mailed a copy.
Note = Annotated[str, Field(max_length=8000)]


@app.tool(writes=True)
def create(
    ctx: Context,
    title: Line,
    start: Moment,
    end: Moment,
    guests: Guests = (),
    description: Note = "",
    location: Line = "",
    room: Line = "",
    recurrence: Line = "",
    zone: Line | None = None,
    all_day: bool = False,
    busy: bool = True,
) -> Event:
    """Create an event or a series, and mail invitations to its guests. It does not check that they are free.

    Args:
        start: Such as 2026-06-15T14:30, in `zone` unless it has an offset. For a series, of the first
            occurrence.
        end: For an all-day event, its last day.
        room: The name of a meeting room to book. It must be free.
        recurrence: An RFC 5545 RRULE, daily or slower, with COUNT or UNTIL, such as
            FREQ=WEEKLY;BYDAY=MO,TH;UNTIL=20260930. An UNTIL day is included.
        zone: The IANA zone in which a series keeps its time of day. By default, the company's.
        busy: Whether it makes you and the guests busy.
    """
    details = {"description": description, "location": location, "all_day": all_day, "busy": busy}
    event = add_event(ctx, title, start, end, guests, room=room, recurrence=recurrence, zone=zone, **details)
    tell(ctx, event["guests"], "invited", event)
    return get(ctx, event["id"])


def add_event(
    ctx: Context,
    title: str,
    start: Moment,
    end: Moment,
    guests: Sequence[str] = (),
    *,
    room: str = "",
    recurrence: str = "",
    zone: str | None = None,
    **details: object,
) -> Row:
    """As `create`, but it mails nobody and returns the row."""
    where, all_day = zone_named(ctx, zone), bool(details.get("all_day"))
    span = (all_day_span if all_day else timed_span)(ctx, start, end, where)
    event = (
        details
        | span
        | {
            "organiser": ctx.user,
            "title": _title(title),
            "zone": where.key,
            "all_day": all_day,
            "room": room_named(ctx, room),
            "guests": _guest_list(ctx, guests),
            "recurrence": checked_rule(recurrence, span["start"], where.key) if recurrence.strip() else None,
            "cancelled": False,
        }
    )
    check_rooms(ctx, laid_out(event | {"id": None}))
    return ctx.db.insert(events, **event)


@app.tool(writes=True)
def update(
    ctx: Context,
    event_id: Id,
    occurrence: Day | None = None,
    title: Line | None = None,
    start: Moment | None = None,
    end: Moment | None = None,
    description: Note | None = None,
    location: Line | None = None,
    room: Line | None = None,
    add_guests: Guests | None = None,
    remove_guests: Guests | None = None,
    recurrence: Line | None = None,
    zone: Line | None = None,
    all_day: bool | None = None,
    busy: bool | None = None,
) -> Event:
    """Change an event or a series that you organise, and mail its guests. What you leave out stays.

    Moving a whole event clears the guests' answers. An occurrence that was changed or cancelled by itself
    stays so, if the series still falls on its day.

    Args:
        occurrence: Change only this occurrence, as calendar_search names it: its title, time, description,
            location or room.
        start: In `zone` if you give that, or else in the company's, unless it has an offset. Without `end`,
            the length is kept. For a whole series, the start of its first occurrence.
        end: For an all-day event, its last day.
        room: The name of a free meeting room, or "" to give the room up.
        recurrence: A new RRULE as in calendar_create, or "" for none. To end a series early, give an
            earlier UNTIL.
        zone: An IANA zone. It also becomes the zone of a whole event or series.
    """
    event, current = _organised(ctx, event_id, occurrence)
    new = given(description=description, location=location, all_day=all_day, busy=busy)
    new |= given(
        title=None if title is None else _title(title), room=None if room is None else room_named(ctx, room)
    )
    if add_guests or remove_guests:
        new["guests"] = _guest_list(ctx, [*_without(event, remove_guests or ()), *(add_guests or ())])
    if recurrence is not None:
        new["recurrence"] = recurrence.strip() or None
    if not (new or start or end or zone):
        raise ToolError("Give at least one thing to change.")
    where = zone_named(ctx, zone)
    if zone and not occurrence:
        new["zone"] = where.key
    new |= retimed(ctx, current, current | new, start, end, where)
    changes = {column: value for column, value in new.items() if value != current[column]}
    if occurrence and changes.keys() - OWN_COLUMNS:
        raise ToolError(
            "Guests, `recurrence`, `all_day` and `busy` belong to the whole series. Leave `occurrence` out, "
            "or create a separate event."
        )
    if changes and occurrence:
        tell(ctx, event["guests"], "changed", revise_occurrence(ctx, event, occurrence, changes))
    elif changes:
        _announce(ctx, event, revise_event(ctx, event, changes))
    return get(ctx, event_id, occurrence)


@app.tool(writes=True)
def cancel(ctx: Context, event_id: Id, occurrence: Day | None = None, message: Note = "") -> str:
    """Cancel an event or a whole series that you organise, and mail its guests. It cannot be undone.

    Args:
        occurrence: Cancel only this occurrence, as calendar_search names it.
        message: A note for the guests.
    """
    event, current = _organised(ctx, event_id, occurrence)
    if occurrence:
        revise_occurrence(ctx, event, occurrence, {"cancelled": True})
    else:
        ctx.db.update(events, event_id, cancelled=True)
    tell(ctx, event["guests"], "cancelled", current, message)
    extent = f"occurrence {occurrence}" if occurrence else "whole series" if event["recurrence"] else "event"
    return f"Cancelled the {extent}: {current['title']}."


def _organised(ctx: Context, event_id: int, occurrence: date | None) -> tuple[Row, Row]:
    event = visible_event(ctx, event_id)
    if event["organiser"] != ctx.user:
        raise ToolError(
            f"Only the organiser, {event['organiser']}, can change or cancel this event. "
            "You can decline it with calendar_respond."
        )
    current = meant(ctx, event, occurrence)
    if current["cancelled"]:
        raise ToolError("It is already cancelled. Create a new event if you need one.")
    return event, current


def _announce(ctx: Context, before: Row, after: Row) -> None:
    old, new = before["guests"], after["guests"]
    tell(ctx, [guest for guest in old if guest not in new], "removed", before)
    tell(ctx, [guest for guest in new if guest not in old], "invited", after)
    if any(before[column] != after[column] for column in (*OWN_COLUMNS, "recurrence", "zone", "all_day")):
        tell(ctx, [guest for guest in new if guest in old], "changed", after)


def _title(title: str) -> str:
    if not title.strip():
        raise ToolError("An event needs a title.")
    return title.strip()


def _guest_list(ctx: Context, addresses: Sequence[str]) -> list[str]:
    guests = [address for address in dict.fromkeys(addresses) if address != ctx.user]
    if len(guests) > MAX_GUESTS:
        raise ToolError(f"An event has {MAX_GUESTS} guests at most.")
    for address in guests:
        if address.endswith(f"@{people.company_domain(ctx)}"):
            people.by_email(ctx, address)
    return guests


def _without(event: Row, leaving: Sequence[str]) -> list[str]:
    for address in leaving:
        if address not in event["guests"]:
            raise ToolError(f"{address} is not a guest. See the guests with calendar_get.")
    return [guest for guest in event["guests"] if guest not in leaving]
