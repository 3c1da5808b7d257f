from collections import Counter
from datetime import timedelta

import pytest

from deskwork.apps import pay, people, split
from deskwork.world import Draws, ToolError


@pytest.fixture
def group(office, trio):
    ann, *others = trio
    return split.record_group(office.ctx.as_user(ann.email), "Boat", [p.email for p in others], "trip")["id"]


def spend(office, person, amount, group=None, **arguments):
    return office.call(
        person, "split_create_expense", description="Fuel", amount=amount, group_id=group, **arguments
    )


def among(persons, values=None):
    return [
        {"person": p.email, "value": v} for p, v in zip(persons, values or [None] * len(persons), strict=True)
    ]


def parts(expense):
    return [part["amount"] for part in expense["parts"]]


def balances(office, person, group):
    return [member["balance"] for member in office.call(person, "split_get_group", group_id=group)["members"]]


def owed(office, person):
    return {row["person"]: row["balance"] for row in office.call(person, "split_get_balances")["people"]}


def refused(office, person, why, tool, /, **arguments):
    with pytest.raises(ToolError, match=why):
        office.call(person, tool, **arguments)


def test_an_expense_is_one_row_and_its_payer_takes_the_odd_pennies(office, trio, group):
    ann, bob, cat = trio
    assert parts(spend(office, bob, 10.01, group)) == [3.33, 3.35, 3.33]
    assert [change.table for change in office.changes("agent")] == ["split_expenses"]
    assert balances(office, ann, group) == [-3.33, 6.66, -3.33]
    assert office.latest_subject(cat) == f"{bob.name} added the expense “Fuel”, £10.01"
    either_order = [
        spend(office, ann, 0.03, group, among=among(pair))["parts"] for pair in ([bob, cat], [cat, bob])
    ]
    assert either_order[0] == either_order[1][::-1]


@pytest.mark.parametrize(
    ("how", "values", "outcome"),
    [
        ("amounts", [50, 30.5, 19.5], [50, 30.5, 19.5]),
        ("shares", [1, 1.5, 3.5], [16.67, 25, 58.33]),
        ("percent", [12.5, 37.5, 50], [12.5, 37.5, 50]),
        ("amounts", [50, 30, 19], "come to 99.00, and must come to 100.00"),
        ("percent", [50, 50, 1], "come to 101.00"),
        ("shares", [1, None, 1], "needs a `value`"),
        ("equally", [1, 2, 1], "takes no values"),
    ],
)
def test_ways_to_split(office, trio, group, how, values, outcome):
    if isinstance(outcome, str):
        with pytest.raises(ToolError, match=outcome):
            spend(office, trio[0], 100, group, split=how, among=among(trio, values))
    else:
        assert parts(spend(office, trio[0], 100, group, split=how, among=among(trio, values))) == outcome


def test_an_expense_is_changed_deleted_and_restored_and_the_activity_shows_it(office, trio, group):
    ann, bob, _ = trio
    this = {"expense_id": spend(office, ann, 40, group, split="shares", among=among(trio, [2, 1, 1]))["id"]}
    assert parts(office.call(bob, "split_update_expense", **this, amount=60)) == [30, 15, 15]
    assert parts(office.call(bob, "split_update_expense", **this, split="equally")) == [20, 20, 20]
    refused(office, bob, "after today", "split_update_expense", **this, day="2026-06-11")
    office.call(bob, "split_add_comment", **this, text="It was 60")
    office.call(bob, "split_delete_expense", **this)
    assert balances(office, ann, group) == [0, 0, 0]
    assert office.call(ann, "split_list_expenses", group_id=group, deleted=True)["total"] == 1
    refused(office, ann, "is deleted", "split_update_expense", **this, amount=5)
    office.call(ann, "split_restore_expense", **this)
    assert balances(office, ann, group) == [40, -20, -20]
    assert office.call(ann, "split_get_expense", **this)["comments"][0]["text"] == "It was 60"
    latest = office.call(ann, "split_list_activity", group_id=group)["items"][:3]
    assert [(row["actor"], row["action"]) for row in latest] == [
        (ann.email, "restored_expense"), (bob.email, "deleted_expense"), (bob.email, "commented")
    ]  # fmt: skip


def test_expenses_are_filtered_and_seen_only_by_their_people(office, trio, group):
    ann, bob, cat = trio
    shared = spend(office, ann, 30, group, category="transport", day="2026-06-08")["id"]
    private = spend(office, ann, 8, among=among([ann, bob]), paid_by=bob.email)["id"]

    def found(person, /, **filters):
        return [
            row["id"] for row in office.call(person, "split_list_expenses", query="fuel", **filters)["items"]
        ]

    assert (found(ann), found(cat), found(office.staff("hr")[0])) == ([private, shared], [shared], [])
    assert found(ann, person=cat.email) == found(ann, category="transport") == [shared]
    assert found(ann, paid_by=bob.email) == found(ann, since="2026-06-09") == [private]
    refused(office, cat, "can see no", "split_delete_expense", expense_id=private)
    refused(office, office.staff("hr")[0], "in no group", "split_get_group", group_id=group)
    assert private not in [row["expense_id"] for row in office.call(cat, "split_list_activity")["items"]]
    with pytest.raises(ToolError, match="between you and"):
        spend(office, ann, 8, among=among([bob, cat]), paid_by=bob.email)


