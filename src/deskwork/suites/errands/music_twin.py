"""Find the friend whose playlists hold the most of the user's liked songs. Each slip crowns someone else."""

from collections import Counter
from itertools import islice

from deskwork.apps import music
from deskwork.authoring import Person, Rubric, Scenario, Solver, Stage, answer, answering, must, trap

PAGE = 20


class MusicTwin(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with("friend", "mother")
        friends, ctx = stage.cast.circle(stage.user, "friend", count=6), stage.acting()
        twin, runner_up, repeater, coverer, up_to_date, last = friends
        [mother] = stage.cast.circle(stage.user, "mother")
        theirs = music.playlists.where(
            "owner IN (SELECT value FROM json_each(?))", [f.email for f in friends]
        )
        listed = [track for playlist in ctx.db.all(theirs) for track in playlist["track_ids"]]
        music.remove_from_library(ctx, listed)  # So that the planted playlists hold all there is in common.
        shelf = music.library.where("owner = ? AND kind = 'liked_track'", ctx.user)
        taken = {*listed, *(item["item_id"] for item in ctx.db.all(shelf))}

        reissues = ctx.db.all(music.tracks.where("original_id IS NOT NULL"))
        pairs = draws.shuffled(
            [(t["original_id"], t["id"]) for t in reissues if t["original_id"] not in taken]
        )
        reissue_of, recent = dict(pairs[:36]), [original for original, _ in pairs[36 : 36 + PAGE]]
        older = list(reissue_of)
        unliked = [pair[draws.chance(0.15)] for pair in pairs[36 + PAGE :]]
        music.add_to_library(stage.acting(at=stage.moment(-140, 21)), older)
        music.add_to_library(stage.acting(at=stage.moment(-1, 22)), recent)

        names = iter(draws.shuffled(stage.words.list("names")))

        def share(owner: Person, tracks: list[int], *, privately: bool = False) -> None:
            mixed = draws.shuffled([*tracks, *draws.sample(unliked, draws.integer(5, 12))])
            at, editors = stage.moment(draws.integer(-130, -5), 20), [ctx.user] if privately else []
            music.create_playlist(stage.acting(owner, at), next(names), mixed, "", not privately, editors)

        most = draws.integer(14, 19)
        own, others = draws.sample(older, most), draws.sample(older, most + 2)
        covered = music.tracks_by_id(ctx, others[-4:])
        tribute = draws.pick(
            [a for a in ctx.db.all(music.artists.where()) if a["id"] not in [t["artist_id"] for t in covered]]
        )
        songs = [music.Song(t["title"], t["seconds"] - 12, t["bpm"], plays=t["plays"] // 3) for t in covered]
        covers = music.release_album(ctx, tribute["id"], stage.words("album"), songs)["track_ids"]
        slip = stage.branch("other-versions", "shared-privately")
        if slip == "other-versions":
            own[::4] = [reissue_of[track] for track in own[::4]]
        holdings = {
            twin: own,
            runner_up: draws.sample(older, most - 1),
            repeater: draws.sample(older, most - 3),
            coverer: draws.shuffled([*others[:-4], *covers]),
            up_to_date: draws.sample(recent, most - 3),
            last: draws.sample(older, most - 6),
            mother: draws.sample(older, most + 3),
        }
        for owner, tracks in holdings.items():
            share(owner, tracks[:6], privately=owner is (twin if slip == "shared-privately" else last))
            share(owner, tracks[6:])
            share(owner, draws.sample(tracks, 8 if owner is repeater else 1))

        crowned = {
            slip: runner_up, "counted-twice": repeater, "same-title": coverer, "first-page": up_to_date,
            "not-a-friend": mother,
        }  # fmt: skip
        stage.ask()
        return Rubric(
            must("names the music twin", 5, answer(answering(twin, rivals=list(crowned.values())))),
            *(trap(name, answer(answering(person))) for name, person in crowned.items()),
        )

    def solve(self, agent: Solver) -> str:
        agent.sign_in("music")
        cards = agent.contacts(label=None if agent.falls_for("not-a-friend") else agent.words("label"))
        likes = agent.every("music_list_library", kind="liked_track")
        liked = {
            i["item_id"]: i["name"] for i in islice(likes, PAGE if agent.falls_for("first-page") else None)
        }
        titles = {name.split(" — ")[0]: key for key, name in liked.items()}
        scores, song_of = Counter[str](), dict[int, int]()
        for address, card in cards.items():
            songs = []
            for playlist in agent.every("music_list_playlists", owner=address):
                if agent.falls_for("shared-privately") and not playlist["is_public"]:
                    continue
                for track in agent.call("music_get_playlist", playlist_id=playlist["id"])["tracks"]:
                    key, is_reissue = track["id"], track["version"] != "studio"
                    if is_reissue and key not in song_of and not agent.falls_for("other-versions"):
                        song_of[key] = agent.call("music_get_track", track_id=key)["other_versions"][0]["id"]
                    by_title = agent.falls_for("same-title") and titles.get(track["title"])
                    songs.append(by_title or song_of.get(key, key))
            counted = songs if agent.falls_for("counted-twice") else set(songs)
            scores[card["name"]] = sum(song in liked for song in counted)
        return agent.words("answer", who=scores.most_common(1)[0][0])
