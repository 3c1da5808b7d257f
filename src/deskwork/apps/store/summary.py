"""The sales report."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Literal

from deskwork.apps.people.access import require_staff
from deskwork.apps.store.finding import CategoryName, Code, category_key, product_row
from deskwork.apps.store.tables import app, orders
from deskwork.apps.store.views import Sales
from deskwork.world import Context, Day, Page, PageNumber, PageSize, Row

Grouping = Literal["total", "month", "week", "day", "category", "product", "city", "channel", "coupon"]

_PERIODS = {"month": "%Y-%m", "week": "%G-W%V", "day": "%Y-%m-%d"}
_COLUMNS = {"total": "'total'", "product": "sku", "coupon": "coalesce(coupon, 'none')"}


@app.tool()
def get_sales_summary(
    ctx: Context,
    group_by: Grouping = "total",
    since: Day | None = None,
    until: Day | None = None,
    category: CategoryName | None = None,
    sku: Code | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Sales]:
    """Sum up the goods sold, by the day on which orders were placed. `since` and `until` are both included.

    `revenue` is `gross` less `discounts`. Cancelled orders and shipping are left out, and refunds are
    not taken off. Periods come in order, and other groups by revenue, the largest first.
    """
    require_staff(ctx)
    placed = orders.where("status != 'cancelled'").within_days("placed_at", since, until, ctx.language.zone)
    column = "placed_at" if group_by in _PERIODS else _COLUMNS.get(group_by, group_by)
    sold = ctx.db.all(
        f"SELECT {column} AS label, count(DISTINCT o.id) AS orders, sum(quantity) AS units,"
        " sum(quantity * unit_price) AS gross, sum(l.discount) AS discounts,"
        " sum(quantity * unit_cost) AS cost"
        f" FROM (SELECT * {placed.source}) o JOIN store_order_lines l ON order_id = o.id"
        " JOIN store_products USING (sku) WHERE category = coalesce(?, category) AND sku = coalesce(?, sku)"
        " GROUP BY 1 ORDER BY min(placed_at), min(l.rowid)",
        *placed.values,
        category_key(ctx, category),
        sku and product_row(ctx, sku)["sku"],
    )
    if group_by in _PERIODS:
        return Page.cut_from(_added_up(sold, lambda time: f"{time:{_PERIODS[group_by]}}"), page, page_size)
    return Page.cut_from(sorted(_added_up(sold, str), key=lambda sales: -sales.revenue), page, page_size)


def _added_up(sold: list[Row], name: Callable[[object], str]) -> list[Sales]:
    # SQLite knows no time zones, so moments are gathered into local days here.
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for row in sold:
        groups[name(row.pop("label"))].update(row)
    return [
        Sales(group=group, revenue=sums["gross"] - sums["discounts"], **sums)
        for group, sums in groups.items()
    ]
