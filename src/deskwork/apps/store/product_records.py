"""Tools for products and their prices."""

import re
from typing import Literal

from deskwork.apps.people.access import require_department, require_staff
from deskwork.apps.store.finding import (
    CategoryName,
    Code,
    Count,
    Paragraphs,
    category_key,
    product_row,
    require_text,
    supplier_row,
)
from deskwork.apps.store.tables import app, price_changes, products
from deskwork.apps.store.views import Category, Product, ProductStatus, WholeProduct
from deskwork.world import Amount, Context, Id, Line, Page, PageNumber, PageSize, Row, ToolError, given

_ORDERS = {"catalogue": "rowid", "cheapest": "price", "dearest": "price DESC", "lowest_stock": "stock"}


def catalogue(ctx: Context) -> list[Row]:
    """For other apps: the products on sale, in the same order in every language, with `category_name`."""
    return ctx.db.all(
        "SELECT p.*, c.name AS category_name FROM store_products p JOIN store_categories c ON key = category"
        " WHERE status = 'active' ORDER BY p.rowid"
    )


@app.tool()
def list_categories(ctx: Context) -> list[Category]:
    """List the product categories."""
    require_staff(ctx)
    found = ctx.db.all(
        "SELECT *, (SELECT count(*) FROM store_products WHERE category = key) AS products"
        " FROM store_categories ORDER BY rowid"
    )
    return [Category.model_validate(row) for row in found]


@app.tool()
def list_products(
    ctx: Context,
    query: Line | None = None,
    category: CategoryName | None = None,
    supplier_id: Id | None = None,
    status: ProductStatus | None = None,
    low_stock: bool | None = None,
    sort: Literal["catalogue", "cheapest", "dearest", "lowest_stock"] = "catalogue",
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Product]:
    """List products. `stock` is what is free to sell, and `on_order` is still to come from the supplier.

    Args:
        query: Words that must all occur in the SKU, name or description.
        low_stock: Whether `stock` is at or below `reorder_level`, whatever is on order.
    """
    require_staff(ctx)
    found = (
        products.where()
        .matching(query)
        .where_given("category = ?", category_key(ctx, category))
        .where_given("supplier_id = ?", supplier_id)
        .where_given("status = ?", status)
        .where_given("(stock <= reorder_level) = ?", low_stock)
    )
    return ctx.db.page(Product, found.order_by(_ORDERS[sort]), page, page_size)


@app.tool()
def get_product(ctx: Context, sku: Code) -> WholeProduct:
    """Get a product with its description, its price changes, and the mean stars of its published reviews."""
    require_staff(ctx)
    product = product_row(ctx, sku)
    (rated,) = ctx.db.all(
        "SELECT round(avg(stars), 2) AS rating, count(*) AS reviews FROM store_reviews"
        " WHERE sku = ? AND status = 'published'",
        sku,
    )
    more = {
        "supplier_name": supplier_row(ctx, product["supplier_id"])["name"],
        "price_changes": ctx.db.all(price_changes.where("sku = ?", sku).order_by("time")),
    }
    return WholeProduct.model_validate(product | rated | more)


@app.tool(writes=True, group="marketing")
def create_product(
    ctx: Context,
    sku: Code,
    name: Line,
    category: CategoryName,
    supplier_id: Id,
    price: Amount,
    cost: Amount,
    description: Paragraphs = "",
    reorder_level: Count = 0,
    reorder_quantity: Count = 0,
    status: ProductStatus = "active",
) -> WholeProduct:
    """Add a product, with no stock. For operations and marketing.

    Args:
        sku: Such as KT-1010: from 3 to 20 Latin letters, digits and hyphens.
    """
    require_department(ctx, "add products", "operations", "marketing")
    require_text(name=name)
    if not re.fullmatch("[A-Z0-9][A-Z0-9-]{2,19}", sku):
        raise ToolError("A SKU has from 3 to 20 Latin letters, digits and hyphens, such as KT-1010.")
    if taken := ctx.db.first(products.where("sku = ?", sku)):
        raise ToolError(f"{sku} is taken by {taken['name']}. Choose another, or use store_update_product.")
    ctx.db.insert(
        products,
        sku=sku,
        name=name,
        description=description,
        category=category_key(ctx, category),
        supplier_id=supplier_row(ctx, supplier_id)["id"],
        price=price,
        cost=cost,
        status=status,
        reorder_level=reorder_level,
        reorder_quantity=reorder_quantity,
    )
    return get_product(ctx, sku)


@app.tool(writes=True)
def update_product(
    ctx: Context,
    sku: Code,
    name: Line | None = None,
    description: Paragraphs | None = None,
    category: CategoryName | None = None,
    status: ProductStatus | None = None,
    supplier_id: Id | None = None,
    cost: Amount | None = None,
    reorder_level: Count | None = None,
    reorder_quantity: Count | None = None,
) -> WholeProduct:
    """Change a product. For operations and marketing; only operations may change the last four fields.

    The price is changed with store_set_price, and the stock with store_adjust_stock.

    Args:
        status: A paused product cannot be sold. A discontinued one can be neither sold nor reordered.
    """
    require_department(ctx, "change products", "operations", "marketing")
    product_row(ctx, sku)
    require_text(name=name)
    buying = given(
        supplier_id=supplier_id, cost=cost, reorder_level=reorder_level, reorder_quantity=reorder_quantity
    )
    if buying:
        require_department(ctx, f"change {', '.join(buying)}", "operations")
    if supplier_id is not None:
        supplier_row(ctx, supplier_id)
    shown = given(name=name, description=description, category=category_key(ctx, category), status=status)
    ctx.db.update(products, sku, **shown, **buying)
    return get_product(ctx, sku)


@app.tool(writes=True, group="marketing")
def set_price(ctx: Context, sku: Code, price: Amount, reason: Line = "") -> WholeProduct:
    """Change a product's price from now on. Orders already placed keep theirs. For marketing and sales."""
    require_department(ctx, "change prices", "marketing", "sales")
    old = product_row(ctx, sku)["price"]
    if price != old:
        ctx.db.update(products, sku, price=price)
        change = {"old_price": old, "new_price": price, "reason": reason}
        with ctx.side_effect():
            ctx.db.insert(price_changes, sku=sku, **change, changed_by=ctx.user, time=ctx.now)
    return get_product(ctx, sku)
