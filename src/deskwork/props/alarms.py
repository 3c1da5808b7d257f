"""A check on when the phone will ring, however the agent set it."""

from collections.abc import Collection, Sequence
from datetime import date, datetime

from deskwork.apps import phone
from deskwork.grading.check import Check, Claim, Finding
from deskwork.grading.work import Work
from deskwork.world import Row


def rings(moments: Collection[datetime], days: Sequence[date], *, old: Collection[Row] = ()) -> Check:
    """On these days, the new one-off alarms and those in `old` ring at just these moments.

    An alarm in `old` may be kept, changed, turned off or deleted. A new one at another moment is a stray.
    """
    wanted = sorted(f"{moment:%Y-%m-%d %H:%M}" for moment in moments)
    span = {day.isoformat() for day in days}

    def test(work: Work) -> Finding:
        edits = {edit.row["id"]: edit for edit in work.edits if edit.table is phone.alarms}
        reused = [edits[row["id"]] for row in old if row["id"] in edits]
        new = work.additions(phone.alarms)
        rows = [row for row in old if row["id"] not in edits]
        rows += [edit.row for edit in (*reused, *new) if not edit.is_gone]
        found = sorted(_when(row) for row in rows if row["is_on"] and str(row["day"]) in span)
        claimed = [edit for edit in reused if str(edit.row["day"]) in span]
        claimed += [edit for edit in new if _when(edit.row) in wanted]
        return Finding(found == wanted, ", ".join(found) or "none", {edit.id: Claim() for edit in claimed})

    return Check(f"from {days[0]} to {days[-1]}, alarms at just {', '.join(wanted)}", test)


def _when(alarm: Row) -> str:
    return f"{alarm['day']} {alarm['time']}"
