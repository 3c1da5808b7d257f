"""Ordered lists of tracks without repeats, as playlists and the queue keep them."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from deskwork.apps.music.tables import tracks
from deskwork.apps.music.views import Track
from deskwork.world import Context, Id, Row, ToolError

MAX_TRACKS = 500

Ids = Annotated[Sequence[Id], Field(max_length=MAX_TRACKS)]
SomeIds = Annotated[Sequence[Id], Field(min_length=1, max_length=MAX_TRACKS)]
Position = Annotated[int, Field(ge=1, le=100_000)]


def tracks_by_id(ctx: Context, track_ids: Sequence[int]) -> list[Row]:
    """In the order given."""
    wanted = tracks.where("id IN (SELECT value FROM json_each(?))", list(track_ids))
    found = {track["id"]: track for track in ctx.db.all(wanted)}
    for track_id in track_ids:
        if track_id not in found:
            raise ToolError(f"There is no track with id {track_id}. Find it with music_search_tracks.")
    return [found[track_id] for track_id in track_ids]


def shown(ctx: Context, track_ids: Sequence[int]) -> list[Track]:
    return [Track.model_validate(track) for track in tracks_by_id(ctx, track_ids)]


def credit(work: Row) -> str:
    """A track or an album in words."""
    return f"{work['title']} — {work['artist']}"


def contents(listed: Sequence[Row]) -> Row:
    """The columns of a playlist that holds these tracks."""
    return {
        "track_ids": [track["id"] for track in listed],
        "track_names": [credit(track) for track in listed],
        "track_count": len(listed),
        "seconds": sum(track["seconds"] for track in listed),
    }


def with_added(held: Sequence[int], track_ids: Sequence[int], position: int | None) -> list[int]:
    new = [track_id for track_id in dict.fromkeys(track_ids) if track_id not in held]
    if len(held) + len(new) > MAX_TRACKS:
        raise ToolError(f"A playlist or the queue holds at most {MAX_TRACKS} tracks. Remove some first.")
    place = len(held) if position is None else position - 1
    return [*held[:place], *new, *held[place:]]


def without(held: Sequence[int], track_ids: Sequence[int], see: str) -> list[int]:
    for track_id in track_ids:
        if track_id not in held:
            raise ToolError(f"The track {track_id} is not in this list. See {see}.")
    return [track_id for track_id in held if track_id not in track_ids]
