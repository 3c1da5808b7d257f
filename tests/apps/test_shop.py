from collections import Counter
from datetime import timedelta

import pytest

from deskwork.apps import people, profile, shop
from deskwork.grading.work import Edit
from deskwork.world import ToolError


class Shopper:
    """One employee, with a kettle at 20, a book at 9.99 and tea at 3, which cannot be returned."""

    def __init__(self, office):
        self.office, self.person = office, office.staff("sales")[1]
        terms = {"stock": 5, "return_days": 14, "delivery_days": 3}
        self.kettle = shop.add_listing(self.ctx, "kettle", price=20_00, **terms)["id"]
        self.book = shop.add_listing(self.ctx, "poetry", price=9_99, **terms | {"delivery_days": 5})["id"]
        self.tea = shop.add_listing(self.ctx, "black_tea", price=3_00, delivery_days=2)["id"]

    @property
    def ctx(self):
        return self.office.ctx.as_user(self.person.email)

    def __call__(self, tool, **arguments):
        return self.office.call(self.person, tool, **arguments)

    def refused(self, why, tool, **arguments):
        with pytest.raises(ToolError, match=why):
            self(tool, **arguments)

    def order(self, quantities, **arguments):
        return self("shop_place_order", items=items(quantities), **arguments)

    def money(self):
        return profile.own_card(self.ctx)["available"]

    def stock(self, product_id):
        return self("shop_get_product", product_id=product_id)["stock"]


@pytest.fixture
def ann(office):
    return Shopper(office)


def items(quantities):
    return [{"product_id": key, "quantity": quantity} for key, quantity in quantities.items()]


def test_search_filters_and_sorts(ann):
    found = ann("shop_search", query="coffee beans", in_stock=True, max_price=15, sort="cheapest")["items"]
    wanted = [row for row in shop.listings(ann.ctx, "coffee_beans") if row["stock"] and row["price"] <= 15_00]
    assert [row["id"] for row in found] == [row["id"] for row in sorted(wanted, key=lambda row: row["price"])]
    assert len(found) > 1
    jeans = ann("shop_search", query="jeans", size="m")["items"]
    assert len(jeans) == 4 and all(row["name"].endswith("size M") for row in jeans)
    assert ann("shop_search", query="kettle", category="books")["total"] == 0
    seller = ann("shop_list_sellers")[0]
    best = ann("shop_search", seller_id=seller["id"], min_rating=4.5, max_delivery_days=3, sort="best_rated")
    assert {row["seller"] for row in best["items"]} == {seller["name"]}
    assert all(row["rating"] >= 4.5 and row["delivery_days"] <= 3 for row in best["items"])


@pytest.mark.parametrize("office", ["en", "ru", "zh"], indirect=True)
def test_a_kinds_everyday_name_finds_all_its_listings(office):
    person, ctx = office.staff()[0], office.ctx
    for kind in (kind for kinds in shop.KINDS.values() for kind in kinds):
        found = office.call(person, "shop_search", query=shop.kind_name(ctx, kind), page_size=100)["items"]
        assert {row["id"] for row in found} >= {row["id"] for row in shop.listings(ctx, kind)} != set(), kind


def test_an_order_is_one_row_that_charges_the_card_lowers_stock_and_mails_a_receipt(office, ann):
    before, wanted = ann.money(), {ann.book: 1, ann.kettle: 1}
    quote = ann("shop_get_quote", items=items(wanted))
    order = ann.order(wanted, gift_note="Enjoy!")
    assert (order["total"], order["deliver_at"]) == (33.49, "2026-06-15T14:00:00+01:00")
    assert (quote["total"], quote["deliver_at"]) == (order["total"], order["deliver_at"])
    assert [line["product_id"] for line in order["lines"]] == [ann.kettle, ann.book]
    assert (before - ann.money(), ann.stock(ann.kettle)) == (33_49, 4)
    assert [change.table for change in office.changes("agent")] == ["shop_orders"]
    receipt = ann("mail_search", query=str(order["id"]))["items"][0]
    assert "Total: £33.49" in ann("mail_read", mail_id=receipt["id"])["body"]


