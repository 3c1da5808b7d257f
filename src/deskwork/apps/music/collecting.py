"""Tools for the library, downloads and the listening history."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import date

from deskwork.apps.music.shelves import holds, library_key, visible_playlist
from deskwork.apps.music.tables import albums, app, artists, library, plays, tracks
from deskwork.apps.music.tracklists import Ids, SomeIds, credit, shown
from deskwork.apps.music.views import Kind, LibraryChange, LibraryItem, Play, PlayCount
from deskwork.world import Context, Day, Id, Page, PageNumber, PageSize, Row, ToolError


@app.tool(group="library")
def list_library(
    ctx: Context,
    kind: Kind,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[LibraryItem]:
    """List one part of your library by when it was added, newest first. Both days are included.

    To filter it by genre, year and the like, use the search tools.
    """
    found = library.where("owner = ? AND kind = ?", ctx.user, kind)
    found = found.within_days("added_at", since, until, ctx.language.zone)
    return ctx.db.page(LibraryItem, found.order_by("added_at DESC"), page, page_size)


@app.tool(writes=True, group="library")
def add_to_library(
    ctx: Context, track_ids: Ids = (), album_ids: Ids = (), artist_ids: Ids = (), playlist_ids: Ids = ()
) -> LibraryChange:
    """Like tracks, save albums, and follow artists or other people's playlists.

    Saving an album does not like its tracks.
    """
    return _each(ctx, _add, _by_kind(track_ids, album_ids, artist_ids, playlist_ids))


@app.tool(writes=True, group="library")
def remove_from_library(
    ctx: Context, track_ids: Ids = (), album_ids: Ids = (), artist_ids: Ids = (), playlist_ids: Ids = ()
) -> LibraryChange:
    """Unlike tracks, unsave albums, and unfollow artists or playlists. Downloads stay."""
    return _each(ctx, _remove, _by_kind(track_ids, album_ids, artist_ids, playlist_ids))


@app.tool(writes=True, group="library")
def download_tracks(ctx: Context, track_ids: SomeIds) -> LibraryChange:
    """Download tracks to listen offline. For an album or a playlist, give its tracks."""
    return _each(ctx, _add, {"download": track_ids})


@app.tool(writes=True, group="library")
def remove_downloads(ctx: Context, track_ids: SomeIds) -> LibraryChange:
    """Remove downloaded tracks from your device. They stay liked and in playlists."""
    return _each(ctx, _remove, {"download": track_ids})


@app.tool(group="library")
def list_history(
    ctx: Context,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Play]:
    """List each time that you played a track, newest first. `since` and `until` are both included."""
    found = Page.cut_from(_played(ctx, since, until), page, page_size)
    listed = shown(ctx, [play["track_id"] for play in found.items])
    found.items = [Play(**play, track=track) for play, track in zip(found.items, listed, strict=True)]
    return found


@app.tool(group="library")
def list_play_counts(
    ctx: Context,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[PlayCount]:
    """Count your plays of each track, most played first. Both days are included.

    A track that you did not play in that time is left out.
    """
    played = _played(ctx, since, until)
    counts = Counter(play["track_id"] for play in played)
    latest = {play["track_id"]: play["time"] for play in reversed(played)}
    found = Page.cut_from([track_id for track_id, _ in counts.most_common()], page, page_size)
    found.items = [
        PlayCount(your_plays=counts[track.id], last_played=latest[track.id], track=track)
        for track in shown(ctx, found.items)
    ]
    return found


def record_play(ctx: Context, track_id: Id) -> None:
    """Put a track in the history of `ctx.user`, at `ctx.now`."""
    with ctx.side_effect():
        ctx.db.insert(plays, owner=ctx.user, track_id=track_id, time=ctx.now)


def _played(ctx: Context, since: date | None, until: date | None) -> list[Row]:
    found = plays.where("owner = ?", ctx.user).within_days("time", since, until, ctx.language.zone)
    return ctx.db.all(found.order_by("time DESC, rowid DESC"))


def _by_kind(*ids: Sequence[int]) -> dict[Kind, Sequence[int]]:
    if not any(ids):
        raise ToolError("Give at least one of `track_ids`, `album_ids`, `artist_ids` and `playlist_ids`.")
    kinds: list[Kind] = ["liked_track", "saved_album", "followed_artist", "followed_playlist"]
    return dict(zip(kinds, ids, strict=True))


def _each(
    ctx: Context, apply: Callable[[Context, Kind, int], tuple[str, bool]], items: Mapping[Kind, Sequence[int]]
) -> LibraryChange:
    done = [apply(ctx, kind, item_id) for kind, ids in items.items() for item_id in dict.fromkeys(ids)]
    return LibraryChange(
        changed=[name for name, changed in done if changed],
        already_so=[name for name, changed in done if not changed],
    )


def _add(ctx: Context, kind: Kind, item_id: int) -> tuple[str, bool]:
    name = _name(ctx, kind, item_id)
    if holds(ctx, kind, item_id):
        return name, False
    key = library_key(ctx.user, kind, item_id)
    ctx.db.insert(library, key=key, owner=ctx.user, kind=kind, item_id=item_id, name=name, added_at=ctx.now)
    return name, True


def _remove(ctx: Context, kind: Kind, item_id: int) -> tuple[str, bool]:
    item = ctx.db.first(library.where("key = ?", library_key(ctx.user, kind, item_id)))
    if item is None:
        return _name(ctx, kind, item_id), False
    ctx.db.delete(library, item["key"])
    return item["name"], True


def _name(ctx: Context, kind: Kind, item_id: int) -> str:
    match kind:
        case "saved_album":
            return credit(ctx.db.get(albums, item_id, find_with="music_search_albums"))
        case "followed_artist":
            return str(ctx.db.get(artists, item_id, find_with="music_search_artists")["name"])
        case "followed_playlist":
            playlist = visible_playlist(ctx, item_id)
            if playlist["owner"] == ctx.user:
                raise ToolError("This playlist is your own. You can follow only other people's.")
            return str(playlist["name"])
    return credit(ctx.db.get(tracks, item_id, find_with="music_search_tracks"))
