"""An online marketplace where people shop privately."""

from deskwork.apps.shop import history as history
from deskwork.apps.shop.aftercare import cancel_order, record_return
from deskwork.apps.shop.cart import add_to_cart
from deskwork.apps.shop.catalogue import add_listing, listings
from deskwork.apps.shop.checkout import mail_receipt, merchant, record_order
from deskwork.apps.shop.kinds import KINDS, category_of, kind_name
from deskwork.apps.shop.pricing import add_promo, priced
from deskwork.apps.shop.reviewing import create_review
from deskwork.apps.shop.subscribing import cancel_subscription, create_subscription, list_subscriptions
from deskwork.apps.shop.tables import (
    app,
    cart_lines,
    orders,
    products,
    promos,
    reservations,
    returns,
    reviews,
    sellers,
    subscriptions,
    wish_lists,
    wishes,
)
from deskwork.apps.shop.wishing import add_wish, clear_wish_lists, create_wish_list, record_reservation

__all__ = [
    "KINDS", "add_listing", "add_promo", "add_to_cart", "add_wish", "app", "cancel_order",
    "cancel_subscription", "cart_lines", "category_of", "clear_wish_lists", "create_review",
    "create_subscription", "create_wish_list", "kind_name", "list_subscriptions", "listings", "mail_receipt",
    "merchant", "orders", "priced", "products", "promos", "record_order", "record_reservation",
    "record_return", "reservations", "returns", "reviews", "sellers", "subscriptions",
    "wish_lists", "wishes",
]  # fmt: skip
