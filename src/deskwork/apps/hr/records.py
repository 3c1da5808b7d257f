"""Tools that show the org chart and employment records."""

from deskwork.apps import people
from deskwork.apps.hr.access import DepartmentName, of_department, visible, visible_employment
from deskwork.apps.hr.salaries import current_pay
from deskwork.apps.hr.tables import app, employees
from deskwork.apps.hr.views import Department, Employee, Post
from deskwork.apps.people.access import require_staff
from deskwork.world import Context, Day, Email, Line, Page, PageNumber, PageSize, Query, Row


@app.tool()
def list_departments(ctx: Context) -> list[Department]:
    """List the departments, each with its head and its number of staff."""
    require_staff(ctx)
    departments = [row["department"] for row in ctx.db.all(current_staff(ctx))]
    return [
        Department(
            **row, head_name=people.by_email(ctx, row["head"]).name, headcount=departments.count(row["key"])
        )
        for row in ctx.db.all(people.departments.where())
    ]


@app.tool()
def org_chart(
    ctx: Context,
    query: Line | None = None,
    department: DepartmentName | None = None,
    manager: Email | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 50,
) -> Page[Post]:
    """List the staff with their title, department, office and manager. Every employee may see this.

    Args:
        query: Words that must all occur in the name, address or title.
        manager: Only this person's direct reports.
    """
    require_staff(ctx)
    found = current_staff(ctx).matching(query).where_given("manager = ?", manager)
    return ctx.db.page(Post, of_department(ctx, found, department), page, page_size)


@app.tool()
def list_employees(
    ctx: Context,
    query: Line | None = None,
    department: DepartmentName | None = None,
    manager: Email | None = None,
    hired_since: Day | None = None,
    hired_until: Day | None = None,
    include_former: bool = False,
    page: PageNumber = 1,
    page_size: PageSize = 50,
) -> Page[Employee]:
    """List employment records by personnel number: your own and your direct reports', or all for HR.

    `salary` is today's monthly pay for the `fraction` of full time worked. `terminated` means that a
    leaving date is set.

    Args:
        query: Words that must all occur in the name, address or title.
        manager: Only this person's direct reports.
        include_former: Also those whose leaving date has passed.
    """
    posts = people.directory.where().matching(query).where_given("manager = ?", manager)
    found = (
        visible(ctx, employees, None, department)
        .where(f"email IN (SELECT email {posts.source})", *posts.values)
        .where("? OR leaving_on IS NULL OR leaving_on >= ?", include_former, ctx.today)
        .where_given("hired_on >= ?", hired_since)
        .where_given("hired_on <= ?", hired_until)
    )
    in_order = found.order_by("personnel_number")
    return ctx.db.page_shown(lambda row: employee_view(ctx, row), in_order, page, page_size)


@app.tool()
def get_employee(ctx: Context, employee: Email | None = None) -> Employee:
    """Get one employment record, by default your own. `salary` is today's monthly pay."""
    return employee_view(ctx, visible_employment(ctx, employee or ctx.user))


def employee_view(ctx: Context, record: Row) -> Employee:
    post = ctx.db.get(people.directory, record["email"])
    return Employee.model_validate(post | record | current_pay(ctx, record))


def current_staff(ctx: Context) -> Query:
    """Leavers stay in the directory, since other apps' records still name them."""
    gone = "SELECT email FROM hr_employees WHERE leaving_on < ?"
    staff = people.directory.where(f"department IS NOT NULL AND email NOT IN ({gone})", ctx.today)
    return staff.order_by("position")
