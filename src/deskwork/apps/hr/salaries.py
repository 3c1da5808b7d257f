"""Tools for salary changes. Each change's `previous_salary` is the `salary` of the one before it."""

from datetime import date

from deskwork.apps.hr.access import DepartmentName, employment, named, named_page, require_hr, visible
from deskwork.apps.hr.notices import announce
from deskwork.apps.hr.tables import app, employees, salary_changes
from deskwork.apps.hr.views import SalaryChange
from deskwork.world import Amount, Context, Day, Email, Id, Line, Page, PageNumber, PageSize, Row, ToolError


@app.tool()
def list_salary_changes(
    ctx: Context,
    employee: Email | None = None,
    department: DepartmentName | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 50,
) -> Page[SalaryChange]:
    """List past and scheduled salary changes of those whose records you may see, latest first.

    Args:
        since: The first effective date to include.
        until: The last effective date to include.
    """
    found = (
        visible(ctx, salary_changes, employee, department)
        .where_given("effective_on >= ?", since)
        .where_given("effective_on <= ?", until)
    )
    return named_page(ctx, SalaryChange, ctx.db.all(found.order_by("effective_on DESC")), page, page_size)


@app.tool(writes=True)
def change_salary(
    ctx: Context, employee: Email, salary: Amount, effective_on: Day, reason: Line
) -> SalaryChange:
    """Set a new monthly salary from a day, past or future. HR only. The employee is told by mail.

    Args:
        salary: The whole new monthly salary, not the difference.
    """
    require_hr(ctx)
    record = employment(ctx, employee)
    if not record["hired_on"] < effective_on <= (record["leaving_on"] or date.max):
        raise ToolError("`effective_on` must be after the hire date, and not after the leaving date.")
    if ctx.db.first(salary_changes.where("employee = ? AND effective_on = ?", employee, effective_on)):
        raise ToolError("Their salary already changes on that day. See hr_list_salary_changes.")
    if not reason.strip():
        raise ToolError("Give a reason for the change.")
    previous = salary_on(ctx, employee, effective_on)
    if salary == previous:
        raise ToolError("That is their salary on that day already.")
    pay = {"previous_salary": previous, "salary": salary, "effective_on": effective_on}
    change = ctx.db.insert(salary_changes, employee=employee, **pay, reason=reason, recorded_by=ctx.user)
    with ctx.side_effect():
        _hand_on(ctx, change, salary)
        if record["salary_since"] <= effective_on <= ctx.today:
            ctx.db.update(employees, employee, salary=salary, salary_since=effective_on)
    announce(ctx, employee, "salary_changed", reason, sum=salary, day=effective_on)
    return named(ctx, SalaryChange, change)


@app.tool(writes=True)
def delete_salary_change(ctx: Context, salary_change_id: Id) -> str:
    """Take back a salary change that was entered by mistake. HR only. The employee is told by mail."""
    require_hr(ctx)
    change = ctx.db.get(salary_changes, salary_change_id, find_with="hr_list_salary_changes")
    employee, day = change["employee"], change["effective_on"]
    record = employment(ctx, employee)
    ctx.db.delete(salary_changes, salary_change_id)
    with ctx.side_effect():
        _hand_on(ctx, change, change["previous_salary"])
        if record["salary_since"] == day:
            earlier = _latest_change(ctx, employee, day)
            since = earlier["effective_on"] if earlier else record["hired_on"]
            ctx.db.update(employees, employee, salary=change["previous_salary"], salary_since=since)
    announce(ctx, employee, "salary_change_deleted", day=day)
    return f"Deleted the change of {day} for {employee}."


def salary_on(ctx: Context, employee: str, day: date) -> int:
    record = employment(ctx, employee)
    if day < record["salary_since"] and (following := _next_change(ctx, employee, day)):
        return int(following["previous_salary"])
    return int(current_pay(ctx, record, day)["salary"])


def current_pay(ctx: Context, record: Row, day: date | None = None) -> Row:
    """Nothing rewrites a record when a scheduled change falls due, so reading applies it."""
    change = _latest_change(ctx, record["email"], day or ctx.today)
    if change and change["effective_on"] > record["salary_since"]:
        return {"salary": change["salary"], "salary_since": change["effective_on"]}
    return {"salary": record["salary"], "salary_since": record["salary_since"]}


def _hand_on(ctx: Context, change: Row, salary: int) -> None:
    if following := _next_change(ctx, change["employee"], change["effective_on"]):
        ctx.db.update(salary_changes, following["id"], previous_salary=salary)


def _latest_change(ctx: Context, employee: str, day: date) -> Row | None:
    until_then = salary_changes.where("employee = ? AND effective_on <= ?", employee, day)
    return ctx.db.first(until_then.order_by("effective_on DESC"))


def _next_change(ctx: Context, employee: str, day: date) -> Row | None:
    later = salary_changes.where("employee = ? AND effective_on > ?", employee, day)
    return ctx.db.first(later.order_by("effective_on"))
