"""Tools for finding and placing orders."""

from typing import Literal

from deskwork.apps.people.access import require_department, require_staff
from deskwork.apps.store.finding import (
    Code,
    Items,
    customer_row,
    order_row,
    product_row,
    quantities,
    require_text,
)
from deskwork.apps.store.notices import announce, listed
from deskwork.apps.store.pricing import bill, covered_values, objection
from deskwork.apps.store.shelves import batch_row, batches_in_order, take
from deskwork.apps.store.tables import app, coupons, order_lines, orders, refunds, shipments
from deskwork.apps.store.views import Order, OrderStatus, WholeOrder
from deskwork.world import Context, Day, Email, Id, Line, Page, PageNumber, PageSize, Row, ToolError, given

_ORDERS = {"newest": "placed_at DESC", "oldest": "placed_at", "largest": "total DESC"}


@app.tool()
def list_orders(
    ctx: Context,
    customer: Email | None = None,
    status: OrderStatus | None = None,
    sku: Code | None = None,
    batch: Code | None = None,
    coupon: Code | None = None,
    since: Day | None = None,
    until: Day | None = None,
    sort: Literal["newest", "oldest", "largest"] = "newest",
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Order]:
    """List customers' orders. `items` gives quantities by SKU, and a `paid` order waits to be shipped.

    Args:
        batch: Only orders that were given goods from this batch, even if they were later cancelled.
        since: The first day of placing to include.
        until: The last day of placing to include.
    """
    require_staff(ctx)
    found = (
        orders.where()
        .where_given("customer = ?", customer)
        .where_given("status = ?", status)
        .where_given("coupon = ?", coupon)
        .within_days("placed_at", since, until, ctx.language.zone)
    )
    sold = "id IN (SELECT reference FROM store_stock_movements WHERE kind = 'sale' AND sku = ?{})"
    if sku is not None:
        found = found.where(sold.format(""), product_row(ctx, sku)["sku"])
    if batch is not None:
        found = found.where(sold.format(" AND batch = ?"), batch_row(ctx, batch)["sku"], batch)
    return ctx.db.page(Order, found.order_by(_ORDERS[sort]), page, page_size)


@app.tool()
def get_order(ctx: Context, order_id: Id) -> WholeOrder:
    """Get an order with its lines, batches, shipment and refunds. A line's `discount` is for all of it."""
    require_staff(ctx)
    order, lines = order_row(ctx, order_id), lines_of(ctx, order_id)
    for sku, line in lines.items():
        line |= {"name": product_row(ctx, sku)["name"], "batches": batches_in_order(ctx, order_id, sku)}
    more = {
        "lines": list(lines.values()),
        "shipment": ctx.db.first(shipments.where("order_id = ?", order_id)),
        "refunds": ctx.db.all(refunds.where("order_id = ?", order_id).order_by("time")),
    }
    return WholeOrder.model_validate(order | more)


@app.tool(writes=True, group="orders")
def create_order(
    ctx: Context,
    customer: Email,
    items: Items,
    coupon: Code | None = None,
    replaces: Id | None = None,
) -> WholeOrder:
    """Place an order for a customer, to their address. For sales and support.

    It is charged to their saved card, with shipping on small orders, unless it is a replacement.

    Args:
        replaces: The id of an order of theirs that has been shipped. The new order is then free.
    """
    require_department(ctx, "place orders for customers", "sales", "support")
    if replaces is not None:
        original = order_row(ctx, replaces)
        if original["customer"] != customer or original["status"] not in ("shipped", "delivered"):
            raise ToolError(f"Order {replaces} is not one that was shipped to {customer}.")
        if coupon is not None:
            raise ToolError("A replacement is free, so it takes no coupon.")
    channel = "phone" if replaces is None else "replacement"
    order = place_order(ctx, customer, quantities(items), coupon=coupon, channel=channel, replaces=replaces)
    announce(ctx, customer, "placed", **order, goods=listed(ctx, order["items"]))
    return get_order(ctx, order["id"])


@app.tool(writes=True, group="orders")
def change_order_address(ctx: Context, order_id: Id, address: Line, city: Line | None = None) -> WholeOrder:
    """Send an order that has not been shipped to another address. For sales and support.

    Args:
        address: The whole address, with its city and postcode.
        city: Needed only if the city changes.
    """
    require_department(ctx, "redirect orders", "sales", "support")
    require_text(address=address, city=city)
    unshipped(ctx, order_id, "redirected")
    ctx.db.update(orders, order_id, **given(address=address, city=city))
    return get_order(ctx, order_id)


def place_order(
    ctx: Context,
    customer: str,
    items: dict[str, int],
    *,
    coupon: str | None = None,
    channel: str = "web",
    replaces: int | None = None,
) -> Row:
    """An order as the customer would place it, with no notice. Scenarios plant with this."""
    buyer, items = customer_row(ctx, customer), dict(sorted(items.items()))
    if buyer["blocked"]:
        raise ToolError(f"{buyer['name']} is blocked from ordering. See store_get_customer.")
    goods = {sku: product_row(ctx, sku) for sku in items}
    for sku, product in goods.items():
        if product["status"] != "active":
            raise ToolError(f"{product['name']} ({sku}) is {product['status']}, and cannot be sold.")
    if replaces is None:
        offer = None if coupon is None else _usable(ctx, coupon, customer, items, goods)
        sums, lines = bill(items, goods, offer, ctx.language.price_level)
    else:
        sums, lines = bill(items, {sku: row | {"price": 0} for sku, row in goods.items()}, None, 0)
    order = ctx.db.insert(
        orders,
        customer=customer,
        customer_name=buyer["name"],
        placed_at=ctx.now,
        status="paid",
        channel=channel,
        items=items,
        coupon=coupon,
        **sums,
        refunded=0,
        address=buyer["address"],
        city=buyer["city"],
        replaces=replaces,
    )
    with ctx.side_effect():
        for line in lines:
            ctx.db.insert(order_lines, order_id=order["id"], **line)
            take(ctx, line["sku"], line["quantity"], "sale", order["id"], None)
        ctx.db.all("UPDATE store_coupons SET uses = uses + 1 WHERE code = ?", coupon)
    return order


def lines_of(ctx: Context, order_id: int) -> dict[str, Row]:
    return {line["sku"]: line for line in ctx.db.all(order_lines.where("order_id = ?", order_id))}


def unshipped(ctx: Context, order_id: int, done: str) -> Row:
    order = order_row(ctx, order_id)
    if order["status"] != "paid":
        raise ToolError(f"Order {order_id} is {order['status']} already. Only a paid order can be {done}.")
    return order


def _usable(ctx: Context, code: str, customer: str, items: dict[str, int], goods: dict[str, Row]) -> Row:
    coupon = ctx.db.get(coupons, code, find_with="store_list_coupons")
    earlier = ctx.db.all(orders.where("customer = ? AND status != 'cancelled'", customer))
    covered = sum(covered_values(coupon, items, goods).values())
    if reason := objection(coupon, ctx.today, covered, [order["coupon"] for order in earlier]):
        raise ToolError(f"The coupon {code} {reason}. See its rules with store_list_coupons.")
    return coupon
