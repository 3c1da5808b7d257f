"""The history's stock: reordering, deliveries, breakages, and batches sold oldest first."""

from collections import defaultdict
from datetime import date, datetime, timedelta

from deskwork.apps.hr.roster import Roster
from deskwork.apps.store import tables
from deskwork.apps.store.history.books import Books
from deskwork.apps.store.notices import WORDS
from deskwork.apps.store.shelves import batch_code
from deskwork.world import Context, Row


class Stockroom:
    def __init__(self, ctx: Context, books: Books, products: dict[str, Row], opened: datetime) -> None:
        self._ctx, self._books, self._products = ctx, books, products
        self._staff = Roster(ctx, "operations")
        self._suppliers = ctx.db.all(tables.suppliers.where())
        self._batches: dict[str, list[Row]] = defaultdict(list)
        self._due: dict[date, list[tuple[Row, list[Row]]]] = defaultdict(list)
        for sku, product in products.items():
            quantity = product["reorder_level"] + ctx.draws.integer(5, product["reorder_quantity"] + 5)
            self._shelve(sku, quantity, "opening", None, opened)

    def take(
        self, sku: str, quantity: int, kind: str, reference: int, time: datetime
    ) -> list[tuple[Row, int]]:
        taken = []
        for batch in self._batches[sku]:
            if batch["remaining"] and quantity:
                part = min(quantity, batch["remaining"])
                self.move(batch, -part, kind, reference, time)
                taken.append((batch, part))
                quantity -= part
        return taken

    def move(self, batch: Row, change: int, kind: str, reference: int | None, time: datetime) -> None:
        batch["remaining"] += change
        self._products[batch["sku"]]["stock"] += change
        row = {"sku": batch["sku"], "batch": batch["code"], "change": change, "kind": kind}
        self._books.add(tables.movements, row | {"reference": reference, "time": time})

    def receive(self, day: datetime) -> None:
        """Deliveries are booked before the day's first order."""
        for order, lines in self._due.pop(day.date(), ()):
            time, order["status"] = self._books.at(day, 7, 8), "received"
            clerk = {"received_by": self._staff.someone(day.date()).email, "time": time}
            self._books.add(
                tables.receipts, {"purchase_order_id": order["id"], "items": order["items"]} | clerk
            )
            for line in lines:
                line["received"] = line["quantity"]
                self._products[line["sku"]]["on_order"] -= line["quantity"]
                self._shelve(line["sku"], line["quantity"], "receipt", order["id"], time)

    def lose_one(self, day: datetime) -> None:
        draws = self._ctx.draws
        product, reason = (
            draws.pick(list(self._products.values())),
            draws.pick(["count", "damaged", "sample"]),
        )
        if product["stock"]:
            row: Row = {
                "id": self._books.new_id(),
                "sku": product["sku"],
                "change": -1,
                "reason": reason,
                "note": WORDS(self._ctx.language)(f"adjustment_notes.{reason}"),
                "adjusted_by": self._staff.someone(day.date()).email,
                "time": day.replace(hour=8),
            }
            self.take(
                product["sku"], 1, "adjustment", self._books.add(tables.adjustments, row)["id"], row["time"]
            )

    def reorder(self, time: datetime) -> None:
        """Afterwards every product on sale is above its reorder level, counting what is on order."""
        for supplier in self._suppliers:
            items = {
                sku: product["reorder_quantity"] * (1 + short // product["reorder_quantity"])
                for sku, product in sorted(self._products.items())
                if product["supplier_id"] == supplier["id"]
                and product["status"] == "active"
                and (short := product["reorder_level"] - product["stock"] - product["on_order"]) >= 0
            }
            if items:
                self._order(supplier, items, time)

    def _order(self, supplier: Row, items: dict[str, int], time: datetime) -> None:
        key, lines = self._books.new_id(), []
        for sku, quantity in items.items():
            self._products[sku]["on_order"] += quantity
            line = {"purchase_order_id": key, "sku": sku, "quantity": quantity, "received": 0}
            lines.append(
                self._books.add(tables.purchase_lines, line | {"unit_cost": self._products[sku]["cost"]})
            )
        order = {
            "id": key,
            "supplier_id": supplier["id"],
            "supplier_name": supplier["name"],
            "items": items,
            "total": sum(line["quantity"] * line["unit_cost"] for line in lines),
            "status": "open",
            "note": "",
            "ordered_by": self._staff.someone(time.date()).email,
            "ordered_at": time,
            "expected_on": time.date() + timedelta(supplier["lead_days"]),
        }
        late = self._ctx.draws.pick([0] * 7 + [1, 2, 3])
        arrives = order["expected_on"] + timedelta(late)
        if order["expected_on"] <= self._ctx.today < arrives:  # Nothing is overdue today.
            arrives = order["expected_on"]
        self._due[arrives].append((self._books.add(tables.purchase_orders, order), lines))

    def _shelve(self, sku: str, quantity: int, kind: str, reference: int | None, time: datetime) -> None:
        batch = {
            "code": batch_code(sku, time.date(), [batch["code"] for batch in self._batches[sku]]),
            "sku": sku,
            "purchase_order_id": reference,
            "received_at": time,
            "quantity": quantity,
            "remaining": 0,
        }
        self._batches[sku].append(self._books.add(tables.batches, batch))
        self.move(batch, quantity, kind, reference, time)