def test_delivery_is_free_from_a_subtotal_unless_it_is_express(ann):
    standard, express = (
        ann("shop_get_quote", items=items({ann.kettle: 2}), speed=speed) for speed in ("standard", "express")
    )
    assert (standard["delivery_fee"], standard["deliver_at"][:10]) == (0, "2026-06-13")
    assert (express["delivery_fee"], express["deliver_at"][:10]) == (7, "2026-06-12")


def test_an_order_needs_stock_and_a_working_card_of_ones_own(office, ann):
    ann.refused("cart is empty", "shop_place_order")
    ann.refused("only 5 in stock", "shop_place_order", items=items({ann.kettle: 3}) * 2)
    other_card = profile.own_card(office.ctx.as_user(office.staff("hr")[0].email))
    ann.refused("no card", "shop_place_order", items=items({ann.tea: 1}), card_id=other_card["id"])
    profile.update_card(ann.ctx, profile.own_card(ann.ctx)["id"], frozen=True)
    ann.refused("declined", "shop_place_order", items=items({ann.kettle: 1}))
    assert ann.stock(ann.kettle) == 5


def test_the_cart_adds_up_and_is_ordered_whole(ann):
    for product in (ann.tea, ann.tea, ann.book, ann.kettle):
        ann("shop_add_to_cart", product_id=product)
    assert ann("shop_update_cart", product_id=ann.kettle, quantity=0)["subtotal"] == 15.99
    ann.refused("only 5", "shop_update_cart", product_id=ann.book, quantity=6)
    ann.refused("not in your cart", "shop_update_cart", product_id=ann.kettle, quantity=1)
    assert ann("shop_place_order")["subtotal"] == 15.99
    assert ann("shop_get_cart")["lines"] == []


def test_ordering_through_the_cart_leaves_the_rest_and_no_trace_for_a_grader(office, ann):
    shop.add_to_cart(ann.ctx, ann.tea, 2)
    ann("shop_add_to_cart", product_id=ann.kettle)
    ann.order({ann.kettle: 1})
    assert [(line["product_id"], line["quantity"]) for line in ann("shop_get_cart")["lines"]] == [
        (ann.tea, 2)
    ]
    edit = Edit(shop.cart_lines, tuple(c for c in office.changes("agent") if c.table == "shop_cart_lines"))
    assert edit.is_new and edit.is_gone


@pytest.mark.parametrize(
    ("terms", "outcome"),
    [
        ({"percent_off": 10}, (3, 30.49)),
        ({"percent_off": 50, "category": "books"}, (5, 28.49)),
        ({"amount_off": 15_00, "category": "books"}, (9.99, 23.5)),
        ({"free_delivery": True, "min_spend": 29_99}, (0, 29.99)),
        ({"amount_off": 1_00, "category": "books", "min_spend": 10_00}, "needs 10.00 spent on books"),
        ({"amount_off": 1_00, "category": "toys"}, "only for toys"),
    ],
)
def test_a_promo_code_keeps_to_its_terms(ann, terms, outcome):
    shop.add_promo(ann.ctx, "JUNE", ann.ctx.today, **terms)
    basket = {"items": items({ann.kettle: 1, ann.book: 1}), "promo_code": " june"}
    if isinstance(outcome, str):
        ann.refused(outcome, "shop_get_quote", **basket)
    else:
        quote = ann("shop_get_quote", **basket)
        assert (quote["discount"], quote["total"]) == outcome


def test_a_code_may_be_unlisted_expired_or_used_up(ann):
    shop.add_promo(ann.ctx, "OPEN", ann.ctx.today, percent_off=5)
    shop.add_promo(ann.ctx, "ONCE", ann.ctx.today, percent_off=5, once_per_person=True, is_listed=False)
    assert [promo["code"] for promo in ann("shop_list_promos")] == ["OPEN"]
    ann.refused("expired", "shop_get_quote", items=items({ann.tea: 1}), promo_code="SPRING10")
    order = ann.order({ann.tea: 1}, promo_code="ONCE")
    ann.refused("once for each", "shop_get_quote", items=items({ann.tea: 1}), promo_code="ONCE")
    ann("shop_cancel_order", order_id=order["id"])
    assert ann.order({ann.tea: 1}, promo_code="ONCE")["discount"] == 0.15


