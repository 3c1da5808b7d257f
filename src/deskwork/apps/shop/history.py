"""A year of each employee's shopping, all delivered. Carts are empty, and every promo code has expired."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta

from deskwork.apps import people, profile
from deskwork.apps.shop.aftercare import record_return
from deskwork.apps.shop.catalogue import NAMES, SIZES, review_columns
from deskwork.apps.shop.checkout import WORDS, mail_receipt, merchant, order_columns
from deskwork.apps.shop.kinds import KINDS
from deskwork.apps.shop.pricing import Basket, add_promo, priced
from deskwork.apps.shop.reviewing import refresh_rating
from deskwork.apps.shop.subscribing import create_subscription
from deskwork.apps.shop.tables import app, orders, products, reviews, wish_lists, wishes
from deskwork.world import Context, Row

DAYS = 365
QUIET_DAYS = 10
RECEIPTS = 2
STAPLES = ("toilet_paper", "laundry_liquid", "dishwasher_tablets", "toothpaste", "shampoo", "oat_milk")
PET_FOOD = ("cat_food", "dog_food")
WISHED_FOR = ("electronics", "sport", "books", "toys", "gifts")
# Each code ran for a month: its last day, and its percent off.
PAST_PROMOS = {
    "AUTUMN10": (date(2025, 10, 31), 10),
    "WINTER20": (date(2026, 1, 31), 20),
    "SPRING10": (date(2026, 4, 30), 10),
}

Shelves = dict[str, list[Row]]


@app.history
def a_year_of_orders(ctx: Context) -> None:
    for code, (last_day, percent) in PAST_PROMOS.items():
        add_promo(ctx, code, last_day, percent_off=percent)
    shelves, staff = _shelves(ctx), people.employees(ctx)
    placed = [order for person in staff for order in _orders_of(ctx.as_user(person.email), shelves)]
    placed.sort(key=lambda order: order["time"])
    by_owner = defaultdict(list)
    for order, key in zip(placed, ctx.db.insert_many(orders, placed), strict=True):
        by_owner[order["owner"]].append(order | {"id": key})
    _charge_cards(ctx, [order for own in by_owner.values() for order in own])
    written: list[Row] = []
    for person in staff:
        mine, own = ctx.as_user(person.email), by_owner[person.email]
        for order in own[-RECEIPTS:]:
            mail_receipt(mine.at(order["time"]), order)
        written += _reviews_and_returns(mine, person, own[:-RECEIPTS])
    ctx.db.insert_many(reviews, written)
    refresh_rating(ctx)


@app.history
def wish_lists_of_staff_and_their_circles(ctx: Context) -> None:
    words, draws, shelves = WORDS(ctx.language), ctx.draws, _shelves(ctx)
    names, notes = words.list("wish_lists"), words.list("wish_notes")
    kinds = [kind for category, own in KINDS.items() if category in WISHED_FOR for kind in own]
    owned = {
        (order["owner"], line["kind"])
        for order in ctx.db.all("SELECT owner, lines FROM shop_orders")
        for line in order["lines"]
    }
    lists = [
        {"owner": person.email, "owner_name": person.name, "name": name, "is_shared": place == 0}
        for person in [*people.employees(ctx), *people.private_people(ctx)]
        for place, name in enumerate(names if person.department else names[:1])
        if draws.chance(0.6)
    ]
    rows = [
        {"list_id": key, "owner": held["owner"], "product_id": product["id"], "product": product["name"]}
        | {"note": draws.pick(notes)}
        for held, key in zip(lists, ctx.db.insert_many(wish_lists, lists), strict=True)
        for kind in draws.sample(kinds, draws.integer(3, 6))
        if (held["owner"], kind) not in owned
        for product in [draws.pick(shelves[kind])]
    ]
    ctx.db.insert_many(wishes, rows)


def _shelves(ctx: Context) -> Shelves:
    shelves = defaultdict(list)
    for product in ctx.db.all(products.where("stock > 0")):
        shelves[product["kind"]].append(product)
    return shelves


def _orders_of(ctx: Context, shelves: Shelves) -> Iterator[Row]:
    draws, card, address = ctx.draws, profile.own_card(ctx), profile.own_address(ctx)

    def order(days_ago: int, basket: Basket, subscription_id: int | None = None) -> Row:
        minutes = -90 if subscription_id else draws.integer(0, 780)
        then = ctx.at(ctx.now - timedelta(days=days_ago, minutes=-minutes))
        offered = [code for code, (last, _) in PAST_PROMOS.items() if 0 <= (last - then.today).days < 30]
        code = offered[0] if offered and not subscription_id and draws.chance(0.4) else None
        is_urgent = not subscription_id and draws.chance(0.08)
        bill = priced(then, basket, code, "express" if is_urgent else "standard")
        return order_columns(then, bill, card, address) | {
            "gift_note": "",
            "subscription_id": subscription_id,
        }

    *staples, regular = [draws.pick(shelves[kind]) for kind in draws.sample(STAPLES, 3)]
    if draws.chance(0.3):
        regular = draws.pick(shelves[draws.pick(PET_FOOD)])
    if draws.chance(0.4):
        weeks = draws.pick([6, 8])
        ahead = draws.integer(7, 7 * weeks - QUIET_DAYS)
        repeat = create_subscription(ctx, regular["id"], weeks, next_order=ctx.today + timedelta(days=ahead))
        for days_ago in range(7 * weeks - ahead, DAYS, 7 * weeks):
            yield order(days_ago, [(regular, 1)], repeat.id)
    else:
        staples.append(regular)

    coffee, bags = draws.pick(shelves["coffee_beans"]), draws.integer(1, 2)
    food = [kind for kind in KINDS["groceries"] if "coffee" not in kind and kind not in STAPLES]
    for month in range(QUIET_DAYS, DAYS - 10, 30):
        extras = [draws.pick(shelves[kind]) for kind in draws.sample(food, draws.integer(0, 3))]
        extras += [staple for staple in staples if draws.chance(0.5)]
        yield order(month + draws.integer(0, 9), [(coffee, bags), *((extra, 1) for extra in extras)])

    others = [kind for name, kinds in KINDS.items() if name not in ("groceries", "pets") for kind in kinds]
    size = draws.integer(0, len(SIZES) - 1)
    for kind in draws.sample([kind for kind in others if kind not in STAPLES], draws.integer(8, 14)):
        if fitting := _in_size(ctx, shelves[kind], size):
            yield order(draws.integer(QUIET_DAYS, DAYS), [(draws.pick(fitting), 1)])


def _in_size(ctx: Context, shelf: list[Row], size: int) -> list[Row]:
    fits = (None, SIZES[size], NAMES(ctx.language).list("shoe_sizes")[size])
    return [product for product in shelf if product["size"] in fits]


def _charge_cards(ctx: Context, placed: list[Row]) -> None:
    """In bulk: `profile.charge` for each would take several times as long."""
    name, spent = merchant(ctx), Counter[int]()
    ctx.db.insert_many(
        profile.charges,
        (
            {column: order[column] for column in ("owner", "card_id", "last_four", "time")}
            | {"merchant": name, "reference": str(order["id"]), "amount": order["total"]}
            for order in placed
        ),
    )
    for order in placed:
        spent[order["card_id"]] += order["total"]
    for card_id, total in spent.items():
        ctx.db.all("UPDATE profile_cards SET available = available - ? WHERE id = ?", total, card_id)


def _reviews_and_returns(ctx: Context, person: people.Person, placed: list[Row]) -> Iterator[Row]:
    """Of things that were bought once. Gives the reviews, to be inserted together."""
    draws, reasons = ctx.draws, WORDS(ctx.language).list("return_reasons")
    times = Counter(line["product_id"] for order in placed for line in order["lines"])
    for order in placed:
        line, later = (
            order["lines"][0],
            order["deliver_at"] + timedelta(days=2, minutes=draws.integer(0, 400)),
        )
        if times[line["product_id"]] > 1 or later > ctx.now or not draws.chance(0.35):
            continue
        product = ctx.db.get(products, line["product_id"])
        if line["return_days"] and draws.chance(0.2):
            record_return(ctx.at(later), order["id"], product["id"], reason=reasons[product["size"] is None])
        else:
            yield review_columns(ctx, product, person, draws.weighted({3: 1, 4: 3, 5: 4})) | {"time": later}
