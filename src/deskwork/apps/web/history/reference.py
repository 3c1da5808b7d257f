"""Sites that people look things up in. Their figures are the market's and the railway's own."""

from datetime import date, datetime, time
from decimal import Decimal
from itertools import groupby
from pathlib import Path

from deskwork.apps import market, rail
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
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row

GOVERNMENT = Phrasebook(Path(__file__).with_name("government.toml"))
ENCYCLOPEDIA = Phrasebook(Path(__file__).with_name("encyclopedia.toml"))
NEWSPAPER = Phrasebook(Path(__file__).with_name("newspaper.toml"))
FIRST_RATES_DAY = date(2025, 1, 1)
TOPICS = ("oak", "plywood", "linen", "percale", "stoneware", "rattan", "margin", "reorder-point")
FEATURES = ("delivery", "timber", "returns", "repair", "fair", "linen")
# The listed makers of boards and boxes, the parcel carrier and the shops, by their numbers.
COVERED_COMPANIES = (9, 12, 21, 25, 29, 30)
STORIES_ON_A_PAGE = 15


def write_government(ctx: Context) -> None:
    words, then = GOVERNMENT(ctx.language), days_ago(ctx, 50, 65)
    menu = {words(f"{page}.title"): f"/{page}" for page in ("holidays", "rates", "exchange")}
    home = publish_site(ctx, neighbours(ctx)["government"], words("name"), menu)
    publish_page(
        then, home, words("name"), f"{words('welcome')}\n\n{bullets(map(link, menu, menu.values()))}"
    )
    for page in ("holidays", "rates"):
        publish_page(then, f"{home}/{page}", words(f"{page}.title"), words(f"{page}.body"))
    redirect(ctx, f"{home}/vat", f"{home}/rates")
    days, months = ctx.db.all(market.rates.where("day >= ?", FIRST_RATES_DAY)), list[str]()
    heading = [words("exchange.day"), *days[0]["rates"]]
    for month, group in groupby(days, lambda row: f"{row['day']:%Y-%m}"):
        rows, url = [[row["day"], *row["rates"].values()] for row in group], f"{home}/exchange/{month}"
        shown = (
            [day, *(ctx.language.number(Decimal(f"{rate:.4f}")) for rate in rates)] for day, *rates in rows
        )
        file = publish_file(ctx, f"{home}/files/rates-{month}.csv", csv_bytes(heading, rows))
        title = words("exchange.month", day=rows[0][0])
        body = words("exchange.body", table=grid(heading, shown), file=file)
        publish_page(ctx.at(datetime.combine(rows[-1][0], time(18))), url, title, body)
        months.insert(0, link(title, url))
    publish_page(days_ago(ctx, 1, 1), f"{home}/exchange", words("exchange.title"), bullets(months))


def write_encyclopedia(ctx: Context) -> None:
    words, links = ENCYCLOPEDIA(ctx.language), neighbours(ctx)
    home = publish_site(ctx, links["encyclopedia"], words("name"))
    topics = [(key, words(f"{key}.title"), words(f"{key}.body", **links)) for key in TOPICS]
    sections = []
    for heading, articles in zip(
        words.list("sections"), (topics, _cities(ctx), _companies(ctx)), strict=True
    ):
        for key, title, body in articles:
            publish_page(days_ago(ctx, 3, 50), f"{home}/wiki/{key}", title, body)
        sections.append(
            f"## {heading}\n\n{bullets(link(title, f'/wiki/{key}') for key, title, _ in articles)}"
        )
    publish_page(days_ago(ctx, 2, 2), home, words("name"), "\n\n".join([words("welcome"), *sections]))


def write_newspaper(ctx: Context) -> None:
    words, links = NEWSPAPER(ctx.language), neighbours(ctx)
    home = publish_site(ctx, links["newspaper"], words("name"), {words("newsletter.title"): "/newsletter"})
    stories = [
        publish_page(
            days_ago(ctx, 2, 75),
            f"{home}/features/{key}",
            words(f"{key}.title"),
            words(f"{key}.body", **links),
        )
        for key in FEATURES
    ]
    for firm in market.companies(ctx):
        if firm["number"] in COVERED_COMPANIES:
            about = link(firm["name"], f"{links['encyclopedia']}/wiki/company-{firm['number']}")
            for story in ctx.db.all(market.news.where("ticker = ?", firm["ticker"])):
                body = words("syndicated", **story, about=about)
                stories.append(
                    publish_page(ctx.at(story["time"]), f"{home}/news/{story['id']}", story["headline"], body)
                )
    stories.sort(key=lambda page: page["published_on"], reverse=True)
    _archive(ctx, home, stories)
    publish_page(
        days_ago(ctx, 200, 300), f"{home}/newsletter", words("newsletter.title"), words("newsletter.body")
    )
    add_form(ctx, f"{home}/newsletter", "newsletter", consent={"kind": "checkbox"})


def _archive(ctx: Context, home: str, stories: list[Row]) -> None:
    words, starts = NEWSPAPER(ctx.language), range(0, len(stories), STORIES_ON_A_PAGE)
    for number, start in enumerate(starts, 1):
        body = bullets(words("entry", **page) for page in stories[start : start + STORIES_ON_A_PAGE])
        if number < len(starts):
            body += f"\n\n{link(words('older'), f'/archive/{number + 1}')}"
        if number == 1:
            publish_page(ctx, home, words("name"), f"{words('welcome')}\n\n{body}")
        else:
            publish_page(ctx, f"{home}/archive/{number}", words("archive", number=number), body, listed=False)


def _cities(ctx: Context) -> list[tuple[str, str, str]]:
    words, city_of = (
        ENCYCLOPEDIA(ctx.language),
        {row["name"]: row["city"] for row in ctx.db.all(rail.stations.where())},
    )
    keys = {city: f"city-{number}" for number, city in enumerate(dict.fromkeys(city_of.values()), 1)}
    routes = {
        frozenset(city_of[stop[0]] for stop in train["stops"]) for train in ctx.db.all(rail.trains.where())
    }
    articles = []
    for city, key in keys.items():
        reached = [
            other for other in keys if other != city and any({city, other} <= route for route in routes)
        ]
        stations = bullets(name for name in city_of if city_of[name] == city)
        body = words(
            "city.body", city=city, stations=stations, reached=[link(o, f"/wiki/{keys[o]}") for o in reached]
        )
        articles.append((key, words("city.title", city=city), body))
    return articles


def _companies(ctx: Context) -> list[tuple[str, str, str]]:
    words, articles = ENCYCLOPEDIA(ctx.language), []
    for firm in market.companies(ctx):
        revenue = ctx.db.value(
            "SELECT sum(revenue) FROM market_reports WHERE ticker = ? AND year = 2025", firm["ticker"]
        )
        body = words("company", **firm | {"employees": Decimal(firm["employees"])}, revenue=revenue)
        articles.append((f"company-{firm['number']}", firm["name"], body))
    return articles
