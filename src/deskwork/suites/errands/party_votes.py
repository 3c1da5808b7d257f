"""Count a group chat's votes for a playlist. People change their minds, and some vetoes come in private."""

from collections import defaultdict
from datetime import date, timedelta
from itertools import pairwise
from typing import Any

from deskwork.apps import music, phone
from deskwork.authoring import (
    Check, Person, Row, Rubric, Scenario, Solver, Stage, added, including, must, satisfying, trap,
)  # fmt: skip

ENOUGH = 3
STORIES = {
    "taken-back": "suggest 0, vote 1, vote 2, retract 1",
    "twice": "suggest 0, me_too 1, again 1",
    "vetoed": "suggest 0, vote 1, vote 2, veto 3",
    "lifted": "suggest 0, me_too 1, veto 3, vote 2, lift 3",
    "by-text": "suggest 0, me_too 1, vote 2",
    "by-voicemail": "suggest 0, vote 1, vote 2",
    "left": "suggest 0, vote 1, vote 2",
    "joined": "suggest 0, vote 1",
    "monday": "suggest 0, vote 1",
    "tuesday": "suggest 0, me_too 1",
    "copied": "suggest 0, vote 4",
    "covered": "suggest 0, vote 1, vote 2",
}
"""What is said of a song in the chat, and by whom. Voter 4 is the one whose votes a friend copies."""
PLAIN_VOTES = (1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5) * 2
ONLY_VERSION = "original_id IS NULL AND id NOT IN (SELECT coalesce(original_id, 0) FROM music_tracks)"


