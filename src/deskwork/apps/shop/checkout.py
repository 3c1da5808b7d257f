"""Tools that price an order and place it."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from pydantic import Field

from deskwork.apps import mail, profile
from deskwork.apps.shop.browsing import adjust_stock, product_row
from deskwork.apps.shop.cart import MAX_LINES, lines_in_cart, require_available, take_from_cart
from deskwork.apps.shop.pricing import Basket, priced
from deskwork.apps.shop.tables import app, orders, products
from deskwork.apps.shop.tracking import order_view
from deskwork.apps.shop.views import Item, Order, Quote, Speed
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Id, Line, Row, ToolError

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))

Items = Annotated[list[Item], Field(min_length=1, max_length=MAX_LINES)]


@app.tool(group="orders")
def get_quote(
    ctx: Context, items: Items | None = None, promo_code: Line | None = None, speed: Speed = "standard"
) -> Quote:
    """See what an order would cost and when it would come, without placing it.

    It comes in one parcel: standard takes the longest `delivery_days` in it, and express half, rounded up.
    Standard is free from a subtotal of 35 GBP, 1,750 RUB or 175 CNY before discounts. Express is never free.

    Args:
        items: By default, the whole cart.
    """
    return Quote.model_validate(priced(ctx, _basket(ctx, _wanted(ctx, items)), promo_code, speed))


@app.tool(writes=True, group="orders")
def place_order(
    ctx: Context,
    items: Items | None = None,
    promo_code: Line | None = None,
    speed: Speed = "standard",
    card_id: Id | None = None,
    address_id: Id | None = None,
    gift_note: Line = "",
) -> Order:
    """Order and pay at once. See the cost first with shop_get_quote. What you order leaves the cart.

    Args:
        items: What to order, whether or not it is in the cart. The rest of the cart stays. By default, the
            whole cart.
        card_id: From profile_list_cards. By default, your default card.
        address_id: From profile_list_addresses. By default, your default address.
        gift_note: Printed on a card in the parcel.
    """
    wanted = _wanted(ctx, items)
    order = record_order(ctx, wanted, promo_code, speed, card_id, address_id, gift_note=gift_note)
    take_from_cart(ctx, wanted)
    mail_receipt(ctx, order)
    return order_view(ctx, order)


def record_order(
    ctx: Context,
    quantities: Mapping[int, int],
    promo_code: str | None = None,
    speed: Speed = "standard",
    card_id: int | None = None,
    address_id: int | None = None,
    *,
    gift_note: str = "",
    subscription_id: int | None = None,
) -> Row:
    """Order as `ctx.user`, by product id, with no receipt and without the cart."""
    bill = priced(ctx, _basket(ctx, quantities), promo_code, speed)
    card = profile.usable_card(ctx, card_id, bill["total"])
    columns = order_columns(ctx, bill, card, profile.own_address(ctx, address_id))
    order = ctx.db.insert(orders, **columns, gift_note=gift_note, subscription_id=subscription_id)
    profile.charge(ctx, card["id"], order["total"], merchant=merchant(ctx), reference=order["id"])
    for product_id, quantity in quantities.items():
        adjust_stock(ctx, product_id, -quantity)
    return order


def order_columns(ctx: Context, bill: Row, card: Row, address: Row) -> Row:
    paid = {"owner": ctx.user, "time": ctx.now, "card_id": card["id"], "last_four": card["last_four"]}
    return bill | paid | destination(ctx, address)


def destination(ctx: Context, address: Row) -> Row:
    parts = [address[part] for part in ("street", "city", "postcode") if address[part]]
    written = {"en": ", ".join(parts), "ru": ", ".join(parts[::-1]), "zh": " ".join(parts[1::-1] + parts[2:])}
    return {
        "address_id": address["id"],
        "recipient": address["recipient"],
        "address": written[ctx.language.code],
    }


def merchant(ctx: Context) -> str:
    """The shop's name on a card's statement."""
    return WORDS(ctx.language)("merchant")


def mail_receipt(ctx: Context, order: Row) -> None:
    words = WORDS(ctx.language)
    lines = "\n".join(words("line", **line, sum=line["price"] * line["quantity"]) for line in order["lines"])
    sums = {"discount": order["discount"], "fee": order["delivery_fee"], "total": order["total"]}
    announce(ctx, "placed", order, lines=lines, address=order["address"], day=order["deliver_at"], **sums)


def announce(ctx: Context, event: str, order: Row, **facts: object) -> None:
    words = WORDS(ctx.language)
    body = words(f"{event}.body", card=order["last_four"], **facts)
    mail.notify(ctx, order["owner"], words(f"{event}.subject", order=order["id"]), body, app="shop")


def _wanted(ctx: Context, items: list[Item] | None) -> Mapping[int, int]:
    wanted = Counter[int]()
    for item in items or ():
        wanted[item.product_id] += item.quantity
    return wanted or {product_id: line["quantity"] for product_id, line in lines_in_cart(ctx).items()}


def _basket(ctx: Context, quantities: Mapping[int, int]) -> Basket:
    """In the catalogue's order, so that the same goods make the same order however they were listed."""
    if not quantities:
        raise ToolError("Your cart is empty. Give `items`, or use shop_add_to_cart.")
    for product_id, quantity in quantities.items():
        require_available(product_row(ctx, product_id), quantity)
    chosen = ctx.db.all(products.where("id IN (SELECT value FROM json_each(?))", list(quantities)))
    return [(product, quantities[product["id"]]) for product in chosen]
