"""Tools that look up colleagues in the company directory."""

from deskwork.apps import people
from deskwork.apps.contacts.tables import app
from deskwork.apps.contacts.views import Colleague, Profile
from deskwork.language.folding import fold
from deskwork.world import Context, Email, Line, Page, PageNumber, PageSize, Row, Table, ToolError


@app.tool()
def search_directory(
    ctx: Context,
    query: Line | None = None,
    department: Line | None = None,
    office: Line | None = None,
    manager: Email | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Colleague]:
    """List or search the company's employees, by department and with its head first.

    Args:
        query: Words that must all occur in the name, e-mail address or job title.
        department: A department's name.
        office: An office's city.
        manager: Only this person's direct reports.
    """
    found = (
        people.directory.where("department IS NOT NULL")
        .matching(query)
        .where_given("department = ?", _key(ctx, people.departments, "name", department))
        .where_given("office = ?", _key(ctx, people.offices, "city", office))
        .where_given("manager = ?", manager and people.by_email(ctx, manager).email)
    )
    return ctx.db.page_shown(
        lambda row: Colleague(**_described(ctx, row)), found.order_by("position"), page, page_size
    )


@app.tool()
def get_colleague(ctx: Context, email: Email | None = None) -> Profile:
    """Get an employee's directory entry, with their manager and direct reports.

    Args:
        email: By default, your own.
    """
    email = email or ctx.user
    row = ctx.db.first(people.directory.where("email = ? AND department IS NOT NULL", email))
    if row is None:
        raise ToolError(
            f"No employee has the address {email}. Find colleagues with contacts_search_directory, and "
            "other people with contacts_search."
        )
    reports = ctx.db.all(people.directory.where("manager = ?", email).order_by("position"))
    return Profile(
        **_described(ctx, row),
        manager_name=row["manager"] and people.by_email(ctx, row["manager"]).name,
        direct_reports=[report["email"] for report in reports],
    )


def _described(ctx: Context, row: Row) -> Row:
    office, department = ctx.db.get(people.offices, row["office"]), row["department"]
    place = {"office": office["city"], "zone": office["zone"]}
    return row | place | {"department": ctx.db.get(people.departments, department)["name"]}


def _key(ctx: Context, table: Table, shown_as: str, name: str | None) -> str | None:
    if not name:
        return None
    rows = ctx.db.all(table.where())
    for row in rows:
        if fold(name) in (fold(row[shown_as]), row["key"]):
            return str(row["key"])
    known = ", ".join(row[shown_as] for row in rows)
    raise ToolError(f"There is no {table.noun} {name!r}. Choose from: {known}.")