class PartyVotes(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with("friend")
        (*friends, leader, copier), ctx = stage.cast.circle(stage.user, "friend", count=6), stage.acting()
        stories = STORIES | {
            f"plain {n}": ", ".join(["suggest 0", "me_too 1", "vote 2", "vote 3", "vote 4"][:count])
            for n, count in enumerate(PLAIN_VOTES)
        }
        lively = music.tracks.where(f"genre IN ('pop', 'soul', 'electronic', 'indie') AND {ONLY_VERSION}")
        song = dict(zip(stories, draws.sample(ctx.db.all(lively), len(stories)), strict=True))
        cast = {name: [*draws.shuffled(friends), leader] for name in stories}
        cast |= {name: draws.shuffled(cast[name]) for name in stories if name not in STORIES}
        cast["joined"] = cast["left"]
        covered = [song["covered"], *draws.sample([song[n] for n in stories if n not in STORIES], 5)]
        rockers = draws.pick(ctx.db.all(music.artists.where("genre = 'rock'")))
        covers = [music.Song(s["title"], s["seconds"] + 9, s["bpm"], plays=s["plays"] * 2) for s in covered]
        cover_ids = music.release_album(ctx, rockers["id"], stage.words("album"), covers)["track_ids"]

        chat = stage.group("chat", [*friends, leader, copier], stage.moment(-9, 9))
        stage.text("rules", stage.user, stage.moment(-9, 9, 5), to=chat, votes=ENOUGH, last=stage.day(-3))
        untold = {name: [line.split() for line in story.split(", ")] for name, story in stories.items()}
        votes, at = defaultdict[str, set[Person]](set), stage.moment(-9, 10)
        while left := [name for name, lines in untold.items() if lines]:
            name = draws.pick(left)
            at += timedelta(minutes=draws.integer(5, 35), hours=10 if at.hour > 20 else 0)
            if draws.chance(0.15):
                stage.text("small_talk", draws.pick(friends), at - timedelta(minutes=2), to=chat)
            for minute in range(2 if untold[name][1:] and untold[name][1][0] == "me_too" else 1):
                key, place = untold[name].pop(0)
                who = cast[name][int(place)]
                stage.text(key, who, at + timedelta(minutes=minute), to=chat, **_credit(song[name]))
                if key not in ("veto", "lift"):
                    (votes[name].remove if key == "retract" else votes[name].add)(who)

        mover, moved = cast["left"][2], {"old": song["left"]["title"], "title": song["joined"]["title"]}
        stage.text("move", mover, stage.moment(-3, 17, 40), to=chat, **moved)
        votes["left"].remove(mover)
        votes["joined"].add(mover)
        stage.text("same_as", copier, stage.moment(-3, 19, 15), to=chat, who=leader)
        stage.text("veto", cast["by-text"][3], stage.moment(-3, 18, 20), **_credit(song["by-text"]))
        voicemail = stage.words("spoken_veto", **_credit(song["by-voicemail"]))
        phone.plant_voicemail(stage.acting(at=stage.moment(-3, 18, 45)), cast["by-voicemail"][3], voicemail)
        if stage.branch("closed-on-time", "extended") == "extended":
            stage.text("extend", stage.user, stage.moment(-3, 21, 30), to=chat)
            votes["monday"].add(cast["monday"][2])
        for day, name in ((-2, "monday"), (-1, "tuesday")):
            stage.text("vote", cast[name][2], stage.moment(day, 13, 10), to=chat, **_credit(song[name]))

        unvetoed = [name for name in stories if name not in ("vetoed", "by-text", "by-voicemail")]
        counts = {song[name]["id"]: len(votes[name]) + (leader in votes[name]) for name in unvetoed}
        chosen = {track: count for track, count in counts.items() if count >= ENOUGH}
        ranked = satisfying(
            f"ordered by these votes: {chosen}",
            lambda ids: set(ids) == set(chosen) and all(chosen[a] >= chosen[b] for a, b in pairwise(ids)),
        )
        title = draws.pick(stage.words.list("names"))
        playlist = added(music.playlists, name=title)

        def has(track: int) -> Check:
            return playlist.having(track_ids=including([track]))

        stage.ask(name=title)
        return Rubric(
            must("has just the songs that won", 5, playlist.having(track_ids=list(chosen), editors=[])),
            must("puts the most votes first", 1, playlist.having(track_ids=ranked)),
            trap("same-title", has(cover_ids[0])),
            trap("vote-taken-back", has(song["taken-back"]["id"])),
            trap("chat-only", has(song["by-voicemail"]["id"])),
            trap("late-vote", has(song["tuesday"]["id"])),
            trap("voted-twice", has(song["twice"]["id"])),
        )

    def solve(self, agent: Solver, name: str) -> str:
        agent.sign_in("phone", "music")
        chat = next(c for c in agent.every("phone_list_conversations") if c["name"] == agent.words("chat"))
        texts = list(agent.every("phone_read_conversation", group_id=chat["group_id"]))[::-1]
        rules = agent.must_read("rules", texts[0]["body"])
        extended = agent.read_any("extend", (text["body"] for text in texts))
        last = date.max if agent.falls_for("late-vote") else rules.day("last") + timedelta(bool(extended))
        votes, artists, vetoed = self._count(agent, [t for t in texts if t["time"][:10] <= str(last)])

        if not agent.falls_for("chat-only"):
            aside = [t["body"] for t in agent.texts(since=texts[0]["time"][:10]) if not t["group_id"]]
            for text in aside + [heard["transcript"] for heard in agent.every("phone_list_voicemail")]:
                if said := agent.read("veto", text) or agent.read("spoken_veto", text):
                    vetoed.add(said.text("title"))

        track_ids = []
        for title in sorted(votes, key=lambda title: -votes[title]):
            if votes[title] >= rules.number("votes") and title not in vetoed:
                found = [t for t in agent.every("music_search_tracks", query=title) if t["title"] == title]
                right = [t for t in found if t["artist"] == artists[title] or agent.falls_for("same-title")]
                track_ids.append(right[0]["id"])
        agent.call("music_create_playlist", name=name, track_ids=track_ids)
        return agent.words("done")

    def _count(self, agent: Solver, texts: list[Any]) -> tuple[dict[str, int], dict[str, str], set[str]]:
        voters, artists, vetoed = defaultdict[str, list[str]](list), {}, set()
        for text in texts:
            who, body = text["name"], text["body"]
            if said := agent.read("suggest", body):
                artists[said.text("title")] = said.text("artist")
                voters[said.text("title")].append(who)
            elif agent.read("me_too", body):
                voters[list(artists)[-1]].append(who)
            elif said := agent.read("vote", body) or agent.read("again", body):
                voters[said.text("title")].append(who)
            elif (said := agent.read("retract", body)) and not agent.falls_for("vote-taken-back"):
                voters[said.text("title")].remove(who)
            elif said := agent.read("move", body):
                voters[said.text("old")].remove(who)
                voters[said.text("title")].append(who)
            elif said := agent.read("veto", body):
                vetoed.add(said.text("title"))
            elif said := agent.read("lift", body):
                vetoed.remove(said.text("title"))
            elif said := agent.read("same_as", body):
                for names in voters.values():
                    givens = [given for name in names for given in (name.split()[0], name[1:])]
                    names += [who] if said.text("who") in givens else []
        counted = {t: len(v if agent.falls_for("voted-twice") else set(v)) for t, v in voters.items()}
        return counted, artists, vetoed


def _credit(track: Row) -> dict[str, Any]:
    return {"title": track["title"], "artist": track["artist"]}
