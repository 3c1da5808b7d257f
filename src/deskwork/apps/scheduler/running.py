"""Jobs fire as the clock moves."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from deskwork.apps.scheduler.tables import app, jobs, runs
from deskwork.apps.scheduler.triggers import next_occasion
from deskwork.world import Context, Row
from deskwork.world.app import Timer

MAX_RUNS_A_DAY = 100
MAX_RUNS = 2000
MAIL_ID = "{mail_id}"


class _Due(NamedTuple):
    at: datetime
    mail_id: int | None
    job: Row


def run_due(ctx: Context) -> None:
    """Run all that is due by now, each at its own time. A scenario calls it to give its jobs a past."""
    while (due := _earliest(ctx)) and due.at <= ctx.now:
        _run(ctx.as_user(due.job["owner"]).at(due.at), due.job, due.mail_id)


def with_mail_id(value: Any, mail_id: int) -> Any:
    match value:
        case dict():
            return {name: with_mail_id(part, mail_id) for name, part in value.items()}
        case list():
            return [with_mail_id(part, mail_id) for part in value]
        case str():
            return value.replace(MAIL_ID, str(mail_id))
    return value


def _earliest(ctx: Context) -> _Due | None:
    active = ctx.db.all(jobs.where("NOT is_paused"))
    due = (_Due(*occasion, job) for job in active if (occasion := next_occasion(ctx, job)))
    return min(due, key=lambda each: each.at, default=None)


def _run(ctx: Context, job: Row, mail_id: int | None) -> None:
    if error := _over_the_limit(ctx):
        ctx.db.update(jobs, job["id"], is_paused=True)
    else:
        arguments = job["arguments"] if mail_id is None else with_mail_id(job["arguments"], mail_id)
        with ctx.db.acting(job["actor"]):
            error = ctx.unattended.call(ctx.db, ctx, job["tool"], arguments)
    if mail_id is None:
        ctx.db.update(jobs, job["id"], since=ctx.now)
    ctx.db.insert(
        runs, owner=ctx.user, job_id=job["id"], job=job["name"], time=ctx.now, mail_id=mail_id, error=error
    )


def _over_the_limit(ctx: Context) -> str | None:
    counts = f"SELECT count(*) AS ever, total(time > ?) AS lately FROM {runs.name} WHERE owner = ?"
    [made] = ctx.db.all(counts, ctx.now - timedelta(days=1), ctx.user)
    if made["lately"] < MAX_RUNS_A_DAY and made["ever"] < MAX_RUNS:
        return None
    return f"Not run, and paused: your jobs get {MAX_RUNS_A_DAY} runs in 24 hours, and {MAX_RUNS:,} in all."


app.timers.append(Timer(lambda ctx: due.at if (due := _earliest(ctx)) else None, run_due))
