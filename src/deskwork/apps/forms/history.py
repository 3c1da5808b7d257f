"""Past surveys and sign-ups. All are closed, so that none waits for the user."""

from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta
from pathlib import Path

from deskwork.apps import hr, people
from deskwork.apps.forms.questions import Kind, Question, Value
from deskwork.apps.forms.tables import app, forms, responses
from deskwork.apps.people import Person
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row

SURVEYS = Phrasebook(Path(__file__).with_name("surveys.toml"))

MONTHS, WEEKS = 24, 60
# In the order of each table's questions in surveys.toml. The first question is required.
KINDS: dict[str, tuple[Kind, ...]] = {
    "pulse": ("scale", "choice", "text"),
    "tools": ("scale", "choices", "text"),
    "meeting": ("scale", "choice", "text"),
    "talk": ("choice", "text"),
    "party": ("choice", "number", "text"),
}
MARKS = {1: 1, 2: 3, 3: 8, 4: 14, 5: 7}


@app.history
def surveys_and_sign_ups(ctx: Context) -> None:
    past, staff = _Past(ctx), people.employees(ctx)
    keeper, organiser = people.employees(ctx, "hr")[:2]
    engineer, assistant = people.employees(ctx, "engineering")[0], people.employees(ctx, "management")[-1]
    month = ctx.today.replace(day=1)
    for _ in range(MONTHS):
        month = (month - timedelta(days=1)).replace(day=1)
        monday = month + timedelta(days=7 + -month.weekday() % 7)
        past.run("pulse", keeper, staff, monday, 0.75, past.opinion, anonymous=True)
        if month.month % 3 == 1:
            past.run(
                "meeting", assistant, staff, monday + timedelta(days=7), 0.6, past.opinion, anonymous=True
            )
        if month.month in (3, 9):
            past.run("tools", engineer, staff, monday, 0.7, past.opinion)
        if month.month == 11:
            past.run("party", organiser, staff, monday, 0.9, past.party)
    for week, topic in zip(range(WEEKS, 0, -1), past.topics(), strict=False):
        monday = ctx.today - timedelta(weeks=week, days=ctx.today.weekday())
        past.run("talk", organiser, staff, monday, 0.55, past.talk, topic=topic)
    ctx.db.insert_many(responses, past.responses)


class _Past:
    def __init__(self, ctx: Context) -> None:
        self.ctx, self.draws, self.words = ctx, ctx.draws, SURVEYS(ctx.language)
        self.hired = {row["email"]: row["hired_on"] for row in ctx.db.all(hr.employees.where())}
        self.responses: list[Row] = []
        self._lists: dict[str, list[str]] = {}

    def topics(self) -> list[str]:
        """Talks come round again, in the same order."""
        return self.draws.shuffled(self.words.list("talk.topics")) * WEEKS

    def run(
        self,
        key: str,
        owner: Person,
        staff: Sequence[Person],
        monday: date,
        turnout: float,
        answering: Callable[[str], Sequence[Value | None]],
        *,
        anonymous: bool = False,
        topic: str = "",
    ) -> None:
        """A form that is open from a Monday to the Wednesday."""
        if self.hired[owner.email] > monday:
            return
        start = datetime.combine(monday, time(9), self.ctx.language.zone)
        audience = [person.email for person in staff if self.hired[person.email] <= monday]
        form = self.ctx.db.insert(
            forms,
            owner=owner.email,
            status="closed",
            title=self.words(f"{key}.title", day=monday, thursday=monday + timedelta(days=3), topic=topic),
            description=self.words(f"{key}.description"),
            questions=self._questions(key),
            is_anonymous=anonymous,
            audience=audience,
            closes_on=monday + timedelta(days=2),
            created_at=start,
        )
        for email in audience:
            if self.draws.chance(turnout):
                answers = {str(n): value for n, value in enumerate(answering(key), 1) if value is not None}
                delay = timedelta(days=self.draws.pick((0, 0, 0, 1, 2)), minutes=self.draws.integer(5, 520))
                self.responses.append(
                    {"form_id": form["id"], "respondent": email, "answers": answers, "time": start + delay}
                )

    def opinion(self, key: str) -> list[Value | None]:
        """A mark, a choice, and at times a comment that goes with the mark."""
        mark, options = self.draws.weighted(MARKS), self._list(f"{key}.options")
        choice: Value = self.draws.pick(options)
        if KINDS[key][1] == "choices":
            choice = [option for option in options if option == choice or self.draws.chance(0.2)]
        remarks = [self._perhaps(f"{key}.{'praise' if mark > 3 else 'complaints'}", 0.3)]
        remarks.append(self._perhaps(f"{key}.wishes", 0.15))
        joint = "" if self.ctx.language.code == "zh" else " "
        return [mark, choice, joint.join(filter(None, remarks)) or None]

    def talk(self, key: str) -> list[Value | None]:
        index = self.draws.pick((0, 0, 1, 1, 2))
        return [
            self._list(f"{key}.options")[index],
            self._perhaps(f"{key}.remarks", 0.1) if index < 2 else None,
        ]

    def party(self, key: str) -> list[Value | None]:
        yes, no = self._list(f"{key}.options")
        if self.draws.chance(0.2):
            return [no]
        return [yes, self.draws.integer(0, 1), self._perhaps(f"{key}.remarks", 0.2)]

    def _questions(self, key: str) -> list[Row]:
        options = self._list(f"{key}.options")
        return [
            Question(
                text=text,
                kind=kind,
                required=index == 0,
                options=options if kind in ("choice", "choices") else (),
                **{"low": 0, "high": 1} if kind == "number" else {},
            ).stored()
            for index, (text, kind) in enumerate(zip(self._list(f"{key}.questions"), KINDS[key], strict=True))
        ]

    def _perhaps(self, key: str, chance: float) -> str | None:
        return self.draws.pick(self._list(key)) if self.draws.chance(chance) else None

    def _list(self, key: str) -> list[str]:
        if key not in self._lists:
            self._lists[key] = self.words.list(key)
        return self._lists[key]
