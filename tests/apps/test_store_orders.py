import pytest

from deskwork.apps import people, store
from deskwork.world import ToolError
from tests.apps.store_books import broken_rules
from tests.apps.store_desk import LAMP, MUG, items


def refund(desk, order, **terms):
    return desk.office.call(
        desk.agent, "store_refund_order", order_id=order["id"], reason="unwanted", **terms
    )


def test_an_order_is_one_row_that_takes_stock_and_mails_a_receipt(office, desk):
    order = desk.order(mug=2, lamp=1)
    assert (order["subtotal"], order["shipping"], order["total"]) == (59.98, 5, 64.98)
    assert desk.agents_tables() == ["store_orders"] and desk.product(MUG)["stock"] == 3
    assert "2 × Zebra mug" in desk.last_mail(desk.customer)["body"]
    assert office.call(desk.agent, "store_get_order", order_id=order["id"]) == order
    assert [found["id"] for found in office.call(desk.agent, "store_list_orders", sku="zz-2")["items"]] == [
        order["id"]
    ]
    assert desk.order(lamp=2)["shipping"] == 0


def test_an_order_is_refused_without_stock_or_for_a_blocked_customer(office, desk):
    with pytest.raises(ToolError, match="has only 5 in stock, not 6"):
        desk.order(lamp=1, mug=6)
    assert desk.product(LAMP)["stock"] == 5
    office.call(desk.marketer, "store_update_product", sku=MUG, status="paused")
    with pytest.raises(ToolError, match="is paused"):
        desk.order(mug=1)
    office.call(desk.agent, "store_update_customer", customer=desk.customer.email, blocked=True)
    with pytest.raises(ToolError, match="is blocked"):
        desk.order(lamp=1)


def test_a_replacement_is_free_and_needs_a_shipped_order(office, desk):
    again = {"customer": desk.customer.email, "items": items(mug=1)}
    with pytest.raises(ToolError, match="not one that was shipped"):
        office.call(desk.agent, "store_create_order", **again, replaces=desk.order(lamp=1)["id"])
    free = office.call(desk.agent, "store_create_order", **again, replaces=desk.shipped(mug=1)["id"])
    assert (free["total"], free["channel"], desk.product(MUG)["stock"]) == (0, "replacement", 3)
    office.call(desk.agent, "store_cancel_order", order_id=free["id"])
    assert broken_rules(office) == []


def test_an_order_goes_from_paid_to_delivered_and_never_back(office, desk):
    key = {"order_id": desk.order(lamp=1)["id"]}
    assert (
        office.call(desk.agent, "store_change_order_address", **key, address="2 Elm St")["address"]
        == "2 Elm St"
    )
    with pytest.raises(ToolError, match="Only a shipped order"):
        office.call(desk.buyer, "store_mark_delivered", **key)
    with pytest.raises(ToolError, match="There are: Bluewater Freight"):
        office.call(desk.buyer, "store_ship_order", **key, carrier="Owl post")
    shipment = office.call(desk.buyer, "store_ship_order", **key, carrier="swiftdrop")["shipment"]
    assert (
        shipment["carrier"] == "Swiftdrop" and shipment["tracking"] in desk.last_mail(desk.customer)["body"]
    )
    for tool, more in (("store_cancel_order", {}), ("store_change_order_address", {"address": "x"})):
        with pytest.raises(ToolError, match="shipped already"):
            office.call(desk.agent, tool, **key, **more)
    with pytest.raises(ToolError, match="must lie between"):
        office.call(desk.buyer, "store_mark_delivered", **key, delivered_at="2026-06-11T10:00")
    assert office.call(desk.buyer, "store_mark_delivered", **key)["status"] == "delivered"


def test_cancelling_gives_back_the_money_the_stock_and_the_coupon(office, desk):
    order = desk.order("welcome", lamp=1)
    cancelled = office.call(desk.agent, "store_cancel_order", order_id=order["id"])
    assert (cancelled["refunded"], desk.product(LAMP)["stock"]) == (41, 5)
    assert desk.agents_tables() == ["store_orders"] * 2
    assert desk.order("WELCOME", lamp=1)["discount"] == 4
    with pytest.raises(ToolError, match="first order only"):
        desk.order("WELCOME", lamp=1)


def test_refunds_by_line_share_the_discount_and_add_up_to_what_was_paid(office, desk):
    office.call(desk.marketer, "store_create_coupon", code="TEN", amount_off=10)
    order = desk.shipped("TEN", lamp=1, mug=3)
    mugs = [refund(desk, order, items=items(mug=1), restock=True)["amount"] for _ in range(3)]
    assert mugs == [8.56, 8.56, 8.56] and desk.product(MUG)["stock"] == 5
    with pytest.raises(ToolError, match="0 of ZZ-2 left"):
        refund(desk, order, items=items(mug=1))
    rest = refund(desk, order)
    assert (rest["amount"], rest["items"], desk.product(LAMP)["stock"]) == (39.29, {LAMP: 1}, 4)
    assert "£39.29" in desk.last_mail(desk.customer)["body"]
    assert office.call(desk.agent, "store_list_refunds", sku=MUG)["total"] == 3
    with pytest.raises(ToolError, match="Nothing is left"):
        refund(desk, order, amount=0.01)
    assert broken_rules(office) == []


