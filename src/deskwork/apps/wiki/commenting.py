"""Tools for the comments under a page."""

from pathlib import Path

from deskwork.apps import mail, people
from deskwork.apps.wiki.tables import app, comments, spaces
from deskwork.apps.wiki.tree import live_page, visible_page
from deskwork.apps.wiki.views import Comment
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Id, Page, PageNumber, PageSize, Row, Text, ToolError

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))


@app.tool()
def list_comments(ctx: Context, page_id: Id, page: PageNumber = 1, page_size: PageSize = 20) -> Page[Comment]:
    """Read the comments on a page, oldest first."""
    visible_page(ctx, page_id)
    return ctx.db.page(Comment, comments.where("page_id = ?", page_id).order_by("time"), page, page_size)


@app.tool(writes=True)
def add_comment(ctx: Context, page_id: Id, text: Text) -> Comment:
    """Comment on a page. Its creator is told by mail."""
    page = live_page(ctx, page_id)
    comment = record_comment(ctx, page_id, text)
    creator = people.by_email(ctx, page["created_by"])
    still_reads = ctx.db.get(spaces, page["space"])["only_for"] in (None, creator.department)
    if creator.email != ctx.user and still_reads:
        subject = WORDS(ctx.language)("commented", who=people.by_email(ctx, ctx.user), title=page["title"])
        mail.notify(ctx, creator.email, subject, text, app="wiki")
    return Comment.model_validate(comment)


@app.tool(writes=True)
def edit_comment(ctx: Context, comment_id: Id, text: Text) -> Comment:
    """Replace the text of a comment of your own."""
    _check_own(ctx, comment_id)
    return Comment.model_validate(ctx.db.update(comments, comment_id, text=_not_blank(text)))


@app.tool(writes=True)
def delete_comment(ctx: Context, comment_id: Id) -> str:
    """Delete a comment of your own."""
    _check_own(ctx, comment_id)
    ctx.db.delete(comments, comment_id)
    return "Deleted the comment."


def record_comment(ctx: Context, page_id: int, text: str) -> Row:
    """From `ctx.user`, with no notice."""
    author = {"author": ctx.user, "author_name": people.by_email(ctx, ctx.user).name}
    return ctx.db.insert(comments, page_id=page_id, **author, text=_not_blank(text), time=ctx.now)


def _check_own(ctx: Context, comment_id: int) -> None:
    comment = ctx.db.first(comments.where("id = ? AND author = ?", comment_id, ctx.user))
    if comment is None:
        raise ToolError(f"You wrote no comment with id {comment_id}. Find yours with wiki_list_comments.")
    live_page(ctx, comment["page_id"])


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ToolError("A comment needs some text.")
    return text
