"""Tools for one's own playlists and subscriptions."""

from collections.abc import Collection
from typing import Annotated

from pydantic import Field

from deskwork.apps.video.access import known_channel, watchable, watchable_video
from deskwork.apps.video.tables import app, channels, playlists, subscriptions
from deskwork.apps.video.views import Playlist, PlaylistSummary, VideoSummary
from deskwork.world import Context, Id, Page, PageNumber, PageSize, Row, Title, ToolError, given

VideoIds = Annotated[list[Id], Field(max_length=500)]


@app.tool(group="library")
def list_playlists(ctx: Context, page: PageNumber = 1, page_size: PageSize = 20) -> Page[PlaylistSummary]:
    """List your playlists, which only you see."""
    return ctx.db.page(PlaylistSummary, playlists.where("owner = ?", ctx.user), page, page_size)


@app.tool(group="library")
def get_playlist(ctx: Context, playlist_id: Id) -> Playlist:
    """Get a playlist's videos in order and their total length, leaving out any that have gone private."""
    playlist = _own_playlist(ctx, playlist_id)
    found = (ctx.db.first(watchable(ctx).where("id = ?", key)) for key in playlist["video_ids"])
    shown = [VideoSummary.model_validate(video) for video in found if video]
    return Playlist(**playlist, videos=shown, seconds=sum(video.seconds for video in shown))


@app.tool(writes=True, group="library")
def create_playlist(ctx: Context, title: Title, video_ids: VideoIds | None = None) -> Playlist:
    """Make a playlist, with videos in the order given."""
    _check(ctx, video_ids or [])
    playlist = ctx.db.insert(playlists, owner=ctx.user, title=title, video_ids=video_ids or [])
    return get_playlist(ctx, playlist["id"])


@app.tool(writes=True, group="library")
def update_playlist(
    ctx: Context, playlist_id: Id, title: Title | None = None, video_ids: VideoIds | None = None
) -> Playlist:
    """Rename a playlist, or add, remove and reorder its videos.

    Args:
        video_ids: The whole new list, in order. Videos that you leave out are removed.
    """
    _check(ctx, video_ids or [], held=_own_playlist(ctx, playlist_id)["video_ids"])
    ctx.db.update(playlists, playlist_id, **given(title=title, video_ids=video_ids))
    return get_playlist(ctx, playlist_id)


@app.tool(writes=True, group="library")
def delete_playlist(ctx: Context, playlist_id: Id) -> str:
    """Delete a playlist for good."""
    title = _own_playlist(ctx, playlist_id)["title"]
    ctx.db.delete(playlists, playlist_id)
    return f"Deleted {title}."


@app.tool(writes=True, group="library")
def set_subscription(ctx: Context, channel_id: Id, subscribed: bool = True) -> str:
    """Subscribe to a channel, or unsubscribe."""
    channel = known_channel(ctx, channel_id)
    current = ctx.db.first(subscriptions.where("owner = ? AND channel_id = ?", ctx.user, channel_id))
    if subscribed != bool(current):
        if current:
            ctx.db.delete(subscriptions, current["id"])
        else:
            ctx.db.insert(subscriptions, owner=ctx.user, channel_id=channel_id, channel=channel["name"])
        with ctx.side_effect():
            ctx.db.update(channels, channel_id, subscribers=channel["subscribers"] + (-1 if current else 1))
    return f"You are {'subscribed' if subscribed else 'not subscribed'} to {channel['name']}."


def _own_playlist(ctx: Context, playlist_id: int) -> Row:
    return ctx.db.get(playlists, playlist_id, owner=ctx.user, find_with="video_list_playlists")


def _check(ctx: Context, video_ids: list[int], held: Collection[int] = ()) -> None:
    if len(set(video_ids)) < len(video_ids):
        raise ToolError("A playlist holds each video once. Take out the repeat.")
    for key in video_ids:
        if key not in held:
            watchable_video(ctx, key)
