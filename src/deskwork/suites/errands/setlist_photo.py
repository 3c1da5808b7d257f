"""Queue a gig from a photo of its setlist, and from a friend's remarks on what changed on the night."""

from datetime import date
from typing import Any

from deskwork.apps import music
from deskwork.authoring import (
    Check, Rubric, Scenario, Solver, Stage, build, changed, in_order, including, must, trap,
)  # fmt: skip

ON_THE_SHEET = 11


class SetlistPhoto(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with("friend")
        [fan], ctx = stage.cast.circle(stage.user, "friend", count=1), stage.acting()
        [paused] = music.tracks_by_id(ctx, [ctx.db.get(music.players, ctx.user)["track_id"]])
        live = music.albums.where(
            "version = 'live' AND genre != 'classical' AND artist_id != ?", paused["artist_id"]
        )
        album = draws.pick(ctx.db.all(live))
        songs = ctx.db.all(music.tracks.where("artist_id = ? AND version = 'studio'", album["artist_id"]))
        stand_in, encore, misnamed, *sheet = draws.sample(songs, ON_THE_SHEET + 3)
        earlier = draws.sample(songs, ON_THE_SHEET)
        unrelated = ctx.db.all(music.tracks.where("album_id = ?", paused["album_id"]))
        music.add_to_queue(ctx, [t["id"] for t in unrelated if t != paused][:3])

        night, band = stage.day(draws.integer(-5, -3)), album["artist"]
        for day, listed in ((stage.day(-draws.integer(19, 26)), earlier), (night, sheet)):
            lines = [band, "---", *(song["title"] for song in listed)]
            photo = build.Scan(lines, paper="note", seed=draws.integer(0, 999))
            name = f"IMG_{day:%m%d}.png"
            stage.text("photo", fan, stage.moment(day, 22, 40), attach={name: photo}, band=band)
            stage.text("envy", stage.user, stage.moment(day, 22, 46), to=fan)

        def remark(key: str, days: int, hour: int, minute: int, **named: Any) -> None:
            at = stage.moment((night - stage.today).days + days, hour, minute)
            stage.text(key, fan, at, **{blank: song["title"] for blank, song in named.items()})

        dropped, one, other = draws.sample(sheet[1:], 3)
        played = [stand_in if song is dropped else song for song in sheet]
        remark("instead", 0, 22, 52, old=dropped, new=stand_in)
        if stage.branch("swapped", "new-opener") == "swapped":
            remark("swapped", 0, 22, 55, one=one, other=other)
            played = [other if song is one else one if song is other else song for song in played]
        else:
            remark("opener", 0, 22, 55, one=one)
            played = [one, *(song for song in played[1:] if song is not one)]
        remark("best", 0, 22, 58, one=other)
        remark("encore", 0, 23, 3, one=misnamed)
        remark("correction", 1, 9, 15, one=encore)

        def queues(tracks: object) -> Check:
            return changed(music.players, ctx.user, queue=tracks)

        stage.ask(band=band, fan=fan, night=night)
        return Rubric(
            must(
                "queues what was played, in order", 5, queues(in_order([s["id"] for s in (*played, encore)]))
            ),
            trap("earlier-gig", queues(in_order([song["id"] for song in earlier]))),
            trap("as-printed", queues(in_order([song["id"] for song in sheet]))),
            trap("wrong-encore", queues(including([misnamed["id"]]))),
        )

    def solve(self, agent: Solver, band: str, fan: str, night: date) -> str:
        agent.sign_in("phone", "music")
        [card] = agent.contacts(query=fan).values()
        since = None if agent.falls_for("earlier-gig") else night
        texts = agent.texts(number=card["phones"][0], since=since)
        photo = next(text for text in texts if text["attachments"])
        sheet = agent.look("phone_view_picture", text_id=photo["id"], name=photo["attachments"][0]["name"])
        titles = sheet.splitlines()[2:]
        for text in () if agent.falls_for("as-printed") or not since else texts:
            if said := agent.read("instead", text["body"]):
                titles[titles.index(said.text("old"))] = said.text("new")
            elif said := agent.read("swapped", text["body"]):
                one, other = titles.index(said.text("one")), titles.index(said.text("other"))
                titles[one], titles[other] = titles[other], titles[one]
            elif said := agent.read("opener", text["body"]):
                titles[0] = titles.pop(titles.index(said.text("one")))
            elif said := agent.read("encore", text["body"]):
                titles.append(said.text("one"))
            elif (said := agent.read("correction", text["body"])) and not agent.falls_for("wrong-encore"):
                titles[-1] = said.text("one")

        artist = next(a for a in agent.every("music_search_artists", query=band) if a["name"] == band)
        tracks = agent.every("music_search_tracks", artist_id=artist["id"], version="studio")
        ids = {track["title"]: track["id"] for track in tracks}
        if agent.call("music_get_player")["queue"]:
            agent.call("music_clear_queue")
        agent.call("music_add_to_queue", track_ids=[ids[title] for title in titles])
        return agent.words("done")
