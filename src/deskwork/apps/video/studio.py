"""Tools for those who run a channel."""

from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps.video.access import known_channel, require_running, watchable_video
from deskwork.apps.video.tables import app, daily_figures, videos
from deskwork.apps.video.views import Figures, Video, Visibility
from deskwork.apps.video.watching import get_video
from deskwork.world import Context, Day, Id, Page, PageNumber, PageSize, Title, given

# The label, the video, and how rows are grouped and ordered.
BREAKDOWNS = {
    "total": ("'total'", "NULL", ""),
    "month": ("substr(day, 1, 7)", "NULL", "GROUP BY 1 ORDER BY 1"),
    "day": ("day || ''", "NULL", "GROUP BY 1 ORDER BY 1"),
    "video": (
        "(SELECT title FROM video_videos WHERE id = video_id)",
        "video_id",
        "GROUP BY 2 ORDER BY 3 DESC, min(rowid)",
    ),
}
MEASURES = ("views", "minutes_watched", "likes", "new_subscribers")


@app.tool(group="studio")
def get_analytics(
    ctx: Context,
    channel_id: Id,
    group_by: Literal["total", "month", "day", "video"] = "total",
    video_id: Id | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 50,
) -> Page[Figures]:
    """Get views, watch time, likes and new subscribers of a channel that you run, up to yesterday.

    Args:
        group_by: Months and days come earliest first, and videos most viewed first.
        video_id: Count only this video.
        since: The first day of viewing to include.
        until: The last day of viewing to include.
    """
    require_running(ctx, known_channel(ctx, channel_id)["id"])
    if video_id is not None:
        require_running(ctx, watchable_video(ctx, video_id)["channel_id"])
    found = (
        daily_figures.where("video_id IN (SELECT id FROM video_videos WHERE channel_id = ?)", channel_id)
        .where_given("video_id = ?", video_id)
        .where_given("day >= ?", since)
        .where_given("day <= ?", until)
    )
    label, video, grouping = BREAKDOWNS[group_by]
    sums = ", ".join(f"coalesce(sum({measure}), 0) AS {measure}" for measure in MEASURES)
    rows = ctx.db.all(
        f"SELECT {label} AS label, {video} AS video_id, {sums} {found.source} {grouping}", *found.values
    )
    return Page.cut_from(rows, page, page_size, Figures.model_validate)


@app.tool(writes=True, group="studio")
def update_video(
    ctx: Context,
    video_id: Id,
    title: Title | None = None,
    description: Annotated[str, Field(max_length=5000)] | None = None,
    visibility: Visibility | None = None,
    allows_comments: bool | None = None,
) -> Video:
    """Change a video on a channel that you run.

    Args:
        visibility: Anyone with its id can watch an `unlisted` video, and only the channel a `private` one.
    """
    require_running(ctx, watchable_video(ctx, video_id)["channel_id"])
    changes = given(
        title=title, description=description, visibility=visibility, allows_comments=allows_comments
    )
    ctx.db.update(videos, video_id, **changes)
    return get_video(ctx, video_id)
