"""What a basket costs, and when it comes."""

from collections.abc import Sequence
from datetime import date, timedelta

from deskwork.apps.shop.kinds import Category
from deskwork.apps.shop.tables import app, orders, promos
from deskwork.apps.shop.views import Promo, Speed
from deskwork.world import Context, Row, ToolError

FEE_PENCE = {"standard": 350, "express": 700}
FREE_FROM_PENCE = 3500
HOURS_TO_DISPATCH = {"standard": 24, "express": 4}
DELIVERY_HOUR = 14

Basket = Sequence[tuple[Row, int]]
"""Products, each with its quantity."""


@app.tool(group="orders")
def list_promos(ctx: Context) -> list[Promo]:
    """List the promo codes on public offer. A code that you were given elsewhere may work too.

    An order takes one code. With a `category`, the discount and `min_spend` count only that category's goods.
    """
    offered = promos.where("is_listed AND last_day >= ?", ctx.today)
    return [Promo.model_validate(row) for row in ctx.db.all(offered)]


def add_promo(
    ctx: Context,
    code: str,
    last_day: date,
    *,
    percent_off: int | None = None,
    amount_off: int | None = None,
    free_delivery: bool = False,
    min_spend: int = 0,
    category: Category | None = None,
    once_per_person: bool = False,
    is_listed: bool = True,
) -> Row:
    """For history and scenarios. Sums are in minor units."""
    gives = {"percent_off": percent_off, "amount_off": amount_off, "free_delivery": free_delivery}
    terms = {"min_spend": min_spend, "category": category, "once_per_person": once_per_person}
    return ctx.db.insert(promos, code=code.upper(), last_day=last_day, is_listed=is_listed, **gives, **terms)


def priced(ctx: Context, basket: Basket, promo_code: str | None = None, speed: Speed = "standard") -> Row:
    """An order's columns that say what is bought, for how much and for when."""
    code = (promo_code or "").strip().upper()
    promo = _valid_promo(ctx, code) if code else None
    discounts = _discounts(basket, promo) if promo else [0] * len(basket)
    lines = [
        {"product_id": product["id"], "quantity": quantity, "discount": discount}
        | {column: product[column] for column in ("name", "kind", "price", "return_days")}
        for (product, quantity), discount in zip(basket, discounts, strict=True)
    ]
    subtotal, level = (
        sum(product["price"] * quantity for product, quantity in basket),
        ctx.language.price_level,
    )
    is_free = speed == "standard" and (
        subtotal >= FREE_FROM_PENCE * level or (promo and promo["free_delivery"])
    )
    fee = 0 if is_free else FEE_PENCE[speed] * level
    days = max(product["delivery_days"] for product, _ in basket)
    arrival = ctx.now + timedelta(days=days if speed == "standard" else (days + 1) // 2)
    deliver_at = arrival.replace(hour=DELIVERY_HOUR, minute=0, second=0, microsecond=0)
    return {
        "quantities": {str(product["id"]): quantity for product, quantity in basket},
        "lines": lines,
        "promo_code": code or None,
        "speed": speed,
        "subtotal": subtotal,
        "discount": sum(discounts),
        "delivery_fee": fee,
        "total": subtotal - sum(discounts) + fee,
        "dispatch_at": min(ctx.now + timedelta(hours=HOURS_TO_DISPATCH[speed]), deliver_at),
        "deliver_at": deliver_at,
    }


def _valid_promo(ctx: Context, code: str) -> Row:
    promo = ctx.db.get(promos, code, find_with="shop_list_promos")
    if promo["last_day"] < ctx.today:
        raise ToolError(f"The code {code} has expired: its last day was {promo['last_day']}.")
    uses = orders.where("owner = ? AND promo_code = ? AND NOT is_cancelled", ctx.user, code)
    if promo["once_per_person"] and (used := ctx.db.first(uses)):
        raise ToolError(f"The code {code} works once for each person, and you used it on order {used['id']}.")
    return promo


def _discounts(basket: Basket, promo: Row) -> list[int]:
    """The discount, shared among the lines by their cost, so that a return can refund what was paid."""
    costs = [
        product["price"] * quantity if promo["category"] in (None, product["category"]) else 0
        for product, quantity in basket
    ]
    spend, goods = sum(costs), promo["category"] or "goods"
    if not spend:
        raise ToolError(f"The code {promo['code']} is only for {goods}, and this order has none.")
    if spend < promo["min_spend"]:
        raise ToolError(
            f"The code {promo['code']} needs {promo['min_spend'] / 100:.2f} spent on {goods},"
            f" and this order has {spend / 100:.2f}."
        )
    left = min(spend, (promo["amount_off"] or 0) + (spend * (promo["percent_off"] or 0) + 50) // 100)
    shares = []
    for cost in costs:
        shares.append(left * cost // spend if cost else 0)
        left, spend = left - shares[-1], spend - cost
    return shares
