"""Each employee's taste, as their library, plays and playlists show it, and their friends' playlists."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from deskwork.apps import people
from deskwork.apps.music.catalogue import STYLES, write_catalogue
from deskwork.apps.music.shelves import WORDS, library_key
from deskwork.apps.music.tables import albums, app, artists, library, players, playlists, plays, tracks
from deskwork.apps.music.tracklists import contents, credit
from deskwork.apps.music.views import Kind
from deskwork.world import Context, Row

PLAY_DAYS = 120
LIBRARY_DAYS = 700
SESSIONS = 24


@app.history
def catalogue(ctx: Context) -> None:
    write_catalogue(ctx)


@app.history
def listeners(ctx: Context) -> None:
    past, staff = _Past(ctx), people.employees(ctx)
    friends = {
        person: [other for other, tie in people.circle(ctx, person.email).items() if tie == "friend"]
        for person in staff
    }
    public = {
        friend: past.make_playlists(friend, past.taste()[1], ctx.draws.integer(1, 2), public_share=1)
        for friend in dict.fromkeys(friend for circle in friends.values() for friend in circle)
    }
    for person in staff:
        favourites, pool = past.taste()
        liked = past.collect(person.email, favourites, pool)
        past.listen(person.email, liked, pool)
        past.make_playlists(person, pool, ctx.draws.integer(2, 5), public_share=0.3)
    for playlist, key in zip(past.playlists, ctx.db.insert_many(playlists, past.playlists), strict=True):
        playlist["id"] = key
    for person in staff:
        for friend in ctx.draws.sample(friends[person], ctx.draws.integer(0, 2)):
            playlist = public[friend][0]
            followed = playlist["updated_at"] + (ctx.now - playlist["updated_at"]) // 2
            past.keep(person.email, "followed_playlist", playlist["id"], playlist["name"], followed)
    ctx.db.insert_many(library, past.library)
    ctx.db.insert_many(plays, past.plays)
    ctx.db.insert_many(players, past.players)


@dataclass
class _Past:
    ctx: Context
    library: list[Row] = field(default_factory=list)
    plays: list[Row] = field(default_factory=list)
    players: list[Row] = field(default_factory=list)
    playlists: list[Row] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._artists = self.ctx.db.all(artists.where())
        self._albums = self.ctx.db.all(albums.where())
        self._tracks: dict[int, list[Row]] = {}
        # A library with two versions of one song is untidy, which is for scenarios to plant.
        for track in self.ctx.db.all(tracks.where("version = 'studio'")):
            self._tracks.setdefault(track["artist_id"], []).append(track)
        words = WORDS(self.ctx.language)
        self._themes = list(
            zip(words.list("playlists.names"), words.list("playlists.descriptions"), strict=True)
        )

    def taste(self) -> tuple[list[Row], list[Row]]:
        """Some artists of three genres, and their tracks."""
        draws = self.ctx.draws
        genres = draws.sample(list(STYLES), 3)
        favourites = draws.sample([a for a in self._artists if a["genre"] in genres], draws.integer(9, 13))
        return favourites, [track for artist in favourites for track in self._tracks[artist["id"]]]

    def collect(self, owner: str, favourites: list[Row], pool: list[Row]) -> list[Row]:
        """Fill a library, and return the liked tracks."""
        draws = self.ctx.draws
        liked = draws.sample(pool, draws.integer(30, 55))
        for track in liked:
            self.keep(owner, "liked_track", track["id"], credit(track), self._since(track["year"]))
        for track in liked[: draws.integer(6, 20)]:
            self.keep(owner, "download", track["id"], credit(track), self._since(track["year"]))
        followed = favourites[: draws.integer(5, 9)]
        for artist in followed:
            debut = self._tracks[artist["id"]][0]["year"]
            self.keep(owner, "followed_artist", artist["id"], artist["name"], self._since(debut))
        theirs = {artist["id"] for artist in followed}
        for album in draws.sample([a for a in self._albums if a["artist_id"] in theirs], draws.integer(3, 8)):
            self.keep(owner, "saved_album", album["id"], credit(album), self._since(album["year"]))
        return liked

    def keep(self, owner: str, kind: Kind, item_id: int, name: str, added_at: datetime) -> None:
        item = {"owner": owner, "kind": kind, "item_id": item_id, "name": name, "added_at": added_at}
        self.library.append({"key": library_key(owner, kind, item_id), **item})

    def listen(self, owner: str, liked: list[Row], pool: list[Row]) -> None:
        """Sittings of a few tracks each. The player is left paused on the last."""
        draws, weighted = self.ctx.draws, [*liked[:6] * 8, *liked * 2, *pool[::5]]
        for days_ago in sorted(draws.sample(range(1, PLAY_DAYS), SESSIONS), reverse=True):
            moment = (self.ctx.now - timedelta(days=days_ago)).replace(
                hour=draws.pick([7, 8, 12, 18, 19, 21]), minute=draws.integer(0, 59)
            )
            for _ in range(draws.integer(3, 8)):
                track = draws.pick(weighted)
                self.plays.append({"owner": owner, "track_id": track["id"], "time": moment})
                moment += timedelta(seconds=track["seconds"])
        self.players.append({"owner": owner, "track_id": track["id"], "track_name": credit(track)})

    def make_playlists(
        self, owner: people.Person, pool: list[Row], count: int, public_share: float
    ) -> list[Row]:
        draws, made = self.ctx.draws, []
        for name, description in draws.sample(self._themes, count):
            listed = draws.sample(pool, draws.integer(8, 20))
            updated_at = self._since(max(track["year"] for track in listed))
            made.append(
                {
                    "owner": owner.email,
                    "owner_name": owner.name,
                    "name": name,
                    "description": description if draws.chance(0.4) else "",
                    "is_public": draws.chance(public_share),
                    "editors": [],
                    **contents(listed),
                    "created_at": updated_at - timedelta(days=draws.integer(0, 300)),
                    "updated_at": updated_at,
                }
            )
        self.playlists += made
        return made

    def _since(self, year: int) -> datetime:
        """A past moment after that year's end."""
        ctx = self.ctx
        days = min(LIBRARY_DAYS, ctx.now.timetuple().tm_yday - 1 + 365 * (ctx.today.year - 1 - year))
        return ctx.now - timedelta(days=ctx.draws.integer(2, days), minutes=-ctx.draws.integer(0, 780))
