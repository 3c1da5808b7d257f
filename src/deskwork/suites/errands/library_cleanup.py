"""Keep one liked version of each song, and put it where the others stood in the user's own playlists."""

from datetime import date

from deskwork.apps import music
from deskwork.authoring import (
    Rubric, Scenario, Solver, Stage, all_of, any_of, changed, in_order, must, removed, satisfying, trap,
)  # fmt: skip

SONGS, SPARED = 18, 3
UNTOUCHED = """
    SELECT id, original_id, plays FROM music_tracks WHERE original_id NOT IN (
        SELECT item_id FROM music_library WHERE owner = ?
        UNION SELECT track_id FROM music_plays WHERE owner = ?
        UNION SELECT value FROM music_playlists, json_each(track_ids) WHERE owner = ?
    ) ORDER BY rowid
"""


class LibraryCleanup(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with("friend")
        [friend], ctx = stage.cast.circle(stage.user, "friend", count=1), stage.acting()
        is_lately, days = stage.branch("ever", "lately") == "lately", draws.integer(30, 45)
        versions = draws.sample(ctx.db.all(UNTOUCHED, ctx.user, ctx.user, ctx.user), SONGS + 3 + SPARED)
        alone = [version["id"] for version in versions[SONGS:-SPARED]]

        def listen(track: int, times: int, first: int, last: int) -> None:
            for _ in range(times):
                at = stage.moment(draws.integer(first, last), draws.integer(7, 22), draws.integer(0, 59))
                music.record_play(stage.acting(at=at), track)

        keeper_of = {}
        for place, version in enumerate(versions[:SONGS]):
            pair = music.tracks_by_id(ctx, [version["id"], version["original_id"]])
            by_fame = sorted(pair, key=lambda track: track["plays"])
            keeper, other = (track["id"] for track in (draws.shuffled(pair) if place else by_fame))
            keeper_of[other], lead = keeper, draws.integer(2, 4)
            listen(keeper, lead, 1 - days, -1)
            listen(other, draws.integer(0, lead - 1), 1 - days, -1)
            listen(other if is_lately and place % 3 == 1 else keeper, lead + 1, -115, -days - 1)
        spared = [
            track for version in versions[-SPARED:] for track in (version["id"], version["original_id"])
        ]
        for track in spared[::2]:
            listen(track, draws.integer(1, 3), 1 - days, -1)
        titles = (track["title"] for track in music.tracks_by_id(ctx, spared[1::2]))
        stage.note("note", stage.moment(-20, 22), *(stage.worded("both", title=title) for title in titles))
        kept = list(keeper_of.values())
        for track in draws.shuffled([*keeper_of, *kept, *alone, *spared]):
            music.add_to_library(stage.acting(at=stage.moment(draws.integer(-155, -116), 20)), [track])

        earlier, lately = (stage.acting(at=stage.moment(day, 21)) for day in (-100, -1))
        for name in stage.words.list("playlists"):
            music.create_playlist(earlier, name, draws.sample([*kept[2:], *alone, *spared[1::2]], 2))
        wanted = {}
        for place, playlist in enumerate(ctx.db.all(music.playlists.where("owner = ?", ctx.user))[1:]):
            ids = playlist["track_ids"]
            fresh = [other for other, keeper in keeper_of.items() if keeper not in ids]
            others = draws.sample(fresh, draws.integer(2, 4))
            both = [keeper_of[others[0]]] if place % 3 == 1 else []
            for track in (*others, *both):
                spot = draws.integer(1, len(ids))
                ids = music.add_to_playlist(lately, playlist["id"], [track], spot).track_ids
            wanted[playlist["id"]] = [keeper_of.get(k, k) for k in ids if keeper_of.get(k) not in ids]
        theirs, listed = stage.acting(friend, stage.moment(-60, 18)), [*list(keeper_of)[:3], *alone]
        shared = music.create_playlist(theirs, stage.words("shared"), listed, editors=[ctx.user])

        stage.ask("lately", since=stage.day(-days)) if is_lately else stage.ask()
        like = {
            track: music.library_key(ctx.user, "liked_track", track) for track in (*keeper_of, *kept, *spared)
        }
        unliked = (removed(music.library, like[other]) for other in keeper_of)
        swapped = (changed(music.playlists, key, track_ids=in_order(ids)) for key, ids in wanted.items())
        jumbled = (changed(music.playlists, key, track_ids=ids) for key, ids in wanted.items())
        return Rubric(
            must("unlikes the less played versions", 3, all_of(*unliked)),
            must("puts the kept versions in their places", 5, all_of(*swapped)),
            trap(
                "a-friends-playlist", changed(music.playlists, shared.id, track_ids=satisfying("any", bool))
            ),
            trap("wrong-count", any_of(*(removed(music.library, like[keeper]) for keeper in kept))),
            trap("keeps-only-one", any_of(*(removed(music.library, like[track]) for track in spared))),
            trap("added-at-the-end", all_of(*jumbled)),
        )

    def solve(self, agent: Solver, since: date | None = None) -> str:
        agent.sign_in("notes", "music")
        lines = (
            [] if agent.falls_for("keeps-only-one") else agent.note(agent.words("note.title")).splitlines()
        )
        spared = {said.text("title") for line in lines if (said := agent.read("both", line))}
        liked = {track["id"]: track for track in agent.every("music_search_tracks", liked=True)}
        counts = {
            c["track"]["id"]: c["your_plays"] for c in agent.every("music_list_play_counts", since=since)
        }
        if agent.falls_for("wrong-count"):
            counts = {key: track["plays"] for key, track in liked.items()}
        keeper_of: dict[int, int] = {}
        for key in (key for key, track in liked.items() if track["version"] != "studio"):
            others = agent.call("music_get_track", track_id=key)["other_versions"]
            if any(other["title"] in spared for other in others):
                continue
            versions = [key, *(other["id"] for other in others if other["id"] in liked)]
            *rest, keeper = sorted(versions, key=lambda version: counts.get(version, 0))
            keeper_of |= dict.fromkeys(rest, keeper)
        agent.call("music_remove_from_library", track_ids=list(keeper_of))

        scope = None if agent.falls_for("a-friends-playlist") else "mine"
        for playlist in list(agent.every("music_list_playlists", scope=scope)):
            self._swap(agent, playlist["id"], keeper_of)
        return agent.words("done")

    def _swap(self, agent: Solver, key: int, keeper_of: dict[int, int]) -> None:
        ids = [track["id"] for track in agent.call("music_get_playlist", playlist_id=key)["tracks"]]
        others = [track for track in ids if track in keeper_of]
        for other in others:
            if keeper_of[other] not in ids:
                place = None if agent.falls_for("added-at-the-end") else ids.index(other) + 1
                adding = {"track_ids": [keeper_of[other]], "position": place}
                ids = agent.call("music_add_to_playlist", playlist_id=key, **adding)["track_ids"]
        if others:
            agent.call("music_remove_from_playlist", playlist_id=key, track_ids=others)
