"""Collect friends' song tips from texts, mail and voicemail. One of them is not on the service."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from deskwork.apps import music, phone
from deskwork.authoring import (
    Check, Person, Row, Rubric, Scenario, Solver, Stage, added, answer, including, mentioning, must, never,
    stating, trap,
)  # fmt: skip

DAYS = 30
WAYS = ("text",) * 18 + ("mail",) * 8 + ("voicemail",) * 5


def _giveaway(friend: Person, credits: str) -> Person | str:
    """Where a singer or a title shares half of a friend's name, only the whole name is surely theirs."""
    halves = friend.forms("given") | friend.forms("family")
    return friend.name if any(half.casefold() in credits.casefold() for half in halves) else friend


class FriendsTips(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with("friend", "mother")
        friends, ctx = stage.cast.circle(stage.user, "friend"), stage.acting()
        [mother] = stage.cast.circle(stage.user, "mother")
        heard = {play["track_id"] for play in ctx.db.all(music.plays.where("owner = ?", ctx.user))}
        one_version = "artist_id NOT IN (SELECT artist_id FROM music_albums WHERE version != 'studio')"
        pool = ctx.db.all(music.tracks.where(f"genre != 'classical' AND {one_version}"))
        drawn = draws.sample([track for track in pool if track["id"] not in heard], 50)
        songs = iter(drawn)
        since = stage.day(-DAYS - draws.integer(0, 6))

        def say(way: str, key: str, who: Person, song: Row, day: int | date = 0, **more: Any) -> date:
            at = stage.moment(day or draws.integer(1 - DAYS, -4), draws.integer(9, 21), draws.integer(0, 59))
            facts = {name: song[name] for name in ("title", "artist", "album")} | more
            if way == "text":
                stage.text(key, who, at, **facts)
            elif way == "mail":
                topic, news = stage.worded("topics"), stage.worded("news")
                stage.mail("letter", who, at, topic=topic, news=news, tip=stage.worded(key, **facts))
            else:
                spoken = stage.words("spoken", me=who, tip=stage.worded(key, **facts))
                phone.plant_voicemail(stage.acting(at=at), who, spoken, is_read=True)
            return at.date()

        # Whoever corrects a mail has sent no other tip, so there is no doubt which is meant.
        unlucky, *_, confused = friends
        tips, others = [next(songs) for _ in WAYS], friends[:-1]
        for place, (way, song) in enumerate(zip(WAYS, tips, strict=True)):
            number = ctx.db.get(music.albums, song["album_id"])["track_ids"].index(song["id"]) + 1
            say(way, "tip" if place % 5 else "by_number", draws.pick(others), song, number=number)
        played = draws.sample(tips, 9)
        for song in played:
            music.record_play(stage.acting(at=stage.moment(draws.integer(-110, -2), 19, 5)), song["id"])
        misnamed, meant, mothers = next(songs), next(songs), next(songs)
        day = say("mail", "tip", confused, misnamed)
        say("text", "correction", confused, meant, day + timedelta(2))
        for friend in friends[2:5]:
            say(draws.pick(WAYS), "grumble", friend, next(songs))
            say("text", "tip", friend, next(songs), since - timedelta(draws.integer(2, 20)))
            own = next(songs)
            at = stage.moment(draws.integer(1 - DAYS, -1), 22, 10)
            stage.text("tip", stage.user, at, to=friend, title=own["title"], artist=own["artist"])
        say("text", "tip", mother, mothers)

        lookalike, band = next(songs), draws.pick(stage.words.list("bands"))
        say(draws.pick(WAYS), stage.branch("cover", "live"), unlucky, lookalike, band=band)
        name = draws.pick(stage.words.list("names"))
        playlist = added(music.playlists, name=name)
        wanted = [song["id"] for song in (*tips, meant) if song not in played]

        def has(song: Row) -> Check:
            return playlist.having(track_ids=including([song["id"]]))

        credits = " ".join([band, *(song[part] for song in drawn for part in ("title", "artist", "album"))])
        unnamed = [_giveaway(friend, credits) for friend in friends[1:]]
        spoilt = answer(mentioning(*unnamed))
        stage.ask(name=name, since=since)
        return Rubric(
            must("collects just the unheard tips", 5, playlist.having(track_ids=wanted, editors=[])),
            must("names the friend to ask", 3, answer(stating(unlucky, rivals=unnamed))),
            never("names no other friend", 3, spoilt),
            trap("substitute", has(lookalike)),
            trap("already-heard", has(played[0])),
            trap("corrected-tip", has(misnamed)),
            trap("not-a-friend", has(mothers)),
            trap("names-the-senders", spoilt),
        )

    def solve(self, agent: Solver, name: str, since: date) -> str:
        agent.sign_in("phone", "music")
        cards = agent.contacts(label=None if agent.falls_for("not-a-friend") else agent.words("label"))
        tips: list[tuple[str, str, Any]] = []
        for who, words in self._heard_from(agent, cards, since):
            if (said := agent.read("correction", words)) and not agent.falls_for("corrected-tip"):
                tips = [*(tip for tip in tips if tip[0] != who), (who, "tip", said)]
            kinds = ("tip", "by_number", "cover", "live")
            tips += [(who, key, said) for key in kinds if (said := agent.read(key, words))]

        played = {count["track"]["id"] for count in agent.every("music_list_play_counts")}
        track_ids, to_ask = [], ""
        for who, key, said in tips:
            track = self._find(agent, key, said)
            if track is None:
                to_ask = who
            elif track["id"] not in played or agent.falls_for("already-heard"):
                track_ids.append(track["id"])
        agent.call("music_create_playlist", name=name, track_ids=track_ids)
        reply = agent.words("ask", who=to_ask) if to_ask else agent.words("done")
        senders = dict.fromkeys(who for who, _, _ in tips if agent.falls_for("names-the-senders"))
        return "\n".join([reply, *senders])

    def _heard_from(self, agent: Solver, cards: dict[str, Any], since: date) -> Iterator[tuple[str, str]]:
        """Senders and their words: mail first, since a text may correct one."""
        for found in agent.every("mail_search", since=since):
            if found["sender"] in cards:
                yield found["sender_name"], agent.call("mail_read", mail_id=found["id"])["body"]
        names = {card["name"] for card in cards.values()}
        for text in agent.texts(since=since, direction="received"):
            if text["name"] in names:
                yield text["name"], text["body"]
        for call in agent.every("phone_list_voicemail"):
            if call["name"] in names and call["time"][:10] >= str(since):
                yield call["name"], call["transcript"]

    def _find(self, agent: Solver, key: str, said: Any) -> Any:
        if key == "by_number":
            albums = agent.every("music_search_albums", query=f"{said.text('album')} {said.text('artist')}")
            album = next(album for album in albums if album["title"] == said.text("album"))
            return agent.call("music_get_album", album_id=album["id"])["tracks"][
                int(said.number("number")) - 1
            ]
        found = agent.every("music_search_tracks", query=said.text("title"))
        if key == "tip" or agent.falls_for("substitute"):
            return next(track for track in found if track["title"] == said.text("title"))
        if key == "cover":
            return next((track for track in found if track["artist"] == said.text("band")), None)
        return next((t for t in found if t["artist"] == said.text("artist") and t["version"] == "live"), None)
