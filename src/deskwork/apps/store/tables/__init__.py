from deskwork.apps.store.tables.goods import (
    adjustments,
    app,
    batches,
    categories,
    movements,
    price_changes,
    products,
    purchase_lines,
    purchase_orders,
    receipts,
    suppliers,
)
from deskwork.apps.store.tables.sales import (
    coupons,
    customers,
    order_lines,
    orders,
    refunds,
    reviews,
    shipments,
)

__all__ = [
    "adjustments", "app", "batches", "categories", "coupons", "customers", "movements", "order_lines",
    "orders", "price_changes", "products", "purchase_lines", "purchase_orders", "receipts", "refunds",
    "reviews", "shipments", "suppliers",
]  # fmt: skip
