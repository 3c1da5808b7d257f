from datetime import datetime
from itertools import islice
from typing import Any

from pydantic import BaseModel

from deskwork.apps.scheduler.tables import runs
from deskwork.apps.scheduler.triggers import Schedule
from deskwork.world import Context, Row

RUNS_SHOWN = 3


class Run(BaseModel):
    job_id: int
    job: str
    time: datetime
    mail_id: int | None
    error: str | None


class Job(BaseModel):
    id: int
    name: str
    note: str
    schedule: dict[str, Any] | None
    on_mail: dict[str, Any] | None
    tool: str
    arguments: dict[str, Any]
    is_paused: bool
    next_runs: list[datetime]
    last_run: Run | None


def upcoming(ctx: Context, schedule: Schedule, count: int) -> list[datetime]:
    return [ctx.local(moment) for moment in islice(schedule.times_after(ctx.now), count)]


def job_view(ctx: Context, job: Row) -> Job:
    is_timed = job["schedule"] and not job["is_paused"]
    last = ctx.db.first(f"SELECT * FROM {runs.name} WHERE job_id = ? ORDER BY rowid DESC LIMIT 1", job["id"])
    next_runs = upcoming(ctx, Schedule(**job["schedule"]), RUNS_SHOWN) if is_timed else []
    return Job(**job, next_runs=next_runs, last_run=Run(**last) if last else None)
