"""Tools for customers."""

from typing import Literal

from deskwork.apps.people.access import require_department, require_staff
from deskwork.apps.store.finding import Paragraphs, customer_row, require_text
from deskwork.apps.store.tables import app, customers
from deskwork.apps.store.views import Customer, WholeCustomer
from deskwork.world import Context, Day, Email, Line, Page, PageNumber, PageSize, Row, given

_SPENT = "(SELECT total(total - refunded) FROM store_orders WHERE customer = email)"
_ORDERS = {"newest": "joined_at DESC", "oldest": "joined_at", "top_spenders": f"{_SPENT} DESC"}


@app.tool(group="orders")
def list_customers(
    ctx: Context,
    query: Line | None = None,
    newsletter: bool | None = None,
    blocked: bool | None = None,
    since: Day | None = None,
    until: Day | None = None,
    sort: Literal["newest", "oldest", "top_spenders"] = "newest",
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Customer]:
    """List the store's customers.

    Args:
        query: Words, or parts of words, that must all occur in the name, e-mail, phone or address.
        newsletter: Whether they have agreed to marketing mail.
        since: The first day of joining to include.
        until: The last day of joining to include.
    """
    require_staff(ctx)
    found = (
        customers.where()
        .where_given("newsletter = ?", newsletter)
        .where_given("blocked = ?", blocked)
        .within_days("joined_at", since, until, ctx.language.zone)
        .containing(query and query.replace(",", " "), "name", "email", "phone", "address")
    )
    return ctx.db.page(Customer, found.order_by(_ORDERS[sort]), page, page_size)


@app.tool(group="orders")
def get_customer(ctx: Context, customer: Email) -> WholeCustomer:
    """Get a customer, with their number of orders (not cancelled) and what they have spent after refunds."""
    require_staff(ctx)
    row = customer_row(ctx, customer)
    placed = ctx.db.all(
        "SELECT placed_at, total - refunded AS spent FROM store_orders"
        " WHERE customer = ? AND status != 'cancelled' ORDER BY placed_at",
        customer,
    )
    totals = {"orders": len(placed), "spent": sum(order["spent"] for order in placed)}
    return WholeCustomer.model_validate(
        row | totals | {"last_order_at": placed[-1]["placed_at"] if placed else None}
    )


@app.tool(writes=True, group="orders")
def update_customer(
    ctx: Context,
    customer: Email,
    name: Line | None = None,
    phone: Line | None = None,
    address: Line | None = None,
    city: Line | None = None,
    newsletter: bool | None = None,
    blocked: bool | None = None,
    note: Paragraphs | None = None,
) -> WholeCustomer:
    """Change a customer's record. Orders already placed stay as they are. For support, sales and marketing.

    Args:
        address: The whole address, with its city and postcode.
        blocked: A blocked customer cannot order.
        note: For staff only. It replaces the old note.
    """
    require_department(ctx, "change customers", "support", "sales", "marketing")
    customer_row(ctx, customer)
    require_text(name=name, address=address, city=city)
    contact = given(name=name, phone=phone, address=address, city=city)
    ctx.db.update(customers, customer, **contact, **given(newsletter=newsletter, blocked=blocked, note=note))
    return get_customer(ctx, customer)


def register_customer(
    ctx: Context, email: str, name: str, *, phone: str, address: str, city: str, newsletter: bool = False
) -> Row:
    """For scenarios: someone opens an account."""
    contact = {"phone": phone, "address": address, "city": city}
    return ctx.db.insert(
        customers, email=email, name=name, **contact, newsletter=newsletter, joined_at=ctx.now
    )
