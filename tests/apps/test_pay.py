from datetime import timedelta

import pytest

from deskwork.apps import pay
from deskwork.world import ToolError


@pytest.fixture
def trio(office):
    people = office.staff("sales")[1:4]
    for person in people:
        pay.set_balance(office.ctx.as_user(person.email), 100_00)
    return people


def balances(office, *people):
    return [office.call(person, "pay_get_balance")["balance"] for person in people]


def ask(office, requester, payer, amount=30):
    return office.call(requester, "pay_create_request", payer=payer.email, amount=amount, note="Zoo")["id"]


def notice(office, person):
    return office.call(person, "mail_search", folder="inbox")["items"][0]


def test_a_payment_is_one_row_and_the_rest_is_the_apps_doing(office, trio):
    ann, bob, _ = trio
    office.call(ann, "pay_send", to=bob.email, amount=12.5, note="Zoo")
    assert balances(office, ann, bob) == [87.5, 112.5]
    assert office.agents_tables() == ["pay_payments"]
    assert notice(office, bob)["subject"] == f"{ann.name} sent you £12.50"


def test_nobody_overdraws_or_pays_themselves_or_a_stranger(office, trio):
    ann, bob, _ = trio
    for to, amount, why in [(bob.email, 100.01, "0.01 too"), (ann.email, 1, "own"), ("a@b.cd", 1, "Nobody")]:
        with pytest.raises(ToolError, match=why):
            office.call(ann, "pay_send", to=to, amount=amount)
    assert balances(office, ann, bob) == [100, 100]


def test_payments_are_filtered_and_private(office, trio):
    ann, bob, cat = trio
    office.call(ann, "pay_send", to=bob.email, amount=1, note="Zoo tickets")
    office.call(cat, "pay_send", to=ann.email, amount=2, note="Zoo map")

    def amounts(person, /, **filters):
        found = office.call(person, "pay_list_payments", **{"since": "2026-06-10"} | filters)
        return [payment["amount"] for payment in found["items"]]

    assert amounts(ann) == [2, 1]
    assert amounts(ann, direction="sent") == amounts(ann, query="ticket") == amounts(bob) == [1]
    assert amounts(ann, direction="received") == amounts(ann, person=cat.email) == [2]
    assert amounts(ann, until="2026-06-09") == []


def test_refunds_are_linked_and_never_exceed_the_original(office, trio):
    ann, bob, _ = trio
    paid = office.call(ann, "pay_send", to=bob.email, amount=30)["id"]
    part = office.call(bob, "pay_refund", payment_id=paid, amount=10)
    assert (part["refund_of"], part["payee"]) == (paid, ann.email)
    for person, payment, why in [
        (bob, paid, "20.00"),
        (ann, paid, "received no"),
        (ann, part["id"], "itself"),
    ]:
        with pytest.raises(ToolError, match=why):
            office.call(person, "pay_refund", payment_id=payment, amount=21)
    assert office.call(bob, "pay_refund", payment_id=paid)["amount"] == 20
    with pytest.raises(ToolError, match="in full"):
        office.call(bob, "pay_refund", payment_id=paid)
    assert balances(office, ann, bob) == [100, 100]
    assert office.agents_tables() == ["pay_payments"] * 3


def test_accepting_a_request_pays_it_once(office, trio):
    ann, bob, cat = trio
    request = ask(office, ann, bob)
    for person, why in [(ann, "your own"), (cat, "no request")]:
        with pytest.raises(ToolError, match=why):
            office.call(person, "pay_accept_request", request_id=request)
    assert office.call(bob, "pay_accept_request", request_id=request)["request_id"] == request
    with pytest.raises(ToolError, match="paid already"):
        office.call(bob, "pay_accept_request", request_id=request)
    assert balances(office, ann, bob) == [130, 70]
    assert office.agents_tables() == ["pay_requests", "pay_payments"]


def test_a_request_beyond_the_balance_stays_pending(office, trio):
    ann, bob, _ = trio
    request = ask(office, ann, bob, 500)
    with pytest.raises(ToolError, match="pay_top_up"):
        office.call(bob, "pay_accept_request", request_id=request)
    pending = office.call(bob, "pay_list_requests", status="pending", direction="received", person=ann.email)
    assert [item["id"] for item in pending["items"]] == [request]
    assert office.call(bob, "pay_list_requests", status="pending", direction="sent")["total"] == 0


def test_the_payer_declines_and_the_requester_cancels(office, trio):
    ann, bob, _ = trio
    first, second = ask(office, ann, bob), ask(office, ann, bob)
    with pytest.raises(ToolError, match="accept or decline"):
        office.call(bob, "pay_cancel_request", request_id=first)
    assert (
        office.call(bob, "pay_decline_request", request_id=first, reason="Paid cash")["status"] == "declined"
    )
    assert "Paid cash" in notice(office, ann)["preview"]
    assert office.call(ann, "pay_cancel_request", request_id=second)["status"] == "cancelled"
    assert balances(office, ann, bob) == [100, 100]


@pytest.mark.parametrize("office", ["en", "ru", "zh"], indirect=True)
def test_one_reminder_a_day(office, trio):
    ann, bob, _ = trio
    request = ask(office, ann, bob)
    office.call(ann, "pay_remind", request_id=request)
    assert ann.name in notice(office, bob)["subject"]
    with pytest.raises(ToolError, match="tomorrow"):
        office.call(ann, "pay_remind", request_id=request)
    office.wait(timedelta(days=1))
    office.call(ann, "pay_remind", request_id=request)
    assert office.agents_tables() == ["pay_requests", "pay_reminders", "pay_reminders"]


def test_a_card_moves_money_until_it_expires(office, trio):
    ann, bob, _ = trio
    card = office.call(
        ann, "profile_add_card", number="4000 0000 0000 0042", expiry_month=6, expiry_year=2026
    )
    office.call(ann, "pay_top_up", card_id=card["id"], amount=50)
    office.call(ann, "pay_withdraw", card_id=card["id"], amount=20)
    assert balances(office, ann) == [130]
    assert office.call(ann, "profile_list_cards")[-1]["available"] == card["available"] - 30
    assert office.call(ann, "pay_list_card_transfers", kind="withdrawal")["items"][0]["last_four"] == "0042"
    with pytest.raises(ToolError, match="at most"):
        office.call(ann, "pay_withdraw", card_id=card["id"], amount=131)
    with pytest.raises(ToolError, match="no card"):
        office.call(bob, "pay_top_up", card_id=card["id"], amount=1)
    office.wait(timedelta(days=21))
    with pytest.raises(ToolError, match="declined"):
        office.call(ann, "pay_top_up", card_id=card["id"], amount=1)


@pytest.mark.parametrize("office", ["en", "ru", "zh"], indirect=True)
def test_every_balance_agrees_with_the_history(office):
    books = office.ctx.db.all("""
        SELECT balance,
            (SELECT total(amount) FROM pay_card_transfers WHERE owner = email)
            + (SELECT total(amount) FROM pay_payments WHERE payee = email)
            - (SELECT total(amount) FROM pay_payments WHERE payer = email) AS flow
        FROM people_directory LEFT JOIN pay_wallets ON owner = email
    """)
    assert all(row["balance"] == row["flow"] > 300_00 * office.ctx.language.price_level for row in books)
    assert {row["status"] for row in office.ctx.db.all(pay.requests.where())} == {"paid"}
