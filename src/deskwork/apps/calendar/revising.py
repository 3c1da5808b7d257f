"""Writing a change to an event or to one occurrence, and clearing what it makes stale."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from deskwork.apps.calendar.booking import check_rooms
from deskwork.apps.calendar.occurrences import (
    OWN_COLUMNS,
    exception_on,
    exceptions_of,
    laid_out,
    regular_occurrence,
    with_exception,
)
from deskwork.apps.calendar.recurrence import checked_rule
from deskwork.apps.calendar.tables import events, exceptions, responses
from deskwork.apps.calendar.timing import all_day_span, days_of, end_if_moved, exact, timed_span
from deskwork.language.zones import zone
from deskwork.world import Context, Row, ToolError


def retimed(
    ctx: Context, old: Row, new: Row, start: datetime | None, end: datetime | None, where: ZoneInfo
) -> Row:
    """The start and end after an update, which may give either, both or neither."""
    if old["all_day"] != new["all_day"] and not (start and end):
        raise ToolError("To change `all_day`, give `start` and `end` too.")
    if new["all_day"]:
        first, last = days_of(old)
        moved = start.date() if start else first
        return all_day_span(ctx, moved, end or moved + (last - first), zone(new["zone"]))
    start = exact(ctx, start or old["start"], where)
    return timed_span(ctx, start, end or end_if_moved(old, start), where)


def revise_event(ctx: Context, event: Row, changes: Row) -> Row:
    new = event | changes
    if new["recurrence"]:
        new["recurrence"] = checked_rule(new["recurrence"], new["start"], new["zone"])
    days = {each["occurrence"] for each in laid_out(new)}
    own = exceptions_of(ctx, event)
    # Hours of an occurrence's own make no sense in an all-day series, nor the other way round.
    reshaped = "all_day" in changes or ("zone" in changes and new["all_day"])
    stale = [
        row
        for row in own
        if row["occurrence"] not in days or (reshaped and row["start"] and not row["cancelled"])
    ]
    check_rooms(ctx, laid_out(new, [row for row in own if row not in stale]))
    revised = ctx.db.update(events, event["id"], **{column: new[column] for column in changes})
    moved = "start" in changes or "end" in changes
    with ctx.side_effect():
        for row in stale:
            ctx.db.delete(exceptions, row["id"])
        for row in ctx.db.all(responses.where("event_id = ?", event["id"])):
            if moved or row["guest"] not in new["guests"] or row["occurrence"] not in (None, *days):
                ctx.db.delete(responses, row["id"])
    return revised


def revise_occurrence(ctx: Context, event: Row, day: date, changes: Row) -> Row:
    """Keep in one row how the occurrence now differs from its series. Returns the occurrence."""
    regular, old = regular_occurrence(event, day), exception_on(ctx, event, day)
    new = with_exception(regular, old) | changes
    own = {column: None if new[column] == regular[column] else new[column] for column in OWN_COLUMNS}
    if own["start"] or own["end"]:
        own |= {"start": new["start"], "end": new["end"]}
    columns = own | {"occurrence": day, "cancelled": new["cancelled"], "guests_told": bool(event["guests"])}
    check_rooms(ctx, laid_out(event, [*exceptions_of(ctx, event), columns]))
    if old is None:
        ctx.db.insert(exceptions, event_id=event["id"], **columns)
    elif new["cancelled"] or any(value is not None for value in own.values()):
        ctx.db.update(exceptions, old["id"], **columns)
    else:
        ctx.db.delete(exceptions, old["id"])
    if "start" in changes or "end" in changes:
        with ctx.side_effect():
            ctx.db.all(
                "DELETE FROM calendar_responses WHERE event_id = ? AND occurrence = ?", event["id"], day
            )
    return new
