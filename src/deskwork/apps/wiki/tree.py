"""Where pages stand, and who may reach them. Whoever can read a space can also write in it."""

from typing import Annotated

from pydantic import Field

from deskwork.apps import people
from deskwork.apps.wiki.tables import pages, spaces
from deskwork.language.folding import fold
from deskwork.world import Context, Query, Row, ToolError

MAX_DEPTH = 12

SpaceKey = Annotated[str, Field(max_length=100, description="A key from wiki_list_spaces, such as handbook.")]


def open_spaces(ctx: Context) -> Query:
    department = people.by_email(ctx, ctx.user).department
    if department is None:
        raise ToolError("The wiki is for the company's staff only.")
    return spaces.where("only_for IS NULL OR only_for = ?", department)


def space_key(ctx: Context, name: str) -> str:
    known = ctx.db.all(open_spaces(ctx))
    for space in known:
        if fold(name) in (space["key"], fold(space["name"])):
            return str(space["key"])
    keys = ", ".join(space["key"] for space in known)
    raise ToolError(f"No space {name!r} is open to you. These are: {keys}.")


def visible_pages(ctx: Context) -> Query:
    allowed = open_spaces(ctx)
    return pages.where(f"space IN (SELECT key {allowed.source})", *allowed.values)


def visible_page(ctx: Context, page_id: int) -> Row:
    page = ctx.db.first(visible_pages(ctx).where("id = ?", page_id))
    if page is None:
        raise ToolError(f"You can see no wiki page with id {page_id}. Find it with wiki_search.")
    return page


def live_page(ctx: Context, page_id: int) -> Row:
    page = visible_page(ctx, page_id)
    if page["is_archived"]:
        raise ToolError(f"Page {page_id} is archived. Use another, or bring it back with wiki_restore_page.")
    return page


def place(ctx: Context, space: str | None, parent_id: int | None, levels: int = 1) -> Row:
    """The columns that put a page, with `levels` of pages in all, under a parent or at the top of a space."""
    key = None if space is None else space_key(ctx, space)
    if parent_id is None:
        if key is None:
            raise ToolError("Give a `space` or a `parent_id`.")
        return {"space": key, "parent_id": None}
    parent = live_page(ctx, parent_id)
    if key not in (None, parent["space"]):
        raise ToolError(f"That parent is in the space {parent['space']}, not in {key}.")
    if len(ancestors(ctx, parent)) + 1 + levels > MAX_DEPTH:
        raise ToolError(f"Pages nest at most {MAX_DEPTH} deep. Choose a parent higher up.")
    return {"space": parent["space"], "parent_id": parent_id}


def ancestors(ctx: Context, page: Row) -> list[Row]:
    """From the top of the space down to the parent."""
    above: list[Row] = []
    while page["parent_id"] is not None:
        page = ctx.db.get(pages, page["parent_id"])
        above.insert(0, page)
    return above


def descendants(ctx: Context, page: Row) -> list[Row]:
    """Level by level, so the last is among the deepest."""
    family = [page]
    for member in family:
        family += ctx.db.all(pages.where("parent_id = ?", member["id"]))
    return family[1:]
