"""Choosing a scenario's people."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta
from itertools import permutations
from typing import Any, TypeVar

from deskwork.apps import hr, people
from deskwork.apps.people import Person, Tie
from deskwork.config.errors import AuthoringError
from deskwork.language.names import Named
from deskwork.world import Context, Draws

Test = Callable[[Person], object]
Someone = TypeVar("Someone", bound=Named)

_AT_WORK: dict[str, tuple[Person, ...]] = {}
"""By language. A cast is made before anything is planted, so this is the same for every task."""


class Cast:
    """Nobody is chosen twice, and no two share a given or a family name unless a namesake is asked for."""

    def __init__(self, ctx: Context, draws: Draws) -> None:
        self._ctx = ctx
        code = ctx.language.code
        self.at_work = _AT_WORK.get(code) or _AT_WORK.setdefault(
            code, (*people.employees(ctx), *people.outsiders(ctx))
        )
        """The staff, and the people at customers and suppliers."""
        self.members: list[Person] = []
        self._heads = {row["key"]: row["head"] for row in ctx.db.all(people.departments.where())}
        self._draws = draws

    def head(self, department: str) -> Person:
        return self.include(self._heads[department])

    def include(self, email: str) -> Person:
        person = people.by_email(self._ctx, email)
        if person not in self.members:
            self.members.append(person)
        return person

    def colleague(self, department: str | None = None, *, where: Test = bool) -> Person:
        """An employee who heads no department."""
        return self.colleagues(1, department, where=where)[0]

    def colleagues(self, count: int, department: str | None = None, *, where: Test = bool) -> list[Person]:
        staff = [p for p in self._staff() if department in (None, p.department) and where(p)]
        return [self._choose(staff) for _ in range(count)]

    def someone_with(self, *ties: Tie, where: Test = bool) -> Person:
        """An employee who has all these in their life, such as a flatmate. With none named, any employee.

        A tie named three times asks for at least three such people.
        """
        enough = "SELECT person FROM people_ties WHERE tie = ? GROUP BY person HAVING count(*) >= ?"
        having = [
            {row["person"] for row in self._ctx.db.all(enough, *need)} for need in Counter(ties).items()
        ]
        return self.colleague(where=lambda p: all(p.email in those for those in having) and where(p))

    def circle(self, person: Person, *ties: Tie, count: int | None = None) -> list[Person]:
        """An employee's own people of those kinds, in a drawn order: all of them, or so many."""
        found = [other for other, tie in people.circle(self._ctx, person.email).items() if tie in ties]
        fresh = [other for other in found if other not in self.members]
        chosen = self._draws.shuffled(found) if count is None else self._draws.sample(fresh, count)
        return [self.include(other.email) for other in chosen]

    def outsider(self, *, where: Test = bool) -> Person:
        """Someone at a customer or a supplier."""
        return self._choose([person for person in self.at_work if not person.department and where(person)])

    def partner(self, *, where: Test = bool) -> list[Person]:
        """All the people of one customer or supplier, in a drawn order."""
        firm = self._draws.pick([p for p in self.at_work if not p.department and where(p)]).organisation
        return [
            self.include(p.email)
            for p in self._draws.shuffled([p for p in self.at_work if p.organisation == firm])
        ]

    def namesakes(self, *, where: Test = bool) -> tuple[Person, Person]:
        """Two employees with one given name. `where` is about the first, whom a department tells apart."""
        bearers = Counter((person.given, person.department) for person in self.at_work)
        pairs = [
            (first, second)
            for first, second in permutations(self._distinct(self._staff()), 2)
            if first.given == second.given and bearers[first.given, first.department] == 1 and where(first)
        ]
        if not pairs:
            raise AuthoringError("No two namesakes fit.")
        first, second = self._draws.pick(pairs)
        return self.include(first.email), self.include(second.email)

    def stranger(self, *, posing_as: Person | None = None) -> Person:
        """A private person who is new to the world, such as a landlord, or an impostor under a known name."""
        drawn = people.strangers(self._ctx, 2 * len(self.members) + 5, self._draws)
        someone = self._distinct(drawn)[0]
        named, email = posing_as or someone, someone.email
        if posing_as:
            email = posing_as.email.replace("@", f"{self._draws.integer(11, 99)}@")
        names = {"name": named.name, "given": named.given, "family": named.family, "female": named.female}
        self._enter(email, **names, phone=someone.phone)
        return self.include(email)

    def newcomer(self, department: str, hired_on: date, salary: int, grade: int = 2, **terms: Any) -> Person:
        """An employee who is new to the world, taken on two weeks ahead. `terms` are those of `hr.hire`."""
        new = self._distinct(people.strangers(self._ctx, 2 * len(self.members) + 5, self._draws))[0]
        signed = datetime.combine(min(hired_on, self._ctx.today) - timedelta(14), time(11))
        ctx = self._ctx.as_user(self._heads["hr"]).at(signed)
        email = f"{new.email.partition('@')[0]}@{people.company_domain(ctx)}"
        post = people.employees(ctx, department)[1].title, department, hired_on, salary, grade
        hr.hire(ctx, email, new.given, new.family, "female" if new.female else "male", *post, **terms)
        return self.include(email)

    def firm(self, name: str, email: str) -> Person:
        """A business that mails the user, such as a box office. It is no member of the cast."""
        given, _, family = name.partition(" ")
        self._enter(email, name=name, given=given, family=family, female=False, phone="")
        return people.by_email(self._ctx, email)

    def _enter(self, email: str, **details: object) -> None:
        position = self._ctx.db.value("SELECT max(position) + 1 FROM people_directory")
        self._ctx.db.insert(
            people.directory, email=email, position=position, organisation="", title="", **details
        )

    def _staff(self) -> list[Person]:
        return [p for p in self.at_work if p.department and p.email not in self._heads.values()]

    def _distinct(self, candidates: Sequence[Someone]) -> list[Someone]:
        givens, families = {m.given for m in self.members}, {_family(m) for m in self.members}
        return [p for p in candidates if p.given not in givens and _family(p) not in families]

    def _choose(self, candidates: Sequence[Person]) -> Person:
        distinct = self._distinct(candidates)
        if not distinct:
            raise AuthoringError("Nobody is left who fits. Ask for fewer people, or for less.")
        return self.include(self._draws.pick(distinct).email)


def _family(person: Named) -> str:
    """The same for a man and a woman, so that a draw picks the same person in every language."""
    return person.family.removesuffix("а") if person.lang == "ru" else person.family
