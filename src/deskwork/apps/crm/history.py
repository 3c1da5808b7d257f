"""The accounts, their people and the leads. No firm or person is there twice."""

from collections.abc import Iterator
from datetime import date
from itertools import product

from deskwork.apps import people
from deskwork.apps.crm.access import under
from deskwork.apps.crm.chronicle import Chronicle
from deskwork.apps.crm.tables import accounts, activities, app, contacts, leads
from deskwork.apps.crm.trading_history import write_trading
from deskwork.world import Context, Row

ACCOUNTS = 220
LEADS = 90
"""Besides those that were converted."""
INDUSTRIES = ("hotel", "clinic", "office", "retail", "restaurant")
# In the order of the partners in the people app.
PARTNER_INDUSTRIES = ("office", "office", "office", "hotel", "office", "clinic", "office", "restaurant")
SOURCES = ("website", "website", "trade_fair", "referral", "phone")


@app.history
def customers_and_sales(ctx: Context) -> None:
    past = Chronicle(ctx)
    firms, persons = _firms(past), iter(people.strangers(ctx, 3 * ACCOUNTS + LEADS, ctx.draws))
    customers = _partners(past)
    for _ in range(ACCOUNTS):
        firm = next(firms)
        titles = [past.phrase(f"titles.{firm['industry']}"), *past.phrases("titles.further")]
        team = [_employed(next(persons), firm, title) for title in titles[: ctx.draws.integer(1, 3)]]
        customers.append(_account(past, firm, team, past.workday(ctx.today, -700, -20)))
    past.save(accounts, customers)
    for account in customers:
        for person in account["team"]:
            # The second is the accountant.
            person.update(under(account), created_at=account["created_at"])
            person["gets_invoices"] = person is account["team"][:2][-1]
    past.save(contacts, [person for account in customers for person in account["team"]])
    _leads(
        past,
        customers[-ACCOUNTS:],
        [(firm, next(persons)) for _, firm in zip(range(LEADS), firms, strict=False)],
    )
    write_trading(past, customers)
    past.save(activities, past.activities)


def _firms(past: Chronicle) -> Iterator[Row]:
    for stem, industry in past.draws.shuffled(list(product(past.phrases("stems"), INDUSTRIES))):
        name, _, latin = stem.partition(":")
        pattern, suffix = past.phrase(f"firms.{industry}").split(":")
        website = f"{latin or name.lower()}-{suffix}.example"
        yield {
            "name": pattern.format(name),
            "industry": industry,
            "city": past.phrase("cities"),
            "website": website,
        }


def _partners(past: Chronicle) -> list[Row]:
    teams: dict[str, list[people.Person]] = {}
    for person in people.outsiders(past.ctx):
        teams.setdefault(person.organisation, []).append(person)
    found = []
    for (name, team), industry in zip(teams.items(), PARTNER_INDUSTRIES, strict=True):
        firm = {
            "name": name,
            "industry": industry,
            "city": team[0].city,
            "website": team[0].email.split("@")[1],
        }
        staff = [_employed(person, firm, person.title) for person in team]
        found.append(_account(past, firm, staff, past.workday(past.ctx.today, -1000, -700)))
    return found


def _employed(person: people.Person | people.Stranger, firm: Row, title: str) -> Row:
    email = f"{person.email.partition('@')[0]}@{firm['website']}"
    return {"name": person.name, "title": title, "email": email, "phone": person.phone}


def _account(past: Chronicle, firm: Row, team: list[Row], since: date) -> Row:
    digits = [past.draws.integer(100, 999) for _ in range(3)]
    return firm | {
        "tax_number": past.phrase("tax_numbers").format(*digits),
        "owner": past.someone("sales", since),
        "payment_days": past.draws.pick([14, 30, 30, 30, 45, 60]),
        "created_at": past.during(since),
        "team": team,
    }


def _leads(past: Chronicle, customers: list[Row], prospects: list[tuple[Row, people.Stranger]]) -> None:
    today, rows = past.ctx.today, []
    for account in customers:
        if (today - account["created_at"].date()).days < 180:
            contact = account["team"][0]
            lead = _lead(past, account, contact, past.workday(account["created_at"].date(), -20, -5))
            links = {"account_id": account["id"], "contact_id": contact["id"]}
            rows.append(lead | links | {"status": "converted", "owner": account["owner"]})
    for firm, person in prospects:
        status = past.draws.pick(
            ["new", "contacted", "contacted", "qualified", "disqualified", "disqualified"]
        )
        day = past.workday(today, *{"new": (-2, -1), "disqualified": (-180, -15)}.get(status, (-30, -6)))
        owner = None if status == "new" and past.draws.chance(0.5) else past.someone("sales", day)
        rows.append(_lead(past, firm, _employed(person, firm, ""), day) | {"status": status, "owner": owner})
    past.save(leads, rows)
    for lead in rows:
        if lead["status"] not in ("new", "converted"):
            moment = past.during(past.workday(lead["created_at"].date(), 3, 4))
            past.log(f"{lead['status']}.call", lead["owner"], moment, lead_id=lead["id"])


def _lead(past: Chronicle, firm: Row, person: Row, day: date) -> Row:
    return {
        **{column: person[column] for column in ("name", "email", "phone")},
        "company": firm["name"],
        "industry": firm["industry"],
        "city": firm["city"],
        "source": past.draws.pick(SOURCES),
        "notes": past.phrase("enquiries").format(past.phrase(f"goods.{firm['industry']}").lower()),
        "account_id": None,
        "contact_id": None,
        "created_at": past.during(day),
    }
