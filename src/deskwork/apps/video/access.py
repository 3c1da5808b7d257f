"""Who may see and manage which videos. Each `?` in a condition stands for the user."""

from deskwork.apps.video.tables import channels, videos
from deskwork.world import Context, Query, Row, ToolError

RUN_BY = "SELECT id FROM video_channels JOIN people_directory USING (department) WHERE email = ?"
LISTED = f"visibility = 'public' OR channel_id IN ({RUN_BY})"


def runs(ctx: Context, channel_id: int) -> bool:
    return bool(ctx.db.value(f"SELECT ? IN ({RUN_BY})", channel_id, ctx.user))


def require_running(ctx: Context, channel_id: int) -> None:
    if not runs(ctx, channel_id):
        raise ToolError("Only those who run the channel may do this. Marketing runs the company's channel.")


def known_channel(ctx: Context, channel_id: int) -> Row:
    return ctx.db.get(channels, channel_id, find_with="video_list_channels")


def watchable(ctx: Context) -> Query:
    return videos.where(f"visibility = 'unlisted' OR {LISTED}", ctx.user)


def watchable_video(ctx: Context, video_id: int) -> Row:
    video = ctx.db.first(watchable(ctx).where("id = ?", video_id))
    if video is None:
        raise ToolError(f"There is no video with id {video_id}. Find it with video_search.")
    return video
