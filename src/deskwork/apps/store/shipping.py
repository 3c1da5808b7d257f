"""Tools for getting orders to customers."""

from deskwork.apps.people.access import require_department
from deskwork.apps.store.finding import order_row, require_text
from deskwork.apps.store.notices import WORDS, announce
from deskwork.apps.store.ordering import get_order, unshipped
from deskwork.apps.store.shelves import batch_row, batches_in_order
from deskwork.apps.store.tables import app, orders, shipments
from deskwork.apps.store.views import WholeOrder
from deskwork.language.folding import fold
from deskwork.world import Context, Id, Line, Moment, ToolError

TRACKING_PREFIXES = ("BF", "PX", "SD")
"""In the order of the carriers in words.toml."""


def tracking_number(carrier: int, order_id: int) -> str:
    return f"{TRACKING_PREFIXES[carrier]}{order_id * 7919 % 10**9:09}"


@app.tool(writes=True, group="orders")
def ship_order(
    ctx: Context, order_id: Id, carrier: Line | None = None, tracking: Line | None = None
) -> WholeOrder:
    """Hand a whole paid order to a carrier, and tell the customer. For operations.

    Args:
        carrier: The name of one of the store's carriers. By default, the main one.
        tracking: By default, the carrier issues a number.
    """
    require_department(ctx, "ship orders", "operations")
    require_text(tracking=tracking)
    order, carriers = unshipped(ctx, order_id, "shipped"), WORDS(ctx.language).list("carriers")
    known = [fold(name) for name in carriers]
    if carrier is not None and fold(carrier) not in known:
        raise ToolError(f"There is no carrier {carrier!r}. There are: {', '.join(carriers)}.")
    for sku in order["items"]:
        for code in batches_in_order(ctx, order_id, sku):
            if batch_row(ctx, code)["recalled"]:
                raise ToolError(f"This order holds the recalled batch {code}. It can only be cancelled.")
    chosen = 0 if carrier is None else known.index(fold(carrier))
    parcel = {"carrier": carriers[chosen], "tracking": tracking or tracking_number(chosen, order_id)}
    ctx.db.insert(shipments, order_id=order_id, **parcel, shipped_at=ctx.now)
    with ctx.side_effect():
        ctx.db.update(orders, order_id, status="shipped")
    announce(ctx, order["customer"], "shipped", **order, **parcel)
    return get_order(ctx, order_id)


@app.tool(writes=True, group="orders")
def mark_delivered(ctx: Context, order_id: Id, delivered_at: Moment | None = None) -> WholeOrder:
    """Record that a shipped order has arrived, by default just now. For operations and support."""
    require_department(ctx, "mark orders as delivered", "operations", "support")
    if (status := order_row(ctx, order_id)["status"]) != "shipped":
        raise ToolError(f"Order {order_id} is {status}. Only a shipped order can be marked as delivered.")
    shipped_at, moment = ctx.db.get(shipments, order_id)["shipped_at"], ctx.local(delivered_at or ctx.now)
    if not shipped_at <= moment <= ctx.now:
        raise ToolError(
            f"`delivered_at` must lie between the shipping, {shipped_at:%Y-%m-%dT%H:%M}, and now."
        )
    ctx.db.update(orders, order_id, status="delivered")
    with ctx.side_effect():
        ctx.db.update(shipments, order_id, delivered_at=moment)
    return get_order(ctx, order_id)