def test_an_order_can_be_changed_or_cancelled_until_the_clock_dispatches_it(office, ann):
    before = ann.money()
    kept, dropped = ann.order({ann.tea: 1})["id"], ann.order({ann.kettle: 2})["id"]
    work = profile.list_addresses(ann.ctx)[1]
    assert work.street in ann("shop_update_order", order_id=kept, address_id=work.id)["address"]
    assert ann("shop_cancel_order", order_id=dropped)["status"] == "cancelled"
    assert (before - ann.money(), ann.stock(ann.kettle)) == (6_50, 5)
    ann.refused("cancelled already", "shop_cancel_order", order_id=dropped)
    office.wait(timedelta(days=1))
    ann.refused("dispatched already", "shop_cancel_order", order_id=kept)
    ann.refused("dispatched already", "shop_update_order", order_id=kept, gift_note="Hi")
    assert [order["id"] for order in ann("shop_list_orders", status="dispatched")["items"]] == [kept]
    office.wait(timedelta(days=2))
    assert ann("shop_get_order", order_id=kept)["status"] == "delivered"
    assert [o["id"] for o in ann("shop_list_orders", query="kettle", since="2026-06-10")["items"]] == [
        dropped
    ]


def test_returns_refund_what_was_paid_inside_their_window(office, ann):
    shop.add_promo(ann.ctx, "TEN", ann.ctx.today, amount_off=10_00, category="electronics")
    order = ann.order({ann.kettle: 3, ann.book: 1, ann.tea: 1}, promo_code="TEN")["id"]
    before, kettle = ann.money(), {"order_id": order, "product_id": ann.kettle}
    ann.refused("Only delivered", "shop_return_item", **kettle)
    office.wait(timedelta(days=19))
    assert ann("shop_return_item", **kettle, quantity=1)["refund"] == 16.66
    ann.refused("returned 1 already", "shop_return_item", **kettle, quantity=3)
    assert ann("shop_return_item", **kettle)["quantity"] == 2
    ann.refused("returned 3 already", "shop_return_item", **kettle)
    assert (ann.money() - before, ann.stock(ann.kettle)) == (50_00, 5)
    assert [row["refund"] for row in ann("shop_list_returns", since="2026-06-10")["items"]] == [33.34, 16.66]
    ann.refused("cannot be returned", "shop_return_item", order_id=order, product_id=ann.tea)
    office.wait(timedelta(days=1))
    ann.refused("was 2026-06-29", "shop_return_item", order_id=order, product_id=ann.book)


def test_only_a_buyer_reviews_and_the_rating_follows(office, ann):
    def rating():
        return ann("shop_get_product", product_id=ann.kettle)["rating"]

    ann.order({ann.kettle: 1})
    ann.refused("Only a buyer", "shop_create_review", product_id=ann.kettle, stars=1)
    office.wait(timedelta(days=4))
    review = ann("shop_create_review", product_id=ann.kettle, stars=1, text="Leaks")
    assert rating() == 3.5 and ann("shop_list_reviews")["items"][0] == review
    ann.refused("already", "shop_create_review", product_id=ann.kettle, stars=2)
    ann("shop_update_review", review_id=review["id"], stars=5)
    assert rating() == 4.5
    ann("shop_delete_review", review_id=review["id"])
    others = ann("shop_list_reviews", product_id=ann.kettle, stars=4)["items"]
    assert (rating(), len(others)) == (4.3, 2)
    ann.refused("no review", "shop_delete_review", review_id=others[0]["id"])


def test_a_shared_wish_list_is_seen_by_ones_circle_and_reservations_are_a_surprise(office, ann):
    mother, other, *_ = people.circle(ann.ctx, ann.person.email)
    shop.clear_wish_lists(hers := office.ctx.as_user(mother.email))
    shared, private = (shop.create_wish_list(hers, name, name == "Gifts").id for name in ("Gifts", "Mine"))
    free, taken = (shop.add_wish(hers, shared, product).id for product in (ann.kettle, ann.book))
    shop.record_reservation(office.ctx.as_user(other.email), taken)
    assert [row["id"] for row in ann("shop_list_wish_lists", owner=mother.email)["items"]] == [shared]
    ann.refused("can see no", "shop_get_wish_list", list_id=private)
    ann.refused("by someone else", "shop_reserve_gift", wish_id=taken)
    ann.refused("not reserved", "shop_release_gift", wish_id=taken)
    ann.refused("no wish", "shop_remove_wish", wish_id=free)
    assert ann("shop_reserve_gift", wish_id=free)["reserved_by"] == "you"
    ann("shop_release_gift", wish_id=free)
    wishes = ann("shop_get_wish_list", list_id=shared)["wishes"]
    assert [wish["reserved_by"] for wish in wishes] == [None, "someone else"]
    with pytest.raises(ToolError, match="can see no"):
        office.call(office.staff("hr")[0], "shop_reserve_gift", wish_id=free)


