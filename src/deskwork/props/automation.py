"""Checks on what the user's jobs will do, found by running the clock on in a copy of the world."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from deskwork.apps import chat, mail, scheduler
from deskwork.apps.people import Person
from deskwork.grading.check import Check, Claim, Finding, quoted
from deskwork.grading.matches import including
from deskwork.grading.records import Pattern
from deskwork.grading.work import Work
from deskwork.tasks.stage import Stage
from deskwork.world import Context, Row, Table

DAYS_AHEAD = 400
"""Over a year, so that a yearly schedule cannot pass for a single run."""

_EVIDENCE = "what the jobs do"
_TIMES_SHOWN = 6


class Future:
    """The days after the episode. Any jobs that do the right things at the right times pass."""

    def __init__(self, stage: Stage, days: int = DAYS_AHEAD) -> None:
        self._user = stage.user
        self._end = stage.moment(days, 0)
        stage.afterwards(_EVIDENCE, self._runs)

    def mail(self, to: Person, **columns: object) -> "Deed":
        """A mail to that person. Only the user may get a copy."""
        copied = including([], at_most=[self._user])
        readers = {"to": including([to], at_most=[self._user]), "cc": copied, "bcc": copied}
        return Deed(mail.messages, Pattern(mail.messages, readers | {"is_draft": False} | columns), self._end)

    def post(self, channel_id: int, **columns: object) -> "Deed":
        """A message in that channel, outside any thread."""
        place = {"channel_id": channel_id, "thread_id": None}
        return Deed(chat.messages, Pattern(chat.messages, place | columns), self._end)

    def _runs(self, ctx: Context) -> list[Row]:
        # The journal tells a job's own rows from an app's copies and notices only if the job is the agent's.
        ctx.db.all(f"UPDATE {scheduler.jobs.name} SET actor = 'agent'")
        start = len(ctx.db.journal)
        ctx.computer.wait(max(self._end - ctx.now, timedelta(0)))
        runs: list[Row] = []
        rows: list[Row] = []
        for change in ctx.db.journal[start:]:
            if change.actor == "agent" and change.after:
                rows.append({"table": change.table, "before": change.before, "after": change.after})
            elif change.table == scheduler.runs.name:  # A run is logged after what it did.
                run, time = change.row, _shown(datetime.fromisoformat(change.row["time"]), self._end)
                runs.append({"job": run["job_id"], "time": time, "error": run["error"], "rows": rows})
                rows = []
        return runs


@dataclass(frozen=True)
class Deed:
    """Something that a job may send."""

    table: Table
    pattern: Pattern
    horizon: datetime

    def just_at(self, moments: Iterable[datetime], *, old: Collection[int] = ()) -> Check:
        """It goes out once at each of these moments, and at no other within the days that are run.

        The jobs in `old` may be changed, paused or deleted, and none may be left failing. A new job that also
        does anything else, or repeats another, is a stray.
        """
        wanted = sorted(_shown(moment, self.horizon) for moment in moments if moment < self.horizon)

        def test(work: Work) -> Finding:
            runs, done = work.outcome.evidence.get(_EVIDENCE) or [], self._done(work)
            found = [run["time"] for run, _ in done]
            right = list({run["time"]: run for run, _ in reversed(done) if run["time"] in wanted}.values())
            astray = {run["job"] for run in runs if run not in right}
            failing = [run for run in runs if run["error"] and run["job"] in old]
            ok = found == wanted and not failing
            jobs = {*old, *(run["job"] for run in right)} - astray
            if not ok:  # An old job that is still wrong is work undone, and no damage.
                jobs.update(old)
            claims = {(scheduler.jobs.name, job): Claim() for job in jobs}
            drafts = {(self.table.name, row[self.table.key]): Claim() for _, row in done}
            return Finding(ok, "just so" if ok else _faults(found, wanted, failing or runs), claims | drafts)

        return Check(f"{self} at {'just ' + ', '.join(wanted) if wanted else 'no time'}", test)

    def ever_at(self, moment: datetime) -> Check:
        """It goes out at this moment, whatever else happens. For `trap`."""
        shown = _shown(moment, self.horizon)

        def test(work: Work) -> Finding:
            does = any(run["time"] == shown for run, _ in self._done(work))
            return Finding(does, "it is sent" if does else "it is not sent")

        return Check(f"{self} at {shown}", test)

    def __str__(self) -> str:
        return f"a job that sends a {self.table.noun} with {self.pattern}"

    def _done(self, work: Work) -> list[tuple[Row, Row]]:
        """Each run that sent it, new or from a draft, with the row."""
        return [
            (run, row["after"])
            for run in work.outcome.evidence.get(_EVIDENCE) or []
            for row in run["rows"]
            if row["table"] == self.table.name and not self.pattern.misses(row["after"], work)
            if row["before"] is None or not self.table.reaches_others(row["before"])
        ]


def _shown(moment: datetime, like: datetime) -> str:
    return f"{moment.astimezone(like.tzinfo):%Y-%m-%d %H:%M}"


def _faults(found: list[str], wanted: list[str], runs: list[Row]) -> str:
    kinds = {
        "none at": [time for time in wanted if time not in found],
        "also at": [time for time in found if time not in wanted],
        "more than one at": [time for time in wanted if found.count(time) > 1],
    }
    parts = [f"{kind} {', '.join(times[:_TIMES_SHOWN])}" for kind, times in kinds.items() if times]
    errors = [f"a job fails with {quoted(run['error'])}" for run in runs if run["error"]]
    return "; ".join(parts + errors[:1])
