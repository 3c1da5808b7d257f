"""Finding people, for other apps and for scenarios."""

from dataclasses import dataclass, fields
from pathlib import Path

from deskwork.apps.people.tables import directory
from deskwork.config.errors import did_you_mean
from deskwork.language.names import Named
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row, ToolError

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))


@dataclass(frozen=True)
class Person(Named):
    email: str
    phone: str
    organisation: str
    title: str
    department: str | None
    office: str | None
    manager: str | None


def company_name(ctx: Context) -> str:
    return WORDS(ctx.language)("company.name")


def company_domain(ctx: Context) -> str:
    return WORDS(ctx.language)("company.domain")


def find(ctx: Context, email: str) -> Person | None:
    row = ctx.db.first(directory.where("email = ?", email))
    return None if row is None else _person(ctx, row)


def by_email(ctx: Context, email: str) -> Person:
    person = find(ctx, email)
    if person is None:
        near = did_you_mean(email, [row["email"] for row in ctx.db.all("SELECT email FROM people_directory")])
        raise ToolError(f"Nobody has the address {email}.{near}")
    return person


def employees(ctx: Context, department: str | None = None) -> list[Person]:
    query = directory.where("department IS NOT NULL").where_given("department = ?", department)
    return [_person(ctx, row) for row in ctx.db.all(query.order_by("position"))]


def outsiders(ctx: Context) -> list[Person]:
    """People at the company's customers and suppliers."""
    return [
        _person(ctx, row) for row in ctx.db.all(directory.where("department IS NULL").order_by("position"))
    ]


def everyone(ctx: Context) -> list[Person]:
    return [_person(ctx, row) for row in ctx.db.all(directory.where().order_by("position"))]


_COLUMNS = [field.name for field in fields(Person) if field.name != "lang"]


def _person(ctx: Context, row: Row) -> Person:
    return Person(lang=ctx.language.code, **{column: row[column] for column in _COLUMNS})
