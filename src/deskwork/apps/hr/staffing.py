"""Tools that hire, move and let go of people."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps import people
from deskwork.apps.hr.absences import OPEN
from deskwork.apps.hr.access import DepartmentName, employment, require_hr
from deskwork.apps.hr.notices import announce
from deskwork.apps.hr.records import current_staff, employee_view
from deskwork.apps.hr.tables import app, employees, leave, trips
from deskwork.apps.hr.views import Contract, Employee
from deskwork.apps.people.access import department_key, office_key
from deskwork.language.names import Named
from deskwork.world import Amount, Context, Day, Email, Line, Row, ToolError, given

STANDARD_ALLOWANCE = 25

Name = Annotated[str, Field(max_length=100, pattern=r"\S")]
Grade = Annotated[int, Field(ge=1, le=8)]
Fraction = Annotated[float, Field(ge=0.1, le=1, description="The share of full time worked.")]
Allowance = Annotated[int, Field(ge=0, le=100, description="Working days of annual leave a year.")]
Office = Annotated[str, Field(max_length=100, description="main, second or east, or the office's city.")]


@app.tool(writes=True)
def hire(
    ctx: Context,
    email: Email,
    given_name: Name,
    family_name: Name,
    sex: Literal["female", "male"],
    title: Name,
    department: DepartmentName,
    hired_on: Day,
    salary: Amount,
    grade: Grade,
    manager: Email | None = None,
    office: Office = "main",
    contract: Contract = "permanent",
    fraction: Fraction = 1.0,
    leave_allowance: Allowance = STANDARD_ALLOWANCE,
    phone: Line = "",
) -> Employee:
    """Take on a new employee, who also joins the company directory. HR only.

    Args:
        email: Their new address, at the company's domain.
        hired_on: Their first day of work.
        salary: Monthly, for the fraction worked.
        manager: By default, the head of the department.
    """
    require_hr(ctx)
    domain = people.company_domain(ctx)
    if not email.endswith(f"@{domain}") or people.find(ctx, email):
        raise ToolError(f"Give an address at {domain} that nobody has yet.")
    department = department_key(ctx, department)
    manager = _staying(ctx, manager or ctx.db.get(people.departments, department)["head"])["email"]
    person = Named(given_name.strip(), family_name.strip(), sex == "female", ctx.language.code)
    with ctx.side_effect():
        ctx.db.insert(
            people.directory,
            email=email,
            position=ctx.db.value("SELECT max(position) + 1 FROM people_directory"),
            name=person.name,
            given=person.given,
            family=person.family,
            female=person.female,
            phone=phone,
            organisation=people.company_name(ctx),
            title=title,
            department=department,
            office=office_key(ctx, office),
            manager=manager,
        )
    record = ctx.db.insert(
        employees,
        email=email,
        personnel_number=ctx.db.value("SELECT max(personnel_number) + 1 FROM hr_employees"),
        hired_on=hired_on,
        salary=salary,
        salary_since=hired_on,
        grade=grade,
        contract=contract,
        fraction=fraction,
        leave_allowance=leave_allowance,
    )
    announce(ctx, manager, "hired", who=person, day=hired_on, title=title)
    return employee_view(ctx, record)


@app.tool(writes=True)
def update_employee(
    ctx: Context,
    employee: Email,
    grade: Grade | None = None,
    contract: Contract | None = None,
    fraction: Fraction | None = None,
    leave_allowance: Allowance | None = None,
) -> Employee:
    """Change someone's terms of employment. HR only. The salary stays: see hr_change_salary."""
    require_hr(ctx)
    employment(ctx, employee)
    terms = given(grade=grade, contract=contract, fraction=fraction, leave_allowance=leave_allowance)
    return employee_view(ctx, ctx.db.update(employees, employee, **terms))


@app.tool(writes=True)
def transfer(
    ctx: Context,
    employee: Email,
    department: DepartmentName | None = None,
    title: Name | None = None,
    manager: Email | None = None,
    office: Office | None = None,
) -> Employee:
    """Change someone's department, title, manager or office, with effect from now. HR only.

    Args:
        manager: By default it stays, or on a change of department becomes the new department's head.
    """
    require_hr(ctx)
    record, before = employment(ctx, employee), people.by_email(ctx, employee)
    department = None if department is None else department_key(ctx, department)
    if department not in (None, before.department):
        _refuse_head(ctx, employee)
        manager = manager or ctx.db.get(people.departments, department)["head"]
    if manager:
        _check_manager(ctx, employee, manager)
    office = None if office is None else office_key(ctx, office)
    post = given(department=department, title=title, manager=manager, office=office)
    after = ctx.db.update(people.directory, employee, **post)
    if people.by_email(ctx, employee) != before:
        unit = ctx.db.get(people.departments, after["department"])["name"]
        for reader in (employee, after["manager"]):
            announce(ctx, reader, "transferred", who=before, title=after["title"], department=unit)
    return employee_view(ctx, record)


@app.tool(writes=True)
def appoint_head(ctx: Context, employee: Email) -> str:
    """Make someone the head of their department. HR only. Titles and managers stay: see hr_transfer."""
    require_hr(ctx)
    person = people.by_email(ctx, _staying(ctx, employee)["email"])
    department = ctx.db.update(people.departments, person.department, head=employee)
    return f"{person.name} is the head of {department['name']}."


@app.tool(writes=True)
def terminate(ctx: Context, employee: Email, leaving_on: Day, reason: Line = "") -> Employee:
    """End someone's employment, or correct their leaving date. HR only.

    Leave and trips that start after that day are cancelled.

    Args:
        leaving_on: Their last day of employment.
    """
    require_hr(ctx)
    record, person = employment(ctx, employee), people.by_email(ctx, employee)
    if leaving_on < record["hired_on"]:
        raise ToolError(f"`leaving_on` must not be before the hire date, {record['hired_on']}.")
    _refuse_head(ctx, employee)
    if ctx.db.first(current_staff(ctx).where("manager = ?", employee)):
        raise ToolError("People still report to them. Give those another manager with hr_transfer first.")
    ending = given(status="terminated", leaving_on=leaving_on, leaving_reason=reason or None)
    record = ctx.db.update(employees, employee, **ending)
    _cancel_absences_after(ctx, employee, leaving_on)
    announce(ctx, person.manager, "terminated", who=person, day=leaving_on)
    return employee_view(ctx, record)


def _cancel_absences_after(ctx: Context, employee: str, day: date) -> None:
    with ctx.side_effect():
        for table in (leave, trips):
            for absence in ctx.db.all(
                table.where(f"employee = ? AND first_day > ? AND {OPEN}", employee, day)
            ):
                ctx.db.update(table, absence["id"], status="cancelled")


def _staying(ctx: Context, email: str) -> Row:
    record = employment(ctx, email)
    if record["status"] != "active":
        raise ToolError(f"The employment of {email} ends on {record['leaving_on']}. Choose someone else.")
    return record


def _refuse_head(ctx: Context, employee: str) -> None:
    if headed := ctx.db.first(people.departments.where("head = ?", employee)):
        raise ToolError(
            f"They are the head of {headed['name']}. Name a successor with hr_appoint_head first."
        )


def _check_manager(ctx: Context, employee: str, manager: str) -> None:
    above: str | None = _staying(ctx, manager)["email"]
    while above:
        if above == employee:
            raise ToolError("Nobody can report to themselves, or to someone who reports to them.")
        above = people.by_email(ctx, above).manager
