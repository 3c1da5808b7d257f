"""Tools that ask for leave and decide on it."""

from datetime import date

from deskwork.apps.hr import absences
from deskwork.apps.hr.access import DepartmentName, named, named_page, visible
from deskwork.apps.hr.tables import app, leave
from deskwork.apps.hr.views import Leave, LeaveKind, Status
from deskwork.world import Context, Day, Email, Id, Line, Page, PageNumber, PageSize, Row, ToolError


@app.tool()
def list_leave(
    ctx: Context,
    employee: Email | None = None,
    department: DepartmentName | None = None,
    status: Status | None = None,
    kind: LeaveKind | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 50,
) -> Page[Leave]:
    """List leave by its first day: your own and your direct reports', or everyone's if you are in HR.

    `days` counts Monday to Friday.

    Args:
        since: Only leave that ends on or after this day.
        until: Only leave that starts on or before this day.
    """
    found = visible(ctx, leave, employee, department).where_given("kind = ?", kind)
    return named_page(ctx, Leave, ctx.db.all(absences.narrowed(found, status, since, until)), page, page_size)


@app.tool(writes=True)
def request_leave(
    ctx: Context,
    first_day: Day,
    last_day: Day,
    kind: LeaveKind = "annual",
    note: Line = "",
    employee: Email | None = None,
) -> Leave:
    """Ask for leave from one day to another, both included. The manager is told by mail, and decides.

    Args:
        employee: By default you. Only HR may name someone else.
    """
    if (last_day - first_day).days in (0, 1) and not absences.working_days(first_day, last_day):
        raise ToolError("That is a weekend. Leave needs at least one day from Monday to Friday.")
    asked = absences.request(ctx, leave, employee or ctx.user, first_day, last_day, kind=kind, note=note)
    return named(ctx, Leave, asked)


@app.tool(writes=True)
def approve_leave(ctx: Context, leave_id: Id, comment: Line = "") -> Leave:
    """Approve pending leave, as the employee's manager or HR. The leave balance is not checked."""
    return named(ctx, Leave, absences.decide(ctx, leave, leave_id, "approved", comment))


@app.tool(writes=True)
def decline_leave(ctx: Context, leave_id: Id, reason: Line) -> Leave:
    """Decline pending leave, as the employee's manager or HR. The employee gets the reason by mail."""
    return named(ctx, Leave, absences.decide(ctx, leave, leave_id, "declined", reason))


@app.tool(writes=True)
def cancel_leave(ctx: Context, leave_id: Id) -> Leave:
    """Withdraw your pending leave, or cancel your own or a report's approved leave before it begins.

    HR may cancel any.
    """
    return named(ctx, Leave, absences.cancel(ctx, leave, leave_id))


def record_leave(
    ctx: Context,
    first_day: date,
    last_day: date,
    status: Status = "approved",
    kind: LeaveKind = "annual",
    note: str = "",
) -> Row:
    """For history and scenarios: leave of `ctx.user` in any state, with no checks and no notices."""
    return absences.record(ctx, leave, ctx.user, first_day, last_day, status, kind=kind, note=note)
