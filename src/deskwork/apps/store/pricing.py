"""What an order costs and what a return is worth. The tools and the history share these rules."""

from collections.abc import Mapping, Sequence
from datetime import date

from deskwork.world import Row

SHIPPING_PENCE = 500
FREE_SHIPPING_FROM_PENCE = 6000


def objection(coupon: Row, day: date, covered: int, earlier: Sequence[str | None]) -> str | None:
    """Why a coupon cannot be used, given the value that it covers and the customer's earlier coupons."""
    limit = coupon["max_uses_per_customer"]
    objections = {
        "is switched off": not coupon["active"],
        "is not valid today": not coupon["starts_on"] <= day <= (coupon["ends_on"] or day),
        "is used up": coupon["max_uses"] is not None and coupon["uses"] >= coupon["max_uses"],
        "is for a first order only": coupon["first_order_only"] and earlier,
        "has reached its limit for this customer": limit and earlier.count(coupon["code"]) >= limit,
        "covers none of these goods": not covered,
        "needs a higher spend": covered < (coupon["min_spend"] or 0),
    }
    return next((reason for reason, holds in objections.items() if holds), None)


def covered_values(coupon: Row, items: Mapping[str, int], products: Mapping[str, Row]) -> dict[str, int]:
    return {
        sku: quantity * products[sku]["price"]
        for sku, quantity in items.items()
        if coupon["category"] in (None, products[sku]["category"])
    }


def bill(
    items: Mapping[str, int], products: Mapping[str, Row], coupon: Row | None, price_level: int
) -> tuple[Row, list[Row]]:
    """An order's sums, and its lines."""
    discounts = _discounts(coupon, covered_values(coupon, items, products)) if coupon else {}
    lines: list[Row] = [
        {
            "sku": sku,
            "quantity": quantity,
            "unit_price": products[sku]["price"],
            "unit_cost": products[sku]["cost"],
            "discount": discounts.get(sku, 0),
            "refunded_quantity": 0,
        }
        for sku, quantity in items.items()
    ]
    subtotal, discount = sum(line["quantity"] * line["unit_price"] for line in lines), sum(discounts.values())
    free = subtotal - discount >= FREE_SHIPPING_FROM_PENCE * price_level or (
        coupon and coupon["free_shipping"]
    )
    shipping = 0 if free else SHIPPING_PENCE * price_level
    sums = {"subtotal": subtotal, "discount": discount, "shipping": shipping}
    return sums | {"total": subtotal - discount + shipping}, lines


def worth(line: Row, quantity: int) -> int:
    """What was paid for the next units of a line. Over all its units, no penny is lost to rounding."""
    paid, before = line["quantity"] * line["unit_price"] - line["discount"], line["refunded_quantity"]
    return int(paid * (before + quantity) // line["quantity"] - paid * before // line["quantity"])


def _discounts(coupon: Row, values: Mapping[str, int]) -> dict[str, int]:
    """The discount, shared among the lines by their value."""
    left = sum(values.values())
    discount = min(left, coupon["amount_off"] or (left * (coupon["percent_off"] or 0) + 50) // 100)
    shares = {}
    for sku, value in values.items():
        shares[sku] = discount * value // left
        discount, left = discount - shares[sku], left - value
    return shares
