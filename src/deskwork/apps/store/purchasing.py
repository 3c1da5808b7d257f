"""Tools for buying from suppliers."""

from datetime import timedelta

from deskwork.apps.people.access import require_department, require_staff
from deskwork.apps.store.finding import Code, Items, product_row, quantities, supplier_row
from deskwork.apps.store.notices import announce, listed
from deskwork.apps.store.shelves import shelve
from deskwork.apps.store.tables import app, batches, purchase_lines, purchase_orders, receipts, suppliers
from deskwork.apps.store.views import PurchaseOrder, PurchaseStatus, Supplier, WholePurchaseOrder
from deskwork.world import Context, Day, Id, Line, Page, PageNumber, PageSize, Row, ToolError


@app.tool()
def list_suppliers(ctx: Context) -> list[Supplier]:
    """List the suppliers, with their contacts and the calendar days that they take to deliver."""
    require_staff(ctx)
    return [Supplier.model_validate(row) for row in ctx.db.all(suppliers.where())]


@app.tool(group="stock")
def list_purchase_orders(
    ctx: Context,
    supplier_id: Id | None = None,
    sku: Code | None = None,
    status: PurchaseStatus | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[PurchaseOrder]:
    """List orders to suppliers, newest first. One stays open until all of it has come.

    `since` and `until` are days of ordering, both included.
    """
    require_staff(ctx)
    found = (
        purchase_orders.where()
        .where_given("supplier_id = ?", supplier_id)
        .where_given("id IN (SELECT purchase_order_id FROM store_purchase_lines WHERE sku = ?)", sku)
        .where_given("status = ?", status)
        .within_days("ordered_at", since, until, ctx.language.zone)
    )
    return ctx.db.page(PurchaseOrder, found.order_by("ordered_at DESC, rowid DESC"), page, page_size)


@app.tool(group="stock")
def get_purchase_order(ctx: Context, purchase_order_id: Id) -> WholePurchaseOrder:
    """Get a purchase order with its costs, and the batches that have come so far."""
    require_staff(ctx)
    order = _purchase_row(ctx, purchase_order_id)
    lines = [line | {"name": product_row(ctx, line["sku"])["name"]} for line in _lines(ctx, order)]
    come = ctx.db.all(batches.where("purchase_order_id = ?", purchase_order_id))
    return WholePurchaseOrder.model_validate(order | {"lines": lines, "batches": come})


@app.tool(writes=True, group="stock")
def create_purchase_order(ctx: Context, supplier_id: Id, items: Items, note: Line = "") -> WholePurchaseOrder:
    """Order products from their supplier at today's cost. For operations.

    The order is mailed to the supplier at once and cannot be edited.
    """
    require_department(ctx, "order from suppliers", "operations")
    supplier, wanted = supplier_row(ctx, supplier_id), quantities(items)
    costs = {sku: _cost_from(ctx, supplier, sku) for sku in wanted}
    order = ctx.db.insert(
        purchase_orders,
        supplier_id=supplier_id,
        supplier_name=supplier["name"],
        items=wanted,
        total=sum(costs[sku] * quantity for sku, quantity in wanted.items()),
        status="open",
        note=note,
        ordered_by=ctx.user,
        ordered_at=ctx.now,
        expected_on=ctx.today + timedelta(supplier["lead_days"]),
    )
    with ctx.side_effect():
        for sku, quantity in wanted.items():
            line = {"sku": sku, "quantity": quantity, "unit_cost": costs[sku]}
            ctx.db.insert(purchase_lines, purchase_order_id=order["id"], **line)
            _expect(ctx, sku, quantity)
    announce(ctx, supplier["email"], "purchase", **order, goods=listed(ctx, wanted))
    return get_purchase_order(ctx, order["id"])


@app.tool(writes=True, group="stock")
def receive_purchase_order(
    ctx: Context, purchase_order_id: Id, items: Items | None = None
) -> WholePurchaseOrder:
    """Book a delivery into stock, as a new batch of each product. For operations.

    Args:
        items: What came. By default, all that is still to come.
    """
    require_department(ctx, "receive deliveries", "operations")
    order, due = _outstanding(ctx, purchase_order_id)
    come = quantities(items) if items else due
    for sku, quantity in come.items():
        if quantity > due.get(sku, 0):
            raise ToolError(f"This purchase order has {due.get(sku, 0)} of {sku} to come, not {quantity}.")
    ctx.db.insert(receipts, purchase_order_id=order["id"], items=come, received_by=ctx.user, time=ctx.now)
    with ctx.side_effect():
        for line in _lines(ctx, order):
            if count := come.get(line["sku"]):
                ctx.db.update(purchase_lines, line["number"], received=line["received"] + count)
                _expect(ctx, line["sku"], -count)
                shelve(ctx, line["sku"], count, "receipt", order["id"])
        if come == due:
            ctx.db.update(purchase_orders, order["id"], status="received")
    return get_purchase_order(ctx, purchase_order_id)


@app.tool(writes=True, group="stock")
def cancel_purchase_order(ctx: Context, purchase_order_id: Id) -> WholePurchaseOrder:
    """Cancel what is still to come of a purchase order, and tell the supplier. For operations."""
    require_department(ctx, "cancel purchase orders", "operations")
    order, due = _outstanding(ctx, purchase_order_id)
    ctx.db.update(purchase_orders, purchase_order_id, status="cancelled")
    with ctx.side_effect():
        for sku, quantity in due.items():
            _expect(ctx, sku, -quantity)
    supplier = supplier_row(ctx, order["supplier_id"])
    announce(ctx, supplier["email"], "purchase_cancelled", **order, goods=listed(ctx, due))
    return get_purchase_order(ctx, purchase_order_id)


def _purchase_row(ctx: Context, purchase_order_id: int) -> Row:
    return ctx.db.get(purchase_orders, purchase_order_id, find_with="store_list_purchase_orders")


def _lines(ctx: Context, order: Row) -> list[Row]:
    return ctx.db.all(purchase_lines.where("purchase_order_id = ?", order["id"]))


def _outstanding(ctx: Context, purchase_order_id: int) -> tuple[Row, dict[str, int]]:
    order = _purchase_row(ctx, purchase_order_id)
    if order["status"] != "open":
        raise ToolError(f"This purchase order is {order['status']} already.")
    left = {line["sku"]: line["quantity"] - line["received"] for line in _lines(ctx, order)}
    return order, {sku: quantity for sku, quantity in left.items() if quantity}


def _cost_from(ctx: Context, supplier: Row, sku: str) -> int:
    product = product_row(ctx, sku)
    if product["status"] == "discontinued":
        raise ToolError(f"{sku} is discontinued, and cannot be reordered.")
    if product["supplier_id"] != supplier["id"]:
        raise ToolError(f"{sku} comes from supplier {product['supplier_id']}, not from {supplier['name']}.")
    return int(product["cost"])


def _expect(ctx: Context, sku: str, change: int) -> None:
    ctx.db.all("UPDATE store_products SET on_order = on_order + ? WHERE sku = ?", change, sku)
