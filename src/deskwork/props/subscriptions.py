"""The shop's repeat deliveries: planting them, and checking what became of them."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

from deskwork.apps import shop
from deskwork.grading.check import Check
from deskwork.grading.records import corrected
from deskwork.tasks.stage import Stage
from deskwork.world import Row

LONGEST_DELIVERY = 5
_TERMS = ("product_id", "quantity", "every_weeks", "next_order", "card_id", "address_id")


class Subscriptions:
    """The user's, by the kind of goods. Any from the history is cancelled, so that these are all."""

    def __init__(self, stage: Stage, kinds: Iterable[str]) -> None:
        self._ctx = ctx = stage.acting()
        for old in shop.list_subscriptions(ctx):
            shop.cancel_subscription(ctx, old.id)
        self.products: dict[str, Row] = {}
        """One of each kind that is in stock and comes within `LONGEST_DELIVERY` days."""
        self.rows: dict[str, Row] = {}
        for kind in kinds:
            fit = [
                p for p in shop.listings(ctx, kind) if p["stock"] and p["delivery_days"] <= LONGEST_DELIVERY
            ]
            self.products[kind] = stage.draws.pick(fit)

    def start(self, kind: str, arrives: date, weeks: int, **terms: Any) -> Row:
        """Its next parcel `arrives` on that day. `terms` go to `shop.create_subscription`."""
        product = self.products[kind]
        day = arrives - timedelta(product["delivery_days"])
        made = shop.create_subscription(self._ctx, product["id"], weeks, next_order=day, **terms)
        self.rows[kind] = self._ctx.db.get(shop.subscriptions, made.id)
        return self.rows[kind]

    def now_has(self, kind: str, **terms: Any) -> Check:
        """It has these terms and the rest as before: it was changed, or cancelled and started again."""
        row = self.rows[kind]
        return corrected(shop.subscriptions, row["id"], **{term: row[term] for term in _TERMS} | terms)
