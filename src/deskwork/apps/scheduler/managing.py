"""Tools that set jobs up, change them and show what they did."""

from datetime import datetime
from typing import Annotated, Any

import orjson
from pydantic import AfterValidator, BaseModel, Field

from deskwork.apps.scheduler.running import MAIL_ID, with_mail_id
from deskwork.apps.scheduler.tables import app, jobs, runs
from deskwork.apps.scheduler.triggers import MailFilter, Schedule
from deskwork.apps.scheduler.views import Job, Run, job_view, upcoming
from deskwork.config.jsontext import dumps
from deskwork.world import Context, Id, Line, Page, PageNumber, PageSize, Row, Title, ToolError, given

MAX_JOBS = 50
MAX_ARGUMENT_BYTES = 20_000

Arguments = Annotated[dict[str, Any], AfterValidator(lambda value: orjson.loads(dumps(value)))]
"""Plain JSON, as it will be stored."""


@app.tool()
def list_jobs(ctx: Context, page: PageNumber = 1, page_size: PageSize = 20) -> Page[Job]:
    """List your jobs and mail rules, oldest first, with their next runs in the company's zone."""
    mine = ctx.db.all(jobs.where("owner = ?", ctx.user))
    return Page.cut_from([job_view(ctx, job) for job in mine], page, page_size)


@app.tool()
def preview(
    ctx: Context, schedule: Schedule, count: Annotated[int, Field(ge=1, le=100)] = 10
) -> list[datetime]:
    """Get the next times at which a schedule would run, in the company's zone. It sets nothing up."""
    return upcoming(ctx, schedule.settled(ctx), count)


@app.tool()
def list_runs(
    ctx: Context,
    job_id: Id | None = None,
    failed: bool | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Run]:
    """List the past runs of your jobs and mail rules, latest first. One that failed is not tried again."""
    found = runs.where("owner = ?", ctx.user).where_given("job_id = ?", job_id)
    found = found.where_given("(error IS NOT NULL) = ?", failed)
    return ctx.db.page(Run, found.order_by("time DESC"), page, page_size)


@app.tool(writes=True)
def create_job(
    ctx: Context, name: Title, schedule: Schedule, tool: Line, arguments: Arguments, note: Line = ""
) -> Job:
    """Have one tool called in your name, once or on a cron schedule, with the same arguments each time.

    You may have 50 jobs and mail rules. They get 100 runs in 24 hours and 2,000 in all: a job that would
    go beyond that is paused.

    Args:
        tool: One of your tools that changes an online app, such as mail_send. Jobs cannot reach the
            workspace's files, run code or use the scheduler.
    """
    return _create(ctx, name, note, tool, arguments, schedule=_stored(schedule.settled(ctx)), on_mail=None)


@app.tool(writes=True)
def create_mail_rule(
    ctx: Context, name: Title, on_mail: MailFilter, tool: Line, arguments: Arguments, note: Line = ""
) -> Job:
    """Have one tool called for each mail that arrives from now on and meets all the conditions.

    Every rule that fits a mail runs, oldest first. Your own mail and automatic replies set off none. The
    tools and limits are those of scheduler_create_job.

    Args:
        arguments: In them, "{mail_id}" stands for the id of the mail.
    """
    return _create(ctx, name, note, tool, arguments, schedule=None, on_mail=_stored(on_mail.settled()))


@app.tool(writes=True)
def update_job(
    ctx: Context,
    job_id: Id,
    name: Title | None = None,
    schedule: Schedule | None = None,
    on_mail: MailFilter | None = None,
    tool: Line | None = None,
    arguments: Arguments | None = None,
    note: Line | None = None,
) -> Job:
    """Change a job or a mail rule. A `schedule`, `on_mail` or `arguments` replaces the old one whole."""
    job = _own(ctx, job_id)
    if (schedule and job["on_mail"]) or (on_mail and job["schedule"]):
        raise ToolError("A job on a schedule cannot become a mail rule, nor the reverse. Create a new one.")
    changes = given(name=name, tool=tool, arguments=arguments, note=note)
    changes |= {"schedule": _stored(schedule.settled(ctx))} if schedule else {}
    changes |= {"on_mail": _stored(on_mail.settled())} if on_mail else {}
    if not changes:
        raise ToolError("Give at least one thing to change.")
    _check_action(ctx, job | changes)
    return _change(ctx, job, **changes)


@app.tool(writes=True)
def pause_job(ctx: Context, job_id: Id, paused: bool = True) -> Job:
    """Pause a job or a mail rule, or with `paused` false resume it. What it missed is not made up."""
    return _change(ctx, _own(ctx, job_id), is_paused=paused)


@app.tool(writes=True)
def delete_job(ctx: Context, job_id: Id) -> str:
    """Delete a job or a mail rule for good. Its past runs stay listed."""
    ctx.db.delete(jobs, _own(ctx, job_id)["id"])
    return "Deleted."


def _own(ctx: Context, job_id: int) -> Row:
    return ctx.db.get(jobs, job_id, owner=ctx.user, find_with="scheduler_list_jobs")


def _stored(trigger: BaseModel) -> Row:
    return trigger.model_dump(mode="json", exclude_defaults=True)


def _create(
    ctx: Context, name: str, note: str, tool: str, arguments: Arguments, **trigger: Row | None
) -> Job:
    if ctx.db.value(f"SELECT count(*) FROM {jobs.name} WHERE owner = ?", ctx.user) >= MAX_JOBS:
        raise ToolError(f"You may have {MAX_JOBS} jobs and mail rules. Delete one first.")
    job = {"name": name, "note": note, "tool": tool, "arguments": arguments, **trigger}
    _check_action(ctx, job)
    return job_view(ctx, ctx.db.insert(jobs, owner=ctx.user, **job, since=ctx.now, actor=ctx.db.actor))


def _change(ctx: Context, job: Row, **columns: object) -> Job:
    if all(job[column] == value for column, value in columns.items()):
        return job_view(ctx, job)
    return job_view(ctx, ctx.db.update(jobs, job["id"], **columns, since=ctx.now, actor=ctx.db.actor))


def _check_action(ctx: Context, job: Row) -> None:
    tool, arguments = ctx.unattended.tool(job["tool"]), job["arguments"]
    if tool in app.tools:
        raise ToolError("A job cannot use the scheduler.")
    if len(text := dumps(arguments)) > MAX_ARGUMENT_BYTES:
        raise ToolError(f"`arguments` may come to {MAX_ARGUMENT_BYTES:,} bytes at most.")
    if job["schedule"] and MAIL_ID.encode() in text:
        raise ToolError(f"Only a mail rule has a {MAIL_ID}.")
    if arguments.get("attachments"):
        raise ToolError(
            "A job cannot attach workspace files. Have it send a draft or forward a mail instead."
        )
    tool.checked(with_mail_id(arguments, 1))
