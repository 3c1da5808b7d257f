"""A check on the meetings that the agent set up, however it entered them."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from deskwork.apps import calendar
from deskwork.apps.people import Person
from deskwork.config.errors import AuthoringError
from deskwork.grading.check import Check, Claim, Finding
from deskwork.grading.work import Edit, Work


def meets(guests: Sequence[Person], starts: Sequence[datetime], minutes: int | None = None) -> Check:
    """The new meetings with just these guests start at just these times.

    Single events and a series with exceptions are alike. An event that meets at none of the times is a stray.
    """
    if not starts:
        raise AuthoringError("`meets` needs at least one time.")
    wanted = {guest.email for guest in guests}

    def test(work: Work) -> Finding:
        events = [edit for edit in work.additions(calendar.events) if set(edit.row["guests"]) == wanted]
        exceptions = work.additions(calendar.exceptions)
        spans = {event.row["id"]: list(_held(event, exceptions)) for event in events if not event.is_gone}
        held = sorted(span for own in spans.values() for span in own)
        useful = {key for key, own in spans.items() if any(start in starts for start, _ in own)}
        claimed = [e for e in (*events, *exceptions) if e.row.get("event_id", e.row["id"]) in useful]
        right_length = (
            all(end - start == timedelta(minutes=minutes) for start, end in held) if minutes else True
        )
        zone = work.setting.language.zone
        found = ", ".join(
            f"{a.astimezone(zone):%Y-%m-%d %H:%M}–{b.astimezone(zone):%H:%M}" for a, b in held[:12]
        )
        ok = [start for start, _ in held] == sorted(starts) and right_length
        return Finding(ok, found or "no such meeting", {edit.id: Claim() for edit in claimed})

    times = ", ".join(f"{start:%Y-%m-%d %H:%M}" for start in sorted(starts))
    length = f" for {minutes} minutes" if minutes else ""
    return Check(f"meetings with {', '.join(guest.name for guest in guests)} at {times}{length}", test)


def _held(event: Edit, exceptions: list[Edit]) -> Iterator[tuple[datetime, datetime]]:
    length = datetime.fromisoformat(event.row["end"]) - datetime.fromisoformat(event.row["start"])
    own = {
        e.row["occurrence"]: e.row
        for e in exceptions
        if e.row["event_id"] == event.row["id"] and not e.is_gone
    }
    for start in calendar.occurrence_starts(event.row):
        exception = own.get(start.date().isoformat(), {})
        if not exception.get("cancelled"):
            begins = datetime.fromisoformat(exception["start"]) if exception.get("start") else start
            yield (
                begins,
                datetime.fromisoformat(exception["end"]) if exception.get("end") else begins + length,
            )
