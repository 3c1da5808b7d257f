"""Tools that find products and their sellers."""

from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps.shop.kinds import Category
from deskwork.apps.shop.tables import app, products, sellers
from deskwork.apps.shop.views import Listing, Product, Seller
from deskwork.world import Amount, Context, Id, Line, Page, PageNumber, PageSize, Row

_ORDERS = {
    "popular": "review_count DESC",
    "cheapest": "price",
    "dearest": "price DESC",
    "best_rated": "rating DESC, review_count DESC",
    "fastest": "delivery_days",
}


@app.tool()
def search(
    ctx: Context,
    query: Line | None = None,
    category: Category | None = None,
    seller_id: Id | None = None,
    size: Line | None = None,
    min_price: Amount | None = None,
    max_price: Amount | None = None,
    min_rating: Annotated[float, Field(ge=0, le=5)] | None = None,
    max_delivery_days: Annotated[int, Field(ge=0, le=365)] | None = None,
    in_stock: bool | None = None,
    sort: Literal["popular", "cheapest", "dearest", "best_rated", "fastest"] = "popular",
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Listing]:
    """Search the products. Each pack, size and colour is a product of its own, and a price is for one pack.

    Args:
        query: Words that must all occur in the name, description, brand or seller. A name has the colour.
        size: Of clothes or shoes, such as M.
    """
    found = (
        products.where()
        .matching(query)
        .where_given("category = ?", category)
        .where_given("seller_id = ?", seller_id)
        .where_given("size = upper(trim(?))", size or None)
        .where_given("price >= ?", min_price)
        .where_given("price <= ?", max_price)
        .where_given("coalesce(rating, 0) >= ?", min_rating)
        .where_given("delivery_days <= ?", max_delivery_days)
        .where_given("(stock > 0) = ?", in_stock)
    )
    return ctx.db.page(Listing, found.order_by(_ORDERS[sort]), page, page_size)


@app.tool()
def get_product(ctx: Context, product_id: Id) -> Product:
    """Get a product in full. `return_days` count from delivery, and 0 means that it cannot be returned."""
    return Product.model_validate(product_row(ctx, product_id))


@app.tool()
def list_sellers(ctx: Context) -> list[Seller]:
    """List the sellers, each with a rating for service, out of 5."""
    return [Seller.model_validate(row) for row in ctx.db.all(sellers.where())]


def product_row(ctx: Context, product_id: int) -> Row:
    return ctx.db.get(products, product_id, find_with="shop_search")


def adjust_stock(ctx: Context, product_id: int, change: int) -> None:
    with ctx.side_effect():
        ctx.db.all("UPDATE shop_products SET stock = stock + ? WHERE id = ?", change, product_id)
