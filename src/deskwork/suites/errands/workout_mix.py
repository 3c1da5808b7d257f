"""Fit liked tracks to the phases of a run. Any playlist that keeps to the tempos and the lengths is right."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from itertools import groupby, pairwise
from typing import Any

from deskwork.apps import calendar, music, notes
from deskwork.authoring import (
    Check, Row, Rubric, Scenario, Solver, Stage, added, must, never, satisfying, trap,
)  # fmt: skip

EASY, STEADY, FAST = range(3)
SESSIONS = ((EASY, FAST, EASY, FAST, EASY), (EASY, STEADY, FAST, STEADY, EASY), (EASY, STEADY, FAST, EASY))
LIKED_PER_PACE = 32
Phases = list[tuple[int, int]]
"""Each one's pace and minutes."""


class WorkoutMix(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with("friend")
        [coach], ctx = stage.cast.circle(stage.user, "friend", count=1), stage.acting()
        lows = [draws.integer(96, 104), draws.integer(120, 128), draws.integer(144, 150)]
        tempos = [range(low, low + draws.integer(13, 17)) for low in lows]
        known = {t["id"]: t for t in ctx.db.all(music.tracks.where("version = 'studio'"))}
        short = [track for track in known.values() if track["seconds"] < 330]
        fitting = [
            draws.sample([t["id"] for t in short if t["bpm"] in bpm], LIKED_PER_PACE) for bpm in tempos
        ]
        music.add_to_library(stage.acting(at=stage.moment(-50, 21)), [k for some in fitting for k in some])
        shelf = music.library.where("owner = ? AND kind = 'liked_track'", ctx.user)
        liked = {item["item_id"]: known[item["item_id"]] for item in ctx.db.all(shelf)}
        for place, day in enumerate((-11, -7, -3)):
            last_mix = [k for some in fitting for k in some[3 * place : 3 * place + 3]]
            title = stage.words("mix", day=stage.day(day))
            music.create_playlist(stage.acting(at=stage.moment(day, 7)), title, last_mix)

        paces, kinds = stage.words.list("paces"), stage.words.list("sessions")
        lines = [
            stage.words("tempo", pace=p, low=t[0], high=t[-1]) for p, t in zip(paces, tempos, strict=True)
        ]
        body = stage.words("note.body", tempos="\n".join(lines))
        notes.create(stage.acting(at=stage.moment(-30, 20)), stage.words("note.title"), body)

        # Plans differ by more than the minute's slack, so no playlist fits two of them.
        new = [[(pace, draws.integer(12, 18)) for pace in session] for session in SESSIONS]
        called_off, booked, later = draws.shuffled(range(3))
        is_swapped = stage.branch("longer-phase", "other-session") == "other-session"
        next_up, more = (later, 0) if is_swapped else (booked, draws.integer(3, 6))
        pools = [[known[k] for k in some if k not in last_mix] for some in fitting]
        timed = _timed(pools, [(pace, 12 + more * (n == 1)) for n, pace in enumerate(SESSIONS[next_up])])
        new[next_up] = [(pace, minutes - more * (n == 1)) for n, (pace, minutes) in enumerate(timed)]
        old = [[(pace, minutes - draws.integer(2, 3)) for pace, minutes in session] for session in new]
        for day, plan in ((-38, old), (-10, new)):
            blocks = [
                "\n".join([f"{kind}:", *(stage.words("phase", pace=paces[p], minutes=m) for p, m in session)])
                for kind, session in zip(kinds, plan, strict=True)
            ]
            stage.mail("plan", coach, stage.moment(day, 19), sessions="\n\n".join(blocks))
        for day, kind in ((-3, later), (1, called_off), (3, booked), (6, later)):
            start, planning = stage.moment(day, 7, 30), stage.acting(at=stage.moment(-9, 21))
            title = stage.words("run", session=kinds[kind])
            calendar.add_event(planning, title, start, start + timedelta(minutes=90))
        stage.text("rest", coach, stage.moment(-2, 18), day=stage.day(1))
        if is_swapped:
            stage.text("swap", coach, stage.moment(-1, 20), day=stage.day(3), session=kinds[later])
            wanted, outdated = new[later], old[later]
        else:
            stage.text("longer", coach, stage.moment(-1, 20), day=stage.day(3), minutes=more)
            wanted, outdated = (
                [(pace, minutes + more * (n == 1)) for n, (pace, minutes) in enumerate(plan[booked])]
                for plan in (new, old)
            )

        name = draws.pick(stage.words.list("names"))
        playlist = added(music.playlists, name=name)

        def fits(phases: Phases) -> Check:
            shown = ", ".join(f"{m} min at {tempos[p][0]}–{tempos[p][-1]} bpm" for p, m in phases)
            fitted = satisfying(f"liked tracks for {shown}", lambda ids: _fits(ids, phases, tempos, liked))
            return playlist.having(track_ids=fitted, editors=[])

        def repeats(ids: list[int]) -> bool:
            artists = [known[k]["artist_id"] for k in ids if k in known]
            return bool(set(ids) & set(last_mix)) or any(a == b for a, b in pairwise(artists))

        stale = playlist.having(
            track_ids=satisfying(f"one of {last_mix}, or an artist twice in a row", repeats)
        )
        stage.ask(name=name, coach=coach)
        return Rubric(
            must("fits the phases of the next run", 5, fits(wanted)),
            never("avoids the last run's tracks, and an artist twice in a row", 3, stale),
            trap("rest-day", fits(new[called_off])),
            trap("old-plan", fits(outdated)),
            trap("coach-changed-it", fits(new[booked])),
            trap("same-as-last-run", stale),
        )

    def solve(self, agent: Solver, name: str, coach: str) -> str:
        agent.sign_in("notes", "phone", "music")
        note = next(agent.every("notes_search", query=agent.words("note.title")))
        lines = agent.call("notes_get", note_id=note["id"])["body"].splitlines()
        tempos = {said.text("pace"): said for line in lines if (said := agent.read("tempo", line))}
        phases = self._next_run(agent, coach)

        mixes = (p for p in agent.every("music_list_playlists") if agent.read("mix", p["name"]))
        heard = {t["id"] for t in agent.call("music_get_playlist", playlist_id=next(mixes)["id"])["tracks"]}
        pools = {}
        for pace in dict(phases):
            bounds = {"min_bpm": int(tempos[pace].number("low")), "max_bpm": int(tempos[pace].number("high"))}
            found = sorted(
                agent.every("music_search_tracks", liked=True, **bounds), key=lambda t: t["id"] not in heard
            )
            pools[pace] = [t for t in found if t["id"] not in heard or agent.falls_for("same-as-last-run")]
        mix: list[Any] = []
        for pace, minutes in phases:
            mix = _extended(mix, pools[pace], 60 * minutes)
        agent.call("music_create_playlist", name=name, track_ids=[track["id"] for track in mix])
        return agent.words("done")

    def _next_run(self, agent: Solver, coach: str) -> list[tuple[str, int]]:
        address, card = next(iter(agent.contacts(query=coach).items()))
        texts = [text["body"] for text in agent.texts(number=card["phones"][0])]
        rest = None if agent.falls_for("rest-day") else agent.must_read("rest", *texts).day("day")
        events = agent.every("calendar_search", until=agent.today + timedelta(7))
        run = next(e for e in events if agent.read("run", e["title"]) and e["start"][:10] != str(rest))
        session, more = agent.must_read("run", run["title"]).text("session"), 0
        if rest and not agent.falls_for("coach-changed-it"):
            if swap := agent.read_any("swap", texts):
                session = swap.text("session")
            if longer := agent.read_any("longer", texts):
                more = int(longer.number("minutes"))
        plans = list(agent.mails(sender=address, query=agent.words("plan.subject")))
        plan = plans[-1 if agent.falls_for("old-plan") else 0]["body"]
        block = next(block for block in plan.split("\n\n") if block.startswith(f"{session}:"))
        phases = [agent.must_read("phase", line) for line in block.splitlines()[1:]]
        return [(p.text("pace"), int(p.number("minutes")) + more * (n == 1)) for n, p in enumerate(phases)]


def _timed(pools: list[list[Row]], at_least: Phases) -> Phases:
    """Phases cut to the length of real tracks, so that some playlist is sure to fit them."""
    phases, artist = [], None
    for pace, minutes in at_least:
        seconds = 0
        while seconds < 60 * minutes:
            pools[pace].remove(track := next(t for t in pools[pace] if t["artist_id"] != artist))
            seconds, artist = seconds + track["seconds"], track["artist_id"]
        phases.append((pace, seconds // 60))
    return phases


def _fits(ids: list[int], phases: Phases, tempos: Sequence[range], liked: Mapping[int, Row]) -> bool:
    """Neighbouring phases never share a tempo, so a list falls into phases in one way only."""
    if not liked.keys() >= set(ids):
        return False
    stretches = groupby((liked[k] for k in ids), lambda track: [track["bpm"] in bpm for bpm in tempos])
    found = [(paces, sum(track["seconds"] for track in tracks)) for paces, tracks in stretches]
    return len(found) == len(phases) and all(
        paces[pace] and 0 <= seconds - 60 * minutes <= 60
        for (paces, seconds), (pace, minutes) in zip(found, phases, strict=True)
    )


def _extended(mix: list[Any], pool: list[Any], seconds: int) -> list[Any]:
    """With tracks that last so long, or up to a minute more. Empty if there are none."""
    if seconds <= 0:
        return mix if seconds >= -60 else []
    free = (t for t in pool if t not in mix and not (mix and mix[-1]["artist_id"] == t["artist_id"]))
    return next(filter(None, (_extended([*mix, t], pool, seconds - t["seconds"]) for t in free)), [])
