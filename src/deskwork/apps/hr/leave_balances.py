"""Tools that show how much annual leave people have left."""

from collections import Counter
from datetime import date

from deskwork.apps import people
from deskwork.apps.hr.absences import narrowed, working_days
from deskwork.apps.hr.access import DepartmentName, Year, visible, visible_employment
from deskwork.apps.hr.tables import app, employees, leave
from deskwork.apps.hr.views import LeaveBalance
from deskwork.world import Context, Email, Page, PageNumber, PageSize, Row


@app.tool()
def get_leave_balance(ctx: Context, employee: Email | None = None, year: Year | None = None) -> LeaveBalance:
    """Get a person's annual leave for a calendar year in working days, by default yours for this year.

    `approved` includes leave already taken. `remaining` is `allowance` less `approved`: `pending` is not
    yet deducted. Sick and unpaid leave do not count, and nothing carries over.
    """
    return _balance(ctx, visible_employment(ctx, employee or ctx.user), year or ctx.today.year)


@app.tool()
def list_leave_balances(
    ctx: Context,
    department: DepartmentName | None = None,
    year: Year | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 50,
) -> Page[LeaveBalance]:
    """List annual leave balances, as in hr_get_leave_balance, of all whose records you may see."""
    year = year or ctx.today.year
    found = visible(ctx, employees, None, department).order_by("personnel_number")
    records = [record for record in ctx.db.all(found) if _employed_in(record, year)]
    return Page.cut_from(records, page, page_size, lambda record: _balance(ctx, record, year))


def _employed_in(record: Row, year: int) -> bool:
    return bool(record["hired_on"].year <= year <= (record["leaving_on"] or date.max).year)


def _balance(ctx: Context, record: Row, year: int) -> LeaveBalance:
    start, end = date(year, 1, 1), date(year, 12, 31)
    annual = leave.where("employee = ? AND kind = 'annual'", record["email"])
    days: Counter[str] = Counter()
    for row in ctx.db.all(narrowed(annual, None, start, end)):
        days[row["status"]] += working_days(max(row["first_day"], start), min(row["last_day"], end))
    allowance = record["leave_allowance"] if _employed_in(record, year) else 0
    return LeaveBalance(
        employee=record["email"],
        name=people.by_email(ctx, record["email"]).name,
        year=year,
        allowance=allowance,
        approved=days["approved"],
        pending=days["pending"],
        remaining=allowance - days["approved"],
    )