def test_a_refund_is_never_above_what_is_left(desk):
    with pytest.raises(ToolError, match="store_cancel_order"):
        refund(desk, desk.order(mug=1))
    order = desk.shipped(lamp=1)
    assert refund(desk, order, amount=10)["items"] == {} and desk.agents_tables()[-1] == "store_refunds"
    for terms in ({"amount": 35.01}, {"items": items(lamp=1)}):
        with pytest.raises(ToolError, match=r"35\.00 is left"):
            refund(desk, order, **terms)
    with pytest.raises(ToolError, match="which goods came back"):
        refund(desk, order, amount=1, restock=True)


@pytest.mark.parametrize(
    ("terms", "objection"),
    [
        ({"starts_on": "2026-06-11"}, "not valid today"),
        ({"category": "Garden"}, "covers none"),
        ({"category": "tableware", "min_spend": 10}, "higher spend"),
        ({"max_uses": 1}, "used up"),
        ({"max_uses_per_customer": 1}, "limit for this customer"),
    ],
)
def test_a_coupon_keeps_to_its_rules(office, desk, terms, objection):
    office.call(desk.marketer, "store_create_coupon", code="HALF", percent_off=50, **terms)
    if any(name.startswith("max_uses") for name in terms):
        assert desk.order("HALF", lamp=1)["discount"] == 20
    with pytest.raises(ToolError, match=objection):
        desk.order("HALF", lamp=1, mug=1)


def test_support_handles_only_single_use_coupons(office, desk):
    office.call(desk.agent, "store_create_coupon", code="SORRY", free_shipping=True, max_uses=1)
    for tool, arguments in (
        ("store_create_coupon", {"code": "MANY", "percent_off": 5}),
        ("store_update_coupon", {"code": "SORRY", "max_uses": 2}),
        ("store_update_coupon", {"code": "WELCOME", "max_uses": 1}),
    ):
        with pytest.raises(ToolError, match="Only marketing"):
            office.call(desk.agent, tool, **arguments)
    office.call(desk.marketer, "store_update_coupon", code="LETTER", active=False)
    usable = office.call(desk.agent, "store_list_coupons", usable=True)["items"]
    assert [coupon["code"] for coupon in usable] == ["SORRY", "SHIPFREE2026", "WELCOME"]
    assert desk.order("SORRY", mug=1)["total"] == 9.99


def test_customers_are_found_and_their_spending_is_net(office, desk):
    refund(desk, desk.shipped(lamp=2), amount=5)
    office.call(desk.agent, "store_cancel_order", order_id=desk.order(mug=1)["id"])
    (found,) = office.call(desk.agent, "store_list_customers", query="QUINCE leeds")["items"]
    whole = office.call(desk.agent, "store_get_customer", customer=found["email"])
    assert (whole["orders"], whole["spent"]) == (1, 75)
    top = office.call(desk.agent, "store_list_customers", sort="top_spenders", page_size=2)["items"]
    first, second = (office.call(desk.agent, "store_get_customer", customer=c["email"])["spent"] for c in top)
    assert first >= second > 1000


@pytest.mark.parametrize("office", ["ru", "zh"], indirect=True)
def test_customers_are_found_by_name_in_any_script(office):
    customer = office.ctx.db.first(store.customers.where())
    found = office.call(office.staff()[0], "store_list_customers", query=customer["name"].upper())
    assert customer["email"] in [row["email"] for row in found["items"]]


def test_the_summary_leaves_out_cancelled_orders_and_shipping(office, desk):
    desk.order("WELCOME", lamp=1, mug=1)
    desk.order(lamp=2)
    office.call(desk.agent, "store_cancel_order", order_id=desk.order(lamp=1)["id"])
    (day,) = office.call(desk.agent, "store_get_sales_summary", group_by="day", sku=LAMP)["items"]
    assert day == {
        "group": "2026-06-10", "orders": 2, "units": 3, "gross": 120, "discounts": 4, "revenue": 116,
        "cost": 15,
    }  # fmt: skip
    may = {"since": "2026-05-01", "until": "2026-05-31"}
    (whole,), parts = (
        office.call(desk.agent, "store_get_sales_summary", group_by=by, **may)["items"]
        for by in ("total", "category")
    )
    assert len(parts) == 9 and sum(part["revenue"] for part in parts) == pytest.approx(whole["revenue"])


def test_outsiders_may_do_nothing_and_other_departments_only_read(office, desk):
    order, lawyer = desk.shipped(lamp=1), office.staff("legal")[1]
    known = {
        "sku": LAMP, "order_id": order["id"], "customer": desk.customer.email, "items": items(lamp=1),
        "name": "x", "category": "decor", "supplier_id": 1, "price": 1, "cost": 1, "change": -1,
        "reason": "damaged", "batch": "x", "purchase_order_id": 1, "address": "x", "code": "ABC",
        "review_id": 1, "reply": "x", "status": "published",
    }  # fmt: skip
    for tool in store.app.tools:
        arguments = {name: known[name] for name in tool.parameters.get("required", [])}
        with pytest.raises(ToolError, match="Only the company's staff"):
            office.call(people.outsiders(office.ctx)[0], tool.name, **arguments)
        if tool.writes:
            with pytest.raises(ToolError, match=r"staff may .* you are in legal"):
                office.call(lawyer, tool.name, **arguments)
    assert office.call(lawyer, "store_get_order", order_id=order["id"])["total"] == 45
