"""Why the history's customers wrote: things that really happened to their orders."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from deskwork.world import Context, Row

REFUNDS_ASKED_FOR = 0.9
DAY = timedelta(days=1)
RETURNS_TAKE = 4 * DAY
QUESTIONS_AFTER = 0.45
"""Among every fourth order and the latest ones. The rest are not even read."""


@dataclass(frozen=True)
class Occasion:
    topic: str
    order: Row
    """With its shipment, and the name (`product`) and description (`about`) of the goods in question."""
    opened: datetime
    settled: datetime | None = None
    """When the refund was made or the parcel came, for a ticket that waits on that."""
    refund: Row | None = None


def occasions(ctx: Context) -> list[Occasion]:
    products = {row["sku"]: row for row in ctx.db.all("SELECT sku, name, description FROM store_products")}
    refunds = {row["order_id"]: row for row in ctx.db.all("SELECT * FROM store_refunds ORDER BY rowid")}
    orders = ctx.db.all(
        "SELECT id, customer, customer_name, placed_at, items, total, carrier, tracking, shipped_at,"
        " delivered_at FROM store_orders o LEFT JOIN store_shipments ON order_id = id"
        " WHERE refunded OR o.rowid % 4 = 0 OR o.rowid > (SELECT max(rowid) - 250 FROM store_orders)"
        " ORDER BY o.rowid"
    )
    found: list[Occasion] = []
    for order in orders:
        refund = refunds.get(order["id"])
        product = products[next(iter((refund and refund["items"]) or order["items"]))]
        order |= {"product": product["name"], "about": product["description"]}
        found += _asking_for(ctx, order, refund) if refund else _questions(ctx, order)
    return sorted((item for item in found if item.opened < ctx.now), key=lambda item: item.opened)


def _asking_for(ctx: Context, order: Row, refund: Row) -> Iterator[Occasion]:
    draws = ctx.draws
    if not draws.chance(REFUNDS_ASKED_FOR):
        return
    if refund["reason"] == "cancelled":
        opened = refund["time"] - timedelta(minutes=draws.integer(10, 260))
    elif refund["reason"] in ("damaged", "late"):
        opened = order["delivered_at"] + timedelta(minutes=draws.integer(20, 240))
    else:  # The goods take some days to come back.
        opened = _daytime(ctx, refund["time"] - timedelta(draws.pick([2, 2, 2, 3, 3, 4, 5])))
    yield Occasion(refund["reason"], order, opened, refund["time"], refund)


def _questions(ctx: Context, order: Row) -> Iterator[Occasion]:
    draws, shipped, delivered = ctx.draws, order["shipped_at"], order["delivered_at"]
    if delivered and ctx.now - delivered < RETURNS_TAKE and draws.chance(0.12):
        # The refund that would have told of this ticket is still to come.
        asked = delivered + timedelta(minutes=draws.integer(20, 240))
        yield Occasion(
            draws.pick(["unwanted", "unwanted", "wrong_item", "damaged"]), order, asked, ctx.now + DAY
        )
        return
    if not draws.chance(QUESTIONS_AFTER):
        return
    if shipped and ((delivered or ctx.now).date() - shipped.date()).days >= 4:
        asked = _daytime(ctx, shipped + timedelta(draws.integer(2, 3)))
        yield Occasion("where", order, asked, delivered or ctx.now + DAY)
    elif delivered and draws.chance(0.6):
        asked = _daytime(ctx, delivered + timedelta(draws.integer(1, 5)))
        yield Occasion(draws.pick(["care", "care", "returns_policy", "thanks"]), order, asked)
    else:
        asked = order["placed_at"] + timedelta(minutes=draws.integer(10, 200))
        yield Occasion(draws.pick(["invoice", "invoice", "card_hold"]), order, asked)


def _daytime(ctx: Context, day: datetime) -> datetime:
    return day.replace(hour=ctx.draws.integer(7, 21), minute=ctx.draws.integer(0, 59))
