"""What became of each of the history's orders: cancelled, or shipped, delivered, refunded and reviewed."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from deskwork.apps.hr.roster import Roster
from deskwork.apps.store import tables
from deskwork.apps.store.history.assortment import Article
from deskwork.apps.store.history.books import Books
from deskwork.apps.store.history.opinions import Opinions
from deskwork.apps.store.history.stockroom import Stockroom
from deskwork.apps.store.notices import WORDS
from deskwork.apps.store.pricing import SHIPPING_PENCE, worth
from deskwork.apps.store.shipping import tracking_number
from deskwork.language.names import Named
from deskwork.world import Context, Row

DAYS_IN_TRANSIT = (1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 6)
SLOW_DAYS = 6
RETURN_REASONS = ("unwanted", "unwanted", "unwanted", "damaged", "damaged", "faulty", "wrong_item")


@dataclass(frozen=True)
class Sale:
    order: Row
    lines: list[Row]
    buyer: Named
    taken: dict[str, list[tuple[Row, int]]]
    """Each SKU's batches, with how many came from each."""


class Aftermath:
    def __init__(self, ctx: Context, books: Books, stockroom: Stockroom, articles: list[Article]) -> None:
        self._ctx, self._books, self._stockroom = ctx, books, stockroom
        self._articles = {article.row["sku"]: article for article in articles}
        self._words, self._opinions = WORDS(ctx.language), Opinions(ctx, books)
        self._carriers, self._support = self._words.list("carriers"), Roster(ctx, "support")
        self._returns: dict[date, list[tuple[Row, int, str, int, datetime]]] = defaultdict(list)

    def follow(self, sale: Sale) -> None:
        draws, order, now = self._ctx.draws, sale.order, self._ctx.now
        placed = order["placed_at"]
        # The warehouse works from Monday to Friday.
        packed = placed + timedelta(1 if placed.weekday() < 4 else 7 - placed.weekday())
        if draws.chance(0.025):
            if self._refund(
                sale, sale.lines, "cancelled", order["total"], self._books.at(placed + timedelta(1), 9, 10)
            ):
                order["status"] = "cancelled"
            return
        if (shipped := self._books.at(packed, 10, 17)) > now:
            return
        carrier = draws.pick((0, 0, 0, 1, 1, 2))
        days = draws.pick(DAYS_IN_TRANSIT) + (carrier == 2)
        delivered = self._books.at(shipped + timedelta(days), 9, 19)
        order["status"] = "delivered" if delivered < now else "shipped"
        shipment = {
            "order_id": order["id"],
            "carrier": self._carriers[carrier],
            "tracking": tracking_number(carrier, order["id"]),
            "shipped_at": shipped,
            "delivered_at": delivered if delivered < now else None,
        }
        self._books.add(tables.shipments, shipment)
        if delivered < now:
            self._after_delivery(sale, delivered, slow=days >= SLOW_DAYS)

    def restock(self, day: date) -> None:
        """Goods that came back can be sold again from the next day."""
        for movement in self._returns.pop(day, ()):
            self._stockroom.move(*movement)

    def _after_delivery(self, sale: Sale, delivered: datetime, *, slow: bool) -> None:
        draws = self._ctx.draws
        line, reason = draws.pick(sale.lines), None
        article = self._articles[line["sku"]]
        if draws.chance(0.2 if article.flawed else 0.045):
            reason = "faulty" if article.flawed and draws.chance(0.7) else draws.pick(RETURN_REASONS)
            days = draws.pick((2, 2, 2, 2, 3, 4)) if reason == "damaged" else draws.integer(6, 14)
            time = self._books.at(delivered + timedelta(days), 10, 18)
            self._refund(sale, [line], reason, worth(line, line["quantity"]), time)
        elif slow and draws.chance(0.15):
            goodwill = SHIPPING_PENCE * self._ctx.language.price_level
            self._refund(sale, [], "late", goodwill, self._books.at(delivered + timedelta(2), 10, 18))
        if reason != "unwanted" and draws.chance(0.4 if reason else 0.2):
            time = self._books.at(delivered + timedelta(draws.integer(4, 16)), 8, 23)
            self._opinions.review(sale.order, sale.buyer, article, reason, time)

    def _refund(self, sale: Sale, lines: list[Row], reason: str, amount: int, time: datetime) -> bool:
        if time > self._ctx.now:
            return False
        order, restocked = sale.order, reason in ("cancelled", "unwanted", "wrong_item")
        refund = {
            "order_id": order["id"],
            "customer": order["customer"],
            "amount": amount,
            "items": {line["sku"]: line["quantity"] for line in lines},
            "restocked": restocked,
            "reason": reason,
            "note": self._words(f"refund_notes.{reason}"),
            "refunded_by": self._support.someone(time.date()).email,
            "time": time,
        }
        order["refunded"] = self._books.add(tables.refunds, refund)["amount"]
        kind = "cancellation" if reason == "cancelled" else "return"
        for line in lines:
            line["refunded_quantity"] = line["quantity"]
            for batch, count in sale.taken[line["sku"]] if restocked else ():
                self._returns[time.date()].append((batch, count, kind, order["id"], time))
        return True
