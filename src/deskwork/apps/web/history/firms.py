"""The sites of the company, its rivals and its partners."""

from itertools import groupby
from pathlib import Path

from deskwork.apps import people, store
from deskwork.apps.store.pricing import FREE_SHIPPING_FROM_PENCE, SHIPPING_PENCE
from deskwork.apps.web.history.fittings import add_form, days_ago, neighbours
from deskwork.apps.web.publishing import (
    bullets,
    csv_bytes,
    grid,
    link,
    publish_file,
    publish_page,
    publish_site,
    redirect,
)
from deskwork.apps.web.shops import new_offer, publish_catalogue
from deskwork.apps.web.submitting import WORDS
from deskwork.apps.web.tables import offers
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row

FIRMS = Phrasebook(Path(__file__).with_name("firms.toml"))
# The company's, then each rival's: the fee, the spend from which delivery is free, and the working days.
DELIVERY = ((SHIPPING_PENCE, FREE_SHIPPING_FROM_PENCE, 5), (450, 50_00, 3), (700, 120_00, 7), (400, 80_00, 2))
# Each rival's share of the range, and its lowest and highest price in per cent of the store's.
RIVALS = ((0.75, 92, 110), (0.65, 84, 104), (0.55, 97, 118))
# In pence, of each partner's three services in firms.toml.
PARTNER_PRICES = (
    (86_00, 34_00, 4_20), (58_00, 420_00, 3_60), (190_00, 42_00, 65_00), (119_00, 340_00, 46_00),
    (14_00, 8_50, 21_00), (145_00, 18_00, 95_00), (29_00, 640_00, 210_00), (9_50, 21_00, 4_80),
)  # fmt: skip


def write_shops(ctx: Context) -> None:
    rivals, own, goods = WORDS(ctx.language), people.company_domain(ctx), store.catalogue(ctx)
    _shop(
        ctx,
        0,
        own,
        people.company_name(ctx),
        [new_offer(ctx, own, p["sku"], p["price"], p["stock"] > 0) for p in goods],
    )
    _about_the_company(days_ago(ctx, 100, 300), own)
    step = 10 * ctx.language.price_level
    for index, (share, lowest, highest) in enumerate(RIVALS):
        domain, stocked = rivals("rivals.domains", index), []
        for product in goods:
            if ctx.draws.chance(share):
                price = product["price"] * ctx.draws.integer(lowest, highest) // 100 // step * step
                stocked.append(new_offer(ctx, domain, product["sku"], price, ctx.draws.chance(0.9)))
        _shop(ctx, index + 1, domain, rivals("rivals.names", index), stocked)


def write_partners(ctx: Context) -> None:
    words, links = FIRMS(ctx.language), neighbours(ctx)
    for index, (name, group) in enumerate(groupby(people.outsiders(ctx), lambda person: person.organisation)):
        staff, then = list(group), days_ago(ctx, 20, 150)
        menu = {words("prices"): "/prices", words("contact"): "/contact"}
        home = publish_site(ctx, staff[0].email.partition("@")[2], name, menu)
        services = words("partners.services", index).split("|")
        prices = {
            s: pence * ctx.language.price_level
            for s, pence in zip(services, PARTNER_PRICES[index], strict=True)
        }
        publish_page(
            then, home, name, f"{words('partners.about', index)}\n\n{words('partners.clients', **links)}"
        )
        heading = words.list("partners.price_columns")
        publish_file(
            ctx, f"{home}/prices.csv", csv_bytes(heading, ([s, f"{p / 100:.2f}"] for s, p in prices.items()))
        )
        table = grid(heading, ([service, ctx.language.money(price)] for service, price in prices.items()))
        body = words("partners.prices", table=table, **links)
        publish_page(then, f"{home}/prices", words("title", page=words("prices"), site=name), body)
        add_form(
            ctx,
            f"{home}/prices",
            "quote",
            company={},
            item={"kind": "choice", "options": services},
            quantity={"kind": "number", "minimum": 1},
            needed_by={"kind": "date", "required": False},
            message={"required": False},
        )
        team = grid(words.list("partners.team_columns"), ([p.name, p.title, p.email, p.phone] for p in staff))
        _contact_page(then, home, name, team)


def _shop(ctx: Context, index: int, domain: str, name: str, stocked: list[Row]) -> None:
    words, level, then = FIRMS(ctx.language), ctx.language.price_level, days_ago(ctx, 30, 200)
    menu = {words(page): f"/{page}" for page in ("delivery", "contact", *(() if index else ("about",)))}
    home = publish_site(ctx, domain, name, menu)
    ctx.db.insert_many(offers, stocked)
    publish_catalogue(ctx, domain)
    shelves = bullets(
        link(row["name"], f"/catalogue/{row['key']}") for row in ctx.db.all(store.categories.where())
    )
    publish_page(then, home, name, f"{words('shops.welcome', index)}\n\n{shelves}")
    redirect(ctx, f"{home}/catalogue", home)
    redirect(ctx, f"{home}/shipping", f"{home}/delivery")
    fee, free_from, days = DELIVERY[index]
    terms = words("shops.delivery", fee=fee * level, free_from=free_from * level, days=days)
    publish_page(then, f"{home}/delivery", words("title", page=words("delivery"), site=name), terms)
    _contact_page(then, home, name, words("shops.contact"))


def _about_the_company(ctx: Context, domain: str) -> None:
    words, links = FIRMS(ctx.language), neighbours(ctx)
    offices = bullets(
        words("address", **people.office_address(ctx, row["key"]))
        for row in ctx.db.all(people.offices.where())
    )
    firms = {person.organisation: person.email.partition("@")[2] for person in people.outsiders(ctx)}
    partners = bullets(link(name, f"https://{site}") for name, site in firms.items())
    body = words("our_story", chief=people.employees(ctx)[0], offices=offices, partners=partners, **links)
    publish_page(ctx, f"{domain}/about", words("title", page=words("about"), site=links["company"]), body)


def _contact_page(ctx: Context, home: str, name: str, body: str) -> None:
    words = FIRMS(ctx.language)
    publish_page(ctx, f"{home}/contact", words("title", page=words("contact"), site=name), body)
    add_form(ctx, f"{home}/contact", "contact", message={})
