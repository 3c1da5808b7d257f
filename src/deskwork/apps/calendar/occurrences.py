"""Events laid out in time, with their exceptions and their guests' answers.

An occurrence is its event's row with its own values, and with `occurrence`: the day that names it in its
series, or None for a single event.
"""

from collections.abc import Iterable, Sequence
from datetime import date, datetime

from deskwork.apps.calendar.recurrence import occurrence_starts
from deskwork.apps.calendar.tables import events, exceptions, responses
from deskwork.apps.calendar.timing import Interval, end_if_moved
from deskwork.world import Context, Query, Row, ToolError

OWN_COLUMNS = ("title", "start", "end", "location", "room", "description")
"""What one occurrence may have of its own."""


def calendar_of(email: str) -> Query:
    return events.where("""organiser = ? OR instr(guests, '"' || ? || '"')""", email, email)


def visible_event(ctx: Context, event_id: int) -> Row:
    event = ctx.db.first(calendar_of(ctx.user).where("id = ?", event_id))
    if event is None:
        raise ToolError(f"There is no event with id {event_id}. Find it with calendar_search.")
    return event


def exceptions_of(ctx: Context, event: Row) -> list[Row]:
    if not event["recurrence"]:
        return []
    return ctx.db.all(exceptions.where("event_id = ?", event["id"]).order_by("occurrence"))


def laid_out(event: Row, changed: Sequence[Row] = ()) -> list[Row]:
    if not event["recurrence"]:
        return [event | {"occurrence": None}]
    by_day = {exception["occurrence"]: exception for exception in changed}
    regular = (
        event | {"occurrence": start.date(), "start": start, "end": end_if_moved(event, start)}
        for start in occurrence_starts(event)
    )
    return [with_exception(occurrence, by_day.get(occurrence["occurrence"])) for occurrence in regular]


def with_exception(regular: Row, exception: Row | None) -> Row:
    if exception is None:
        return regular
    own = {column: exception[column] for column in OWN_COLUMNS if exception[column] is not None}
    return regular | own | {"cancelled": regular["cancelled"] or exception["cancelled"]}


def regular_occurrence(event: Row, day: date) -> Row:
    """One occurrence as the rule alone makes it."""
    regular = laid_out(event)
    if not event["recurrence"]:
        raise ToolError(f"Event {event['id']} does not repeat. Leave `occurrence` out.")
    nearest = min(regular, key=lambda occurrence: abs(occurrence["occurrence"] - day))
    if nearest["occurrence"] != day:
        raise ToolError(
            f"This series has no occurrence {day}; the nearest is {nearest['occurrence']}. Take `occurrence` "
            "from calendar_search: it stays the same when an occurrence is moved."
        )
    return nearest


def exception_on(ctx: Context, event: Row, day: date) -> Row | None:
    return ctx.db.first(exceptions.where("event_id = ? AND occurrence = ?", event["id"], day))


def meant(ctx: Context, event: Row, day: date | None) -> Row:
    """What a tool's `occurrence` picks: that occurrence, or with None the event as a whole."""
    if day is None:
        return event | {"occurrence": None}
    return with_exception(regular_occurrence(event, day), exception_on(ctx, event, day))


def within(ctx: Context, query: Query, span: Interval) -> list[Row]:
    """The occurrences of these events that overlap a span, cancelled ones too."""
    near = query.where('recurrence IS NOT NULL OR start < ? AND "end" > ?', span.end, span.start)
    return [
        occurrence
        for event in ctx.db.all(near)
        for occurrence in laid_out(event, exceptions_of(ctx, event))
        if span.overlaps(occurrence["start"], occurrence["end"])
    ]


def response_of(ctx: Context, occurrence: Row, email: str) -> Row:
    """An answer for the one occurrence goes before an answer for the series."""
    if email == occurrence["organiser"]:
        return {"answer": "accepted", "comment": ""}
    theirs = responses.where("event_id = ? AND guest = ?", occurrence["id"], email)
    fitting = theirs.where("occurrence IS NULL OR occurrence = ?", occurrence["occurrence"])
    return ctx.db.first(fitting.order_by("occurrence DESC")) or {"answer": "unanswered", "comment": ""}


def busy_intervals(ctx: Context, email: str, start: datetime, end: datetime) -> list[Interval]:
    """When a person is busy between two moments: in order, merged, and cut to that range."""
    span = Interval(ctx.local(start), ctx.local(end))
    held = within(ctx, calendar_of(email).where("busy"), span)
    return merged(ctx, (each for each in held if response_of(ctx, each, email)["answer"] != "declined"), span)


def merged(ctx: Context, occurrences: Iterable[Row], span: Interval) -> list[Interval]:
    """The time that these occurrences take up within a span, in the company's zone."""
    intervals: list[Interval] = []
    for start, end in sorted((each["start"], each["end"]) for each in occurrences if not each["cancelled"]):
        start, end = ctx.local(max(start, span.start)), ctx.local(min(end, span.end))
        if intervals and start <= intervals[-1].end:
            intervals[-1] = Interval(intervals[-1].start, max(end, intervals[-1].end))
        else:
            intervals.append(Interval(start, end))
    return intervals
