"""Tools for the player and its queue."""

from collections.abc import Sequence

from deskwork.apps.music.collecting import record_play
from deskwork.apps.music.shelves import visible_playlist
from deskwork.apps.music.tables import albums, app, players
from deskwork.apps.music.tracklists import Position, SomeIds, credit, shown, tracks_by_id, with_added, without
from deskwork.apps.music.views import Player
from deskwork.world import Context, Id, Row, ToolError


@app.tool(group="player")
def get_player(ctx: Context) -> Player:
    """Get the current track and the queue of those that come after it. It moves on only when you skip."""
    state = _state(ctx)
    track = shown(ctx, [state["track_id"]])[0] if state["track_id"] else None
    return Player(is_playing=state["is_playing"], track=track, queue=shown(ctx, state["queue"]))


@app.tool(writes=True, group="player")
def play(
    ctx: Context, track_id: Id | None = None, album_id: Id | None = None, playlist_id: Id | None = None
) -> Player:
    """Play a track, an album or a playlist. With none of them, resume, or else start the queue.

    A track leaves the rest of the queue as it is. An album or a playlist replaces the queue.
    """
    if [track_id, album_id, playlist_id].count(None) < 2:
        raise ToolError("Give only one of `track_id`, `album_id` and `playlist_id`.")
    state = _state(ctx)
    if track_id is not None:
        return _start(ctx, [track_id, *(queued for queued in state["queue"] if queued != track_id)])
    if album_id is not None:
        return _start(ctx, ctx.db.get(albums, album_id, find_with="music_search_albums")["track_ids"])
    if playlist_id is not None:
        return _start(ctx, visible_playlist(ctx, playlist_id)["track_ids"])
    return _set(ctx, is_playing=True) if state["track_id"] else _start(ctx, state["queue"])


@app.tool(writes=True, group="player")
def pause(ctx: Context) -> Player:
    """Pause the music. The current track and the queue stay."""
    return _set(ctx, is_playing=False)


@app.tool(writes=True, group="player")
def skip(ctx: Context) -> Player:
    """Drop the current track and play the first one of the queue."""
    return _start(ctx, _state(ctx)["queue"])


@app.tool(writes=True, group="player")
def add_to_queue(ctx: Context, track_ids: SomeIds, position: Position | None = None) -> Player:
    """Queue tracks in the order given. The queue holds a track once, so one that is in it already is moved.

    Args:
        position: Where the first of them ends up: 1 plays next. By default, they go at the end.
    """
    rest = [queued for queued in _state(ctx)["queue"] if queued not in track_ids]
    return _set(ctx, **_queue(ctx, with_added(rest, track_ids, position)))


@app.tool(writes=True, group="player")
def remove_from_queue(ctx: Context, track_ids: SomeIds) -> Player:
    """Take tracks out of the queue."""
    return _set(ctx, **_queue(ctx, without(_state(ctx)["queue"], track_ids, "music_get_player")))


@app.tool(writes=True, group="player")
def clear_queue(ctx: Context) -> Player:
    """Empty the queue. The current track stays."""
    return _set(ctx, **_queue(ctx, []))


def _state(ctx: Context) -> Row:
    idle: Row = {"track_id": None, "is_playing": False, "queue": []}
    return ctx.db.first(players.where("owner = ?", ctx.user)) or idle


def _start(ctx: Context, track_ids: Sequence[int]) -> Player:
    if not track_ids:
        raise ToolError("There is no track to play. Queue some with music_add_to_queue.")
    [first] = tracks_by_id(ctx, track_ids[:1])
    record_play(ctx, first["id"])
    queue = _queue(ctx, track_ids[1:])
    return _set(ctx, track_id=first["id"], track_name=credit(first), is_playing=True, **queue)


def _queue(ctx: Context, track_ids: Sequence[int]) -> Row:
    return {
        "queue": list(track_ids),
        "queue_names": [credit(track) for track in tracks_by_id(ctx, track_ids)],
    }


def _set(ctx: Context, **columns: object) -> Player:
    # To a check, everyone has always had a player.
    with ctx.side_effect():
        ctx.db.all("INSERT OR IGNORE INTO music_players (owner) VALUES (?)", ctx.user)
    ctx.db.update(players, ctx.user, **columns)
    return get_player(ctx)
