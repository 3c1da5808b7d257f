"""Tools for reviews. A product's rating is always the mean of its reviews."""

from typing import Annotated

from pydantic import Field

from deskwork.apps import people
from deskwork.apps.shop.browsing import product_row
from deskwork.apps.shop.tables import app, orders, reviews
from deskwork.apps.shop.views import Review
from deskwork.world import Context, Id, Page, PageNumber, PageSize, Row, ToolError, given

Stars = Annotated[int, Field(ge=1, le=5)]
ReviewText = Annotated[str, Field(max_length=5000)]


@app.tool(group="reviews")
def list_reviews(
    ctx: Context,
    product_id: Id | None = None,
    stars: Stars | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Review]:
    """List a product's reviews, newest first. With no product, list the reviews that you wrote."""
    if product_id is None:
        found = reviews.where("author = ?", ctx.user)
    else:
        found = reviews.where("product_id = ?", product_row(ctx, product_id)["id"])
    return ctx.db.page(Review, found.where_given("stars = ?", stars).order_by("time DESC"), page, page_size)


@app.tool(writes=True, group="reviews")
def create_review(ctx: Context, product_id: Id, stars: Stars, text: ReviewText = "") -> Review:
    """Review a product from an order of yours that has been delivered. You can review each product once."""
    product = product_row(ctx, product_id)
    delivered = orders.where("owner = ? AND NOT is_cancelled AND deliver_at <= ?", ctx.user, ctx.now)
    if not ctx.db.first(delivered.where("quantities ->> ? IS NOT NULL", f'$."{product_id}"')):
        raise ToolError("Only a buyer who has received this product can review it. See shop_list_orders.")
    if earlier := ctx.db.first(reviews.where("product_id = ? AND author = ?", product_id, ctx.user)):
        raise ToolError(
            f"You have reviewed it already. Change review {earlier['id']} with shop_update_review."
        )
    about = {"product_id": product_id, "product": product["name"]}
    by = {"author": ctx.user, "author_name": people.by_email(ctx, ctx.user).name}
    review = ctx.db.insert(reviews, **about, **by, stars=stars, text=text, time=ctx.now)
    refresh_rating(ctx, product_id)
    return Review.model_validate(review)


@app.tool(writes=True, group="reviews")
def update_review(
    ctx: Context, review_id: Id, stars: Stars | None = None, text: ReviewText | None = None
) -> Review:
    """Change the stars or the text of a review that you wrote."""
    review = ctx.db.update(reviews, _own_review(ctx, review_id)["id"], **given(stars=stars, text=text))
    refresh_rating(ctx, review["product_id"])
    return Review.model_validate(review)


@app.tool(writes=True, group="reviews")
def delete_review(ctx: Context, review_id: Id) -> str:
    """Delete a review that you wrote."""
    review = _own_review(ctx, review_id)
    ctx.db.delete(reviews, review_id)
    refresh_rating(ctx, review["product_id"])
    return f"Deleted your review of {review['product']}."


def refresh_rating(ctx: Context, product_id: int | None = None) -> None:
    """Of one product, or of all. It is rounded in whole numbers, which every SQLite does alike."""
    with ctx.side_effect():
        ctx.db.all(
            """
            UPDATE shop_products SET (rating, review_count) = (
                SELECT (20 * sum(stars) + count(*)) / (2 * count(*)) / 10.0, count(*)
                FROM shop_reviews WHERE product_id = shop_products.id
            ) WHERE id = coalesce(?, id)
            """,
            product_id,
        )


def _own_review(ctx: Context, review_id: int) -> Row:
    return ctx.db.get(reviews, review_id, author=ctx.user, find_with="shop_list_reviews")
