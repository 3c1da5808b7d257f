"""Tools for repeat deliveries."""

from datetime import date, timedelta
from typing import Annotated

from pydantic import Field

from deskwork.apps import profile
from deskwork.apps.shop.browsing import product_row
from deskwork.apps.shop.tables import app, subscriptions
from deskwork.apps.shop.views import Quantity, Subscription
from deskwork.world import Context, Day, Id, Row, ToolError, given

MAX_SUBSCRIPTIONS = 50
MAX_DAYS_AHEAD = 730

Weeks = Annotated[int, Field(ge=1, le=26)]


@app.tool(group="subscriptions")
def list_subscriptions(ctx: Context) -> list[Subscription]:
    """List your running subscriptions, with today's price of one pack."""
    return [
        _view(ctx, row) for row in ctx.db.all(subscriptions.where("owner = ? AND NOT is_cancelled", ctx.user))
    ]


@app.tool(writes=True, group="subscriptions")
def create_subscription(
    ctx: Context,
    product_id: Id,
    every_weeks: Weeks,
    quantity: Quantity = 1,
    next_order: Day | None = None,
    card_id: Id | None = None,
    address_id: Id | None = None,
) -> Subscription:
    """Have a product ordered again and again, with standard delivery. Nothing is charged now.

    Args:
        next_order: The day of the first order. By default tomorrow, which is the earliest.
        card_id: From profile_list_cards. By default, your default card.
        address_id: From profile_list_addresses. By default, your default address.
    """
    if len(list_subscriptions(ctx)) >= MAX_SUBSCRIPTIONS:
        raise ToolError(f"You can have at most {MAX_SUBSCRIPTIONS} subscriptions. Cancel one first.")
    created = ctx.db.insert(
        subscriptions,
        owner=ctx.user,
        **_new_product(ctx, product_id),
        quantity=quantity,
        every_weeks=every_weeks,
        next_order=_coming(ctx, next_order or ctx.today + timedelta(days=1)),
        card_id=profile.usable_card(ctx, card_id)["id"],
        address_id=profile.own_address(ctx, address_id)["id"],
    )
    return _view(ctx, created)


@app.tool(writes=True, group="subscriptions")
def update_subscription(
    ctx: Context,
    subscription_id: Id,
    product_id: Id | None = None,
    quantity: Quantity | None = None,
    every_weeks: Weeks | None = None,
    next_order: Day | None = None,
    card_id: Id | None = None,
    address_id: Id | None = None,
) -> Subscription:
    """Change a subscription. A new `every_weeks` leaves the day of the next order as it is."""
    current = _running(ctx, subscription_id)
    changes = given(
        quantity=quantity,
        every_weeks=every_weeks,
        next_order=next_order and _coming(ctx, next_order),
        card_id=None if card_id is None else profile.usable_card(ctx, card_id)["id"],
        address_id=None if address_id is None else profile.own_address(ctx, address_id)["id"],
    )
    if product_id is not None:
        changes |= _new_product(ctx, product_id, current["id"])
    return _view(ctx, ctx.db.update(subscriptions, subscription_id, **changes))


@app.tool(writes=True, group="subscriptions")
def skip_delivery(ctx: Context, subscription_id: Id) -> Subscription:
    """Skip a subscription's next order, and keep those after it."""
    current = _running(ctx, subscription_id)
    following = current["next_order"] + timedelta(weeks=current["every_weeks"])
    return update_subscription(ctx, subscription_id, next_order=following)


@app.tool(writes=True, group="subscriptions")
def cancel_subscription(ctx: Context, subscription_id: Id) -> str:
    """End a subscription. Orders that it has already placed still come."""
    product = _running(ctx, subscription_id)["product"]
    ctx.db.update(subscriptions, subscription_id, is_cancelled=True)
    return f"Cancelled your subscription to {product}."


def _running(ctx: Context, subscription_id: int) -> Row:
    found = ctx.db.get(subscriptions, subscription_id, owner=ctx.user, find_with="shop_list_subscriptions")
    if found["is_cancelled"]:
        raise ToolError("This subscription is cancelled. Start another with shop_create_subscription.")
    return found


def _new_product(ctx: Context, product_id: int, subscription_id: int | None = None) -> Row:
    for other in list_subscriptions(ctx):
        if other.product_id == product_id and other.id != subscription_id:
            raise ToolError(f"Your subscription {other.id} has this product. Use shop_update_subscription.")
    return {"product_id": product_id, "product": product_row(ctx, product_id)["name"]}


def _coming(ctx: Context, day: date) -> date:
    if not 0 < (day - ctx.today).days <= MAX_DAYS_AHEAD:
        raise ToolError(f"The next order must be after today, and at most {MAX_DAYS_AHEAD} days from now.")
    return day


def _view(ctx: Context, row: Row) -> Subscription:
    return Subscription(**row, price=product_row(ctx, row["product_id"])["price"])
