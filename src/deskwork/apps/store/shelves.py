"""How stock moves. A product's stock is the sum of its movements, and of what remains of its batches."""

from collections.abc import Container
from datetime import date

from deskwork.apps.store.finding import product_row
from deskwork.apps.store.tables import batches, movements
from deskwork.apps.store.views import MovementKind
from deskwork.world import Context, Row, ToolError


def batch_code(sku: str, day: date, taken: Container[str] = ()) -> str:
    code = first = f"{sku}-{day:%y%m%d}"
    number = 1
    while code in taken:
        number += 1
        code = f"{first}-{number}"
    return code


def batch_row(ctx: Context, code: str) -> Row:
    return ctx.db.get(batches, code, find_with="store_list_batches")


def move(ctx: Context, batch: Row, change: int, kind: MovementKind, reference: int | None) -> None:
    sku, code = batch["sku"], batch["code"]
    with ctx.side_effect():
        ctx.db.all("UPDATE store_batches SET remaining = remaining + ? WHERE code = ?", change, code)
        ctx.db.all("UPDATE store_products SET stock = stock + ? WHERE sku = ?", change, sku)
        ctx.db.insert(
            movements, sku=sku, batch=code, change=change, kind=kind, reference=reference, time=ctx.now
        )


def shelve(ctx: Context, sku: str, quantity: int, kind: MovementKind, reference: int | None = None) -> Row:
    """Put goods into stock as a new batch."""
    taken = {batch["code"] for batch in ctx.db.all(batches.where("sku = ?", sku))}
    with ctx.side_effect():
        batch = ctx.db.insert(
            batches,
            code=batch_code(sku, ctx.today, taken),
            sku=sku,
            purchase_order_id=reference if kind == "receipt" else None,
            received_at=ctx.now,
            quantity=quantity,
            remaining=0,
        )
    move(ctx, batch, quantity, kind, reference)
    return batch_row(ctx, batch["code"])


def take(
    ctx: Context, sku: str, quantity: int, kind: MovementKind, reference: int, batch: str | None
) -> None:
    """Take goods out of stock: from one batch, or else the oldest first."""
    source = batches.where("sku = ? AND remaining > 0", sku).where_given("code = ?", batch)
    held = ctx.db.all(source.order_by("received_at"))
    if (stock := sum(row["remaining"] for row in held)) < quantity:
        what = f"Batch {batch}" if batch else f"{product_row(ctx, sku)['name']} ({sku})"
        raise ToolError(f"{what} has only {stock} in stock, not {quantity}.")
    for row in held:
        if part := min(quantity, row["remaining"]):
            move(ctx, row, -part, kind, reference)
            quantity -= part


def batches_in_order(ctx: Context, order_id: int, sku: str, *kinds: MovementKind) -> dict[str, int]:
    """How many of each batch an order took, less those that came back by the given kinds of movement."""
    held: dict[str, int] = {}
    for row in ctx.db.all(movements.where("sku = ? AND reference = ?", sku, order_id)):
        if row["kind"] in ("sale", *kinds):
            held[row["batch"]] = held.get(row["batch"], 0) - row["change"]
    return held


def put_back(ctx: Context, order_id: int, sku: str, quantity: int, kind: MovementKind) -> None:
    """Return an order's goods to their batches. Those of a recalled batch are written off at once."""
    for code, held in batches_in_order(ctx, order_id, sku, "return").items():
        if part := min(quantity, held):
            batch = batch_row(ctx, code)
            move(ctx, batch, part, kind, order_id)
            if batch["recalled"]:
                move(ctx, batch, -part, "recall", order_id)
            quantity -= part
