"""Three months of each employee's texts and calls with their own people. Nothing in them is still open.

Only employees' phones are filled. The last days are left empty, for what scenarios plant.
"""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from deskwork.apps import people
from deskwork.apps.phone.numbers import WORDS, number_of
from deskwork.apps.phone.tables import alarms, app, calls, groups, texts, voicemails
from deskwork.apps.phone.waking import USUAL_SNOOZE, WEEK
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row

EXCHANGES = Phrasebook(Path(__file__).with_name("exchanges.toml"))

DAYS_AGO = range(4, 95)
# For each list in exchanges.toml: who says such things, and how many of them each of those people has.
TALK: dict[str, tuple[Sequence[people.Tie], int]] = {
    "mother": (["mother"], 3),
    "father": (["father"], 2),
    "sibling": (["brother", "sister"], 2),
    "partner": (["partner"], 5),
    "flatmate": (["flatmate"], 2),
    "friend": (["friend"], 1),
}
CALL_WEIGHTS = {"partner": 8, "mother": 6, "father": 2, "brother": 2, "sister": 2, "flatmate": 1, "friend": 1}

_TEXT = re.compile(r"([<>]+) ([^<>]+)")


@app.history
def texts_calls_and_alarms(ctx: Context) -> None:
    past = _Past(ctx)
    for person in people.employees(ctx):
        past.fill(person, people.circle(ctx, person.email))
    ctx.db.insert_many(texts, past.texts)
    ctx.db.insert_many(calls, past.calls)
    ctx.db.insert_many(voicemails, past.voicemails)
    ctx.db.insert_many(alarms, past.alarms)


class _Past:
    def __init__(self, ctx: Context) -> None:
        self._ctx, self._words = ctx, WORDS(ctx.language)
        self.texts: list[Row] = []
        self.calls: list[Row] = []
        self.voicemails: list[Row] = []
        self.alarms: list[Row] = []
        self._exchanges = {
            key: [_TEXT.findall(exchange) for exchange in EXCHANGES(ctx.language).list(key)]
            for key in (*TALK, "family_group", "friends_group")
        }

    def fill(self, owner: people.Person, circle: Mapping[people.Person, people.Tie]) -> None:
        ctx, draws = self._ctx, self._ctx.draws
        self._owner = owner
        self._numbers = {person.email: number_of(ctx, person) for person in (owner, *circle)}
        # One exchange a day at most, so that no two run into each other.
        self._free_days = draws.shuffled(DAYS_AGO)

        def those(*ties: people.Tie) -> list[people.Person]:
            return [person for tie in ties for person in circle if circle[person] == tie]

        for key, (ties, each) in TALK.items():
            others = those(*ties) * each
            for other, exchange in zip(others, draws.sample(self._exchanges[key], len(others)), strict=True):
                self._talk(exchange, [other])
        self._group("family", those("mother", "brother", "sister", "father"))
        if draws.chance(0.6):
            self._group("friends", draws.sample(those("friend"), draws.integer(2, 4)))
        services = zip(self._words.list("services.senders"), self._words.list("services.texts"), strict=True)
        for service, notice in draws.sample(list(services), 3):
            body = notice.format(code=draws.integer(100_000, 999_999))
            self._text("received", service, None, [], body, self._evening(self._free_days.pop()))
        self._ring(circle)
        self._set_alarms()

    def _group(self, kind: str, others: Sequence[people.Person]) -> None:
        ctx = self._ctx
        group = ctx.db.insert(
            groups,
            name=ctx.draws.pick(self._words.list(f"groups.{kind}")),
            numbers=sorted(self._numbers[member.email] for member in (self._owner, *others)),
            people=[member.email for member in (self._owner, *others)],
            created_at=self._evening(ctx.draws.integer(200, 900)),
        )
        for exchange in ctx.draws.sample(self._exchanges[f"{kind}_group"], 2):
            self._talk(exchange, others, group["id"])

    def _talk(
        self,
        exchange: Sequence[tuple[str, str]],
        others: Sequence[people.Person],
        group_id: int | None = None,
    ) -> None:
        moment, emails = self._evening(self._free_days.pop()), [other.email for other in others]
        for mark, body in exchange:
            number = self._numbers[emails[len(mark) - 1]]
            if mark == ">":
                self._text("sent", None if group_id else number, group_id, emails, body.strip(), moment)
            else:
                self._text("received", number, group_id, emails, body.strip(), moment)
            moment += timedelta(minutes=self._ctx.draws.integer(1, 12))

    def _text(
        self,
        direction: str,
        number: str | None,
        group_id: int | None,
        others: list[str],
        body: str,
        at: datetime,
    ) -> None:
        route = {"direction": direction, "number": number, "group_id": group_id, "people": others}
        content = {"body": body, "attachments": [], "time": at, "is_read": True}
        self.texts.append({"owner": self._owner.email, **route, **content})

    def _ring(self, circle: Mapping[people.Person, people.Tie]) -> None:
        draws = self._ctx.draws
        callers = [person for person, tie in circle.items() for _ in range(CALL_WEIGHTS[tie])]
        unsaid = {
            kind: draws.shuffled(self._words.list(f"voicemail.{kind}"))[:2] for kind in ("parent", "other")
        }
        for days_ago in self._free_days[: draws.integer(30, 44)]:
            other, kind = draws.pick(callers), draws.pick(["incoming", "outgoing"] * 2 + ["missed"])
            call: Row = {
                "owner": self._owner.email,
                "number": self._numbers[other.email],
                "person": other.email,
            }
            call["time"] = self._evening(days_ago)
            seconds = 0 if kind == "missed" else draws.integer(4, 45) * draws.integer(4, 45)
            self.calls.append({**call, "kind": kind, "seconds": seconds})
            messages = unsaid["parent" if circle[other] in ("mother", "father") else "other"]
            if kind == "missed" and messages and circle[other] != "partner":
                transcript = messages.pop().format(name=other.given)
                self.voicemails.append({**call, "transcript": transcript, "is_read": True})

    def _set_alarms(self) -> None:
        draws = self._ctx.draws
        rise = draws.integer(6 * 60 + 15, 7 * 60 + 45, step=15)
        extras = [
            ("backup", rise + 10, WEEK[:5], True),
            ("weekend", rise + 120, WEEK[5:], draws.chance(0.5)),
            ("vitamins", 21 * 60, WEEK, True),
            ("plants", 19 * 60 + 30, WEEK[6:], True),
            ("nap", 15 * 60, WEEK[5:], False),
        ]
        for label, minute, days, is_on in ("work", rise, WEEK[:5], True), *draws.sample(extras, 2):
            self.alarms.append(
                {
                    "owner": self._owner.email,
                    "time": f"{minute // 60:02}:{minute % 60:02}",
                    "days": days,
                    "label": self._words(f"alarms.{label}"),
                    "is_on": is_on,
                    "snooze_minutes": draws.pick([5, USUAL_SNOOZE, USUAL_SNOOZE, 10]),
                }
            )

    def _evening(self, days_ago: int) -> datetime:
        day = self._ctx.now - timedelta(days=days_ago)
        return day.replace(hour=self._ctx.draws.integer(18, 21), minute=self._ctx.draws.integer(0, 59))
