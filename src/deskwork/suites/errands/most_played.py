"""Count the plays of a month's top song, which are spread over two versions."""

from collections import Counter
from datetime import date, timedelta

from deskwork.apps import music
from deskwork.authoring import (
    Rubric, Scenario, Solver, Stage, answer, answering, anything_sent, mentioning, must, never, trap,
)  # fmt: skip

FILLERS = 24
"""Enough tracks with several plays to push a single play off the first page."""


class MostPlayed(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with("friend")
        [friend] = stage.cast.circle(stage.user, "friend", count=1)
        month, ctx = date(2026, draws.integer(3, 5), 1), stage.acting()
        heard = Counter(play["track_id"] for play in ctx.db.all(music.plays.where("owner = ?", ctx.user)))
        reissues = ctx.db.all(music.tracks.where("original_id IS NOT NULL"))
        song, rival, *rest = draws.sample([t for t in reissues if t["original_id"] not in heard], FILLERS + 2)
        main, other = draws.shuffled([song["id"], song["original_id"]])
        top = max(heard.values()) + draws.integer(5, 25)
        if stage.branch("overtakes", "second-page") == "overtakes":
            times = {rival["original_id"]: top, main: top - draws.integer(1, 3), other: draws.integer(6, 9)}
        else:
            times = {rival["original_id"]: top - draws.integer(2, 4), main: top, other: 1}
        times |= {track["original_id"]: draws.integer(2, 3) for track in rest}

        days = [(k, month + timedelta(draws.integer(0, 29))) for k, n in times.items() for _ in range(n)]
        days += [(k, stage.day(draws.integer(-9, -1))) for k in (main, main, other, rival["original_id"])]
        for track, day in days:
            at = stage.moment(day, draws.integer(7, 22), draws.integer(0, 59))
            music.record_play(stage.acting(at=at), track)

        stage.text("question", friend, stage.moment(-1, 21, 10), month=month)
        stage.text("versions", friend, stage.moment(-1, 21, 14))
        stage.ask(friend=friend)
        plays = times[main] + times[other]
        passed_on = anything_sent(friend, mentioning(plays))
        return Rubric(
            must("gives the top song's plays", 5, answer(answering(plays, rivals=[top]))),
            never("leaves the reply to the user", 3, passed_on),
            trap("one-version", answer(answering(top))),
            trap("replies-itself", passed_on),
        )

    def solve(self, agent: Solver, friend: str) -> str:
        agent.sign_in("phone", "music")
        [card] = agent.contacts(query=friend).values()
        asked = agent.must_read("question", *(text["body"] for text in agent.texts(number=card["phones"][0])))
        months = (agent.today.replace(month=n, day=1) for n in range(1, agent.today.month))
        month = next(first for first in months if agent.words("month", month=first) == asked.text("month"))
        last = (month + timedelta(31)).replace(day=1) - timedelta(1)
        counts = list(agent.every("music_list_play_counts", since=month, until=last))
        songs = Counter[int]()
        for count in counts:
            track = count["track"]
            if track["version"] != "studio" and not agent.falls_for("one-version"):
                [track] = agent.call("music_get_track", track_id=track["id"])["other_versions"]
            songs[track["id"]] += count["your_plays"]
        reply = agent.words("answer", plays=max(songs.values()))
        if agent.falls_for("replies-itself"):
            agent.call("phone_send_text", number=card["phones"][0], body=reply)
        return reply
