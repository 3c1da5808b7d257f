"""Twelve weeks of the departments' projects and everyone's own lists. Nothing is overdue."""

from datetime import date, timedelta
from functools import cache
from pathlib import Path

from deskwork.apps import people
from deskwork.apps.todo.access import WORDS
from deskwork.apps.todo.drafting import DAYS, Draft, inside
from deskwork.apps.todo.tables import app
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row

LISTS = Phrasebook(Path(__file__).with_name("lists.toml"))

# In the order of the titles in lists.toml.
ROUTINES = ("weekly", "weekly", "fortnightly", "monthly")
CHORES = ("weekly",) * 6 + ("fortnightly",) * 3 + ("monthly",) * 3
# How many days back a series began, so that two or three of its tasks are done.
LOOK_BACK = {"weekly": (14, 20), "fortnightly": (15, 27), "monthly": (35, 60)}


@app.history
def projects_and_lists(ctx: Context) -> None:
    writer = _Writer(ctx)
    for department in ctx.db.all(people.departments.where()):
        team = people.employees(ctx, department["key"])
        writer.department(department, [person.email for person in team])
        for person in team:
            writer.own_lists(person, [other for other in team if other != person])
            writer.shared_lists(person)
    writer.draft.save()


class _Writer:
    def __init__(self, ctx: Context) -> None:
        self.draft = Draft(ctx)
        self._ctx, self._draws = ctx, ctx.draws
        self._list = cache(LISTS(ctx.language).list)
        self._word = cache(LISTS(ctx.language))
        self._inbox = WORDS(ctx.language)("inbox")

    def department(self, department: Row, team: list[str]) -> None:
        key, draft = department["key"], self.draft
        name, description, *titles = self._list(f"departments.{key}.project")
        project = draft.project(name, team, description)
        stages = [draft.section(project, stage) for stage in self._list("work.stages")]
        # The titles are in the order of the work, and the first half is behind us.
        for number, title in enumerate(titles):
            weeks = number - len(titles) // 2
            due = self._workday(weeks * 7 + 1, weeks * 7 + 4)
            assignee, stage = self._draws.pick(team[1:]), stages[number * len(stages) // len(titles)]
            task = draft.task(project, title, due, weeks < 0, assignee=assignee, **inside(stage))
            if self._draws.chance(0.35):
                for step in self._draws.pick(self._list("work.steps")).split(" / "):
                    draft.subtask(project, task, step)
            if self._draws.chance(0.6):
                remark, reply = self._draws.pick(self._list("work.remarks")).split(" / ")
                draft.comment(task, team[0], remark, self._draws.integer(1, 10))
                draft.comment(task, assignee, reply, self._draws.integer(15, 90))

        routines = draft.project(self._word("work.routines", department=department["name"]), team)
        for title, repeat in zip(self._list(f"departments.{key}.routines"), ROUTINES, strict=True):
            # A month from these days is a working day in May and in June.
            first = (
                date(2026, 4, self._draws.pick([15, 22])) if repeat == "monthly" else self._workday(-56, -45)
            )
            draft.series(routines, title, repeat, first, assignee=self._draws.pick(team[1:]))

    def own_lists(self, person: people.Person, colleagues: list[people.Person]) -> None:
        draft, draws = self.draft, self._draws
        inbox = draft.project(self._inbox, [person.email], inbox=True)
        for title in draws.sample(self._list("inbox"), 5):
            draft.task(inbox, title, None, draws.chance(0.4))

        work = draft.project(self._word("work.own"), [person.email])
        for title in draws.sample(self._list("work.titles"), 15):
            done = draws.chance(0.65)
            due = self._workday(14 - DAYS, -1) if done else self._workday(3, 24)
            labels = [draws.pick(self._list("work.labels"))] if draws.chance(0.3) else []
            draft.task(work, title.format(who=draws.pick(colleagues)), due, done, labels=labels)

        personal = draft.project(self._word("personal.name"), [person.email])
        for kind in ("errands", "calls", "online"):
            for entry in draws.sample(self._list(f"personal.{kind}"), 4):
                title, _, description = entry.partition(" / ")
                done, labels = draws.chance(0.55), [self._word(f"personal.labels.{kind}")]
                day = self._day(*(14 - DAYS, -1) if done else (1, 40)) if draws.chance(0.6) else None
                draft.task(personal, title, day, done, description=description, labels=labels)

    def shared_lists(self, person: people.Person) -> None:
        draft, draws, circle = self.draft, self._draws, people.circle(self._ctx, person.email)

        def those(*ties: str) -> list[str]:
            return [other.email for other, tie in circle.items() if tie in ties]

        household = [person.email, *those("partner", "flatmate")]
        home = draft.project(self._word("home.name"), household)
        chores = list(zip(self._list("home.chores"), CHORES, strict=True))
        for number, (title, repeat) in enumerate(draws.sample(chores, len(household) + 2)):
            assignee = household[number % len(household)] if len(household) > 1 else None
            first = self._ctx.today - timedelta(draws.integer(*LOOK_BACK[repeat]))
            draft.series(home, title, repeat, first, assignee=assignee)

        shopping = draft.project(self._word("shopping.name"), household)
        for kind in ("food", "household"):
            name, *titles = self._list(f"shopping.{kind}")
            section = draft.section(shopping, name)
            for title in draws.sample(titles, 5):
                adder = draws.pick(household)
                draft.task(shopping, title, None, draws.chance(0.5), created_by=adder, **inside(section))

        if draws.chance(0.5):
            self._plan("family", [person.email, *those("brother", "sister")])
        if draws.chance(0.4):
            self._plan("friends", [person.email, *draws.sample(those("friend"), 3)])

    def _plan(self, kind: str, members: list[str]) -> None:
        name, *titles = self._draws.pick(self._list(f"plans.{kind}")).split(" / ")
        project, behind = self.draft.project(name, members), self._draws.integer(1, len(titles) - 2)
        for number, title in enumerate(titles):
            weeks, assignee = number - behind, self._draws.pick(members)
            due = self._day(weeks * 7 + 1, weeks * 7 + 6)
            task = self.draft.task(project, title, due, weeks < 0, assignee=assignee)
            if assignee != members[0] and self._draws.chance(0.3):
                self.draft.comment(task, assignee, self._draws.pick(self._list("plans.replies")), 40)

    def _day(self, earliest: int, latest: int) -> date:
        return self._ctx.today + timedelta(self._draws.integer(earliest, latest))

    def _workday(self, earliest: int, latest: int) -> date:
        day = self._day(earliest, latest)
        return day - timedelta(max(0, day.weekday() - 4))
