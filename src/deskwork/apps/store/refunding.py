"""Tools for giving money back."""

from typing import Literal

from deskwork.apps.people.access import require_department, require_staff
from deskwork.apps.store.finding import Code, Items, order_row, quantities
from deskwork.apps.store.notices import announce
from deskwork.apps.store.ordering import get_order, lines_of, unshipped
from deskwork.apps.store.pricing import worth
from deskwork.apps.store.shelves import put_back
from deskwork.apps.store.tables import app, order_lines, orders, refunds
from deskwork.apps.store.views import Refund, RefundReason, WholeOrder
from deskwork.world import Amount, Context, Day, Email, Id, Line, Page, PageNumber, PageSize, Row, ToolError


@app.tool(group="orders")
def list_refunds(
    ctx: Context,
    customer: Email | None = None,
    sku: Code | None = None,
    reason: Literal[RefundReason, "cancelled"] | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Refund]:
    """List refunds, newest first, with those of cancelled orders. `since` and `until` are both included."""
    require_staff(ctx)
    found = (
        refunds.where()
        .where_given("customer = ?", customer)
        .where_given("? IN (SELECT key FROM json_each(items))", sku)
        .where_given("reason = ?", reason)
        .within_days("time", since, until, ctx.language.zone)
    )
    return ctx.db.page(Refund, found.order_by("time DESC, rowid DESC"), page, page_size)


@app.tool(writes=True, group="orders")
def refund_order(
    ctx: Context,
    order_id: Id,
    reason: RefundReason,
    items: Items | None = None,
    amount: Amount | None = None,
    restock: bool = False,
    note: Line = "",
) -> Refund:
    """Refund a shipped or delivered order, and tell the customer. For support and finance. It is final.

    With neither `items` nor `amount`, all that is left of the order is refunded, with its shipping.
    An order's refunds never come to more than was paid.

    Args:
        items: The goods to refund, at what was paid for them after the discount, with no shipping.
        amount: The sum to send instead. Without `items` it counts against no goods.
        restock: Put the goods back into stock, unless their batch is recalled.
    """
    require_department(ctx, "refund orders", "support", "finance")
    order = order_row(ctx, order_id)
    if order["status"] == "paid":
        raise ToolError("This order has not been shipped. To refund it, use store_cancel_order.")
    if not (left := order["total"] - order["refunded"]):
        raise ToolError("Nothing is left to refund on this order. See store_get_order.")
    lines = lines_of(ctx, order_id)
    kept = {sku: line["quantity"] - line["refunded_quantity"] for sku, line in lines.items()}
    if items is None:
        goods = {} if amount else {sku: quantity for sku, quantity in kept.items() if quantity}
        amount = amount or left
    else:
        goods = quantities(items)
        for sku, quantity in goods.items():
            if quantity > kept.get(sku, 0):
                raise ToolError(f"This order has {kept.get(sku, 0)} of {sku} left to refund, not {quantity}.")
        amount = amount or sum(worth(lines[sku], quantity) for sku, quantity in goods.items())
    if amount > left:
        raise ToolError(f"{amount / 100:.2f} is too much: {left / 100:.2f} is left to refund on this order.")
    if restock and not goods:
        raise ToolError("To restock, say in `items` which goods came back.")
    refund = _pay_back(ctx, order, amount=amount, items=goods, restocked=restock, reason=reason, note=note)
    announce(ctx, order["customer"], "refunded", **refund)
    return Refund.model_validate(refund)


@app.tool(writes=True, group="orders")
def cancel_order(ctx: Context, order_id: Id, note: Line = "") -> WholeOrder:
    """Cancel an order that has not been shipped. For support, sales and operations. It is final.

    The customer is told and refunded in full, the goods go back into stock, and any coupon is freed.
    """
    require_department(ctx, "cancel orders", "support", "sales", "operations")
    order = unshipped(ctx, order_id, "cancelled")
    ctx.db.update(orders, order_id, status="cancelled")
    with ctx.side_effect():
        whole = {"amount": order["total"], "items": order["items"]}
        _pay_back(ctx, order, **whole, restocked=True, reason="cancelled", note=note)
        ctx.db.all("UPDATE store_coupons SET uses = uses - 1 WHERE code = ?", order["coupon"])
    announce(ctx, order["customer"], "cancelled", **order)
    return get_order(ctx, order_id)


def _pay_back(ctx: Context, order: Row, **terms: object) -> Row:
    refund = ctx.db.insert(
        refunds, order_id=order["id"], customer=order["customer"], **terms, refunded_by=ctx.user, time=ctx.now
    )
    with ctx.side_effect():
        ctx.db.update(orders, order["id"], refunded=order["refunded"] + refund["amount"])
        for sku, line in lines_of(ctx, order["id"]).items():
            if count := refund["items"].get(sku):
                ctx.db.update(
                    order_lines, line["number"], refunded_quantity=line["refunded_quantity"] + count
                )
                if refund["restocked"]:
                    cancelled = refund["reason"] == "cancelled"
                    put_back(ctx, order["id"], sku, count, "cancellation" if cancelled else "return")
    return refund
