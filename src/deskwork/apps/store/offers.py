"""Tools for coupons."""

import re
from typing import Annotated

from pydantic import Field

from deskwork.apps.people.access import require_department, require_staff
from deskwork.apps.store.finding import CategoryName, Code, Quantity, category_key
from deskwork.apps.store.tables import app, coupons
from deskwork.apps.store.views import Coupon
from deskwork.world import Amount, Context, Day, Line, Page, PageNumber, PageSize, Row, ToolError, given


@app.tool(group="marketing")
def list_coupons(
    ctx: Context,
    code: Code | None = None,
    usable: bool | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Coupon]:
    """List coupons with their rules, the latest to start first. store_list_orders shows each use.

    Args:
        code: A code, or part of one.
        usable: Whether it is active, valid today and not used up.
    """
    require_staff(ctx)
    found = coupons.where().where_given("instr(code, ?)", code)
    if usable is not None:
        valid = (
            "active AND ? BETWEEN starts_on AND coalesce(ends_on, '9') AND coalesce(uses < max_uses, true)"
        )
        found = found.where(f"({valid}) = ?", ctx.today, usable)
    return ctx.db.page(Coupon, found.order_by("starts_on DESC"), page, page_size)


@app.tool(writes=True, group="marketing")
def create_coupon(
    ctx: Context,
    code: Code,
    percent_off: Annotated[int, Field(ge=1, le=100)] | None = None,
    amount_off: Amount | None = None,
    free_shipping: bool = False,
    category: CategoryName | None = None,
    min_spend: Amount | None = None,
    starts_on: Day | None = None,
    ends_on: Day | None = None,
    max_uses: Quantity | None = None,
    max_uses_per_customer: Quantity | None = None,
    first_order_only: bool = False,
    description: Line = "",
) -> Coupon:
    """Create a coupon. For marketing; support may create those with `max_uses` of 1. Nobody is told of it.

    Args:
        code: From 3 to 30 Latin letters, digits and hyphens.
        category: Cover only this category's goods.
        min_spend: On the goods that it covers, before the discount.
        starts_on: By default, today.
        ends_on: The last day on which it works.
    """
    _require_say_over(ctx, max_uses)
    if not re.fullmatch("[A-Z0-9][A-Z0-9-]{2,29}", code):
        raise ToolError("A code has from 3 to 30 Latin letters, digits and hyphens, such as SUMMER10.")
    if ctx.db.first(coupons.where("code = ?", code)):
        raise ToolError(f"There is a coupon {code} already. Choose another code, or use store_update_coupon.")
    if (percent_off and amount_off) or not (percent_off or amount_off or free_shipping):
        raise ToolError("Give either `percent_off` or `amount_off`, or just `free_shipping`.")
    coupon = ctx.db.insert(
        coupons,
        code=code,
        description=description,
        percent_off=percent_off,
        amount_off=amount_off,
        free_shipping=free_shipping,
        category=category_key(ctx, category),
        min_spend=min_spend,
        starts_on=starts_on or ctx.today,
        ends_on=ends_on,
        max_uses=max_uses,
        max_uses_per_customer=max_uses_per_customer,
        first_order_only=first_order_only,
    )
    return _checked(coupon)


@app.tool(writes=True, group="marketing")
def update_coupon(
    ctx: Context,
    code: Code,
    active: bool | None = None,
    ends_on: Day | None = None,
    min_spend: Amount | None = None,
    max_uses: Quantity | None = None,
    max_uses_per_customer: Quantity | None = None,
    first_order_only: bool | None = None,
    description: Line | None = None,
) -> Coupon:
    """Switch a coupon off or on, or change its limits. Its discount is fixed.

    For marketing; support may change those with `max_uses` of 1.
    """
    _require_say_over(ctx, max_uses or 1)
    _require_say_over(ctx, ctx.db.get(coupons, code, find_with="store_list_coupons")["max_uses"])
    limits = given(min_spend=min_spend, max_uses=max_uses, max_uses_per_customer=max_uses_per_customer)
    rest = given(active=active, ends_on=ends_on, first_order_only=first_order_only, description=description)
    return _checked(ctx.db.update(coupons, code, **limits, **rest))


def _require_say_over(ctx: Context, max_uses: int | None) -> None:
    require_department(ctx, "manage coupons", "marketing", "support")
    if max_uses != 1:
        require_department(ctx, "manage coupons whose `max_uses` is not 1", "marketing")


def _checked(coupon: Row) -> Coupon:
    if coupon["ends_on"] and coupon["ends_on"] < coupon["starts_on"]:
        raise ToolError(f"`ends_on` must not be before the coupon starts, on {coupon['starts_on']}.")
    return Coupon.model_validate(coupon)
