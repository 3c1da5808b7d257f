"""Twelve weeks of small talk and routine questions, all of it read. Nobody writes while on leave."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from itertools import cycle
from pathlib import Path

from deskwork.apps import hr, people
from deskwork.apps.chat.tables import app, channels, members, messages, reactions, statuses
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))
CHANNEL_TALK = Phrasebook(Path(__file__).with_name("channel_talk.toml"))
DIRECT_TALK = Phrasebook(Path(__file__).with_name("direct_talk.toml"))

DAYS = 84
"""Everyone on the staff was hired before this."""
PRIVATE = ("management", "finance", "hr", "legal", "heads")

Team = Sequence[people.Person]


def standing_channel(ctx: Context, key: str) -> Row:
    """For scenarios: `general`, `random`, `help` or `heads`, or the channel of a department or an office."""
    return ctx.db.all(channels.where("name = ?", WORDS(ctx.language)(f"channels.{key}", 0)))[0]


@app.history
def channels_and_conversations(ctx: Context) -> None:
    staff, draws, past = people.employees(ctx), ctx.draws, _Past(ctx)
    teams = {row["key"]: people.employees(ctx, row["key"]) for row in ctx.db.all(people.departments.where())}
    past.channel("general", staff, askers=[*teams["hr"], teams["operations"][0]])
    past.channel("random", [person for person in staff if draws.chance(0.6)])
    past.channel("help", [*teams["engineering"], *staff[:15], *staff[-15:]], 2, helpers=teams["engineering"])
    past.channel("heads", [team[0] for team in teams.values()])
    for office in ctx.db.all(people.offices.where()):
        past.channel(office["key"], [p for p in staff if p.office == office["key"]], 2, talk="office")
    for key, team in teams.items():
        past.channel(key, team, 1 + len(team) // 5)

    places = {person.email: place for place, person in enumerate(staff)}
    pairs: dict[tuple[int, ...], None] = {}
    for person in staff:
        team = teams[str(person.department)]
        for other in (team[0], *map(draws.pick, (team, team, team, staff, staff))):
            if other != person:
                pairs[tuple(sorted((places[person.email], places[other.email])))] = None
    for pair in pairs:
        past.direct([staff[place] for place in pair], "anyone", draws.integer(3, 7))
    for team in teams.values():
        if len(team) > 3:
            past.direct(sorted(draws.sample(team, 3), key=team.index), "group", 4)
    past.save()

    texts = WORDS(ctx.language).list("statuses")
    ctx.db.insert_many(
        statuses,
        ({"person": p.email, "text": draws.pick(texts) if draws.chance(0.15) else ""} for p in staff),
    )


class _Past:
    """Rows are gathered with their channel, message or thread beside them, and get its id when saved."""

    def __init__(self, ctx: Context) -> None:
        self._ctx, self._draws, self._words = ctx, ctx.draws, WORDS(ctx.language)
        self._blanks = {name: self._words.list(f"blanks.{name}") for name in ("item", "day", "file", "place")}
        days = (ctx.today - timedelta(back) for back in range(DAYS, 0, -1))
        self._days = [day for day in days if day.weekday() < 5]
        self._away = {
            (row["employee"], row["first_day"] + timedelta(offset))
            for row in ctx.db.all(hr.leave.where("status = 'approved'"))
            for offset in range((row["last_day"] - row["first_day"]).days + 1)
        }
        self._channels: list[tuple[Row, list[str], list[list[Row]]]] = []

    def channel(
        self, key: str, team: Team, rounds: int = 1, *, talk: str = "", askers: Team = (), helpers: Team = ()
    ) -> None:
        """The first of the team owns it. Each of its conversations takes place up to `rounds` times."""
        name, topic = self._words.list(f"channels.{key}")
        scripts = self._draws.shuffled(CHANNEL_TALK(self._ctx.language).list(talk or key))
        emails, talks = list(dict.fromkeys(person.email for person in team)), []
        askers = askers or [person for person in team if person not in helpers]
        for day, script in zip(sorted(self._draws.sample(self._days, rounds * len(scripts))), cycle(scripts)):
            first = self._draws.pick(askers)
            others = [p for p in helpers or team if p != first and (p.email, day) not in self._away]
            if others and (first.email, day) not in self._away:
                talks.append(self._talk(script, day, first, self._draws.pick(others), None))
        kind = "private" if key in PRIVATE else "public"
        self._channels.append(
            ({"kind": kind, "name": name, "topic": topic, "owner": emails[0]}, emails, talks)
        )

    def direct(self, group: Team, talk: str, count: int) -> None:
        words = DIRECT_TALK(self._ctx.language)
        scripts, emails, talks = words.list(talk), [person.email for person in group], []
        if len(group) == 2 and group[0].department == group[1].department:
            scripts += words.list("teammates")
        if len(group) == 2 and group[0].office == group[1].office:
            scripts += words.list("neighbours")
        for day, script in zip(
            self._draws.sample(self._days, count), self._draws.sample(scripts, count), strict=True
        ):
            if not any((email, day) in self._away for email in emails):
                first, second = self._draws.sample(group, 2)
                talks.append(self._talk(script, day, first, second, emails))
        if talks:
            self._channels.append(
                ({"kind": "direct", "name": None, "topic": "", "owner": None}, emails, talks)
            )

    def save(self) -> None:
        db, draws = self._ctx.db, self._draws
        opened = self._ctx.now - timedelta(DAYS + 1)
        rows = (
            channel | {"people": [] if channel["name"] else emails, "created_at": opened}
            for channel, emails, _ in self._channels
        )
        joined, threads = [], []
        for key, (channel, emails, talks) in zip(db.insert_many(channels, rows), self._channels, strict=True):
            where = {"channel_id": key, "channel": channel["name"]}
            last = max((talk[-1]["time"] for talk in talks), default=opened)
            joined += [
                where | {"person": email, "added_by": emails[0], "read_until": last} for email in emails
            ]
            threads += [([where | message for message in talk], emails) for talk in talks]
        db.insert_many(members, joined)

        openers = db.insert_many(messages, (talk[0] for talk, _ in threads))
        answers, reacted = [], []
        for key, (talk, emails) in zip(openers, threads, strict=True):
            in_thread = talk[0]["channel"] and draws.chance(0.7)
            answers += [message | {"thread_id": key if in_thread else None} for message in talk[1:]]
            if talk[0]["channel"]:
                fans = [
                    email for email in draws.sample(emails, min(3, len(emails))) if email != talk[0]["author"]
                ]
                emoji = "eyes" if len(talk) > 1 else "thumbs_up"
                chance = 0.15 if len(talk) > 1 else 0.9
                reacted += [
                    {"message_id": key, "person": fan, "emoji": emoji} for fan in fans if draws.chance(chance)
                ]
        for key, answer in zip(db.insert_many(messages, answers), answers, strict=True):
            if answer["to"] and draws.chance(0.2):
                reacted.append({"message_id": key, "person": answer["to"][0], "emoji": "thumbs_up"})
        db.insert_many(reactions, reacted)

    def _talk(
        self, script: str, day: date, first: people.Person, second: people.Person, group: list[str] | None
    ) -> list[Row]:
        draws, rows = self._draws, []
        blanks = {name: draws.pick(choices) for name, choices in self._blanks.items()} | {
            # Two or three working days on.
            "day": self._blanks["day"][(day.weekday() + draws.integer(2, 3)) % 5],
            "a": first,
            "b": second,
            "at": f"@{first.email.partition('@')[0]}",
            "few": draws.integer(2, 9),
            "many": draws.integer(12, 88),
            "hour": f"{draws.integer(14, 16)}:{draws.pick(['00', '30'])}",
        }
        # A script that names an hour of the afternoon is spoken before it.
        start = draws.integer(540, 720 if "{hour}" in script else 990)
        moment = datetime.combine(day, time(*divmod(start, 60)), self._ctx.now.tzinfo)
        for author, turn in zip(cycle((first, second)), script.split(" // ")):
            wording = draws.pick(turn.split(" ~ "))
            rows.append(
                {
                    "to": [email for email in group or () if email != author.email],
                    "author": author.email,
                    "author_name": author.name,
                    "text": wording.format_map(blanks),
                    "mentions": [first.email] if "{at}" in wording else [],
                    "time": moment,
                }
            )
            moment += timedelta(seconds=draws.integer(25, 600))
        return rows
