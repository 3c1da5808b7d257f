"""Tools that keep the wiki in order. What happens to the pages below the one named is the app's doing."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from deskwork.apps.wiki.tables import app, pages
from deskwork.apps.wiki.tree import SpaceKey, ancestors, descendants, live_page, place, visible_page
from deskwork.apps.wiki.views import Heading
from deskwork.language.folding import fold
from deskwork.world import Context, Id, ToolError

MAX_LABELS = 20

Labels = Annotated[Sequence[Annotated[str, Field(max_length=50)]], Field(max_length=MAX_LABELS)]


@app.tool(writes=True)
def move_page(
    ctx: Context, page_id: Id, space: SpaceKey | None = None, parent_id: Id | None = None
) -> Heading:
    """Move a page, with all below it, under another page or else to the top of a space."""
    page = live_page(ctx, page_id)
    family = [page, *descendants(ctx, page)]
    if parent_id in [member["id"] for member in family]:
        raise ToolError("A page cannot go under itself or under a page below it.")
    levels = len(ancestors(ctx, family[-1])) - len(ancestors(ctx, page)) + 1
    moved = ctx.db.update(pages, page_id, **place(ctx, space, parent_id, levels))
    with ctx.side_effect():
        for below in family[1:]:
            ctx.db.update(pages, below["id"], space=moved["space"])
    return Heading.model_validate(moved)


@app.tool(writes=True)
def archive_page(ctx: Context, page_id: Id) -> Heading:
    """Archive a page and all below it. They can be read but not changed, and search leaves them out."""
    if visible_page(ctx, page_id)["is_archived"]:
        raise ToolError("This page is archived already.")
    page = ctx.db.update(pages, page_id, is_archived=True)
    with ctx.side_effect():
        for below in descendants(ctx, page):
            if not below["is_archived"]:
                ctx.db.update(pages, below["id"], is_archived=True, archived_with=page_id)
    return Heading.model_validate(page)


@app.tool(writes=True)
def restore_page(ctx: Context, page_id: Id) -> Heading:
    """Bring back an archived page, and the pages that were archived along with it."""
    page = visible_page(ctx, page_id)
    if not page["is_archived"]:
        raise ToolError("This page is not archived.")
    for above in ancestors(ctx, page):
        if above["is_archived"]:
            raise ToolError(f"It lies under the archived page {above['id']}. Restore that first.")
    page = ctx.db.update(pages, page_id, is_archived=False)
    with ctx.side_effect():
        for below in ctx.db.all(pages.where("archived_with = ?", page_id)):
            ctx.db.update(pages, below["id"], is_archived=False, archived_with=None)
    return Heading.model_validate(page)


@app.tool(writes=True)
def label_page(ctx: Context, page_id: Id, add: Labels = (), remove: Labels = ()) -> Heading:
    """Add and remove a page's labels. They are kept in lower case."""
    page, unwanted = live_page(ctx, page_id), tidy_labels(remove)
    if not (add or remove):
        raise ToolError("Give labels to `add` or to `remove`.")
    labels = [label for label in tidy_labels([*page["labels"], *add]) if label not in unwanted]
    if len(labels) > MAX_LABELS:
        raise ToolError(f"A page has at most {MAX_LABELS} labels. Remove some.")
    return Heading.model_validate(ctx.db.update(pages, page_id, labels=labels))


def tidy_labels(labels: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(fold, labels))))
