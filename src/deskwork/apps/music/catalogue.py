"""The invented artists, their records and their coming concerts."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from deskwork.apps.music.shelves import WORDS
from deskwork.apps.music.tables import albums, artists, concerts, tracks
from deskwork.apps.music.views import Genre, Version
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row
from deskwork.world.database import FIRST_ID, LAST_ID

TITLES = Phrasebook(Path(__file__).with_name("titles.toml"))


class Style(NamedTuple):
    bpm: tuple[int, int]
    seconds: tuple[int, int]
    explicit_share: float


STYLES: dict[Genre, Style] = {
    "pop": Style((92, 132), (150, 240), 0.1),
    "rock": Style((100, 165), (170, 320), 0.15),
    "indie": Style((80, 150), (150, 290), 0.1),
    "hip_hop": Style((78, 150), (130, 250), 0.55),
    "electronic": Style((112, 175), (190, 420), 0.04),
    "jazz": Style((60, 170), (200, 480), 0),
    "classical": Style((50, 140), (120, 540), 0),
    "folk": Style((66, 124), (140, 300), 0.02),
    "soul": Style((62, 118), (170, 300), 0.08),
    "metal": Style((110, 195), (200, 400), 0.3),
}


class Song(NamedTuple):
    title: str
    seconds: int
    bpm: int
    is_explicit: bool = False
    plays: int = 0
    original_id: int | None = None


def release_album(
    ctx: Context, artist_id: int, title: str, songs: Sequence[Song], version: Version = "studio"
) -> Row:
    """For scenarios: a new album of the year of `ctx.now`. Its row has the new `track_ids`."""
    known = ctx.db.all("SELECT id FROM music_tracks UNION ALL SELECT id FROM music_albums")
    pressing = _Pressing(ctx, {row["id"] for row in known})
    pressing.add(ctx.db.get(artists, artist_id), title, ctx.today.year, version, songs)
    pressing.write()
    return pressing.albums[0]


def write_catalogue(ctx: Context) -> None:
    draws, words, cities = ctx.draws, TITLES(ctx.language), WORDS(ctx.language).list("cities")
    ctx.db.insert_many(
        artists,
        (
            {"name": name, "genre": genre, "city": draws.pick(cities), "listeners": _audience(ctx)}
            for genre in STYLES
            for name in words.list(f"artists.{genre}")
        ),
    )
    pressing, (songs, pieces) = _Pressing(ctx, set()), _titles(ctx)
    for artist in ctx.db.all(artists.where()):
        _record(ctx, pressing, artist, songs, pieces if artist["genre"] == "classical" else songs)
        _tour(ctx, artist, cities)
    pressing.write()


class _Pressing:
    """Albums and their tracks, which name each other and so get their ids before they are written."""

    def __init__(self, ctx: Context, taken: set[int]) -> None:
        self._ctx, self._taken = ctx, taken
        self.albums: list[Row] = []
        self.tracks: list[Row] = []

    def add(self, artist: Row, title: str, year: int, version: Version, songs: Sequence[Song]) -> list[int]:
        album_id, *track_ids = (self._new_id() for _ in range(len(songs) + 1))
        shared = {"artist_id": artist["id"], "artist": artist["name"], "genre": artist["genre"]}
        shared |= {"year": year, "version": version}
        self.albums.append({"id": album_id, "title": title, "track_ids": track_ids, **shared})
        self.tracks += [
            {"id": track_id, "album_id": album_id, "album": title, **song._asdict(), **shared}
            for track_id, song in zip(track_ids, songs, strict=True)
        ]
        return track_ids

    def write(self) -> None:
        self._ctx.db.insert_many(albums, self.albums)
        self._ctx.db.insert_many(tracks, self.tracks)

    def _new_id(self) -> int:
        while (key := self._ctx.draws.integer(FIRST_ID, LAST_ID)) in self._taken:
            pass
        self._taken.add(key)
        return key


def _audience(ctx: Context) -> int:
    return ctx.draws.integer(100, 1500) * ctx.draws.integer(100, 1500)


def _titles(ctx: Context) -> tuple[Iterator[str], Iterator[str]]:
    """For songs and for classical pieces. No two are alike, so a title names one studio track."""
    words = TITLES(ctx.language)
    things, settings = words.list("things"), words.list("settings")

    def composed(pattern: str, parts: Iterator[tuple[str, str]], count: int) -> list[str]:
        template = TITLES.entry(f"titles.{pattern}")[ctx.language.code]
        return [template.format(*pair) for pair in ctx.draws.sample(list(parts), count)]

    songs = [
        *things,
        *words.list("sayings"),
        *composed("placed", product(things, settings), 1000),
        *composed("urged", product(words.list("actions"), settings), 480),
        *composed("paired", combinations(things, 2), 430),
    ]
    pieces = composed("classical", product(words.list("forms"), words.list("keys")), 240)
    return (title[0].upper() + title[1:] for title in ctx.draws.shuffled(songs)), iter(pieces)


def _record(
    ctx: Context, pressing: _Pressing, artist: Row, names: Iterator[str], titles: Iterator[str]
) -> None:
    """Three albums. The last may be the first again, live or remastered."""
    draws, style = ctx.draws, STYLES[artist["genre"]]

    def studio_album(year: int) -> tuple[str, list[Song], list[int]]:
        songs = [
            Song(
                next(titles),
                draws.integer(*style.seconds),
                draws.integer(*style.bpm),
                draws.chance(style.explicit_share),
                artist["listeners"] * draws.integer(5, 99) * draws.integer(5, 99) // 400
                + draws.integer(0, 999),
            )
            for _ in range(draws.integer(7, 10))
        ]
        title = draws.pick(songs).title if titles is names else next(names)
        return title, songs, pressing.add(artist, title, year, "studio", songs)

    last_year = ctx.today.year - 1 - draws.pick([0, 0, 0, 1, 1, 2, 3, 5, 8, 13, 21, 30])
    middle_year = last_year - draws.integer(1, 5)
    title, songs, track_ids = studio_album(middle_year - draws.integer(1, 6))
    studio_album(middle_year)
    versions: dict[Version, float] = {"studio": 5, "live": 3, "remastered": 2}
    if (version := draws.weighted(versions)) == "studio":
        studio_album(last_year)
        return
    template = TITLES.entry(f"titles.{version}")[ctx.language.code]
    again = [
        song._replace(
            title=template.format(song.title),
            seconds=song.seconds + (draws.integer(10, 70) if version == "live" else draws.integer(-2, 3)),
            plays=song.plays * draws.integer(10, 120) // 100 + 1,
            original_id=track_id,
        )
        for song, track_id in zip(songs, track_ids, strict=True)
    ]
    pressing.add(artist, template.format(title), last_year, version, again)


def _tour(ctx: Context, artist: Row, cities: Sequence[str]) -> None:
    draws, venues = ctx.draws, WORDS(ctx.language).list("venues")
    day, pounds = ctx.now + timedelta(days=draws.integer(2, 150)), draws.integer(15, 70)
    for place in draws.sample(range(len(cities)), draws.pick([0, 0, 1, 2, 3, 4, 5])):
        day += timedelta(days=draws.integer(1, 6))
        starts = day.replace(hour=draws.integer(19, 20), minute=draws.pick([0, 30]))
        that_night = concerts.where("city = ?", cities[place]).within_days(
            "starts", day.date(), day.date(), ctx.language.zone
        )
        booked = {concert["venue"] for concert in ctx.db.all(that_night)}
        ctx.db.insert(
            concerts,
            artist_id=artist["id"],
            artist=artist["name"],
            city=cities[place],
            venue=draws.pick([venue for venue in venues if venue not in booked]),
            starts=starts,
            price=(pounds + draws.integer(0, 8)) * 100 * ctx.language.price_level,
            is_sold_out=draws.chance(0.12),
        )
