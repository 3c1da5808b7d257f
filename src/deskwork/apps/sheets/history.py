"""The trackers that the departments keep. Results are worked out here, so the engine is never started."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple

from deskwork.apps import drive, hr, people
from deskwork.apps.people import Person
from deskwork.apps.sheets.cells import Stored
from deskwork.apps.sheets.tables import COLUMNS, app, rows, tabs
from deskwork.documents.addresses import quote_sheet
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))

# In pounds, in the order of the lists in words.toml: a month's budget for each person, and prices.
BUDGET_PER_PERSON = (45, 30, 25, 15, 8, 12)
EQUIPMENT_PRICES = (950, 1250, 190, 310, 60, 110)
SUPPLY_PRICES = (24, 18, 6, 52, 9, 14, 21, 7)


class Worked(NamedTuple):
    """A formula, in which `{row}` is its own row, and what it comes to."""

    formula: str
    value: int


Cells = Sequence[Stored | Worked]


@app.history
def trackers(ctx: Context) -> None:
    past = _Past(ctx)
    for department in ctx.db.all(people.departments.where()):
        past.budget(department)
    past.keep("engineering", "equipment", {"equipment": past.equipment()})
    past.keep("support", "rota", {"rota": past.rota()})
    past.keep("marketing", "campaigns", {"campaigns": past.campaigns()})
    past.keep("finance", "close", {"close": past.close()})
    past.keep("operations", "supplies", {"supplies": past.supplies()})
    past.keep("operations", "checks", {"checks": past.checks()})


class _Past:
    def __init__(self, ctx: Context) -> None:
        self.ctx, self.draws, self.words = ctx, ctx.draws, WORDS(ctx.language)
        self.level = ctx.language.price_level
        self.hired = {row["email"]: row["hired_on"] for row in ctx.db.all(hr.employees.where())}
        self.absences: dict[str, list[Row]] = {}
        for table in (hr.leave, hr.trips):
            for absence in ctx.db.all(table.where("status IN ('approved', 'pending')")):
                self.absences.setdefault(absence["employee"], []).append(absence)

    def keep(
        self, department: str, key: str, content: Mapping[str, Iterator[Cells]], **blanks: object
    ) -> None:
        """`key` and the keys of `content` are tables in words.toml, for the spreadsheet and its tabs."""
        folder = drive.department_folder(self.ctx, department)
        ctx = self.ctx.as_user(folder["owner"]).at(folder["created_at"] + timedelta(days=1))
        item = drive.add_item(ctx, "spreadsheet", self.words(f"{key}.name", **blanks), folder["id"])
        edited = datetime.combine(self.ctx.today - timedelta(days=1), time(16, self.draws.integer(0, 59)))
        ctx.db.update(drive.items, item["id"], updated_at=ctx.local(edited))
        for tab_key, lines in content.items():
            tab = ctx.db.insert(tabs, spreadsheet_id=item["id"], name=self.words(f"{tab_key}.tab"))
            place = {"spreadsheet_id": item["id"], "tab_id": tab["id"], "tab": tab["name"]}
            listed = enumerate([self.words.list(f"{tab_key}.header"), *lines], 1)
            ctx.db.insert_many(rows, [place | _columns(number, cells) for number, cells in listed])

    def budget(self, department: Row) -> None:
        """Its months are this year's, and only those that are over have been spent in."""
        size, today = len(people.employees(self.ctx, department["key"])), self.ctx.today
        plans = [pounds * size * self.level for pounds in BUDGET_PER_PERSON]
        names, spent = self.words.list("budget.categories"), [0] * len(plans)
        months: list[Cells] = []
        for month in range(1, 13):
            for index, plan in enumerate(plans):
                percent = self.draws.integer(55, 100) if month < today.month else 0
                used = plan // self.level * percent // 100 * self.level
                spent[index] += used
                left = Worked("=C{row}-D{row}", plan - used)
                months.append([f"{today.year}-{month:02}", names[index], plan, used or "", left])
        source = quote_sheet(self.words("budget.tab"))
        totals: list[Cells] = [
            [
                name,
                Worked(f"=SUMIF({source}!B:B,A{{row}},{source}!C:C)", 12 * plan),
                Worked(f"=SUMIF({source}!B:B,A{{row}},{source}!D:D)", used),
                Worked("=B{row}-C{row}", 12 * plan - used),
            ]
            for name, plan, used in zip(names, plans, spent, strict=True)
        ]
        content = {"budget": iter(months), "totals": iter(totals)}
        self.keep(department["key"], "budget", content, team=department["name"])

    def equipment(self) -> Iterator[Cells]:
        names, tag = self.words.list("equipment.items"), 1000
        for person in people.employees(self.ctx):
            renewed = self.ctx.today - timedelta(weeks=self.draws.integer(4, 150))
            issued = str(max(self.hired[person.email], renewed))
            for kind in range(0, len(names), 2):
                model, tag = kind + self.draws.chance(0.35), tag + self.draws.integer(1, 3)
                price = EQUIPMENT_PRICES[model] * self.level
                yield [f"IT-{tag}", names[model], person.name, person.email, issued, price]

    def rota(self) -> Iterator[Cells]:
        _, *team = people.employees(self.ctx, "support")
        for day in self._working_days(150, 20):
            if len(present := self._present(team, day)) >= 4:
                names = [person.name for person in self.draws.sample(present, 4)]
                yield [str(day), self.ctx.language.weekday(day), *names]

    def campaigns(self) -> Iterator[Cells]:
        _, *team = people.employees(self.ctx, "marketing")
        channels, states = self.words.list("campaigns.channels"), self.words.list("campaigns.states")
        for number, name in enumerate(self.words.list("campaigns.names")):
            start = date(self.ctx.today.year, number + 1, 1)
            start += timedelta(days=-start.weekday() % 7)
            end = start + timedelta(days=self.draws.pick([13, 20]))
            state = states[(start <= self.ctx.today) + (end < self.ctx.today)]
            lead = self.draws.pick(self._present(team, start))
            for channel in self.draws.sample(channels, 3):
                cost = self.draws.integer(400, 4000, step=100) * self.level
                yield [name, channel, str(start), str(end), lead.name, cost, state]

    def close(self) -> Iterator[Cells]:
        team, steps = people.employees(self.ctx, "finance"), self.words.list("close.steps")
        days = self._working_days(500, 0)
        for first in sorted({day.replace(day=1) for day in days})[1:]:
            following = [day for day in days if day >= first]
            for number, step in enumerate(steps):
                day, month = following[number * 5 // len(steps)], f"{first - timedelta(days=1):%Y-%m}"
                if present := self._present(team, day):
                    yield [month, step, self.draws.pick(present).name, str(day), self.words("close.done")]

    def supplies(self) -> Iterator[Cells]:
        names = self.words.list("supplies.items")
        cities = [office["city"] for office in self.ctx.db.all(people.offices.where())]
        for monday in (day for day in self._working_days(370, -7) if day.weekday() == 0):
            for city in cities:
                for index in self.draws.sample(range(len(names)), self.draws.integer(2, 4)):
                    count, price = self.draws.integer(1, 6), SUPPLY_PRICES[index] * self.level
                    yield [
                        str(monday),
                        city,
                        names[index],
                        count,
                        price,
                        Worked("=D{row}*E{row}", count * price),
                    ]

    def checks(self) -> Iterator[Cells]:
        team = [person for person in people.employees(self.ctx, "operations") if person.office == "main"]
        zones, remarks = self.words.list("checks.zones"), self.words.list("checks.remarks")
        for day in self._working_days(370, -1):
            if present := self._present(team, day):
                name = self.draws.pick(present).name
                for zone in zones:
                    remark = self.draws.pick(remarks) if self.draws.chance(0.06) else ""
                    yield [
                        str(day),
                        zone,
                        self.draws.integer(16, 22),
                        self.draws.integer(42, 58),
                        name,
                        remark,
                    ]

    def _working_days(self, back: int, ahead: int) -> list[date]:
        days = (self.ctx.today + timedelta(days=offset) for offset in range(-back, ahead + 1))
        return [day for day in days if day.weekday() < 5]

    def _present(self, team: Sequence[Person], day: date) -> list[Person]:
        return [
            person
            for person in team
            if self.hired[person.email] <= day
            and not any(a["first_day"] <= day <= a["last_day"] for a in self.absences.get(person.email, ()))
        ]


def _columns(number: int, cells: Cells) -> Row:
    row: Row = {"number": number}
    formulas = {}
    for letter, cell in zip(COLUMNS.values(), cells, strict=False):
        if isinstance(cell, Worked):
            formulas[letter], row[letter] = cell.formula.format(row=number), cell.value
        else:
            row[letter] = None if cell == "" else cell
    return row | {"formulas": formulas or None}
