"""Tools for the cart, which holds no stock back."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from deskwork.apps.shop.browsing import product_row
from deskwork.apps.shop.tables import app, cart_lines
from deskwork.apps.shop.views import MAX_QUANTITY, Cart, CartLine, Quantity
from deskwork.world import Context, Id, Row, ToolError

MAX_LINES = 100


@app.tool(group="orders")
def get_cart(ctx: Context) -> Cart:
    """Get what is in your cart, at today's prices."""
    lines = [
        CartLine.model_validate(product_row(ctx, product_id) | line)
        for product_id, line in lines_in_cart(ctx).items()
    ]
    return Cart(lines=lines, subtotal=sum(line.price * line.quantity for line in lines))


@app.tool(writes=True, group="orders")
def add_to_cart(ctx: Context, product_id: Id, quantity: Quantity = 1) -> Cart:
    """Put a product in your cart, on top of any that is there. shop_place_order also works with no cart."""
    product, held = product_row(ctx, product_id), lines_in_cart(ctx)
    if line := held.get(product_id):
        return update_cart(ctx, product_id, line["quantity"] + quantity)
    if len(held) >= MAX_LINES:
        raise ToolError(f"A cart holds at most {MAX_LINES} different products.")
    require_available(product, quantity)
    ctx.db.insert(
        cart_lines, owner=ctx.user, product_id=product_id, product=product["name"], quantity=quantity
    )
    return get_cart(ctx)


@app.tool(writes=True, group="orders")
def update_cart(ctx: Context, product_id: Id, quantity: Annotated[int, Field(ge=0, le=MAX_QUANTITY)]) -> Cart:
    """Set the quantity of a product in your cart. 0 removes it.

    You need not remove anything to order only a part of the cart: give shop_place_order its `items`.
    """
    line = lines_in_cart(ctx).get(product_id)
    if line is None:
        raise ToolError(f"Product {product_id} is not in your cart. Add it with shop_add_to_cart.")
    if quantity:
        require_available(product_row(ctx, product_id), quantity)
        ctx.db.update(cart_lines, line["id"], quantity=quantity)
    else:
        ctx.db.delete(cart_lines, line["id"])
    return get_cart(ctx)


def lines_in_cart(ctx: Context) -> dict[int, Row]:
    rows = ctx.db.all(cart_lines.where("owner = ? AND NOT is_ordered", ctx.user))
    return {row["product_id"]: row for row in rows}


def take_from_cart(ctx: Context, ordered: Mapping[int, int]) -> None:
    for product_id, line in lines_in_cart(ctx).items():
        left = line["quantity"] - ordered.get(product_id, 0)
        ctx.db.update(cart_lines, line["id"], **{"quantity": left} if left > 0 else {"is_ordered": True})


def require_available(product: Row, quantity: int) -> None:
    if quantity > MAX_QUANTITY:
        raise ToolError(f"You can buy at most {MAX_QUANTITY} of one product at a time.")
    if quantity > product["stock"]:
        left = f"has only {product['stock']} in stock" if product["stock"] else "is out of stock"
        raise ToolError(f"{product['name']} ({product['id']}) {left}. Find another with shop_search.")
