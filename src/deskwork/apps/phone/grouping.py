"""Tools for group chats."""

from deskwork.apps.phone.network import membership
from deskwork.apps.phone.numbers import MAX_NUMBERS, Numbers, dialled, own_number, parties
from deskwork.apps.phone.tables import app, groups
from deskwork.apps.phone.views import Group
from deskwork.world import Context, Id, Line, Query, Row, ToolError


@app.tool(group="texts")
def get_group(ctx: Context, group_id: Id) -> Group:
    """Get the name and the other members of a group chat that you are in."""
    return _shown(ctx, own_group(ctx, group_id))


@app.tool(writes=True, group="texts")
def create_group(ctx: Context, name: Line, numbers: Numbers) -> Group:
    """Start a group chat of you and at least two other numbers. They see it at once."""
    members = membership(ctx, [own_number(ctx), *(dialled(ctx, number) for number in numbers)])
    if len(members["numbers"]) < 3:
        raise ToolError("A group chat needs at least two other numbers. To text one, use phone_send_text.")
    return _shown(ctx, ctx.db.insert(groups, name=_named(name), **members, created_at=ctx.now))


@app.tool(writes=True, group="texts")
def update_group(
    ctx: Context, group_id: Id, name: Line | None = None, add: Numbers = (), remove: Numbers = ()
) -> Group:
    """Rename a group chat, or add or remove numbers. To leave it, remove your own.

    New members do not see earlier texts.
    """
    group = own_group(ctx, group_id)
    if name is None and not add and not remove:
        raise ToolError("Give at least one thing to change.")
    leaving = [dialled(ctx, number) for number in remove]
    if absent := [number for number in leaving if number not in group["numbers"]]:
        raise ToolError(f"{absent[0]} is not in this group chat. See phone_get_group.")
    staying = [number for number in group["numbers"] if number not in leaving]
    members = membership(ctx, [*staying, *(dialled(ctx, number) for number in add)])
    if len(members["numbers"]) > MAX_NUMBERS + 1:
        raise ToolError(f"A group chat has at most {MAX_NUMBERS} members besides you.")
    name = group["name"] if name is None else _named(name)
    return _shown(ctx, ctx.db.update(groups, group_id, name=name, **members))


def own_groups(ctx: Context) -> Query:
    return groups.where("""instr(people, '"' || ? || '"')""", ctx.user)


def own_group(ctx: Context, group_id: int | None) -> Row:
    group = ctx.db.first(own_groups(ctx).where("id = ?", group_id))
    if group is None:
        raise ToolError(f"You are in no group chat with id {group_id}. See phone_list_conversations.")
    return group


def _named(name: str) -> str:
    if not name.strip():
        raise ToolError("A group chat needs a name.")
    return name.strip()


def _shown(ctx: Context, group: Row) -> Group:
    own = own_number(ctx)
    others = parties(ctx, (number for number in group["numbers"] if number != own))
    return Group(id=group["id"], name=group["name"], members=others)
