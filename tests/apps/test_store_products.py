import pytest

from deskwork.apps import people, store
from deskwork.world import ToolError
from tests.apps.store_books import broken_rules
from tests.apps.store_desk import LAMP, MUG, items


def purchase(desk, **quantities):
    wanted = {"supplier_id": desk.supplier["id"], "items": items(**quantities)}
    return desk.office.call(desk.buyer, "store_create_purchase_order", **wanted)


def skus(office, **filters):
    return [row["sku"] for row in office.call(office.staff()[0], "store_list_products", **filters)["items"]]


def test_a_new_product_is_found_by_word_category_and_stock(office, desk):
    new = {
        "name": "Zebra rug",
        "category": "Decor",
        "supplier_id": desk.supplier["id"],
        "price": 30,
        "cost": 12,
    }
    assert office.call(desk.marketer, "store_create_product", sku="zz-3", **new)["stock"] == 0
    assert skus(office, query="zebra", sort="cheapest") == [MUG, "ZZ-3", LAMP]
    assert (
        skus(office, query="zebra", low_stock=True)
        == skus(office, query="zebra", category="decor")
        == ["ZZ-3"]
    )
    assert {"key": "decor", "name": "Decor", "products": 29} in office.call(
        desk.agent, "store_list_categories"
    )
    for sku, message in ((LAMP, "is taken by Zebra lamp"), ("Ж 1", "A SKU has")):
        with pytest.raises(ToolError, match=message):
            office.call(desk.marketer, "store_create_product", sku=sku, **new)


def test_a_price_change_is_logged_and_spares_old_orders(office, desk):
    order = desk.order(lamp=1)
    product = office.call(desk.marketer, "store_set_price", sku=LAMP, price=44.5, reason="Freight")
    assert [(c["old_price"], c["new_price"]) for c in product["price_changes"]] == [(40, 44.5)]
    assert desk.agents_tables() == ["store_orders", "store_products"]
    assert office.call(desk.agent, "store_get_order", order_id=order["id"])["lines"][0]["unit_price"] == 40
    with pytest.raises(ToolError, match="Only operations staff may change cost"):
        office.call(desk.marketer, "store_update_product", sku=LAMP, cost=1)


def test_a_purchase_order_is_mailed_and_received_in_parts(office, desk):
    order = purchase(desk, mug=10, lamp=4)
    key = {"purchase_order_id": order["id"]}
    assert (order["total"], order["expected_on"], desk.product(MUG)["on_order"]) == (70, "2026-07-01", 10)
    assert "10 × Zebra mug" in desk.last_mail(people.by_email(office.ctx, desk.supplier["email"]))["body"]
    assert (
        office.call(desk.buyer, "store_receive_purchase_order", **key, items=items(mug=6))["status"] == "open"
    )
    with pytest.raises(ToolError, match="has 4 of ZZ-2 to come, not 5"):
        office.call(desk.buyer, "store_receive_purchase_order", **key, items=items(mug=5))
    office.call(desk.buyer, "store_receive_purchase_order", **key)
    whole = office.call(desk.agent, "store_get_purchase_order", **key)
    assert (whole["status"], [batch["quantity"] for batch in whole["batches"]]) == ("received", [6, 4, 4])
    assert (desk.product(MUG)["stock"], desk.product(MUG)["on_order"]) == (15, 0)
    assert desk.agents_tables() == ["store_purchase_orders", "store_receipts", "store_receipts"]
    assert broken_rules(office) == []


def test_cancelling_a_purchase_order_keeps_what_has_come(office, desk):
    key = {"purchase_order_id": purchase(desk, mug=10)["id"]}
    office.call(desk.buyer, "store_receive_purchase_order", **key, items=items(mug=3))
    office.call(desk.buyer, "store_cancel_purchase_order", **key)
    assert (desk.product(MUG)["stock"], desk.product(MUG)["on_order"]) == (8, 0)
    assert office.call(desk.agent, "store_list_purchase_orders", sku=MUG, status="cancelled")["total"] == 1
    with pytest.raises(ToolError, match="cancelled already"):
        office.call(desk.buyer, "store_receive_purchase_order", **key)


def test_only_live_products_of_that_supplier_can_be_bought(office, desk):
    other = office.call(desk.buyer, "store_list_suppliers")[1]["id"]
    office.call(desk.buyer, "store_update_product", sku=MUG, supplier_id=other)
    office.call(desk.buyer, "store_update_product", sku=LAMP, status="discontinued")
    for name, message in (("mug", f"comes from supplier {other}"), ("lamp", "is discontinued")):
        with pytest.raises(ToolError, match=message):
            purchase(desk, **{name: 1})


def test_an_adjustment_never_takes_stock_below_zero(office, desk):
    assert office.call(desk.buyer, "store_adjust_stock", sku=MUG, change=-2, reason="damaged")["stock"] == 3
    for change, message in ((-4, "only 3 in stock"), (1, "with the reason count")):
        with pytest.raises(ToolError, match=message):
            office.call(desk.buyer, "store_adjust_stock", sku=MUG, change=change, reason="lost")
    moved = office.call(desk.agent, "store_list_stock_movements", sku=MUG)["items"]
    assert [row["change"] for row in moved] == [-2, 5] and desk.agents_tables() == ["store_adjustments"]


def test_a_recall_finds_its_buyers_and_its_goods_never_sell_again(office, desk):
    shipped, waiting = desk.shipped(mug=2), desk.order(mug=1)
    office.call(desk.buyer, "store_receive_purchase_order", purchase_order_id=purchase(desk, mug=10)["id"])
    new, old = (row["code"] for row in office.call(desk.agent, "store_list_batches", sku=MUG)["items"])
    assert office.call(desk.buyer, "store_recall_batch", batch=old, reason="Cracks")["remaining"] == 0
    assert desk.order(mug=1)["lines"][0]["batches"] == {new: 1}
    affected = office.call(desk.agent, "store_list_orders", batch=old, sort="oldest")["items"]
    assert [order["id"] for order in affected] == [shipped["id"], waiting["id"]]
    with pytest.raises(ToolError, match="recalled batch"):
        office.call(desk.buyer, "store_ship_order", order_id=waiting["id"])
    office.call(desk.agent, "store_cancel_order", order_id=waiting["id"])
    office.call(desk.agent, "store_refund_order", order_id=shipped["id"], reason="recall", restock=True)
    assert desk.product(MUG)["stock"] == 9 and broken_rules(office) == []


def test_a_review_counts_and_can_be_answered_only_while_published(office, desk):
    key = {
        "review_id": store.write_review(office.ctx, desk.customer.email, MUG, 2, "Meh", "Stripes fade")["id"]
    }
    with pytest.raises(ToolError, match="is pending"):
        office.call(desk.agent, "store_reply_to_review", **key, reply="Sorry")
    office.call(desk.agent, "store_moderate_review", **key, status="published")
    office.call(desk.agent, "store_reply_to_review", **key, reply="Sorry")
    assert desk.product(MUG)["rating"] == 2 and "Sorry" in desk.last_mail(desk.customer)["body"]
    (found,) = office.call(desk.buyer, "store_list_reviews", query="stripes", max_stars=2, replied=True)[
        "items"
    ]
    assert found["order_id"] is None
    with pytest.raises(ToolError, match="Give a `reason`"):
        office.call(desk.agent, "store_moderate_review", **key, status="hidden")
    office.call(desk.agent, "store_moderate_review", **key, status="hidden", reason="spam")
    assert desk.product(MUG)["rating"] is None
