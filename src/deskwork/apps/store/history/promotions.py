"""The history's coupons and price changes."""

from datetime import date, datetime, timedelta

from deskwork.apps.hr.roster import Roster
from deskwork.apps.store import tables
from deskwork.apps.store.history.books import Books
from deskwork.apps.store.notices import WORDS
from deskwork.world import Context, Row

# Sums are in pence. A campaign comes round each year: its month, first day, length in days, and terms.
STANDING: dict[str, Row] = {
    "WELCOME": {"percent_off": 10, "first_order_only": True},
    "LETTER": {"amount_off": 500, "min_spend": 5000},
}
CAMPAIGNS: dict[str, tuple[int, int, int, Row]] = {
    "SLEEP": (1, 6, 21, {"percent_off": 20, "category": "bedroom"}),
    "SPRING": (3, 3, 21, {"percent_off": 15, "min_spend": 4000}),
    "GARDEN": (4, 20, 28, {"percent_off": 15, "category": "garden"}),
    "SHIPFREE": (6, 1, 30, {"free_shipping": True, "min_spend": 2500, "max_uses_per_customer": 2}),
    "COOK": (9, 15, 21, {"percent_off": 15, "category": "kitchen"}),
    "NOVEMBER": (11, 10, 21, {"percent_off": 20, "max_uses": 300}),
    "GIFTS": (12, 3, 18, {"amount_off": 1000, "min_spend": 8000}),
}
_PLAIN: Row = {
    "percent_off": None, "amount_off": None, "free_shipping": False, "category": None, "min_spend": None,
    "ends_on": None, "max_uses": None, "max_uses_per_customer": 1, "first_order_only": False, "active": True,
    "uses": 0,
}  # fmt: skip


def coupons_since(ctx: Context, opened: date) -> list[Row]:
    dated: list[tuple[str, str, Row]] = [
        (name, name, terms | {"starts_on": opened}) for name, terms in STANDING.items()
    ]
    for year in range(opened.year, ctx.today.year + 1):
        for name, (month, day, days, terms) in CAMPAIGNS.items():
            if opened <= (start := date(year, month, day)) <= ctx.today:
                period = {"starts_on": start, "ends_on": start + timedelta(days - 1)}
                dated.append((name, f"{name}{year}", terms | period))
    words, level = WORDS(ctx.language), ctx.language.price_level
    return [
        _PLAIN
        | terms
        | {column: terms[column] * level for column in tables.coupons.money if column in terms}
        | {"code": code, "description": words(f"coupons.{name}")}
        for name, code, terms in dated
    ]


def reprice(ctx: Context, books: Books, product: Row, staff: Roster, time: datetime) -> None:
    pound = 100 * ctx.language.price_level
    direction = "up" if ctx.draws.chance(0.7) or product["price"] < product["cost"] * 2 else "down"
    step = max(1, product["price"] // pound * ctx.draws.integer(4, 10) // 100) * pound
    change = {
        "sku": product["sku"],
        "old_price": product["price"],
        "new_price": product["price"] + (step if direction == "up" else -step),
        "reason": ctx.draws.pick(WORDS(ctx.language).list(f"price_reasons.{direction}")),
        "changed_by": staff.someone(time.date()).email,
        "time": time,
    }
    product["price"] = books.add(tables.price_changes, change)["new_price"]
