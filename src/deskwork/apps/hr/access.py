"""Who may see and change whose records."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, Field

from deskwork.apps import people
from deskwork.apps.hr.tables import employees
from deskwork.apps.people.access import department_key
from deskwork.world import Context, Page, Query, Row, Table, ToolError

M = TypeVar("M", bound=BaseModel)

DepartmentName = Annotated[str, Field(max_length=100, description="A key or name from hr_list_departments.")]
Year = Annotated[int, Field(ge=2000, le=2100)]


def in_hr(ctx: Context) -> bool:
    return people.by_email(ctx, ctx.user).department == "hr"


def require_hr(ctx: Context) -> None:
    if not in_hr(ctx):
        raise ToolError("Only the HR department may do this. Ask someone there.")


def employment(ctx: Context, email: str) -> Row:
    record = ctx.db.first(employees.where("email = ?", email))
    if record is None:
        raise ToolError(f"{people.by_email(ctx, email).name} is not an employee. See hr_org_chart.")
    return record


def visible_employment(ctx: Context, email: str) -> Row:
    record = employment(ctx, email)
    if ctx.user not in (email, people.by_email(ctx, email).manager) and not in_hr(ctx):
        raise ToolError(f"Only {email}, their manager and the HR department may see their records.")
    return record


def of_department(ctx: Context, query: Query, department: str | None) -> Query:
    members = f"{_person_column(query.table)} IN (SELECT email FROM people_directory WHERE department = ?)"
    return query.where_given(members, department_key(ctx, department) if department else None)


def visible(ctx: Context, table: Table, employee: str | None, department: str | None) -> Query:
    """The rows of a table that the user may see, narrowed to a person or a department."""
    column, query = _person_column(table), of_department(ctx, table.where(), department)
    if employee:
        return query.where(f"{column} = ?", visible_employment(ctx, employee)["email"])
    if in_hr(ctx):
        return query
    return query.where(
        f"{column} IN (SELECT email FROM people_directory WHERE ? IN (email, manager))", ctx.user
    )


def named(ctx: Context, model: type[M], row: Row) -> M:
    return model.model_validate(row | {"name": people.by_email(ctx, row["employee"]).name})


def named_page(ctx: Context, model: type[M], rows: list[Row], page: int, page_size: int) -> Page[M]:
    return Page.cut_from(rows, page, page_size, lambda row: named(ctx, model, row))


def _person_column(table: Table) -> str:
    return "email" if table.key == "email" else "employee"
