"""Tools for business trips."""

from deskwork.apps.hr import absences
from deskwork.apps.hr.access import DepartmentName, named, named_page, visible
from deskwork.apps.hr.tables import app, trips
from deskwork.apps.hr.views import Status, Trip
from deskwork.world import Context, Day, Email, Id, Line, Page, PageNumber, PageSize, ToolError


@app.tool()
def list_trips(
    ctx: Context,
    employee: Email | None = None,
    department: DepartmentName | None = None,
    status: Status | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 50,
) -> Page[Trip]:
    """List business trips by first day: your own and your direct reports', or everyone's if you are in HR.

    `days` counts Monday to Friday.

    Args:
        since: Only trips that end on or after this day.
        until: Only trips that start on or before this day.
    """
    found = absences.narrowed(visible(ctx, trips, employee, department), status, since, until)
    return named_page(ctx, Trip, ctx.db.all(found), page, page_size)


@app.tool(writes=True)
def request_trip(
    ctx: Context,
    first_day: Day,
    last_day: Day,
    destination: Line,
    purpose: Line,
    employee: Email | None = None,
) -> Trip:
    """Ask for a business trip from one day to another, both included. The manager is told, and decides.

    Args:
        employee: By default you. Only HR may name someone else.
    """
    if not (destination.strip() and purpose.strip()):
        raise ToolError("Give the trip's destination and purpose.")
    details = {"destination": destination, "purpose": purpose}
    return named(
        ctx, Trip, absences.request(ctx, trips, employee or ctx.user, first_day, last_day, **details)
    )


@app.tool(writes=True)
def approve_trip(ctx: Context, trip_id: Id, comment: Line = "") -> Trip:
    """Approve a pending trip, as the employee's manager or HR."""
    return named(ctx, Trip, absences.decide(ctx, trips, trip_id, "approved", comment))


@app.tool(writes=True)
def decline_trip(ctx: Context, trip_id: Id, reason: Line) -> Trip:
    """Decline a pending trip, as the employee's manager or HR. The employee gets the reason by mail."""
    return named(ctx, Trip, absences.decide(ctx, trips, trip_id, "declined", reason))


@app.tool(writes=True)
def cancel_trip(ctx: Context, trip_id: Id) -> Trip:
    """Withdraw your pending trip, or cancel your own or a report's approved trip before it begins.

    HR may cancel any.
    """
    return named(ctx, Trip, absences.cancel(ctx, trips, trip_id))
