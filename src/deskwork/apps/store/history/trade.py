"""The history's customers and the orders that they place."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from deskwork.apps import people
from deskwork.apps.store import tables
from deskwork.apps.store.history.aftermath import Aftermath, Sale
from deskwork.apps.store.history.books import Books
from deskwork.apps.store.history.stockroom import Stockroom
from deskwork.apps.store.notices import WORDS
from deskwork.apps.store.pricing import bill, covered_values, objection
from deskwork.world import Context, Row

Shopper = people.Person | people.Stranger

EARLIER_CUSTOMERS = 600
NEWCOMER_CHANCE = 0.105
LOYALTY = (1, 1, 1, 1, 2, 2, 3, 6)
LINES = (1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5)
QUANTITIES = (1,) * 8 + (2, 2, 2, 4)
CHANNELS = ("web",) * 12 + ("app",) * 7 + ("phone",)


@dataclass(frozen=True)
class _Account:
    person: Shopper
    row: Row
    coupons: list[str | None] = field(default_factory=list)
    """One for each order that stood."""


class Trade:
    def __init__(
        self,
        ctx: Context,
        books: Books,
        stockroom: Stockroom,
        aftermath: Aftermath,
        shoppers: list[Shopper],
        opened: datetime,
    ) -> None:
        self._ctx, self._books, self._stockroom, self._aftermath = ctx, books, stockroom, aftermath
        self._shoppers = shoppers
        self._regulars: list[_Account] = []
        for _ in range(EARLIER_CUSTOMERS):
            self._join(books.at(opened - timedelta(ctx.draws.integer(1, 700)), 8, 23))

    def sell(self, time: datetime, shelf: Sequence[Row], offers: Sequence[Row]) -> None:
        """One order from a shelf on which each product stands as often as it is likely to be chosen."""
        draws, goods, items = self._ctx.draws, {}, {}
        for _ in range(draws.pick(LINES)):
            product = draws.pick(shelf)
            if product["stock"]:
                goods[product["sku"]] = product
                items[product["sku"]] = min(product["stock"], draws.pick(QUANTITIES))
        if not items:
            return
        items = dict(sorted(items.items()))
        is_new = draws.chance(NEWCOMER_CHANCE) and self._shoppers
        account = self._join(time) if is_new else draws.pick(self._regulars)
        coupon = self._coupon(account, offers, time, items, goods)
        sums, lines = bill(items, goods, coupon, self._ctx.language.price_level)
        key, customer = self._books.new_id(), account.row
        order: Row = sums | {
            "id": key,
            "customer": customer["email"],
            "customer_name": customer["name"],
            "placed_at": time,
            "status": "paid",
            "channel": draws.pick(CHANNELS),
            "items": items,
            "coupon": coupon and coupon["code"],
            "refunded": 0,
            "address": customer["address"],
            "city": customer["city"],
        }
        self._books.add(tables.orders, order)
        for line in lines:
            self._books.add(tables.order_lines, line)["order_id"] = key
        taken = {sku: self._stockroom.take(sku, count, "sale", key, time) for sku, count in items.items()}
        self._aftermath.follow(Sale(order, lines, account.person, taken))
        if order["status"] != "cancelled":
            account.coupons.append(order["coupon"])
            if coupon:
                coupon["uses"] += 1

    def _coupon(
        self,
        account: _Account,
        offers: Sequence[Row],
        time: datetime,
        items: dict[str, int],
        goods: dict[str, Row],
    ) -> Row | None:
        for coupon in offers:
            if coupon["first_order_only"]:
                tempted = account.row["joined_at"] == time and self._ctx.draws.chance(0.6)
            elif coupon["ends_on"]:
                tempted = self._ctx.draws.chance(0.45)
            else:
                tempted = account.row["newsletter"] and self._ctx.draws.chance(0.08)
            if tempted:
                covered = sum(covered_values(coupon, items, goods).values())
                if not objection(coupon, time.date(), covered, account.coupons):
                    return coupon
        return None

    def _join(self, time: datetime) -> _Account:
        person = self._shoppers.pop()
        row = {
            "email": person.email,
            "name": person.name,
            "phone": person.phone,
            "address": WORDS(self._ctx.language)("address", **vars(person)),
            "city": person.city,
            "joined_at": time,
            "newsletter": self._ctx.draws.chance(0.55),
        }
        account = _Account(person, self._books.add(tables.customers, row))
        self._regulars += [account] * self._ctx.draws.pick(LOYALTY)
        return account