def test_nobody_leaves_with_a_balance_or_gets_one_after_leaving(office, trio):
    ann, bob, cat = trio
    group = office.call(ann, "split_create_group", name="Choir", members=[bob.email, ann.email])["id"]
    assert office.latest_subject(bob) == f"{ann.name} added you to the group “Choir”"
    expense = spend(office, ann, 10, group)["id"]
    office.call(bob, "split_update_group", group_id=group, name="Band", add_members=[cat.email])
    assert balances(office, cat, group) == [5, -5, 0]
    refused(office, bob, "balance of -5.00", "split_update_group", group_id=group, remove_members=[bob.email])
    paid = split.record_settlement(office.ctx.as_user(bob.email), bob.email, ann.email, 5_00, group)
    office.call(bob, "split_update_group", group_id=group, remove_members=[bob.email])
    assert office.call(bob, "split_list_groups", kind="other")["total"] == 0
    assert office.call(cat, "split_list_groups")["items"][0]["name"] == "Band"
    refused(office, ann, "not in this group", "split_delete_expense", expense_id=expense)
    refused(
        office, ann, "not in this group", "split_update_expense", expense_id=expense, among=among([ann, cat])
    )
    refused(office, ann, "not in this group", "split_delete_settlement", settlement_id=paid["id"])


def test_settling_moves_no_money_and_can_be_taken_back(office, trio, group):
    ann, bob, cat = trio
    spend(office, ann, 30, group)
    repay = {"payer": bob.email, "payee": ann.email, "amount": 10}
    refused(office, bob, "all in groups", "split_create_settlement", **repay)
    refused(office, cat, "must be you", "split_create_settlement", **repay, group_id=group)
    spend(office, bob, 4, among=among([ann]))
    assert owed(office, ann) == {bob.email: 6, cat.email: 10} and owed(office, bob) == {ann.email: -6}
    wallet = pay.balance_of(office.ctx, bob.email)
    paid = office.call(bob, "split_create_settlement", **repay, group_id=group, method="cash")
    office.call(bob, "split_create_settlement", payer=ann.email, payee=bob.email, amount=4)
    assert owed(office, ann) == {cat.email: 10} and pay.balance_of(office.ctx, bob.email) == wallet
    assert office.call(cat, "split_list_settlements", person=bob.email)["items"] == [paid]
    refused(office, cat, "no settlement", "split_delete_settlement", settlement_id=paid["id"])
    office.call(ann, "split_delete_settlement", settlement_id=paid["id"])
    assert owed(office, bob) == {ann.email: -10}


def test_only_a_debtor_is_reminded_and_once_a_day(office, trio, group):
    ann, bob, _ = trio
    spend(office, ann, 30, group)
    refused(office, bob, "owes you nothing", "split_remind", person=ann.email)
    office.call(ann, "split_remind", person=bob.email, group_id=group)
    assert office.latest_subject(bob) == f"Reminder: you owe {ann.name} £10"
    refused(office, ann, "today already", "split_remind", person=bob.email, group_id=group)
    office.wait(timedelta(days=1))
    assert "10.00" in office.call(ann, "split_remind", person=bob.email, group_id=group)


def test_a_receipt_is_attached_read_and_saved(office, trio, group):
    ann, bob, _ = trio
    this = {"expense_id": spend(office, ann, 30, group)["id"]}
    refused(office, bob, "no receipt", "split_read_receipt", **this)
    office.workspace.write("scans/fuel.txt", b"Diesel 30.00")
    assert office.call(ann, "split_attach_receipt", **this, path="scans/fuel.txt")["receipt"] == "fuel.txt"
    assert office.call(bob, "split_read_receipt", **this) == "Diesel 30.00"
    office.call(bob, "split_save_receipt", **this)
    assert office.workspace.read("fuel.txt") == b"Diesel 30.00"
    refused(office, office.staff("hr")[0], "can see no", "split_read_receipt", **this)


def fewest_by_trial(balances):
    first, *rest = [balance for balance in balances if balance] or [0]
    options = [
        [*rest[:i], other + first, *rest[i + 1 :]] for i, other in enumerate(rest) if other * first < 0
    ]
    return min((1 + fewest_by_trial(option) for option in options), default=0)


def test_the_payments_that_settle_a_group_are_the_fewest():
    draws = Draws("fewest")
    for size in [*range(2, 8), 20] * 12:
        amounts = [draws.integer(-6, 6) for _ in range(size - 1)]
        left = Counter({f"p{i}": amount for i, amount in enumerate([*amounts, -sum(amounts)])})
        payments = split.fewest_payments(left)
        assert len(payments) < size if size == 20 else len(payments) == fewest_by_trial(left.values())
        for payment in payments:
            left.update({payment.payer: payment.amount, payment.payee: -payment.amount})
        assert not any(left.values())


def test_the_history_is_settled_and_agrees_with_pay(office):
    ctx = office.ctx
    for person in office.staff():
        mine = ctx.as_user(person.email)
        home = {
            p.email for p, tie in people.circle(ctx, person.email).items() if tie in ("partner", "flatmate")
        }
        assert (
            set(split.home_group(mine)["members"]) == {person.email, *home}
            if home
            else not split.home_group(mine)
        )
        assert split.get_balances(mine).people == []
    columns = "payer, payee, amount, time"
    through_pay = f"SELECT {columns} FROM split_settlements WHERE method = 'pay'"
    assert ctx.db.all(through_pay) and not ctx.db.all(
        f"{through_pay} EXCEPT SELECT {columns} FROM pay_payments"
    )
    assert not ctx.db.all(split.activity.where("time > ?", ctx.now))
