"""The arguments that the store's tools share, and the rows that they name."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from deskwork.apps.store.tables import categories, customers, orders, products, suppliers
from deskwork.language.folding import fold
from deskwork.world import Context, Line, Row, ToolError

MAX_QUANTITY = 100_000

Code = Annotated[str, Field(max_length=60), AfterValidator(lambda code: code.strip().upper())]
"""A SKU, or the code of a batch or coupon, in any letter case."""
Count = Annotated[int, Field(ge=0, le=MAX_QUANTITY)]
Quantity = Annotated[int, Field(ge=1, le=MAX_QUANTITY)]
Paragraphs = Annotated[str, Field(max_length=5000)]
CategoryName = Annotated[Line, Field(description="A key or name from store_list_categories.")]


class Item(BaseModel):
    model_config = ConfigDict(extra="forbid")

    sku: Code
    quantity: Quantity


Items = Annotated[list[Item], Field(min_length=1, max_length=100)]


def quantities(items: Sequence[Item]) -> dict[str, int]:
    """By SKU and in its order, so that any way of listing the same goods leaves the same row."""
    counted: Counter[str] = Counter()
    for item in items:
        counted[item.sku] += item.quantity
    return dict(sorted(counted.items()))


def items_of(counted: dict[str, int]) -> list[Item]:
    """For scenarios, which plant with `items_of({"KT-1010": 2})`."""
    return [Item(sku=sku, quantity=quantity) for sku, quantity in counted.items()]


def product_row(ctx: Context, sku: str) -> Row:
    return ctx.db.get(products, sku, find_with="store_list_products")


def customer_row(ctx: Context, email: str) -> Row:
    return ctx.db.get(customers, email, find_with="store_list_customers")


def order_row(ctx: Context, order_id: int) -> Row:
    return ctx.db.get(orders, order_id, find_with="store_list_orders")


def supplier_row(ctx: Context, supplier_id: int) -> Row:
    return ctx.db.get(suppliers, supplier_id, find_with="store_list_suppliers")


def category_key(ctx: Context, name: str | None) -> str | None:
    if name is None:
        return None
    known = ctx.db.all(categories.where())
    for category in known:
        if fold(name) in (category["key"], fold(category["name"])):
            return str(category["key"])
    raise ToolError(f"There is no category {name!r}. There are: {', '.join(row['key'] for row in known)}.")


def require_text(**texts: str | None) -> None:
    for name, text in texts.items():
        if text is not None and not text.strip():
            raise ToolError(f"`{name}` must not be empty.")
