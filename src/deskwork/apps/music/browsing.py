"""Tools that search the catalogue, and its pages. They are shown with every group."""

from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps.music.shelves import by_library, by_words, holds
from deskwork.apps.music.tables import albums, app, artists, concerts, tracks
from deskwork.apps.music.tracklists import shown
from deskwork.apps.music.views import (
    Album,
    AlbumPage,
    Artist,
    ArtistPage,
    Concert,
    Genre,
    Track,
    TrackPage,
    Version,
)
from deskwork.world import Context, Day, Id, Line, Page, PageNumber, PageSize

Bound = Annotated[int, Field(ge=0, le=100_000)]

TOP_TRACKS = 5
_ORDERS = {
    "popular": "plays DESC",
    "newest": "year DESC",
    "oldest": "year",
    "longest": "seconds DESC",
    "shortest": "seconds",
    "fastest": "bpm DESC",
    "slowest": "bpm",
}


@app.tool()
def search_tracks(
    ctx: Context,
    query: Line | None = None,
    artist_id: Id | None = None,
    genre: Genre | None = None,
    version: Version | None = None,
    min_year: Bound | None = None,
    max_year: Bound | None = None,
    min_seconds: Bound | None = None,
    max_seconds: Bound | None = None,
    min_bpm: Bound | None = None,
    max_bpm: Bound | None = None,
    explicit: bool | None = None,
    liked: bool | None = None,
    downloaded: bool | None = None,
    sort: Literal["popular", "newest", "oldest", "longest", "shortest", "fastest", "slowest"] = "popular",
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Track]:
    """Search the catalogue's tracks. All bounds are included. `plays` counts all listeners' plays.

    Args:
        query: Words that must all occur in the title, the artist's name or the album's title.
        liked: True for only the tracks that you like, false for only the others.
        downloaded: Likewise, for your downloads.
    """
    found = (
        tracks.where()
        .matching(query)
        .where_given("artist_id = ?", artist_id)
        .where_given("genre = ?", genre)
        .where_given("version = ?", version)
        .where_given("is_explicit = ?", explicit)
    )
    bounds = {"year": (min_year, max_year), "seconds": (min_seconds, max_seconds), "bpm": (min_bpm, max_bpm)}
    for column, (least, most) in bounds.items():
        found = found.where_given(f"{column} >= ?", least).where_given(f"{column} <= ?", most)
    found = by_library(ctx, by_library(ctx, found, "liked_track", liked), "download", downloaded)
    return ctx.db.page(Track, found.order_by(_ORDERS[sort]), page, page_size)


@app.tool()
def get_track(ctx: Context, track_id: Id) -> TrackPage:
    """Get a track, with how often you played it and its other versions: studio, live or remastered."""
    track = ctx.db.get(tracks, track_id, find_with="music_search_tracks")
    others = tracks.where("? IN (id, original_id) AND id != ?", track["original_id"] or track_id, track_id)
    count = "SELECT count(*) FROM music_plays WHERE owner = ? AND track_id = ?"
    return TrackPage(
        **track,
        is_liked=holds(ctx, "liked_track", track_id),
        is_downloaded=holds(ctx, "download", track_id),
        your_plays=ctx.db.value(count, ctx.user, track_id),
        other_versions=[Track(**other) for other in ctx.db.all(others)],
    )


@app.tool()
def search_albums(
    ctx: Context,
    query: Line | None = None,
    genre: Genre | None = None,
    min_year: Bound | None = None,
    max_year: Bound | None = None,
    saved: bool | None = None,
    sort: Literal["newest", "oldest"] = "newest",
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Album]:
    """Search the catalogue's albums.

    Args:
        query: Words that must all occur in the title or the artist's name.
        saved: True for only the albums that you saved, false for only the others.
    """
    found = (
        by_words(albums.where(), query, "title", "artist")
        .where_given("genre = ?", genre)
        .where_given("year >= ?", min_year)
        .where_given("year <= ?", max_year)
        .order_by(_ORDERS[sort])
    )
    return ctx.db.page(Album, by_library(ctx, found, "saved_album", saved), page, page_size)


@app.tool()
def get_album(ctx: Context, album_id: Id) -> AlbumPage:
    """Get an album with its tracks in order."""
    album = ctx.db.get(albums, album_id, find_with="music_search_albums")
    listed = shown(ctx, album["track_ids"])
    seconds = sum(track.seconds for track in listed)
    return AlbumPage(**album, is_saved=holds(ctx, "saved_album", album_id), seconds=seconds, tracks=listed)


@app.tool()
def search_artists(
    ctx: Context,
    query: Line | None = None,
    genre: Genre | None = None,
    followed: bool | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Artist]:
    """Search artists by name, those with the most monthly listeners first.

    Args:
        followed: True for only the artists that you follow, false for only the others.
    """
    found = by_words(artists.where(), query, "name").where_given("genre = ?", genre)
    found = by_library(ctx, found, "followed_artist", followed)
    return ctx.db.page(Artist, found.order_by("listeners DESC"), page, page_size)


@app.tool()
def get_artist(ctx: Context, artist_id: Id) -> ArtistPage:
    """Get an artist with all their albums, newest first, and their five most played tracks."""
    artist = ctx.db.get(artists, artist_id, find_with="music_search_artists")
    released = ctx.db.all(albums.where("artist_id = ?", artist_id).order_by("year DESC"))
    return ArtistPage(
        **artist,
        is_followed=holds(ctx, "followed_artist", artist_id),
        albums=[Album(**album) for album in released],
        top_tracks=search_tracks(ctx, artist_id=artist_id, page_size=TOP_TRACKS).items,
    )


@app.tool(group="concerts")
def list_concerts(
    ctx: Context,
    city: Line | None = None,
    artist_id: Id | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Concert]:
    """List coming concerts, soonest first, with the price of one ticket. Tickets are not sold here.

    `since` and `until` are both included.
    """
    found = (
        by_words(concerts.where("starts >= ?", ctx.now), city, "city")
        .where_given("artist_id = ?", artist_id)
        .within_days("starts", since, until, ctx.language.zone)
    )
    return ctx.db.page(Concert, found.order_by("starts"), page, page_size)
