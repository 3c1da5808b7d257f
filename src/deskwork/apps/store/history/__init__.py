"""Eighteen months of trading, played day by day so that stock, prices and coupons always agree."""

from datetime import datetime, timedelta

from deskwork.apps import people
from deskwork.apps.hr.roster import Roster
from deskwork.apps.store import tables
from deskwork.apps.store.history.aftermath import Aftermath
from deskwork.apps.store.history.assortment import Article, assortment
from deskwork.apps.store.history.books import Books
from deskwork.apps.store.history.promotions import coupons_since, reprice
from deskwork.apps.store.history.stockroom import Stockroom
from deskwork.apps.store.history.trade import Shopper, Trade
from deskwork.world import Context, Row

OPENED = datetime(2024, 12, 1)
STRANGERS = 2000
PRIVATE_CUSTOMERS = 150
DISCONTINUED = 8
# From January: the orders on a usual day, and how much of the year's demand falls on some categories.
DAILY_ORDERS = (23, 19, 22, 22, 24, 22, 19, 19, 22, 24, 33, 35)
SEASONS = {
    "garden": (1, 1, 3, 6, 7, 7, 5, 4, 2, 1, 1, 1),
    "bedroom": (5, 4, 3, 3, 2, 2, 2, 2, 3, 4, 4, 4),
    "lighting": (3, 3, 3, 2, 2, 2, 2, 2, 3, 4, 5, 5),
    "decor": (2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 4, 6),
}
USUAL_DEMAND = 3
DAYS_TO_DOUBLE = 2000


@tables.app.history
def trading(ctx: Context) -> None:
    draws, books, opened = ctx.draws, Books(ctx), ctx.local(OPENED)
    strangers = people.strangers(ctx, STRANGERS, draws.stream("customers"))
    articles = assortment(ctx, strangers)
    products = {article.row["sku"]: books.add(tables.products, article.row) for article in articles}
    coupons = [books.add(tables.coupons, coupon) for coupon in coupons_since(ctx, opened.date())]
    stockroom, marketing = Stockroom(ctx, books, products, opened), Roster(ctx, "marketing")
    aftermath = Aftermath(ctx, books, stockroom, articles)
    trade = Trade(ctx, books, stockroom, aftermath, _shoppers(ctx, strangers), opened)
    endings = {draws.integer(200, 480): row for row in draws.sample(list(products.values()), DISCONTINUED)}

    shelf: list[Row] = []
    for age in range((ctx.today - opened.date()).days + 1):
        day = opened + timedelta(age)
        if age in endings:
            endings[age]["status"] = "discontinued"
        if day.day == 1 or age in endings:
            shelf = _shelf(articles, day.month)
        stockroom.receive(day)
        if day.weekday() < 5 and draws.chance(0.7):
            stockroom.lose_one(day)
            reprice(ctx, books, draws.pick(shelf), marketing, day.replace(hour=8))
        if day.weekday() == 0:
            stockroom.reorder(day.replace(hour=8))
        offers = [row for row in coupons if row["starts_on"] <= day.date() <= (row["ends_on"] or day.date())]
        for time in _order_times(ctx, day, age):
            trade.sell(time, shelf, offers)
        aftermath.restock(day.date())
    stockroom.reorder(ctx.now - timedelta(minutes=10))
    books.write()


def _shoppers(ctx: Context, strangers: list[people.Stranger]) -> list[Shopper]:
    far_away = people.office_address(ctx, "east")["city"]
    known = [person for person in people.private_people(ctx) if person.city != far_away]
    return ctx.draws.shuffled([*strangers, *ctx.draws.sample(known, PRIVATE_CUSTOMERS)])


def _shelf(articles: list[Article], month: int) -> list[Row]:
    demand = {category: months[month - 1] for category, months in SEASONS.items()}
    return [
        article.row
        for article in articles
        if article.row["status"] == "active"
        for _ in range(article.popularity * demand.get(article.row["category"], USUAL_DEMAND))
    ]


def _order_times(ctx: Context, day: datetime, age: int) -> list[datetime]:
    percent = ctx.draws.integer(75, 125) + (15 if day.weekday() >= 5 else -6)
    count = DAILY_ORDERS[day.month - 1] * percent * (DAYS_TO_DOUBLE + age) // (100 * DAYS_TO_DOUBLE)
    minutes = sorted(ctx.draws.integer(8 * 60 + 5, 24 * 60 - 1) for _ in range(count))
    times = [day + timedelta(minutes=minute) for minute in minutes]
    return [time for time in times if time < ctx.now - timedelta(minutes=10)]
