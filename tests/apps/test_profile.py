import re
from datetime import timedelta

import pytest

from deskwork.apps import APPS, profile
from deskwork.world import ToolError

CARD = {"number": "4000 0000 0000 0042", "expiry_month": 6, "expiry_year": 2026}


@pytest.fixture
def ann(office):
    return office.staff()[3]


def saved_password(office, person, app):
    return next(p["password"] for p in office.call(person, "profile_list_passwords") if p["app"] == app)


def test_the_personal_apps_and_no_others_need_a_login():
    assert {app.name for app in APPS.values() if app.login} == set(profile.PERSONAL_APPS)


def test_a_login_is_for_one_app_and_one_person_and_is_nobodys_damage(office, ann):
    office.call(ann, "profile_sign_out", app="pay")
    assert "pay" not in office.call(ann, "profile_get")["signed_in_to"]
    with pytest.raises(ToolError, match=r"not signed in to pay\. Use profile_sign_in"):
        office.call(ann, "pay_get_balance")
    for wrong in (saved_password(office, ann, "shop"), saved_password(office, office.staff()[0], "pay"), ""):
        with pytest.raises(ToolError, match="not your password"):
            office.call(ann, "profile_sign_in", app="pay", password=wrong)
    office.call(ann, "profile_sign_in", app="pay", password=saved_password(office, ann, "pay"))
    assert office.call(ann, "pay_get_balance")["balance"] > 0 and office.changes("agent") == []


def test_a_lost_password_is_replaced_with_the_newest_mailed_code(office, ann):
    profile.outdate_saved_password(office.ctx.as_user(ann.email), "pay")
    with pytest.raises(ToolError, match="profile_request_reset"):
        office.call(ann, "profile_sign_in", app="pay", password=saved_password(office, ann, "pay"))
    codes = []
    for _ in range(2):
        office.call(ann, "profile_request_reset", app="pay")
        newest = office.call(ann, "mail_search")["items"][0]
        codes.append(re.search(r"\d{6}", office.call(ann, "mail_read", mail_id=newest["id"])["body"])[0])
    for proof in ({}, {"reset_code": codes[0]}, {"reset_code": ""}, {"old_password": "guess"}):
        with pytest.raises(ToolError, match="Give the right"):
            office.call(ann, "profile_set_password", app="pay", new_password="correct horse", **proof)
    office.call(ann, "profile_set_password", app="pay", new_password="correct horse", reset_code=codes[1])
    with pytest.raises(ToolError, match="Give the right"):
        office.call(ann, "profile_set_password", app="pay", new_password="used it twice", reset_code=codes[1])
    office.call(ann, "profile_set_password", app="pay", new_password="battery!", old_password="correct horse")
    assert saved_password(office, ann, "pay") == "battery!"


def test_there_is_always_one_default_address(office, ann):
    def defaults():
        return [a["street"] for a in office.call(ann, "profile_list_addresses") if a["is_default"]]

    assert defaults() == [ann.street]
    new = office.call(ann, "profile_add_address", street="1 Pier Road", city="Hove")
    assert (new["recipient"], defaults()) == (ann.name, [ann.street])
    office.call(ann, "profile_update_address", address_id=new["id"], street="2 Pier Road", make_default=True)
    assert defaults() == ["2 Pier Road"] and len(office.changes("agent")) == 2
    with pytest.raises(ToolError, match="`city` cannot be empty"):
        office.call(ann, "profile_update_address", address_id=new["id"], city=" ")
    with pytest.raises(ToolError, match="no address"):
        office.call(office.staff()[0], "profile_remove_address", address_id=new["id"])
    office.call(ann, "profile_remove_address", address_id=new["id"])
    assert defaults() == [ann.street]


def test_a_bad_expired_or_repeated_card_is_refused(office, ann):
    office.call(ann, "profile_add_card", **CARD)
    for change, why in [({}, "already"), ({"number": "42"}, "digits"), ({"expiry_month": 5}, "expired")]:
        with pytest.raises(ToolError, match=why):
            office.call(ann, "profile_add_card", **CARD | change)


def test_a_card_is_declined_when_short_frozen_or_expired(office, ann):
    card = office.call(ann, "profile_add_card", **CARD)
    with pytest.raises(ToolError, match="0042 was declined: there is not enough"):
        office.call(ann, "pay_top_up", card_id=card["id"], amount=card["available"] + 0.01)
    office.call(ann, "profile_update_card", card_id=card["id"], frozen=True)
    with pytest.raises(ToolError, match="frozen"):
        office.call(ann, "pay_top_up", card_id=card["id"], amount=1)
    office.call(ann, "profile_update_card", card_id=card["id"], frozen=False)
    office.call(ann, "pay_top_up", card_id=card["id"], amount=card["available"])
    assert office.call(ann, "profile_list_cards")[-1]["available"] == 0
    office.wait(timedelta(days=21))
    with pytest.raises(ToolError, match="expired"):
        office.call(ann, "pay_withdraw", card_id=card["id"], amount=1)


def test_a_removed_card_keeps_its_statement_and_still_takes_a_refund(office, ann):
    card = office.call(ann, "profile_add_card", **CARD, make_default=True)
    ctx = office.ctx.as_user(ann.email)
    profile.charge(ctx, None, 1250, merchant="Pier Café")
    office.call(ann, "profile_remove_card", card_id=card["id"])
    profile.credit(ctx, card["id"], 250, merchant="Pier Café")
    lines = office.call(ann, "profile_list_charges", merchant="PIER", since="2026-06-10")["items"]
    assert [(line["last_four"], line["amount"]) for line in lines] == [("0042", -2.5), ("0042", 12.5)]
    assert office.call(office.staff()[0], "profile_list_charges", card_id=card["id"])["total"] == 0
