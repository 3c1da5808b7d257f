"""What must hold in the store after any history and any calls. Each query finds what breaks its rule."""

RULES = {
    "movements add up to the stock": """
        SELECT 1 FROM store_products p
        WHERE stock != (SELECT total(change) FROM store_stock_movements WHERE sku = p.sku)""",
    "movements add up to each batch": """
        SELECT 1 FROM (SELECT batch AS code, sum(change) AS held FROM store_stock_movements GROUP BY 1)
        JOIN store_batches USING (code) WHERE held != remaining OR (recalled AND remaining)""",
    "open purchase orders add up to what is on order": """
        SELECT 1 FROM store_products LEFT JOIN (
            SELECT sku, sum(quantity - received) AS due FROM store_purchase_lines
            JOIN store_purchase_orders ON id = purchase_order_id WHERE status = 'open' GROUP BY 1
        ) USING (sku) WHERE on_order != coalesce(due, 0)""",
    "lines add up to the order": """
        SELECT 1 FROM store_orders o WHERE total - shipping !=
        (SELECT total(quantity * unit_price - discount) FROM store_order_lines WHERE order_id = o.id)""",
    "refunds add up to what was refunded": """
        SELECT 1 FROM store_orders LEFT JOIN (
            SELECT order_id AS id, sum(amount) AS sent FROM store_refunds GROUP BY 1
        ) USING (id) WHERE refunded != coalesce(sent, 0) OR (status = 'cancelled' AND refunded != total)""",
    "shipments agree with statuses": """
        SELECT 1 FROM store_orders LEFT JOIN store_shipments ON order_id = id
        WHERE (status IN ('shipped', 'delivered')) != (order_id IS NOT NULL)
        OR (status = 'delivered') != (delivered_at IS NOT NULL)""",
    "coupons count their uses": """
        SELECT 1 FROM store_coupons LEFT JOIN (
            SELECT coupon AS code, count(*) AS used FROM store_orders WHERE status != 'cancelled' GROUP BY 1
        ) USING (code) WHERE uses != coalesce(used, 0)""",
}


def broken_rules(office):
    return [rule for rule, sql in RULES.items() if office.world.db.first(sql)]
