from datetime import timedelta

import pytest

from deskwork.apps import crm, people
from deskwork.world import ToolError


@pytest.fixture
def clerk(office):
    return office.staff("finance")[1]


@pytest.fixture
def zoo(office, ann):
    return crm.create_account(office.ctx.as_user(ann.email), "Quokka Zoo", payment_days=14).id


def open_deal(office, person, account, amount=1000, **more):
    terms = {"name": "Yak blankets", "amount": amount, "close_date": "2031-07-01"} | more
    return office.call(person, "crm_create_deal", account_id=account, **terms)["id"]


def bill(office, clerk, account, **more):
    return office.call(clerk, "crm_create_invoice", account_id=account, description="Hay", amount=100, **more)


def ids(office, person, tool, **filters):
    return [item["id"] for item in office.call(person, tool, **filters)["items"]]


def test_all_staff_read_and_only_the_right_department_writes(office, ann, clerk, zoo):
    engineer, outsider = office.staff("engineering")[1], people.outsiders(office.ctx)[0]
    assert ids(office, engineer, "crm_list_accounts", query="quokka") == [zoo]
    for why, attempt in [
        ("company's staff", lambda: office.call(outsider, "crm_get_account", account_id=zoo)),
        ("company's staff", lambda: office.call(outsider, "crm_list_invoices")),
        ("sales or finance", lambda: office.call(engineer, "crm_create_account", name="X")),
        ("must work in sales", lambda: office.call(clerk, "crm_create_account", name="X")),
        ("Only sales staff", lambda: open_deal(office, clerk, zoo)),
        ("Only finance staff", lambda: bill(office, ann, zoo)),
        ("Only finance staff", lambda: office.call(ann, "crm_update_account", account_id=zoo, on_hold=True)),
    ]:
        with pytest.raises(ToolError, match=why):
            attempt()


def test_only_the_owner_or_the_head_reassigns_and_the_new_owner_is_told(office, ann, bob, zoo):
    deal, head = open_deal(office, ann, zoo), office.staff("sales")[0]
    with pytest.raises(ToolError, match="Only its owner"):
        office.call(bob, "crm_update_account", account_id=zoo, owner=bob.email)
    office.call(head, "crm_update_account", account_id=zoo, owner=bob.email, name="Quokka Park")
    assert office.latest_subject(bob) == f"{head.name} made you the owner of Quokka Zoo"
    found = office.call(bob, "crm_get_deal", deal_id=deal)
    assert (found["owner"], found["account"]) == (ann.email, "Quokka Park")
    assert office.call(ann, "crm_update_deal", deal_id=deal, owner=bob.email)["owner"] == bob.email


def test_a_contact_is_found_and_stays_with_their_deals_account(office, ann, zoo):
    other = office.call(ann, "crm_create_account", name="Farm")["id"]
    contact = office.call(ann, "crm_create_contact", account_id=other, name="Kit Quill")["id"]
    with pytest.raises(ToolError, match="another account"):
        open_deal(office, ann, zoo, contact_id=contact)
    office.call(ann, "crm_update_contact", contact_id=contact, account_id=zoo)
    assert ids(office, ann, "crm_list_contacts", query="kit quokka") == [contact]
    open_deal(office, ann, zoo, contact_id=contact)
    with pytest.raises(ToolError, match="contact of the deal"):
        office.call(ann, "crm_update_contact", contact_id=contact, account_id=other)


def test_merging_moves_everything_and_fills_only_blanks(office, ann, clerk, zoo):
    ctx = office.ctx.as_user(ann.email)
    twin, third = (
        crm.create_account(ctx, "QUOKKA", tax_number="GB1").id,
        crm.create_account(ctx, "Quokka Ltd").id,
    )
    kept = crm.create_contact(ctx, zoo, "Kit Quill", title="Keeper").id
    double = crm.create_contact(ctx, twin, "K. Quill", title="Intern", phone="123").id
    deal = crm.create_deal(ctx, twin, "Hay", 100, ctx.today, contact_id=double).id
    crm.create_invoice(ctx.as_user(clerk.email), twin, "Hay", 500)
    with pytest.raises(ToolError, match="different accounts"):
        office.call(ann, "crm_merge_contacts", keep_id=kept, duplicate_id=double)
    office.call(ann, "crm_merge_accounts", keep_id=twin, duplicate_id=third)
    account = office.call(ann, "crm_merge_accounts", keep_id=zoo, duplicate_id=twin)
    assert [account[key] for key in ("name", "tax_number", "open_deals", "unpaid_amount")] == [
        "Quokka Zoo",
        "GB1",
        1,
        5,
    ]
    contact = office.call(ann, "crm_merge_contacts", keep_id=kept, duplicate_id=double)
    assert (contact["title"], contact["phone"]) == ("Keeper", "123")
    assert office.call(ann, "crm_get_deal", deal_id=deal)["contact"] == contact
    assert office.agents_tables() == ["crm_accounts", "crm_accounts", "crm_contacts"]
    assert ids(office, ann, "crm_list_accounts", query="quokka") == [zoo]
    with pytest.raises(ToolError, match=f"merged into {zoo}"):
        office.call(ann, "crm_get_account", account_id=third)


