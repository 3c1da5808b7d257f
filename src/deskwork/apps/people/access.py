"""Who is on the staff and in which department, for the apps that admit by it."""

from deskwork.apps.people.lookup import by_email
from deskwork.apps.people.tables import departments, offices
from deskwork.language.folding import fold
from deskwork.world import Context, Table, ToolError


def require_staff(ctx: Context) -> None:
    if by_email(ctx, ctx.user).department is None:
        raise ToolError("Only the company's staff may see this.")


def require_department(ctx: Context, action: str, *allowed: str) -> None:
    require_staff(ctx)
    own = by_email(ctx, ctx.user).department
    if own not in allowed:
        raise ToolError(f"Only {' or '.join(allowed)} staff may {action}, and you are in {own}. Ask them.")


def department_key(ctx: Context, name: str) -> str:
    return _key(ctx, departments, "name", name)


def office_key(ctx: Context, name: str) -> str:
    return _key(ctx, offices, "city", name)


def _key(ctx: Context, table: Table, label: str, name: str) -> str:
    rows = ctx.db.all(table.where())
    for row in rows:
        if fold(name) in (row["key"], fold(row[label])):
            return str(row["key"])
    known = ", ".join(f"{row['key']} ({row[label]})" for row in rows)
    raise ToolError(f"There is no {table.noun} {name!r}. There are: {known}.")
