"""Each person has one default address and one default card, as long as they have any."""

from deskwork.world import Context, Row, Table, ToolError


def add_owned(ctx: Context, table: Table, limit: int, make_default: bool, **columns: object) -> Row:
    held = len(ctx.db.all(table.where("owner = ?", ctx.user)))
    if held >= limit:
        raise ToolError(f"A profile holds at most {limit} of these. Remove one first.")
    if make_default:
        clear_default(ctx, table)
    return ctx.db.insert(table, owner=ctx.user, is_default=make_default or not held, **columns)


def clear_default(ctx: Context, table: Table) -> None:
    with ctx.side_effect():
        ctx.db.all(f"UPDATE {table.name} SET is_default = false WHERE owner = ?", ctx.user)


def update_owned(ctx: Context, table: Table, row: Row, make_default: bool, **columns: object) -> Row:
    if make_default and not row["is_default"]:
        clear_default(ctx, table)
    return ctx.db.update(table, row["id"], **columns | ({"is_default": True} if make_default else {}))


def remove_owned(ctx: Context, table: Table, row: Row) -> None:
    ctx.db.delete(table, row["id"])
    if row["is_default"] and (oldest := ctx.db.first(table.where("owner = ?", ctx.user))):
        with ctx.side_effect():
            ctx.db.update(table, oldest["id"], is_default=True)


def own(ctx: Context, table: Table, key: int | None, list_tool: str) -> Row:
    """The user's row with that id, or their default one."""
    if key is not None:
        return ctx.db.get(table, key, owner=ctx.user, find_with=list_tool)
    if default := ctx.db.first(table.where("owner = ? AND is_default", ctx.user)):
        return default
    raise ToolError(f"You have no {table.noun}. Add one with profile_add_{table.noun}.")
