"""Everyone's address book. It agrees with the directory and has no duplicates, which scenarios plant."""

from pathlib import Path
from typing import Any

from deskwork.apps import people
from deskwork.apps.contacts.book import create
from deskwork.apps.contacts.tables import app
from deskwork.apps.contacts.views import Contact
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))


def add_person(ctx: Context, person: people.Person, **details: Any) -> Contact:
    """Add someone to the user's address book as the directory has them. `details` go to `create`, and win."""
    known: Row = {
        "name": person.name,
        "emails": [person.email],
        "phones": [person.phone],
        "organisation": person.organisation,
        "title": person.title,
    }
    return create(ctx, **known | details)


@app.history
def address_books(ctx: Context) -> None:
    words, draws = WORDS(ctx.language), ctx.draws
    staff, partners = people.employees(ctx), people.outsiders(ctx)
    for owner in staff:
        count = draws.integer(9, 14) if owner.department in ("sales", "operations") else draws.integer(3, 6)
        colleagues = draws.sample([person for person in staff if person is not owner], draws.integer(2, 4))
        for person in draws.shuffled([*draws.sample(partners, count), *colleagues]):
            kind = "colleague" if person.department else "partner"
            note = draws.pick(words.list(f"{kind}.notes")).format(who=person) if draws.chance(0.3) else ""
            labels = [words(f"{kind}.label")] if draws.chance(0.8) else []
            add_person(
                ctx.as_user(owner.email), person, notes=note, labels=labels, favourite=draws.chance(0.15)
            )
        for person, tie in people.circle(ctx, owner.email).items():
            add_person(
                ctx.as_user(owner.email),
                person,
                address=words("address", who=person),
                birthday=str(person.birthday),
                notes=words(f"ties.{tie}.note", who=person),
                labels=[words(f"ties.{tie}.label")],
                favourite=tie in ("partner", "mother"),
            )
