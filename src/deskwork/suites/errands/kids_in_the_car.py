"""Get a drive's playlists ready for children and for a road with no signal. The plans keep changing."""

from typing import Any

from deskwork.apps import music
from deskwork.authoring import (
    Check, Row, Rubric, Scenario, Solver, Stage, added, all_of, changed, including, must, trap,
)  # fmt: skip

WAYS = ("there", "back")


class KidsInTheCar(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with("sister")
        [parent], ctx = stage.cast.circle(stage.user, "sister", count=1), stage.acting()
        scary = draws.pick(ctx.db.all(music.artists.where("genre = 'metal'")))
        studio = draws.shuffled(ctx.db.all(music.tracks.where("version = 'studio' AND seconds < 300")))
        rude = (t for t in studio if t["is_explicit"] and t["genre"] != "metal")
        mild = (t for t in studio if not t["is_explicit"] and t["genre"] in ("pop", "rock", "indie", "soul"))
        loud = ctx.db.all(music.tracks.where("artist_id = ? AND version = 'studio'", scary["id"]))
        loud = [t for t in loud if not t["is_explicit"]]
        favourites = [next(mild) for _ in range(12)]
        theirs = stage.acting(parent, stage.moment(-80, 20))
        music.create_playlist(theirs, stage.words("favourites"), _ids(favourites), is_public=True)

        minutes, places = draws.integer(55, 80, 5), draws.shuffled(stage.words.list("places"))
        short, lists, kept = draws.pick(WAYS), {}, {}
        for place in places:
            for way in WAYS:
                fit = [favourites[1]]
                while _seconds(fit) < 60 * (minutes - 15 if way == short else minutes + 1):
                    fit.append(next(mild))
                listed = draws.shuffled([*fit, *(next(rude) for _ in range(5)), *draws.sample(loud, 2)])
                made = stage.acting(at=stage.moment(draws.integer(-70, -20), 21))
                lists[place, way] = music.create_playlist(made, stage.words(way, place=place), _ids(listed))
                music.download_tracks(made, _ids(draws.sample(fit, len(fit) // 3)))
                kept[place, way] = fit

        first, second, other = places
        moved = stage.branch("moved", "moved-back") == "moved"
        stage.text("plan", parent, stage.moment(-8, 19), place=first, day=stage.day(3))
        stage.text("rules", parent, stage.moment(-8, 19, 12), artist=scary["name"])
        stage.text("top_up", parent, stage.moment(-8, 19, 20), name=stage.words("favourites"))
        stage.text("will_do", stage.user, stage.moment(-8, 19, 31), to=parent)
        stage.text("change", parent, stage.moment(-5, 12), place=second)
        stage.text("some_day", parent, stage.moment(-3, 20), place=other)
        stage.text("settled" if moved else "change_back", parent, stage.moment(-1, 18))
        stage.text("length", parent, stage.moment(-1, 18, 4), minutes=minutes)
        place, dropped = (second, first) if moved else (first, second)

        for track in favourites:
            if _seconds(kept[place, short]) < 60 * minutes and track not in kept[place, short]:
                kept[place, short].append(track)
        had = {
            i["item_id"] for i in ctx.db.all(music.library.where("owner = ? AND kind = 'download'", ctx.user))
        }
        needed = dict.fromkeys(k for way in WAYS for k in _ids(kept[place, way]) if k not in had)
        offline = all_of(*(added(music.library, kind="download", item_id=track) for track in needed))

        def holds(place: str, way: str, tracks: object) -> Check:
            return changed(music.playlists, lists[place, way].id, track_ids=tracks)

        growl = next(k for k in lists[place, short].track_ids if k in _ids(loud))
        stage.ask(parent=parent)
        return Rubric(
            *(
                must(f"has the right songs for the way {w}", 3, holds(place, w, _ids(kept[place, w])))
                for w in WAYS
            ),
            must("downloads what is missing", 3, offline),
            trap("other-trip", holds(dropped, short, including([]))),
            trap("explicit-only", holds(place, short, including([growl]))),
        )

    def solve(self, agent: Solver, parent: str) -> str:
        agent.sign_in("phone", "music")
        address, card = next(iter(agent.contacts(query=f"{parent} {agent.words('sister')}").items()))
        texts = [text["body"] for text in agent.every("phone_read_conversation", number=card["phones"][0])]
        places = [agent.must_read(key, *texts).text("place") for key in ("change", "plan")]
        place = places[bool(agent.read_any("change_back", texts)) != agent.falls_for("other-trip")]
        scary = None if agent.falls_for("explicit-only") else agent.must_read("rules", *texts).text("artist")
        seconds = 60 * agent.must_read("length", *texts).number("minutes")
        name = agent.must_read("top_up", *texts).text("name")
        theirs = next(agent.every("music_list_playlists", owner=address, query=name))
        favourites = agent.call("music_get_playlist", playlist_id=theirs["id"])["tracks"]

        own, aboard = {p["name"]: p["id"] for p in agent.every("music_list_playlists")}, []
        for way in WAYS:
            key = own[agent.words(way, place=place)]
            tracks = agent.call("music_get_playlist", playlist_id=key)["tracks"]
            unfit = [t for t in tracks if t["is_explicit"] or t["artist"] == scary]
            left = agent.call("music_remove_from_playlist", playlist_id=key, track_ids=_ids(unfit))
            spare, more = (t for t in favourites if t["id"] not in left["track_ids"]), list[Any]()
            while left["seconds"] + _seconds(more) < seconds:
                more.append(next(spare))
            if more:
                agent.call("music_add_to_playlist", playlist_id=key, track_ids=_ids(more))
            aboard += left["track_ids"] + _ids(more)
        agent.call("music_download_tracks", track_ids=aboard)
        return agent.words("done")


def _ids(tracks: list[Row]) -> list[int]:
    return [track["id"] for track in tracks]


def _seconds(tracks: list[Row]) -> int:
    return sum(track["seconds"] for track in tracks)
