"""The departments' shared folders and each employee's own. All of it is text, whose bytes never vary."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from pathlib import Path

from deskwork.apps import hr, people
from deskwork.apps.drive.stocking import Draft, Stock
from deskwork.apps.drive.tables import ALL_STAFF, administrators, app
from deskwork.apps.people import Person
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row

PAPERS = Phrasebook(Path(__file__).with_name("papers.toml"))

WEEKS, MONTHS = 22, 12
# The range in pounds of each of `household.lines` in papers.toml.
HOUSEHOLD = ((180, 420), (60, 160), (40, 180), (20, 55), (30, 150), (50, 400))


@app.history
def folders_and_papers(ctx: Context) -> None:
    past = _Past(ctx)
    departments = ctx.db.all(people.departments.where())
    for department in departments:
        past.department(department, people.employees(ctx, department["key"]))
    past.templates(people.employees(ctx, "hr")[0])
    past.partners(people.employees(ctx, "operations")[0], people.outsiders(ctx))
    for person in people.employees(ctx):
        past.work_papers(person)
        past.private_papers(person)
    past.stock.save()

    head, *engineers = people.employees(ctx, "engineering")
    for person in [head, *(one for one in engineers if one.title == past.words("administrator"))]:
        ctx.db.insert(administrators, email=person.email, since=past.opened(person).date())


class _Past:
    def __init__(self, ctx: Context) -> None:
        self.ctx, self.draws, self.words, self.stock = ctx, ctx.draws, PAPERS(ctx.language), Stock(ctx)
        self.hired: dict[str, date] = {
            row["email"]: row["hired_on"] for row in ctx.db.all(hr.employees.where())
        }

    def opened(self, person: Person) -> datetime:
        """When they got their drive."""
        day = max(self.hired[person.email], self.ctx.today - timedelta(days=560))
        return datetime.combine(day, time(9), self.ctx.language.zone)

    def department(self, department: Row, team: Sequence[Person]) -> None:
        head, start = team[0].email, self.opened(team[0])
        top = self.stock.folder(department["name"], None, head, start)
        self.stock.share(top, department["key"], "editor")
        projects = self.words.list(f"projects.{department['key']}")
        minutes = self.stock.folder(self.words("minutes.folder"), top, head, start)
        monday = self.ctx.today - timedelta(days=self.ctx.today.weekday())
        for week in range(WEEKS, 0, -1):
            day = monday - timedelta(weeks=week, days=-1)
            if present := [person for person in team if self.hired[person.email] < day]:
                self._minutes(minutes, department, present, projects, day)
        hours = self.stock.folder(self.words("hours.folder"), top, head, start)
        month = self.ctx.today.replace(day=1)
        for _ in range(MONTHS):
            written, month = (
                self._during(month + timedelta(days=2)),
                (month - timedelta(days=1)).replace(day=1),
            )
            if written > start:
                lines = [f"{month:%Y-%m},{name},{self.draws.integer(3, 14) * len(team)}" for name in projects]
                text = "\n".join([self.words("hours.header"), *lines, ""])
                self.stock.file(
                    self.words("hours.name", month=f"{month:%Y-%m}"), hours, [(head, written, text)]
                )

    def templates(self, keeper: Person) -> None:
        folder = self.stock.folder(self.words("templates.folder"), None, keeper.email, self.opened(keeper))
        self.stock.share(folder, ALL_STAFF, "viewer")
        for index, name in enumerate(self.words.list("templates.names")):
            text = self.words("templates.texts", index)
            self.stock.file(name, folder, [(keeper.email, self._some_time(keeper), f"{text}\n")])

    def partners(self, keeper: Person, outsiders: Sequence[Person]) -> None:
        start = self.opened(keeper)
        top = self.stock.folder(self.words("partners.folder"), None, keeper.email, start)
        for firm, contact in {person.organisation: person for person in outsiders}.items():
            folder = self.stock.folder(firm, top, keeper.email, start)
            self.stock.share(folder, contact.email, "viewer")
            text = self.words("partners.text", firm=firm, ours=keeper, theirs=contact)
            self.stock.file(
                self.words("partners.name"), folder, [(keeper.email, self._some_time(keeper), text)]
            )

    def work_papers(self, person: Person) -> None:
        folder = self.stock.folder(self.words("work"), None, person.email, self.opened(person))
        projects = self.words.list(f"projects.{person.department}")
        own = self.draws.sample(projects, 3)
        goals = self._drafts(person, self.words("goals.title", who=person), self._points("goals.points", own))
        file = self.stock.file(self.words("goals.name"), folder, goals)
        if person.manager:
            self.stock.share(file, person.manager, "commenter")
            if self.draws.chance(0.6):
                when = goals[-1][1] + timedelta(minutes=50)
                self.stock.comment(
                    file, person.manager, when, self.draws.pick(self.words.list("goals.comments"))
                )
        for weeks in sorted(self.draws.sample(range(1, WEEKS), 4), reverse=True):
            day = self.ctx.today - timedelta(weeks=weeks, days=self.draws.integer(-2, 2))
            if day > self.hired[person.email]:
                points = self._points("notes.points", self.draws.sample(projects, 3))
                text = _page(self.words("notes.title", day=day), points)
                name = self.words("notes.name", day=day.isoformat())
                self.stock.file(name, folder, [(person.email, self._during(day), text)])

    def private_papers(self, person: Person) -> None:
        folder = self.stock.folder(self.words("private"), None, person.email, self.opened(person))
        for topic in self.draws.sample(("packing", "doctor", "repairs", "career", "presents", "move"), 3):
            title, points = self.words(f"{topic}.title"), self.words.list(f"{topic}.points")
            drafts = self._drafts(person, title, self.draws.sample(points, 4))
            self.stock.file(f"{title}.md", folder, drafts[-self.draws.integer(1, 2) :])
        lines = [
            f"{name},{self.draws.integer(*pounds, step=5) * self.ctx.language.price_level}"
            for name, pounds in zip(self.words.list("household.lines"), HOUSEHOLD, strict=True)
        ]
        text = "\n".join([self.words("household.header"), *lines, ""])
        self.stock.file(self.words("household.name"), folder, [(person.email, self._some_time(person), text)])

    def _minutes(
        self, folder: Row, department: Row, team: Sequence[Person], projects: Sequence[str], day: date
    ) -> None:
        writer, reader, when = self.draws.pick(team), self.draws.pick(team), self._during(day)
        title = self.words("minutes.title", team=department["name"], day=day)
        points = self._points("minutes.points", self.draws.sample(projects, 4))
        drafts = [(writer.email, when, _page(title, points[:-1]))]
        if reader != writer and self.draws.chance(0.4):
            drafts.append((reader.email, when + timedelta(minutes=40), _page(title, points)))
        file = self.stock.file(self.words("minutes.name", day=day.isoformat()), folder, drafts)
        if drafts[1:]:
            self.stock.comment(file, *drafts[1][:2], self.draws.pick(self.words.list("minutes.comments")))

    def _points(self, key: str, projects: Sequence[str]) -> list[str]:
        patterns = self.draws.sample(self.words.list(key), len(projects))
        return [pattern.format(project=project) for pattern, project in zip(patterns, projects, strict=True)]

    def _drafts(self, person: Person, title: str, points: Sequence[str]) -> list[Draft]:
        """A list, and the same with its last point added."""
        first = self._some_time(person)
        later = first + timedelta(minutes=self.draws.integer(10, 120))
        return [(person.email, first, _page(title, points[:-1])), (person.email, later, _page(title, points))]

    def _some_time(self, person: Person) -> datetime:
        """On a working day of this year, since they joined."""
        first = max(self.opened(person).date(), self.ctx.today.replace(month=1, day=12))
        day = first + timedelta(days=self.draws.integer(0, max(0, (self.ctx.today - first).days - 1)))
        return self._during(max(first, day - timedelta(days=max(0, day.weekday() - 4))))

    def _during(self, day: date) -> datetime:
        clock = time(self.draws.integer(10, 15), self.draws.integer(0, 59))
        return datetime.combine(day, clock, self.ctx.language.zone)


def _page(title: str, points: Sequence[str]) -> str:
    return f"# {title}\n\n" + "".join(f"- {point}\n" for point in points)