def test_a_lead_becomes_an_account_and_a_contact_with_its_activities(office, ann):
    marketer = office.staff("marketing")[1]
    lead = office.call(marketer, "crm_create_lead", name="Кит", company="Ёж и уж", email="k@ezh.example")[
        "id"
    ]
    office.call(marketer, "crm_update_lead", lead_id=lead, owner=ann.email, status="disqualified")
    assert ids(office, ann, "crm_list_leads", query="еж УЖ", owner=ann.email, since="2026-06-10") == [lead]
    with pytest.raises(ToolError, match="disqualified"):
        office.call(ann, "crm_convert_lead", lead_id=lead)
    office.call(ann, "crm_update_lead", lead_id=lead, status="qualified")
    office.call(ann, "crm_log_activity", kind="call", text="Keen", lead_id=lead)
    converted = office.call(ann, "crm_convert_lead", lead_id=lead)
    account = office.call(ann, "crm_get_account", account_id=converted["account_id"])
    assert (account["name"], account["last_activity_on"]) == ("Ёж и уж", "2026-06-10")
    assert set(office.agents_tables()) == {"crm_leads", "crm_activities"}
    with pytest.raises(ToolError, match="converted already"):
        office.call(ann, "crm_convert_lead", lead_id=lead)

    again = office.call(ann, "crm_create_lead", name="K", company="E", email="k@ezh.example")["id"]
    reused = office.call(ann, "crm_convert_lead", lead_id=again, account_id=account["id"])
    assert reused["contact_id"] == converted["contact_id"]


def test_a_stage_brings_its_probability_and_close_date_without_the_agent_touching_them(office, ann, zoo):
    deal = open_deal(office, ann, zoo)
    for wrong, why in [
        ({"stage": "lost"}, "lost_reason"),
        ({"stage": "won", "probability": 90}, "closed deal"),
    ]:
        with pytest.raises(ToolError, match=why):
            office.call(ann, "crm_update_deal", deal_id=deal, **wrong)
    office.call(ann, "crm_update_deal", deal_id=deal, stage="lost", lost_reason="Price")
    won = office.call(ann, "crm_update_deal", deal_id=deal, stage="won", probability=100)
    assert (won["probability"], won["close_date"], won["lost_reason"]) == (100, "2026-06-10", None)
    assert [step["stage"] for step in won["stages"]] == ["prospecting", "lost", "won"]
    last = office.changes("agent")[-1]
    assert [column for column in last.after if last.after[column] != last.before[column]] == ["stage"]


def test_a_credit_hold_stops_a_win_and_an_invoice_keeps_it(office, ann, clerk, zoo):
    deal = open_deal(office, ann, zoo)
    with pytest.raises(ToolError, match="won deal"):
        bill(office, clerk, zoo, deal_id=deal)
    office.call(clerk, "crm_update_account", account_id=zoo, on_hold=True)
    with pytest.raises(ToolError, match="credit hold"):
        office.call(ann, "crm_update_deal", deal_id=deal, stage="won")
    office.call(clerk, "crm_update_account", account_id=zoo, on_hold=False)
    office.call(ann, "crm_update_deal", deal_id=deal, stage="won")
    invoice = bill(office, clerk, zoo, deal_id=deal)["id"]
    with pytest.raises(ToolError, match="stays won"):
        office.call(ann, "crm_update_deal", deal_id=deal, stage="proposal")
    office.call(clerk, "crm_void_invoice", invoice_id=invoice)
    assert office.call(ann, "crm_update_deal", deal_id=deal, stage="proposal")["probability"] == 50


def test_the_pipeline_totals_the_deals_that_the_list_shows(office, ann, zoo):
    small, large = open_deal(office, ann, zoo, 100.05), open_deal(office, ann, zoo, 900, stage="proposal")
    open_deal(office, ann, zoo, close_date="2031-06-30")
    assert ids(office, ann, "crm_list_deals", query="quokka yak", since="2031-07-01", sort="largest") == [
        large,
        small,
    ]
    assert office.call(ann, "crm_summarise_pipeline", since="2031-07-01") == [
        {"group": "prospecting", "deals": 1, "amount": 100.05, "weighted_amount": 10.01},
        {"group": "proposal", "deals": 1, "amount": 900, "weighted_amount": 450},
    ]
    total = office.call(ann, "crm_list_deals", stage="open")["total"]
    for by in ("owner", "month", "industry"):
        rows = office.call(ann, "crm_summarise_pipeline", group_by=by)
        assert len(rows) > 1 and sum(row["deals"] for row in rows) == total


