"""Who may do what with an item. Whatever is granted on a folder holds for all that is in it."""

from collections.abc import Iterator
from typing import get_args

from deskwork.apps import people
from deskwork.apps.drive.tables import ALL_STAFF, administrators, items, shares
from deskwork.apps.drive.views import Standing
from deskwork.world import Context, Query, Row, ToolError

RANKS: tuple[Standing, ...] = get_args(Standing)

_BELOW = """id IN (WITH RECURSIVE below(id) AS (
    {} UNION SELECT child.id FROM drive_items child JOIN below ON child.folder_id = below.id
) SELECT id FROM below)"""
_GRANTED = """SELECT id FROM drive_items WHERE owner = ?
    UNION SELECT item_id FROM drive_shares
    WHERE grantee IN (SELECT value FROM json_each(?)) AND role IN (SELECT value FROM json_each(?))"""


def identities(ctx: Context) -> list[str]:
    """The grantees that the user is one of."""
    department = people.by_email(ctx, ctx.user).department
    return [ctx.user, department, ALL_STAFF] if department else [ctx.user]


def is_administrator(ctx: Context) -> bool:
    return ctx.db.first(administrators.where("email = ?", ctx.user)) is not None


def lineage(ctx: Context, item: Row) -> list[Row]:
    """An item and the folders above it, the outermost first."""
    above = [] if item["folder_id"] is None else lineage(ctx, ctx.db.get(items, item["folder_id"]))
    return [*above, item]


def standings(ctx: Context, item: Row) -> Iterator[tuple[Row, Standing | None]]:
    """Each of an item's lineage, with the user's role in it."""
    mine, rank = identities(ctx), -1
    for step in lineage(ctx, item):
        roles = [
            s["role"] for s in ctx.db.all(shares.where("item_id = ?", step["id"])) if s["grantee"] in mine
        ]
        if step["link"] == "anyone" or (step["link"] == "company" and ALL_STAFF in mine):
            roles.append(step["link_role"])
        if step["owner"] == ctx.user:
            roles.append("editor")
        rank = max([rank, *map(RANKS.index, roles)])
        yield step, "owner" if step["owner"] == ctx.user else RANKS[rank] if rank >= 0 else None


def role_in(ctx: Context, item: Row) -> Standing | None:
    return list(standings(ctx, item))[-1][1]


def may(ctx: Context, item: Row, needed: Standing) -> bool:
    role = role_in(ctx, item)
    return role is not None and RANKS.index(role) >= RANKS.index(needed)


def open_item(
    ctx: Context,
    item_id: int,
    needed: Standing = "viewer",
    *,
    kind: str | None = None,
    or_administrator: bool = False,
    even_binned: bool = False,
) -> Row:
    """An item in which the user has at least this role. One that they cannot see is not there."""
    item = ctx.db.first(items.where("id = ?", item_id))
    overrides = or_administrator and is_administrator(ctx)
    if item is None or not (overrides or may(ctx, item, "viewer")):
        finder = "sheets_list_spreadsheets" if kind == "spreadsheet" else "drive_search"
        raise ToolError(f"You have access to no {kind or 'item'} with id {item_id}. Find it with {finder}.")
    if kind and item["kind"] != kind:
        opener = {
            "folder": "drive_list_folder",
            "file": "drive_read_file",
            "spreadsheet": "sheets_read_range",
        }
        raise ToolError(f"{item['name']} is a {item['kind']}, not a {kind}. See {opener[item['kind']]}.")
    if item["binned_with"] and not even_binned:
        raise ToolError(f"{item['name']} is in the bin. Bring it back with drive_restore.")
    if not (overrides or may(ctx, item, needed)):
        raise ToolError(
            f"This takes the role of {needed} in {item['name']}, and yours is {role_in(ctx, item)}. "
            f"Ask its owner, {item['owner']}."
        )
    return item


def reachable(ctx: Context, needed: Standing = "viewer") -> Query:
    """What the user owns or was given, in the bin or not. A link opens an item, but does not list it."""
    return items.where(_BELOW.format(_GRANTED), ctx.user, identities(ctx), RANKS[RANKS.index(needed) :])


def within(query: Query, item_id: int) -> Query:
    """Narrowed to an item and all that is below it."""
    return query.where(_BELOW.format("SELECT ?"), item_id)
