import pytest

from deskwork.apps import base_world, store
from deskwork.language.locales import LANGUAGES
from deskwork.world.world import World
from tests.apps.store_books import broken_rules

UNTIDY = {
    "stock below zero at some time": """
        SELECT 1 FROM (SELECT sum(change) OVER (PARTITION BY batch ORDER BY time) AS held
        FROM store_stock_movements) WHERE held < 0""",
    "a product that needs reordering": """
        SELECT 1 FROM store_products WHERE status = 'active' AND stock + on_order <= reorder_level""",
    "an overdue delivery": """
        SELECT 1 FROM store_purchase_orders WHERE status = 'open' AND expected_on < '2026-06-10'""",
    "an old order unsent": "SELECT 1 FROM store_orders WHERE status = 'paid' AND placed_at < '2026-06-08'",
    "an order before joining": """
        SELECT 1 FROM store_orders JOIN store_customers ON email = customer WHERE placed_at < joined_at""",
    "a coupon used too often": """
        SELECT 1 FROM store_orders JOIN store_coupons ON code = coupon WHERE status != 'cancelled'
        GROUP BY code, customer HAVING count(*) > max_uses_per_customer OR uses > max_uses""",
    "a review before delivery": """
        SELECT 1 FROM store_reviews JOIN store_shipments USING (order_id) WHERE time < delivered_at""",
    "a price that is not the last one set": """
        SELECT 1 FROM (SELECT sku, new_price, max(time) FROM store_price_changes GROUP BY sku)
        JOIN store_products USING (sku) WHERE price != new_price""",
    "two products of one name": "SELECT 1 FROM store_products GROUP BY name HAVING count(*) > 1",
}


def test_the_history_keeps_the_rules_and_is_tidy(office):
    assert broken_rules(office) == []
    assert [name for name, sql in UNTIDY.items() if office.world.db.first(sql)] == []


def test_nothing_has_happened_after_now(office):
    db = office.world.db
    for table in store.app.tables:
        for column in db.all("SELECT name FROM pragma_table_info(?) WHERE type = 'TIMESTAMP'", table.name):
            assert not db.first(table.where(f"{column['name']} > ?", office.ctx.now)), table.name


def test_garden_goods_sell_in_spring(office):
    months = office.call(office.staff()[0], "store_get_sales_summary", group_by="month", category="garden")
    units = {month["group"]: month["units"] for month in months["items"]}
    assert len(units) == 19 and units["2025-05"] > 3 * units["2025-01"]


@pytest.mark.parametrize("lang", ["ru", "zh"])
def test_every_language_has_the_same_skus_stock_and_orders(lang):
    def shape(lang):
        ctx, level = World(base_world(lang).state).context(), LANGUAGES[lang].price_level
        goods = [(row["sku"], row["stock"], row["price"] / level) for row in store.catalogue(ctx)]
        return goods, ctx.db.all("SELECT id, status, total * 1.0 / ? AS total FROM store_orders", level)

    assert shape(lang) == shape("en")
