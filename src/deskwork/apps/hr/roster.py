"""Who could have done a department's work on a day, so that histories agree with the personnel records."""

from datetime import date

from deskwork.apps import people
from deskwork.apps.hr.tables import employees, leave, trips
from deskwork.world import Context


class Roster:
    def __init__(self, ctx: Context, department: str) -> None:
        self._draws = ctx.draws
        self._head, *self._members = people.employees(ctx, department)
        self._hired = {row["email"]: row["hired_on"] for row in ctx.db.all(employees.where())}
        self._away: dict[str, list[tuple[date, date]]] = {person.email: [] for person in self._members}
        for table in (leave, trips):
            for row in ctx.db.all(table.where("status = 'approved'")):
                self._away.get(row["employee"], []).append((row["first_day"], row["last_day"]))
        self._at_work: dict[date, list[people.Person]] = {}

    def someone(self, day: date) -> people.Person:
        if day not in self._at_work:
            self._at_work[day] = [
                person
                for person in self._members
                if self._hired[person.email] <= day
                and not any(first <= day <= last for first, last in self._away[person.email])
            ]
        return self._draws.pick(self._at_work[day] or [self._head])
