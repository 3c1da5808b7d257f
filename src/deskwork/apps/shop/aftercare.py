"""Tools that change an order after it is placed."""

from deskwork.apps import profile
from deskwork.apps.shop.browsing import adjust_stock
from deskwork.apps.shop.checkout import announce, destination, merchant
from deskwork.apps.shop.tables import app, orders, returns
from deskwork.apps.shop.tracking import get_order, order_view, own_order, status_of
from deskwork.apps.shop.views import Order, Quantity, Return
from deskwork.world import Context, Id, Line, Row, ToolError


@app.tool(writes=True, group="orders")
def update_order(
    ctx: Context, order_id: Id, address_id: Id | None = None, gift_note: Line | None = None
) -> Order:
    """Send an order to another of your saved addresses, or change its gift note, until it is dispatched."""
    _waiting_order(ctx, order_id)
    changes = {} if address_id is None else destination(ctx, profile.own_address(ctx, address_id))
    changes |= {} if gift_note is None else {"gift_note": gift_note}
    return order_view(ctx, ctx.db.update(orders, order_id, **changes))


@app.tool(writes=True, group="orders")
def cancel_order(ctx: Context, order_id: Id) -> Order:
    """Cancel a whole order before it is dispatched. The card is refunded, and a promo code is free again."""
    order = ctx.db.update(orders, _waiting_order(ctx, order_id)["id"], is_cancelled=True)
    for line in order["lines"]:
        adjust_stock(ctx, line["product_id"], line["quantity"])
    profile.credit(ctx, order["card_id"], order["total"], merchant=merchant(ctx), reference=order_id)
    announce(ctx, "cancelled", order, sum=order["total"])
    return order_view(ctx, order)


@app.tool(writes=True, group="orders")
def return_item(
    ctx: Context, order_id: Id, product_id: Id, quantity: Quantity | None = None, reason: Line = ""
) -> Return:
    """Return a product of a delivered order, up to and on its `return_until` day. This cannot be undone.

    The order's card at once gets back what the goods cost after any discount, but not the delivery fee.

    Args:
        quantity: By default, all that you have not returned yet.
    """
    row = record_return(ctx, order_id, product_id, quantity, reason)
    facts = {"name": row["product"], "quantity": row["quantity"], "sum": row["refund"]}
    announce(ctx, "returned", own_order(ctx, order_id), **facts)
    return Return.model_validate(row)


def record_return(
    ctx: Context, order_id: int, product_id: int, quantity: int | None = None, reason: str = ""
) -> Row:
    """Return as `ctx.user`, with no notice."""
    order = get_order(ctx, order_id)
    line = next((line for line in order.lines if line.product_id == product_id), None)
    if line is None:
        raise ToolError(f"This order has no product {product_id}. See shop_get_order.")
    if order.status != "delivered":
        advice = " You can still use shop_cancel_order." if order.status == "placed" else ""
        raise ToolError(f"Only delivered goods can be returned, and this order is {order.status}.{advice}")
    if line.return_until is None:
        raise ToolError(f"{line.name} cannot be returned.")
    if ctx.today > line.return_until:
        raise ToolError(f"The last day to return {line.name} was {line.return_until}.")
    left = line.quantity - line.returned
    quantity = quantity or left
    if not 0 < quantity <= left:
        raise ToolError(f"You bought {line.quantity} of these and have returned {line.returned} already.")
    # By running totals, so that returning them one by one refunds the same as all at once.
    paid = line.price * line.quantity - line.discount
    refund = paid * (line.returned + quantity) // line.quantity - paid * line.returned // line.quantity
    adjust_stock(ctx, product_id, quantity)
    profile.credit(ctx, order.card_id, refund, merchant=merchant(ctx), reference=order_id)
    goods = {"order_id": order_id, "product_id": product_id, "product": line.name, "quantity": quantity}
    return ctx.db.insert(returns, owner=ctx.user, **goods, reason=reason, refund=refund, time=ctx.now)


def _waiting_order(ctx: Context, order_id: int) -> Row:
    order = own_order(ctx, order_id)
    if (status := status_of(ctx, order)) != "placed":
        advice = "" if status == "cancelled" else " Delivered goods may go back with shop_return_item."
        raise ToolError(f"This order is {status} already.{advice}")
    return order