def test_keeping_a_wish_list(office, ann):
    made = ann("shop_create_wish_list", name="Kitchen")["id"]
    ann.refused("that name", "shop_create_wish_list", name="Kitchen ")
    assert ann("shop_update_wish_list", list_id=made, name="Kitchen", shared=True)["is_shared"]
    kettle, tea = (ann("shop_add_wish", list_id=made, product_id=p)["id"] for p in (ann.kettle, ann.tea))
    ann.refused("already", "shop_add_wish", list_id=made, product_id=ann.tea)
    ann.refused("your own", "shop_reserve_gift", wish_id=tea)
    shop.record_reservation(office.ctx.as_user(office.staff()[0].email), kettle)
    ann("shop_remove_wish", wish_id=tea)
    assert [(w["id"], w["reserved_by"]) for w in ann("shop_get_wish_list", list_id=made)["wishes"]] == [
        (kettle, None)
    ]
    ann("shop_delete_wish_list", list_id=made)
    assert made not in [row["id"] for row in ann("shop_list_wish_lists")["items"]]


def test_a_subscription_is_skipped_changed_and_cancelled(ann):
    made = ann("shop_create_subscription", product_id=ann.tea, every_weeks=2)
    this = {"subscription_id": made["id"]}
    ann.refused("has this product", "shop_create_subscription", product_id=ann.tea, every_weeks=4)
    assert (made["next_order"], ann("shop_skip_delivery", **this)["next_order"]) == (
        "2026-06-11",
        "2026-06-25",
    )
    ann.refused("after today", "shop_update_subscription", **this, next_order="2026-06-10")
    changed = ann("shop_update_subscription", **this, product_id=ann.book, quantity=2)
    assert (changed["price"], changed["quantity"]) == (9.99, 2) and changed in ann("shop_list_subscriptions")
    ann("shop_cancel_subscription", **this)
    assert changed not in ann("shop_list_subscriptions")
    ann.refused("is cancelled", "shop_skip_delivery", **this)


def test_nobody_touches_anothers_orders_or_subscriptions_or_shops_signed_out(office, ann):
    order, repeat = ann.order({ann.tea: 1})["id"], shop.create_subscription(ann.ctx, ann.tea, 4).id
    for tool, arguments in [
        ("shop_get_order", {"order_id": order}),
        ("shop_cancel_order", {"order_id": order}),
        ("shop_return_item", {"order_id": order, "product_id": ann.tea}),
        ("shop_cancel_subscription", {"subscription_id": repeat}),
    ]:
        with pytest.raises(ToolError, match="There is no"):
            office.call(office.staff("hr")[0], tool, **arguments)
    ann("profile_sign_out", app="shop")
    ann.refused("not signed in", "shop_get_cart")


def test_the_history_is_delivered_agrees_with_the_statements_and_shows_habits(office):
    ctx, db = office.ctx, office.ctx.db
    placed = db.all(shop.orders.where())
    moved = [(str(row["id"]), row["total"], row["time"]) for row in placed]
    moved += [(str(row["order_id"]), -row["refund"], row["time"]) for row in db.all(shop.returns.where())]
    charged = db.all(profile.charges.where("merchant = ?", shop.merchant(ctx)))
    assert sorted(moved) == sorted((row["reference"], row["amount"], row["time"]) for row in charged)
    assert max(row["deliver_at"] for row in placed) < ctx.now
    assert not db.all("SELECT 1 FROM shop_reviews GROUP BY product_id, author HAVING count(*) > 1")
    for person in office.staff():
        lines = (line for row in placed if row["owner"] == person.email for line in row["lines"])
        [(usual, times)] = Counter(
            line["product_id"] for line in lines if line["kind"] == "coffee_beans"
        ).most_common(1)
        assert times >= 10 and db.get(shop.products, usual)["stock"]
