"""The company's staff, the people it deals with, and each employee's family and friends."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

from deskwork.apps.people.lookup import WORDS, Tie, company_domain, company_name
from deskwork.apps.people.names import FAMILY_NAMES, GIVEN_NAMES, Names
from deskwork.apps.people.tables import app, departments, directory, offices, ties
from deskwork.language.names import Named
from deskwork.world import Context, Row

STAFF = {
    "management": 2,
    "finance": 9,
    "hr": 6,
    "sales": 20,
    "marketing": 10,
    "engineering": 22,
    "support": 16,
    "operations": 15,
    "legal": 4,
}
OFFICES = ("main", "second", "east")
"""In every language the east office is two hours ahead of the other two when episodes start."""
PEOPLE_PER_PARTNER = 3
FRIENDS_IN_TOWN = {"main": 60, "second": 24, "east": 24}
FRIENDS_EACH = 6
HOUSEHOLDS = {"flatmates": 0.45, "partner": 0.35, "alone": 0.2}


@dataclass(frozen=True)
class _Entry:
    row: Row
    given: tuple[bool, int]
    family: int

    @property
    def home(self) -> Row:
        return {column: self.row[column] for column in ("street", "city", "postcode")}


class _Register:
    """Adds people to the directory. Some share a given or a family name, and none share both."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._names = Names(ctx)
        self._taken: set[tuple[tuple[bool, int], int]] = set()

    def add(
        self,
        home: str | Row,
        born: int,
        *,
        domain: str = "",
        female: bool | None = None,
        family: int | None = None,
        unlike: Collection[_Entry] = (),
        **post: object,
    ) -> _Entry:
        """`home` is an address, or the place for a new one. No name is one of `unlike`'s unless given."""
        ctx, draws = self._ctx, self._ctx.draws
        while True:
            given = (draws.chance(0.5) if female is None else female), draws.integer(0, GIVEN_NAMES - 1)
            surname = draws.integer(0, FAMILY_NAMES - 1) if family is None else family
            clashes = any(given == e.given or (family is None and surname == e.family) for e in unlike)
            if not clashes and (given, surname) not in self._taken:
                break
        self._taken.add((given, surname))
        position = len(self._taken)
        person = self._names.person(*given, surname, domain or self._names.private_domain)
        row = ctx.db.insert(
            directory,
            **person,
            **self._names.home(home, position) if isinstance(home, str) else home,
            **{"organisation": "", "title": ""} | post,
            position=position,
            name=Named(person["given"], person["family"], given[0], ctx.language.code).name,
            phone=WORDS(ctx.language)("phone", number=position * 37 % 1000),
            birthday=date(born, draws.integer(1, 12), draws.integer(1, 28)),
        )
        return _Entry(row, given, surname)


@app.history
def staff_partners_and_circles(ctx: Context) -> None:
    words, register = WORDS(ctx.language), _Register(ctx)
    for key in OFFICES:
        ctx.db.insert(offices, key=key, city=words(f"offices.{key}.city"), zone=words(f"offices.{key}.zone"))
    staff = _staff(ctx, register)
    for name, domain in zip(words.list("partners.names"), words.list("partners.domains"), strict=True):
        for title in ctx.draws.sample(words.list("partners.titles"), PEOPLE_PER_PARTNER):
            register.add("main", ctx.draws.integer(1965, 1995), domain=domain, organisation=name, title=title)
    townsfolk = {
        place: [register.add(place, ctx.draws.integer(1980, 2000)) for _ in range(count)]
        for place, count in FRIENDS_IN_TOWN.items()
    }
    for employee in staff:
        _circle(ctx, register, employee, townsfolk[employee.row["office"]])


def _staff(ctx: Context, register: _Register) -> list[_Entry]:
    words, staff = WORDS(ctx.language), list[_Entry]()

    def hire(department: str, title: str, office: str, manager: _Entry | None, born: int) -> _Entry:
        post: Row = {
            "organisation": company_name(ctx),
            "department": department,
            "title": title,
            "office": office,
        }
        post["manager"] = manager and manager.row["email"]
        staff.append(register.add(office, born, domain=company_domain(ctx), **post))
        return staff[-1]

    for key, size in STAFF.items():
        head_title, *titles = words.list(f"departments.{key}.titles")
        ctx.db.insert(departments, key=key, name=words(f"departments.{key}.name"), head="")
        head = hire(key, head_title, "main", staff[0] if staff else None, ctx.draws.integer(1972, 1984))
        ctx.db.update(departments, key, head=head.row["email"])
        for number in range(size - 1):
            office = ctx.draws.pick(["main"] * 3 + ["second", "east"])
            hire(key, titles[number % len(titles)], office, head, ctx.draws.integer(1982, 1996))
    return staff


def _circle(ctx: Context, register: _Register, employee: _Entry, townsfolk: Sequence[_Entry]) -> None:
    """Within it every given name is different, and only relatives share a family name."""
    draws, born, circle = ctx.draws, employee.row["birthday"].year, [employee]

    def tie(kind: Tie, other: _Entry) -> _Entry:
        circle.append(other)
        ctx.db.insert(ties, person=employee.row["email"], other=other.row["email"], tie=kind)
        return other

    def about(year: int) -> int:
        return year + draws.integer(-4, 4)

    household = draws.weighted(HOUSEHOLDS)
    if household == "partner":
        tie("partner", register.add(employee.home, about(born), female=not employee.given[0], unlike=circle))
    for _ in range(draws.integer(2, 3) if household == "flatmates" else 0):
        tie("flatmate", register.add(employee.home, about(born), unlike=circle))

    mother = tie("mother", register.add("town", about(born - 28), female=True, unlike=circle))
    if draws.chance(0.5):
        father = register.add(
            mother.home, about(born - 30), female=False, family=employee.family, unlike=circle
        )
        tie("father", father)
    sibling = register.add("town", about(born), family=employee.family, unlike=circle)
    tie("sister" if sibling.given[0] else "brother", sibling)

    for _ in range(FRIENDS_EACH):
        fitting = [p for p in townsfolk if all(p.given != e.given and p.family != e.family for e in circle)]
        tie("friend", draws.pick(fitting))
