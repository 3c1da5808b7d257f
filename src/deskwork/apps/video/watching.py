"""Tools that find videos and what is said in them."""

from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps.video.access import LISTED, known_channel, runs, watchable_video
from deskwork.apps.video.tables import app, captions, channels, subscriptions, videos
from deskwork.apps.video.views import Caption, Channel, Mention, Video, VideoSummary
from deskwork.world import Context, Day, Id, Line, Page, PageNumber, PageSize, Title

ORDERS = {
    "newest": "published_at DESC",
    "oldest": "published_at",
    "views": "views DESC",
    "likes": "likes DESC",
}


@app.tool()
def search(
    ctx: Context,
    query: Line | None = None,
    channel_id: Id | None = None,
    since: Day | None = None,
    until: Day | None = None,
    max_seconds: Annotated[int, Field(ge=1, le=1_000_000)] | None = None,
    sort: Literal["newest", "oldest", "views", "likes"] = "newest",
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[VideoSummary]:
    """Search public videos, and all those of a channel that you run.

    Args:
        query: Words that must all occur in the title, the description or the channel's name.
        since: The first day of publication to include.
        until: The last day of publication to include.
    """
    found = (
        videos.where(LISTED, ctx.user)
        .where_given("channel_id = ?", channel_id and known_channel(ctx, channel_id)["id"])
        .where_given("seconds <= ?", max_seconds)
        .within_days("published_at", since, until, ctx.language.zone)
        .matching(query)
    )
    return ctx.db.page(VideoSummary, found.order_by(ORDERS[sort]), page, page_size)


@app.tool()
def get_video(ctx: Context, video_id: Id) -> Video:
    """Get a video's details. `comments` counts the published ones, with replies."""
    count = "SELECT count(*) FROM video_comments WHERE video_id = ? AND status = 'published'"
    return Video(**watchable_video(ctx, video_id), comments=ctx.db.value(count, video_id))


@app.tool()
def list_channels(ctx: Context) -> list[Channel]:
    """List the site's channels, and which of them you subscribe to or run."""
    followed = {row["channel_id"] for row in ctx.db.all(subscriptions.where("owner = ?", ctx.user))}
    return [
        Channel(**row, subscribed=row["id"] in followed, run_by_you=runs(ctx, row["id"]))
        for row in ctx.db.all(channels.where())
    ]


@app.tool(group="watching")
def get_transcript(ctx: Context, video_id: Id) -> list[Caption]:
    """Get all that is said in a video, with the second at which each line starts."""
    lines = captions.where("video_id = ?", watchable_video(ctx, video_id)["id"])
    return [Caption.model_validate(line) for line in ctx.db.all(lines.order_by("second"))]


@app.tool(group="watching")
def search_transcripts(
    ctx: Context, query: Title, channel_id: Id | None = None, page: PageNumber = 1, page_size: PageSize = 20
) -> Page[Mention]:
    """Find where something is said, newest video first. All the words must occur in one line."""
    listed = videos.where(LISTED, ctx.user).order_by(ORDERS["newest"])
    listed = listed.where_given("channel_id = ?", channel_id and known_channel(ctx, channel_id)["id"])
    titles = {video["id"]: video["title"] for video in ctx.db.all(listed)}
    places = {key: place for place, key in enumerate(titles)}
    lines = [line for line in ctx.db.all(captions.where().matching(query)) if line["video_id"] in titles]
    lines.sort(key=lambda line: (places[line["video_id"]], line["second"]))
    return Page.cut_from([Mention(**line, title=titles[line["video_id"]]) for line in lines], page, page_size)
