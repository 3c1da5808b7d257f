"""Finding people, for other apps and for scenarios."""

from dataclasses import dataclass, fields
from datetime import date
from pathlib import Path
from typing import Literal

from deskwork.apps.people.tables import directory
from deskwork.config.errors import did_you_mean
from deskwork.language.names import Named
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Query, Row, ToolError

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))

Tie = Literal["partner", "flatmate", "mother", "father", "brother", "sister", "friend"]


@dataclass(frozen=True)
class Person(Named):
    email: str
    phone: str
    organisation: str
    title: str
    department: str | None
    office: str | None
    manager: str | None
    birthday: date | None
    street: str
    city: str
    postcode: str


def company_name(ctx: Context) -> str:
    return WORDS(ctx.language)("company.name")


def company_domain(ctx: Context) -> str:
    return WORDS(ctx.language)("company.domain")


def office_address(ctx: Context, office: str) -> dict[str, str]:
    words = WORDS(ctx.language)
    place = {part: words(f"offices.{office}.{part}") for part in ("street", "city")}
    return place | {"postcode": words(f"offices.{office}.postcode", a=1, b=4)}


def find(ctx: Context, email: str) -> Person | None:
    row = ctx.db.first(directory.where("email = ?", email))
    return None if row is None else _person(ctx, row)


def by_email(ctx: Context, email: str) -> Person:
    person = find(ctx, email)
    if person is None:
        # Other people's families and friends are not given away.
        theirs = "SELECT other FROM people_ties WHERE person = ?"
        known = ctx.db.all(
            f"SELECT email FROM people_directory WHERE organisation != '' UNION {theirs}", ctx.user
        )
        near = did_you_mean(email, [row["email"] for row in known])
        raise ToolError(f"Nobody has the address {email}.{near}")
    return person


def employees(ctx: Context, department: str | None = None) -> list[Person]:
    return _those(ctx, directory.where("department IS NOT NULL").where_given("department = ?", department))


def outsiders(ctx: Context) -> list[Person]:
    """People at the company's customers and suppliers."""
    return _those(ctx, directory.where("department IS NULL AND organisation != ''"))


def private_people(ctx: Context) -> list[Person]:
    """The employees' families, flatmates and friends."""
    return _those(ctx, directory.where("organisation = ''"))


def circle(ctx: Context, email: str) -> dict[Person, Tie]:
    """An employee's own people, each with what they are to the employee.

    Everyone has a mother, a brother or a sister, and six friends. Some have a father, and a partner or
    two or three flatmates, who share their address.
    """
    joined = "people_ties JOIN people_directory ON email = other"
    rows = ctx.db.all(f"SELECT * FROM {joined} WHERE person = ? ORDER BY people_ties.rowid", email)
    return {_person(ctx, row): row["tie"] for row in rows}


def everyone(ctx: Context) -> list[Person]:
    return _those(ctx, directory.where())


def _those(ctx: Context, query: Query) -> list[Person]:
    return [_person(ctx, row) for row in ctx.db.all(query.order_by("position"))]


_COLUMNS = [field.name for field in fields(Person) if field.name != "lang"]


def _person(ctx: Context, row: Row) -> Person:
    return Person(lang=ctx.language.code, **{column: row[column] for column in _COLUMNS})
