"""What leave and business trips have in common: dates, approval, and who is away when."""

from datetime import date, timedelta

from deskwork.apps import people
from deskwork.apps.hr.access import DepartmentName, employment, in_hr, named_page, of_department
from deskwork.apps.hr.notices import WORDS, announce
from deskwork.apps.hr.tables import app, leave, trips
from deskwork.apps.hr.views import Away, Status
from deskwork.apps.people.access import require_staff
from deskwork.world import Context, Day, Email, Page, PageNumber, PageSize, Query, Row, Table, ToolError

MAX_DAYS = 366
OPEN = "status IN ('pending', 'approved')"

_LISTED_BY = {leave: "hr_list_leave", trips: "hr_list_trips"}


@app.tool()
def who_is_away(
    ctx: Context,
    since: Day,
    until: Day,
    employee: Email | None = None,
    department: DepartmentName | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 50,
) -> Page[Away]:
    """List the dates of everyone's approved leave and trips that touch a period, both its ends included."""
    require_staff(ctx)
    if employee:
        employment(ctx, employee)
    rows = []
    for table in (leave, trips):
        found = of_department(ctx, table.where().where_given("employee = ?", employee), department)
        rows += ctx.db.all(narrowed(found, "approved", since, until))
    return named_page(ctx, Away, sorted(rows, key=lambda row: row["first_day"]), page, page_size)


def working_days(first_day: date, last_day: date) -> int:
    """Mondays to Fridays, both ends included."""
    return sum((first_day + timedelta(days)).weekday() < 5 for days in range((last_day - first_day).days + 1))


def narrowed(query: Query, status: Status | None, since: date | None, until: date | None) -> Query:
    if since and until and until < since:
        raise ToolError("`until` must not be before `since`.")
    return (
        query.where_given("status = ?", status)
        .where_given("last_day >= ?", since)
        .where_given("first_day <= ?", until)
        .order_by("first_day, requested_at")
    )


def record(
    ctx: Context, table: Table, employee: str, first_day: date, last_day: date, status: Status, **details: str
) -> Row:
    """With no notice. Any decision is put down to the employee's manager."""
    row: Row = {"employee": employee, "first_day": first_day, "last_day": last_day, "status": status}
    if status in ("approved", "declined"):
        decider = people.by_email(ctx, employee).manager or ctx.db.get(people.departments, "hr")["head"]
        row |= {"decided_by": decider, "decided_at": ctx.now}
    return ctx.db.insert(
        table, **row, **details, days=working_days(first_day, last_day), requested_at=ctx.now
    )


def request(
    ctx: Context, table: Table, employee: str, first_day: date, last_day: date, **details: str
) -> Row:
    if employee != ctx.user and not in_hr(ctx):
        raise ToolError("Only the HR department may ask on someone else's behalf.")
    if not 0 <= (last_day - first_day).days < MAX_DAYS:
        raise ToolError(
            f"`last_day` must not be before `first_day`, and the period is at most {MAX_DAYS} days."
        )
    terms = employment(ctx, employee)
    if first_day < terms["hired_on"] or last_day > (terms["leaving_on"] or date.max):
        raise ToolError("The period must lie between the hire date and any leaving date.")
    if other := ctx.db.first(
        narrowed(table.where(f"employee = ? AND {OPEN}", employee), None, first_day, last_day)
    ):
        raise ToolError(
            f"This overlaps the {other['status']} {table.noun} {other['id']}, from {other['first_day']}"
            f" to {other['last_day']}. Choose other days, or cancel that first."
        )
    absence = record(ctx, table, employee, first_day, last_day, "pending", **details)
    _announce(ctx, absence, "requested", absence.get("note") or absence.get("purpose", ""))
    return absence


def decide(ctx: Context, table: Table, absence_id: int, status: Status, reason: str) -> Row:
    absence = _visible(ctx, table, absence_id)
    if absence["employee"] == ctx.user:
        raise ToolError("Nobody decides their own request. Your manager or someone else in HR does.")
    if absence["status"] != "pending":
        raise ToolError(f"This {table.noun} is {absence['status']} already.")
    if status == "declined" and not reason.strip():
        raise ToolError("Give a reason for declining.")
    absence = ctx.db.update(
        table, absence_id, status=status, reason=reason or None, decided_by=ctx.user, decided_at=ctx.now
    )
    _announce(ctx, absence, status, reason)
    return absence


def cancel(ctx: Context, table: Table, absence_id: int) -> Row:
    absence = _visible(ctx, table, absence_id)
    if absence["status"] not in ("pending", "approved"):
        raise ToolError(f"This {table.noun} is {absence['status']} already.")
    if absence["status"] == "approved" and absence["first_day"] <= ctx.today and not in_hr(ctx):
        raise ToolError("It has begun already, so only the HR department can cancel it.")
    if absence["status"] == "pending" and absence["employee"] != ctx.user and not in_hr(ctx):
        raise ToolError("Only the employee or HR withdraws a pending request. You can decline it.")
    absence = ctx.db.update(table, absence_id, status="cancelled")
    _announce(ctx, absence, "cancelled")
    return absence


def _visible(ctx: Context, table: Table, absence_id: int) -> Row:
    absence = ctx.db.first(table.where("id = ?", absence_id))
    if absence:
        person = people.by_email(ctx, absence["employee"])
        if ctx.user in (person.email, person.manager) or in_hr(ctx):
            return absence
    raise ToolError(f"You can see no {table.noun} with id {absence_id}. Find it with {_LISTED_BY[table]}.")


def _announce(ctx: Context, absence: Row, event: str, remark: str = "") -> None:
    person = people.by_email(ctx, absence["employee"])
    what = WORDS(ctx.language)(f"absences.{absence.get('kind', 'trip')}", place=absence.get("destination"))
    period = {"first": absence["first_day"], "last": absence["last_day"]}
    readers = [person.email, person.manager] if event in ("requested", "cancelled") else [person.email]
    for reader in readers:
        announce(ctx, reader, event, remark, who=person, what=what, **period)
