"""Tools for product reviews."""

from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps.people.access import require_department, require_staff
from deskwork.apps.store.finding import Code, Paragraphs, customer_row, product_row, require_text
from deskwork.apps.store.notices import announce
from deskwork.apps.store.tables import app, reviews
from deskwork.apps.store.views import Review, ReviewStatus
from deskwork.world import Context, Day, Email, Id, Line, Page, PageNumber, PageSize, Row, ToolError

Stars = Annotated[int, Field(ge=1, le=5)]


@app.tool(group="marketing")
def list_reviews(
    ctx: Context,
    query: Line | None = None,
    sku: Code | None = None,
    customer: Email | None = None,
    status: ReviewStatus | None = None,
    min_stars: Stars = 1,
    max_stars: Stars = 5,
    replied: bool | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Review]:
    """List product reviews, newest first. Shoppers see only the published ones.

    One with no `order_id` is not from a buyer. `since` and `until` are both included.

    Args:
        query: Words that must all occur in the title or the text.
    """
    require_staff(ctx)
    found = (
        reviews.where("stars BETWEEN ? AND ?", min_stars, max_stars)
        .matching(query)
        .where_given("sku = ?", sku and product_row(ctx, sku)["sku"])
        .where_given("customer = ?", customer)
        .where_given("status = ?", status)
        .where_given("(reply IS NOT NULL) = ?", replied)
        .within_days("time", since, until, ctx.language.zone)
    )
    return ctx.db.page(Review, found.order_by("time DESC"), page, page_size)


@app.tool(writes=True, group="marketing")
def reply_to_review(ctx: Context, review_id: Id, reply: Paragraphs) -> Review:
    """Reply in public to a published review, in place of any earlier reply. For marketing and support.

    The reply is also mailed to the author.
    """
    review = _editable(ctx, review_id)
    require_text(reply=reply)
    if review["status"] != "published":
        raise ToolError(f"This review is {review['status']}. Only a published one can be replied to.")
    announce(ctx, review["customer"], "replied", product=product_row(ctx, review["sku"])["name"], reply=reply)
    return Review.model_validate(
        ctx.db.update(reviews, review_id, reply=reply, replied_by=ctx.user, replied_at=ctx.now)
    )


@app.tool(writes=True, group="marketing")
def moderate_review(
    ctx: Context,
    review_id: Id,
    status: Literal["published", "hidden"],
    reason: Literal["spam", "abusive", "personal_data", "off_topic"] | None = None,
) -> Review:
    """Publish a review, or hide it with a reason. For marketing and support."""
    _editable(ctx, review_id)
    if status == "hidden" and reason is None:
        raise ToolError("Give a `reason` for hiding a review.")
    reason = reason if status == "hidden" else None
    return Review.model_validate(ctx.db.update(reviews, review_id, status=status, hidden_reason=reason))


def write_review(
    ctx: Context, customer: str, sku: str, stars: int, title: str, body: str, status: ReviewStatus = "pending"
) -> Row:
    """For scenarios: a customer reviews a product. It is tied to their latest order of it, if any."""
    order_id = ctx.db.value(
        "SELECT id FROM store_orders JOIN store_order_lines ON order_id = id"
        " WHERE customer = ? AND sku = ? AND status = 'delivered' AND placed_at < ? ORDER BY placed_at DESC",
        customer,
        sku,
        ctx.now,
    )
    author = {
        "customer": customer,
        "customer_name": customer_row(ctx, customer)["name"],
        "order_id": order_id,
    }
    said = {"stars": stars, "title": title, "body": body}
    return ctx.db.insert(reviews, sku=sku, **author, **said, time=ctx.now, status=status)


def _editable(ctx: Context, review_id: int) -> Row:
    require_department(ctx, "handle reviews", "marketing", "support")
    return ctx.db.get(reviews, review_id, find_with="store_list_reviews")
