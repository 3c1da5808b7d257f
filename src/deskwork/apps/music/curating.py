"""Tools for playlists."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps import mail, people
from deskwork.apps.music.shelves import (
    IS_EDITOR,
    WORDS,
    by_library,
    by_words,
    holds,
    visible_playlist,
    visible_playlists,
)
from deskwork.apps.music.tables import app, playlists
from deskwork.apps.music.tracklists import (
    Ids,
    Position,
    SomeIds,
    contents,
    shown,
    tracks_by_id,
    with_added,
    without,
)
from deskwork.apps.music.views import EditedPlaylist, Playlist, PlaylistPage
from deskwork.world import Context, Email, Id, Line, Page, PageNumber, PageSize, Row, ToolError, given

Editors = Annotated[Sequence[Email], Field(max_length=50)]

_FOLLOWS = "kind = 'followed_playlist' AND item_id = ?"


@app.tool(group="playlists")
def list_playlists(
    ctx: Context,
    scope: Literal["mine", "shared_with_me", "followed", "all"] | None = None,
    owner: Email | None = None,
    query: Line | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Playlist]:
    """List playlists, newest first.

    Args:
        scope: `all` takes in everyone's public playlists. By default, those that you own or may edit.
        owner: Only this person's. With no `scope`, all of theirs that you can see.
        query: Words that must all occur in the name or the description.
    """
    found = visible_playlists(ctx).where_given("owner = ?", owner)
    if scope == "followed":
        found = by_library(ctx, found, "followed_playlist", True)
    elif scope != "all" and (scope or not owner):
        whose = {"mine": "owner = ?", "shared_with_me": IS_EDITOR, None: f"owner = ? OR {IS_EDITOR}"}
        found = found.where_given(whose[scope], ctx.user)
    found = by_words(found, query, "name", "description")
    return ctx.db.page(Playlist, found.order_by("created_at DESC"), page, page_size)


@app.tool(group="playlists")
def get_playlist(ctx: Context, playlist_id: Id) -> PlaylistPage:
    """Get a playlist with its tracks in order."""
    playlist = visible_playlist(ctx, playlist_id)
    is_followed = holds(ctx, "followed_playlist", playlist_id)
    return PlaylistPage(**playlist, is_followed=is_followed, tracks=shown(ctx, playlist["track_ids"]))


@app.tool(writes=True, group="playlists")
def create_playlist(
    ctx: Context,
    name: Line,
    track_ids: Ids = (),
    description: Line = "",
    is_public: bool = False,
    editors: Editors = (),
) -> EditedPlaylist:
    """Create a playlist. It holds each track once.

    Args:
        is_public: Whether anyone can see and follow it.
        editors: People who may see it and change its tracks. They are told by mail.
    """
    playlist = ctx.db.insert(
        playlists,
        owner=ctx.user,
        owner_name=people.by_email(ctx, ctx.user).name,
        name=_named(name),
        description=description,
        is_public=is_public,
        editors=_others(ctx, editors),
        **contents(tracks_by_id(ctx, with_added([], track_ids, None))),
        created_at=ctx.now,
        updated_at=ctx.now,
    )
    _invite(ctx, playlist, [])
    return EditedPlaylist(**playlist)


@app.tool(writes=True, group="playlists")
def update_playlist(
    ctx: Context,
    playlist_id: Id,
    name: Line | None = None,
    description: Line | None = None,
    is_public: bool | None = None,
    editors: Editors | None = None,
) -> EditedPlaylist:
    """Rename or describe a playlist of your own, make it public or private, or share it for editing.

    Args:
        editors: Replaces the whole list. New editors are told by mail.
    """
    before = _own(ctx, playlist_id)
    changes = given(
        name=None if name is None else _named(name),
        description=description,
        is_public=is_public,
        editors=None if editors is None else _others(ctx, editors),
    )
    playlist = ctx.db.update(playlists, playlist_id, **changes and changes | {"updated_at": ctx.now})
    with ctx.side_effect():
        ctx.db.all(f"UPDATE music_library SET name = ? WHERE {_FOLLOWS}", playlist["name"], playlist_id)
    _invite(ctx, playlist, before["editors"])
    return EditedPlaylist(**playlist)


@app.tool(writes=True, group="playlists")
def delete_playlist(ctx: Context, playlist_id: Id) -> str:
    """Delete a playlist of your own for good, also for its editors and followers."""
    playlist = _own(ctx, playlist_id)
    ctx.db.delete(playlists, playlist_id)
    with ctx.side_effect():
        ctx.db.all(f"DELETE FROM music_library WHERE {_FOLLOWS}", playlist_id)
    return f"Deleted the playlist {playlist['name']}."


@app.tool(writes=True, group="playlists")
def add_to_playlist(
    ctx: Context, playlist_id: Id, track_ids: SomeIds, position: Position | None = None
) -> EditedPlaylist:
    """Add tracks to a playlist that you own or may edit. Those already in it stay where they are.

    Args:
        position: Where the first new track goes, from 1. By default, at the end.
    """
    return _fill(ctx, playlist_id, with_added(_editable(ctx, playlist_id), track_ids, position))


@app.tool(writes=True, group="playlists")
def remove_from_playlist(ctx: Context, playlist_id: Id, track_ids: SomeIds) -> EditedPlaylist:
    """Remove tracks from a playlist that you own or may edit."""
    return _fill(ctx, playlist_id, without(_editable(ctx, playlist_id), track_ids, "music_get_playlist"))


@app.tool(writes=True, group="playlists")
def reorder_playlist(
    ctx: Context, playlist_id: Id, track_ids: SomeIds, position: Position = 1
) -> EditedPlaylist:
    """Move some of a playlist's tracks, or give all of them to set the whole order.

    Args:
        track_ids: In their new order. The other tracks keep theirs.
        position: Where the first of them ends up, from 1.
    """
    rest = without(_editable(ctx, playlist_id), track_ids, "music_get_playlist")
    return _fill(ctx, playlist_id, with_added(rest, track_ids, position))


def _fill(ctx: Context, playlist_id: int, track_ids: Sequence[int]) -> EditedPlaylist:
    columns = contents(tracks_by_id(ctx, track_ids))
    return EditedPlaylist(**ctx.db.update(playlists, playlist_id, **columns, updated_at=ctx.now))


def _editable(ctx: Context, playlist_id: int) -> list[int]:
    playlist = visible_playlist(ctx, playlist_id)
    if ctx.user not in (playlist["owner"], *playlist["editors"]):
        raise ToolError(f"You may not edit this playlist. Ask {playlist['owner']} to make you an editor.")
    return list(playlist["track_ids"])


def _own(ctx: Context, playlist_id: int) -> Row:
    playlist = visible_playlist(ctx, playlist_id)
    if playlist["owner"] != ctx.user:
        raise ToolError(f"Only the playlist's owner, {playlist['owner']}, can do that.")
    return playlist


def _named(name: str) -> str:
    if not name.strip():
        raise ToolError("A playlist needs a name.")
    return name.strip()


def _others(ctx: Context, editors: Sequence[str]) -> list[str]:
    return sorted({people.by_email(ctx, email).email for email in editors} - {ctx.user})


def _invite(ctx: Context, playlist: Row, told: Sequence[str]) -> None:
    for editor in playlist["editors"]:
        if editor not in told:
            notice = WORDS(ctx.language)("shared", who=people.by_email(ctx, ctx.user), name=playlist["name"])
            mail.notify(ctx, editor, notice, notice, app="music")
