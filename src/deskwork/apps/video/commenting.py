"""Tools for comments and their moderation."""

from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps import people
from deskwork.apps.video.access import RUN_BY, require_running, runs, watchable_video
from deskwork.apps.video.tables import app, comments
from deskwork.apps.video.views import Comment, CommentStatus
from deskwork.language.folding import fold
from deskwork.world import Context, Day, Id, Line, Page, PageNumber, PageSize, Query, Row, ToolError

ON_OWN_VIDEOS = f"video_id IN (SELECT id FROM video_videos WHERE channel_id IN ({RUN_BY}))"
UNANSWERED = (
    "reply_to IS NULL AND NOT by_channel AND id NOT IN"
    " (SELECT reply_to FROM video_comments WHERE by_channel AND status = 'published' AND reply_to NOT NULL)"
)


@app.tool(group="comments")
def list_comments(
    ctx: Context,
    video_id: Id | None = None,
    query: Line = "",
    status: CommentStatus = "published",
    unanswered: bool = False,
    since: Day | None = None,
    until: Day | None = None,
    sort: Literal["newest", "likes"] = "newest",
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Comment]:
    """List comments and replies. Those who run a channel also see its held and hidden ones.

    Args:
        video_id: Leave it out for all the videos of the channel that you run.
        query: Text that must occur in the comment or its author's name.
        unanswered: Only comments, not replies, that the channel has not replied to.
        since: The first day to include.
        until: The last day to include.
    """
    found = _readable(ctx).where("status = ?", status).where(UNANSWERED if unanswered else "true")
    if video_id is not None:
        found = found.where("video_id = ?", watchable_video(ctx, video_id)["id"])
    elif ctx.db.value(RUN_BY, ctx.user):
        found = found.where(ON_OWN_VIDEOS, ctx.user)
    else:
        raise ToolError("You run no channel, so give a `video_id`. Find it with video_search.")
    found = found.within_days("time", since, until, ctx.language.zone)
    rows = ctx.db.all(found.order_by("likes DESC" if sort == "likes" else "time DESC, rowid DESC"))
    matching = [row for row in rows if fold(query) in fold(f"{row['author_name']} {row['text']}")]
    return Page.cut_from(matching, page, page_size, Comment.model_validate)


@app.tool(writes=True, group="comments")
def post_comment(
    ctx: Context,
    video_id: Id,
    text: Annotated[str, Field(max_length=10_000, pattern=r"\S")],
    reply_to: Id | None = None,
) -> Comment:
    """Comment in public. On a channel that you run, the comment appears under the channel's name.

    Args:
        reply_to: A published comment on this video. A reply to a reply joins the same thread.
    """
    video = watchable_video(ctx, video_id)
    if not video["allows_comments"]:
        raise ToolError("Comments are turned off for this video.")
    if reply_to is not None:
        parent = _comment(ctx, reply_to)
        if parent["video_id"] != video_id or parent["status"] != "published":
            raise ToolError("Reply to a published comment on the same video. See video_list_comments.")
        reply_to = parent["reply_to"] or reply_to
    official = runs(ctx, video["channel_id"])
    name = video["channel"] if official else people.by_email(ctx, ctx.user).name
    author = {"author": ctx.user, "author_name": name, "by_channel": official}
    row = ctx.db.insert(comments, video_id=video_id, reply_to=reply_to, **author, text=text, time=ctx.now)
    return Comment.model_validate(row)


@app.tool(writes=True, group="comments")
def delete_comment(ctx: Context, comment_id: Id) -> str:
    """Delete a comment that you wrote, for good. Replies to it stay."""
    if _comment(ctx, comment_id)["author"] != ctx.user:
        raise ToolError("You did not write this comment. A channel can hide it with video_moderate_comment.")
    ctx.db.update(comments, comment_id, status="deleted")
    return "Deleted the comment."


@app.tool(writes=True, group="comments")
def moderate_comment(ctx: Context, comment_id: Id, status: CommentStatus) -> Comment:
    """Publish, hold for review or hide a comment on the channel that you run. Replies to it stay."""
    require_running(ctx, watchable_video(ctx, _comment(ctx, comment_id)["video_id"])["channel_id"])
    return Comment.model_validate(ctx.db.update(comments, comment_id, status=status))


def _readable(ctx: Context) -> Query:
    condition = f"status = 'published' OR author = ? OR {ON_OWN_VIDEOS}"
    return comments.where("status != 'deleted'").where_given(condition, ctx.user)


def _comment(ctx: Context, comment_id: int) -> Row:
    comment = ctx.db.first(_readable(ctx).where("id = ?", comment_id))
    if comment is None:
        raise ToolError(f"There is no comment with id {comment_id}. Find it with video_list_comments.")
    return comment
