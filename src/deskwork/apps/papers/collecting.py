"""Tools for one's own reading lists."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from deskwork.apps.papers.reading import indexed
from deskwork.apps.papers.tables import app, papers, reading_lists
from deskwork.apps.papers.views import ReadingList
from deskwork.language.folding import fold
from deskwork.world import Context, Id, Page, PageNumber, PageSize, Row, Title, ToolError, given

PaperIds = Annotated[list[Id], Field(max_length=500)]


@app.tool()
def list_reading_lists(ctx: Context, page: PageNumber = 1, page_size: PageSize = 20) -> Page[ReadingList]:
    """List your reading lists. A list holds each paper once, oldest first."""
    return ctx.db.page(ReadingList, reading_lists.where("owner = ?", ctx.user), page, page_size)


@app.tool(writes=True)
def create_reading_list(ctx: Context, name: Title, paper_ids: PaperIds | None = None) -> ReadingList:
    """Start a reading list, which only you see."""
    _require_free(ctx, name)
    row = ctx.db.insert(reading_lists, owner=ctx.user, name=name, paper_ids=_in_order(ctx, paper_ids or ()))
    return ReadingList.model_validate(row)


@app.tool(writes=True)
def update_reading_list(
    ctx: Context,
    list_id: Id,
    name: Title | None = None,
    add: PaperIds | None = None,
    remove: PaperIds | None = None,
) -> ReadingList:
    """Rename a reading list, or add and remove papers by their ids."""
    held = _own_list(ctx, list_id)["paper_ids"]
    if absent := [key for key in remove or () if key not in held]:
        raise ToolError(f"The paper {absent[0]} is not on this list. See papers_list_reading_lists.")
    if name:
        _require_free(ctx, name, but=list_id)
    kept = [key for key in held if key not in (remove or ())]
    changes = given(name=name, paper_ids=_in_order(ctx, [*kept, *(add or ())]) if add or remove else None)
    return ReadingList.model_validate(ctx.db.update(reading_lists, list_id, **changes))


@app.tool(writes=True)
def delete_reading_list(ctx: Context, list_id: Id) -> str:
    """Delete a reading list for good."""
    name = _own_list(ctx, list_id)["name"]
    ctx.db.delete(reading_lists, list_id)
    return f"Deleted {name}."


def _own_list(ctx: Context, list_id: int) -> Row:
    return ctx.db.get(reading_lists, list_id, owner=ctx.user, find_with="papers_list_reading_lists")


def _require_free(ctx: Context, name: str, but: int = 0) -> None:
    others = ctx.db.all(reading_lists.where("owner = ? AND id != ?", ctx.user, but))
    if any(fold(other["name"]) == fold(name) for other in others):
        raise ToolError("You have a list of that name. Add to it with papers_update_reading_list.")


def _in_order(ctx: Context, paper_ids: Iterable[int]) -> list[int]:
    known = [indexed(ctx, key)["id"] for key in paper_ids]
    found = papers.where("id IN (SELECT value FROM json_each(?))", known).order_by("published_on")
    return [paper["id"] for paper in ctx.db.all(found)]
