"""Tools that write a page's title and text. Each change is kept as a revision."""

from typing import Annotated

from pydantic import Field

from deskwork.apps.wiki.filing import Labels, tidy_labels
from deskwork.apps.wiki.tables import app, pages, revisions
from deskwork.apps.wiki.tree import SpaceKey, live_page, place
from deskwork.apps.wiki.views import Heading
from deskwork.world import Context, Id, Line, Row, Text, ToolError

MAX_CHARACTERS = 200_000

Summary = Annotated[Line, Field(description="What changed, for the list of revisions.")]


@app.tool(writes=True)
def create_page(
    ctx: Context,
    title: Line,
    body: Text,
    space: SpaceKey | None = None,
    parent_id: Id | None = None,
    labels: Labels = (),
) -> Heading:
    """Publish a page in Markdown, under a parent page or else at the top of a space."""
    page = ctx.db.insert(
        pages,
        **place(ctx, space, parent_id),
        title=_title(title),
        body=body,
        labels=tidy_labels(labels),
        created_by=ctx.user,
        created_at=ctx.now,
        version=1,
        updated_by=ctx.user,
        updated_at=ctx.now,
    )
    return _keep_revision(ctx, page, "")


@app.tool(writes=True)
def replace_page(ctx: Context, page_id: Id, body: Text, summary: Summary = "") -> Heading:
    """Replace the whole text of a page. To change a part, use wiki_edit_page."""
    return _revise(ctx, live_page(ctx, page_id), summary, body=body)


@app.tool(writes=True)
def edit_page(ctx: Context, page_id: Id, old_text: Text, new_text: Text, summary: Summary = "") -> Heading:
    """Replace one passage of a page, and leave the rest.

    Args:
        old_text: Exactly as in the page's Markdown, and long enough to occur only once.
    """
    page = live_page(ctx, page_id)
    start = page["body"].find(old_text)
    if not old_text or start < 0:
        raise ToolError("`old_text` is not in the page. Copy it exactly from wiki_get_page.")
    if page["body"].find(old_text, start + 1) >= 0:
        raise ToolError("`old_text` occurs more than once. Include more of the text around it.")
    return _revise(ctx, page, summary, body=page["body"].replace(old_text, new_text))


@app.tool(writes=True)
def append_to_page(ctx: Context, page_id: Id, text: Text, summary: Summary = "") -> Heading:
    """Add text at the end of a page, as a new paragraph. Rows for a table that ends the page join it."""
    page = live_page(ctx, page_id)
    if not text.strip():
        raise ToolError("Give some text to add.")
    body, text = page["body"].rstrip(), text.strip("\n")
    last_line = body.rpartition("\n")[2]
    has_own_header = "---" in "".join(text.split("\n")[1:2])
    joins_table = last_line.startswith("|") and text.startswith("|") and not has_own_header
    joint = "\n" if joins_table else "\n\n"
    return _revise(ctx, page, summary, body=body + joint + text if body else text)


@app.tool(writes=True)
def rename_page(ctx: Context, page_id: Id, title: Line) -> Heading:
    """Give a page a new title."""
    return _revise(ctx, live_page(ctx, page_id), "", title=_title(title))


def _title(title: str) -> str:
    if not title.strip():
        raise ToolError("A page needs a title.")
    return " ".join(title.split())


def _revise(ctx: Context, page: Row, summary: str, **content: str) -> Heading:
    if content.items() <= page.items():
        return Heading.model_validate(page)
    if len(content.get("body", "")) > MAX_CHARACTERS:
        raise ToolError(f"A page holds at most {MAX_CHARACTERS:,} characters. Put the rest on another.")
    stamp = {"version": page["version"] + 1, "updated_by": ctx.user, "updated_at": ctx.now}
    return _keep_revision(ctx, ctx.db.update(pages, page["id"], **content, **stamp), summary)


def _keep_revision(ctx: Context, page: Row, summary: str) -> Heading:
    kept = {column: page[column] for column in ("version", "title", "body")}
    with ctx.side_effect():
        ctx.db.insert(revisions, page_id=page["id"], **kept, summary=summary, author=ctx.user, time=ctx.now)
    return Heading.model_validate(page)
