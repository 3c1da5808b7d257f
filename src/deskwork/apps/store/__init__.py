"""The back office of the company's online store: products, stock, orders, refunds, coupons and reviews."""

from deskwork.apps.store import history as history
from deskwork.apps.store.customer_records import register_customer, update_customer
from deskwork.apps.store.finding import items_of
from deskwork.apps.store.offers import create_coupon, update_coupon
from deskwork.apps.store.ordering import place_order
from deskwork.apps.store.product_records import catalogue, create_product, set_price, update_product
from deskwork.apps.store.purchasing import create_purchase_order, receive_purchase_order
from deskwork.apps.store.refunding import cancel_order, refund_order
from deskwork.apps.store.reviewing import moderate_review, reply_to_review, write_review
from deskwork.apps.store.shipping import mark_delivered, ship_order
from deskwork.apps.store.stock import adjust_stock, recall_batch
from deskwork.apps.store.summary import get_sales_summary
from deskwork.apps.store.tables import (
    adjustments,
    app,
    batches,
    categories,
    coupons,
    customers,
    movements,
    order_lines,
    orders,
    price_changes,
    products,
    purchase_lines,
    purchase_orders,
    receipts,
    refunds,
    reviews,
    shipments,
    suppliers,
)

__all__ = [
    "adjust_stock", "adjustments", "app", "batches", "cancel_order", "catalogue", "categories", "coupons",
    "create_coupon", "create_product", "create_purchase_order", "customers", "get_sales_summary", "items_of",
    "mark_delivered", "moderate_review", "movements", "order_lines", "orders", "place_order", "price_changes",
    "products", "purchase_lines", "purchase_orders", "recall_batch", "receipts", "receive_purchase_order",
    "refund_order", "refunds", "register_customer", "reply_to_review", "reviews", "set_price", "ship_order",
    "shipments", "suppliers", "update_coupon", "update_customer", "update_product", "write_review",
]  # fmt: skip