def test_a_follow_up_is_planned_for_a_colleague_and_completed(office, ann, bob, clerk, zoo):
    plan = {"text": "Ring the keeper", "deal_id": open_deal(office, ann, zoo), "day": "2026-06-15"}
    with pytest.raises(ToolError, match="Only a `follow_up`"):
        office.call(clerk, "crm_log_activity", kind="call", **plan)
    with pytest.raises(ToolError, match="Give `account_id`"):
        office.call(clerk, "crm_log_activity", kind="note", text="Lost")
    activity = office.call(clerk, "crm_log_activity", kind="follow_up", owner=ann.email, **plan)["id"]
    assert "Quokka Zoo" in office.latest_subject(ann)
    assert ids(office, bob, "crm_list_activities", account_id=zoo, is_done=False, query="keeper") == [
        activity
    ]
    with pytest.raises(ToolError, match="not yours"):
        office.call(bob, "crm_update_activity", activity_id=activity, is_done=True)
    office.call(ann, "crm_update_activity", activity_id=activity, is_done=True)
    assert ids(office, bob, "crm_list_activities", account_id=zoo, is_done=False) == []


def test_payments_settle_an_invoice_and_a_reversal_opens_it_again(office, clerk, zoo):
    invoice = bill(office, clerk, zoo, issued_on="2026-05-03")
    assert (invoice["number"], invoice["due_on"]) == ("INV-26050301", "2026-05-17")
    this = {"invoice_id": invoice["id"]}
    first = office.call(clerk, "crm_record_payment", **this, amount=40, paid_on="2026-06-01", reference="Z9")[
        "id"
    ]
    assert office.call(clerk, "crm_get_account", account_id=zoo)["overdue_amount"] == 60
    for amount, day, why in [(60.01, "2026-06-02", "Only 60.00"), (1, "2026-06-11", "to today")]:
        with pytest.raises(ToolError, match=why):
            office.call(clerk, "crm_record_payment", **this, amount=amount, paid_on=day)
    with pytest.raises(ToolError, match="Part of this"):
        office.call(clerk, "crm_void_invoice", **this)
    second = office.call(clerk, "crm_record_payment", **this, amount=60, paid_on="2026-06-02")["id"]
    assert ids(office, clerk, "crm_list_invoices", account_id=zoo, status="paid") == [invoice["id"]]
    assert ids(office, clerk, "crm_list_payments", query="z9") == [first]
    assert office.agents_tables() == ["crm_invoices", "crm_payments", "crm_payments"]

    assert office.call(clerk, "crm_reverse_payment", payment_id=first)["paid"] == 60
    with pytest.raises(ToolError, match="reversed already"):
        office.call(clerk, "crm_reverse_payment", payment_id=first)
    assert ids(office, clerk, "crm_list_payments", **this) == [second]
    assert ids(office, clerk, "crm_list_invoices", status="overdue") == [invoice["id"]]
    office.call(clerk, "crm_set_due_date", **this, due_on="2026-06-10")
    assert ids(office, clerk, "crm_list_invoices", status="overdue") == []


@pytest.mark.parametrize("office", ["en", "ru", "zh"], indirect=True)
def test_the_history_is_tidy_and_its_books_agree(office):
    db, today = office.ctx.db, office.ctx.today
    for table, column in [
        ("accounts", "name"), ("accounts", "tax_number"), ("accounts", "website"), ("contacts", "name"),
        ("invoices", "number"),
    ]:  # fmt: skip
        assert db.value(f"SELECT count(*) - count(DISTINCT {column}) FROM crm_{table}") == 0
    for wrong, *values in [
        ("crm_invoices i WHERE paid != (SELECT total(amount) FROM crm_payments WHERE invoice_id = i.id)",),
        ("crm_invoices WHERE status = 'open' AND due_on <= ?", today),
        (
            "crm_payments JOIN crm_invoices i ON i.id = invoice_id WHERE paid_on < issued_on OR paid_on >= ?",
            today,
        ),
        ("crm_deals WHERE (stage IN ('won', 'lost')) != (close_date < ?)", today),
        ("crm_deals d JOIN crm_accounts a ON a.id = account_id WHERE d.created_at < a.created_at",),
        ("crm_activities WHERE is_done != (day < ?)", today),
        (
            "crm_deals d WHERE stage = 'won' AND close_date < ?"
            " AND amount != (SELECT total(amount) FROM crm_invoices WHERE deal_id = d.id)",
            today - timedelta(30),
        ),
    ]:
        assert db.value(f"SELECT count(*) FROM {wrong}", *values) == 0, wrong
    known = {contact["email"] for contact in db.all(crm.contacts.where())}
    assert known >= {person.email for person in people.outsiders(office.ctx)}
