"""Tools for stock and batches."""

from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps.people.access import require_department, require_staff
from deskwork.apps.store.finding import MAX_QUANTITY, Code, product_row, require_text
from deskwork.apps.store.shelves import batch_row, move, shelve, take
from deskwork.apps.store.tables import adjustments, app, batches, movements
from deskwork.apps.store.views import Batch, Movement, MovementKind, Product
from deskwork.world import Context, Day, Id, Line, Page, PageNumber, PageSize, ToolError


@app.tool(group="stock")
def list_stock_movements(
    ctx: Context,
    sku: Code | None = None,
    batch: Code | None = None,
    kind: MovementKind | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Movement]:
    """List what came into and went out of stock, newest first. Goods leave it when an order is placed.

    `reference` is the id of the order, purchase order or adjustment. `since` and `until` are both included.
    """
    require_staff(ctx)
    found = (
        movements.where()
        .where_given("sku = ?", sku and product_row(ctx, sku)["sku"])
        .where_given("sku = ?", batch and batch_row(ctx, batch)["sku"])
        .where_given("batch = ?", batch)
        .where_given("kind = ?", kind)
        .within_days("time", since, until, ctx.language.zone)
    )
    return ctx.db.page(Movement, found.order_by("time DESC, rowid DESC"), page, page_size)


@app.tool(writes=True, group="stock")
def adjust_stock(
    ctx: Context,
    sku: Code,
    change: Annotated[int, Field(ge=-MAX_QUANTITY, le=MAX_QUANTITY)],
    reason: Literal["count", "damaged", "lost", "sample"],
    batch: Code | None = None,
    note: Line = "",
) -> Product:
    """Correct a product's stock. For operations. Deliveries go through store_receive_purchase_order.

    Args:
        change: How many to add, or with a minus to take off. Only a count can add.
        batch: By default goods are taken from the oldest batches, or added as a new one.
    """
    require_department(ctx, "adjust stock", "operations")
    product_row(ctx, sku)
    if change == 0 or (change > 0 and reason != "count"):
        raise ToolError("`change` must be below 0, or above 0 with the reason count.")
    chosen = None if batch is None else ctx.db.get(batches, batch, sku=sku, find_with="store_list_batches")
    if chosen and chosen["recalled"]:
        raise ToolError(f"Batch {batch} is recalled, and is no longer counted as stock.")
    facts = {"sku": sku, "change": change, "reason": reason, "note": note}
    reference = ctx.db.insert(adjustments, **facts, adjusted_by=ctx.user, time=ctx.now)["id"]
    if change < 0:
        take(ctx, sku, -change, "adjustment", reference, batch)
    elif chosen:
        move(ctx, chosen, change, "adjustment", reference)
    else:
        shelve(ctx, sku, change, "adjustment", reference)
    return Product.model_validate(product_row(ctx, sku))


@app.tool(group="stock")
def list_batches(
    ctx: Context,
    sku: Code | None = None,
    supplier_id: Id | None = None,
    recalled: bool | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Batch]:
    """List batches, the latest received first. Each delivery of a product is one, and the oldest sell first.

    To see who got goods from a batch, use store_list_orders. `since` and `until` are both included.
    """
    require_staff(ctx)
    found = (
        batches.where()
        .where_given("sku = ?", sku and product_row(ctx, sku)["sku"])
        .where_given(
            "purchase_order_id IN (SELECT id FROM store_purchase_orders WHERE supplier_id = ?)", supplier_id
        )
        .where_given("recalled = ?", recalled)
        .within_days("received_at", since, until, ctx.language.zone)
    )
    return ctx.db.page(Batch, found.order_by("received_at DESC"), page, page_size)


@app.tool(writes=True, group="stock")
def recall_batch(ctx: Context, batch: Code, reason: Line) -> Batch:
    """Recall a batch for good. For operations.

    What remains of it is written off, and orders that hold it can no longer be shipped.
    Customers are neither told nor refunded.
    """
    require_department(ctx, "recall batches", "operations")
    require_text(reason=reason)
    row = batch_row(ctx, batch)
    if row["recalled"]:
        raise ToolError(f"Batch {batch} is recalled already.")
    ctx.db.update(batches, batch, recalled=True, recall_reason=reason)
    if row["remaining"]:
        move(ctx, row, -row["remaining"], "recall", None)
    return Batch.model_validate(batch_row(ctx, batch))
