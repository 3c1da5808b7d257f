"""Tools that show orders. An order's status follows from the clock, so nothing has to move it along."""

from datetime import date, timedelta

from deskwork.apps.shop.tables import app, orders, products, returns
from deskwork.apps.shop.views import Order, OrderStatus, OrderSummary, Return
from deskwork.world import Context, Day, Id, Line, Page, PageNumber, PageSize, Row


@app.tool(group="orders")
def list_orders(
    ctx: Context,
    query: Line | None = None,
    status: OrderStatus | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[OrderSummary]:
    """List your orders, newest first. A `total` is what was charged, whatever was refunded later.

    Args:
        query: Only orders with a product that shop_search finds by these words.
        since: The first day of ordering to include.
        until: The last day of ordering to include.
    """
    found = orders.where("owner = ?", ctx.user).within_days("time", since, until, ctx.language.zone)
    if query:
        goods = products.where().matching(query)
        bought = f"SELECT 1 FROM json_each(quantities) WHERE CAST(key AS INT) IN (SELECT id {goods.source})"
        found = found.where(f"EXISTS ({bought})", *goods.values)
    rows = [
        row | {"status": status_of(ctx, row)} for row in ctx.db.all(found.order_by("time DESC, rowid DESC"))
    ]
    wanted = [row for row in rows if status in (None, row["status"])]
    return Page.cut_from(wanted, page, page_size, OrderSummary.model_validate)


@app.tool(group="orders")
def get_order(ctx: Context, order_id: Id) -> Order:
    """Get an order in full, with when it leaves and arrives, and each line's last day for a return."""
    return order_view(ctx, own_order(ctx, order_id))


@app.tool(group="orders")
def list_returns(
    ctx: Context,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Return]:
    """List what you have returned, with the refunds, newest first. `since` and `until` are both included."""
    found = returns.where("owner = ?", ctx.user).within_days("time", since, until, ctx.language.zone)
    return ctx.db.page(Return, found.order_by("time DESC, rowid DESC"), page, page_size)


def own_order(ctx: Context, order_id: int) -> Row:
    return ctx.db.get(orders, order_id, owner=ctx.user, find_with="shop_list_orders")


def status_of(ctx: Context, order: Row) -> OrderStatus:
    if order["is_cancelled"]:
        return "cancelled"
    if ctx.now >= order["deliver_at"]:
        return "delivered"
    return "dispatched" if ctx.now >= order["dispatch_at"] else "placed"


def order_view(ctx: Context, order: Row) -> Order:
    sent_back = ctx.db.all(returns.where("order_id = ?", order["id"]))
    lines = [
        line
        | {
            "returned": sum(row["quantity"] for row in sent_back if row["product_id"] == line["product_id"]),
            "return_until": _return_until(order, line),
        }
        for line in order["lines"]
    ]
    journey = {"dispatch_at": None, "deliver_at": None} if order["is_cancelled"] else {}
    return Order.model_validate(order | journey | {"lines": lines, "status": status_of(ctx, order)})


def _return_until(order: Row, line: Row) -> date | None:
    delivery: date = order["deliver_at"].date()
    return (
        None
        if order["is_cancelled"] or not line["return_days"]
        else delivery + timedelta(line["return_days"])
    )
