"""Tools for the comments on an item."""

from deskwork.apps.drive.access import may, open_item
from deskwork.apps.drive.sharing import announce
from deskwork.apps.drive.tables import app, comments, items
from deskwork.apps.drive.views import Comment
from deskwork.world import Context, Id, Page, PageNumber, PageSize, Text, ToolError


@app.tool(group="comments")
def list_comments(ctx: Context, item_id: Id, page: PageNumber = 1, page_size: PageSize = 20) -> Page[Comment]:
    """Read the comments on a file, folder or spreadsheet, oldest first."""
    found = comments.where("item_id = ?", open_item(ctx, item_id)["id"])
    return ctx.db.page(Comment, found.order_by("time"), page, page_size)


@app.tool(writes=True, group="comments")
def add_comment(ctx: Context, item_id: Id, text: Text) -> Comment:
    """Comment on an item, as a commenter or an editor. Its owner is told by mail. It cannot be taken back."""
    item = open_item(ctx, item_id, "commenter")
    if not text.strip():
        raise ToolError("Write something in `text`.")
    comment = ctx.db.insert(comments, item_id=item_id, author=ctx.user, text=text, time=ctx.now)
    announce(ctx, item["owner"], "commented", item, text)
    return Comment.model_validate(comment)


@app.tool(writes=True, group="comments")
def resolve_comment(ctx: Context, comment_id: Id, resolved: bool = True) -> Comment:
    """Mark a comment as dealt with, or open it again. Its author and the item's editors may."""
    comment = ctx.db.first(comments.where("id = ?", comment_id))
    if comment is None or not may(ctx, ctx.db.get(items, comment["item_id"]), "viewer"):
        raise ToolError(f"There is no comment with id {comment_id}. Find it with drive_list_comments.")
    open_item(ctx, comment["item_id"], "commenter" if comment["author"] == ctx.user else "editor")
    return Comment.model_validate(ctx.db.update(comments, comment_id, is_resolved=resolved))
