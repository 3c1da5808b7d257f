"""The company's staff and the people it deals with."""

from collections.abc import Iterator

from deskwork.apps.people.lookup import WORDS, company_domain, company_name
from deskwork.apps.people.tables import app, departments, directory, offices
from deskwork.world import Context, Row

STAFF = {
    "management": 2,
    "finance": 9,
    "hr": 6,
    "sales": 18,
    "marketing": 10,
    "engineering": 20,
    "support": 15,
    "operations": 14,
    "legal": 4,
}
OFFICES = ("main", "second", "east")
"""In every language the east office is two hours ahead of the other two when episodes start."""
PEOPLE_PER_PARTNER = 3


@app.history
def staff_and_partners(ctx: Context) -> None:
    words = WORDS(ctx.language)
    newcomers = _newcomers(ctx)
    for key in OFFICES:
        ctx.db.insert(offices, key=key, city=words(f"offices.{key}.city"), zone=words(f"offices.{key}.zone"))

    chief = None
    for key, size in STAFF.items():
        head, *members = (_at(next(newcomers), company_domain(ctx)) for _ in range(size))
        head_title, *titles = words.list(f"departments.{key}.titles")
        ctx.db.insert(departments, key=key, name=words(f"departments.{key}.name"), head=head["email"])
        post = {"organisation": company_name(ctx), "department": key}
        ctx.db.insert(directory, **head, **post, title=head_title, office="main", manager=chief)
        chief = chief or head["email"]
        for number, member in enumerate(members):
            office = ctx.draws.pick(["main"] * 3 + ["second", "east"])
            title = titles[number % len(titles)]
            ctx.db.insert(directory, **member, **post, title=title, office=office, manager=head["email"])

    for name, domain in zip(words.list("partners.names"), words.list("partners.domains"), strict=True):
        for title in ctx.draws.sample(words.list("partners.titles"), PEOPLE_PER_PARTNER):
            ctx.db.insert(directory, **_at(next(newcomers), domain), organisation=name, title=title)


def _at(person: Row, domain: str) -> Row:
    return person | {"email": f"{person['email']}@{domain}"}


def _newcomers(ctx: Context) -> Iterator[Row]:
    """People without end. Some share a given or a family name, and none share both."""
    words, lang = WORDS(ctx.language), ctx.language.code
    givens = {False: words("names.male").split(), True: words("names.female").split()}
    families = words("names.family").split()
    taken: set[tuple[str, str]] = set()
    while True:
        female = ctx.draws.chance(0.5)
        pair = ctx.draws.pick(givens[female]), ctx.draws.pick(families)
        if pair in taken:
            continue
        taken.add(pair)
        (given, given_latin), (family, family_latin) = map(_with_latin, pair)
        if female and lang == "ru":
            family, family_latin = f"{family}а", f"{family_latin}a"
        yield {
            "email": f"{given_latin}.{family_latin}",
            "position": len(taken),
            "name": family + given if lang == "zh" else f"{given} {family}",
            "given": given,
            "family": family,
            "female": female,
            "phone": words("phone", number=len(taken) * 37 % 1000),
        }


def _with_latin(entry: str) -> tuple[str, str]:
    name, _, latin = entry.partition(":")
    return name, latin or name.lower()
