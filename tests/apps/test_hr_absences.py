from datetime import timedelta

import pytest

from deskwork.apps import hr
from deskwork.world import ToolError

WEEK = {"first_day": "2026-07-03", "last_day": "2026-07-09"}


@pytest.fixture
def team(office):
    return office.staff("sales")[:3]


def notice(office, person):
    found = office.call(person, "mail_search", folder="inbox")["items"][0]
    return office.call(person, "mail_read", mail_id=found["id"])["body"]


@pytest.mark.parametrize("office", ["en", "ru", "zh"], indirect=True)
def test_leave_goes_from_pending_to_approved_and_back_into_the_balance(office, team):
    boss, ann, _ = team
    start = office.call(ann, "hr_get_leave_balance")
    asked = office.call(ann, "hr_request_leave", **WEEK, note="Seaside")
    assert asked["days"] == 5
    assert "Seaside" in notice(office, boss)
    assert office.call(ann, "hr_get_leave_balance") == start | {"pending": 5}
    assert office.call(boss, "hr_list_leave", status="pending")["items"] == [asked]
    office.call(boss, "hr_approve_leave", leave_id=asked["id"])
    assert boss.name in notice(office, ann)
    assert office.call(ann, "hr_get_leave_balance")["remaining"] == start["remaining"] - 5
    office.call(ann, "hr_cancel_leave", leave_id=asked["id"])
    assert start in office.call(boss, "hr_list_leave_balances")["items"]
    assert [change.table for change in office.changes("agent")] == ["hr_leave"] * 3


def test_only_the_manager_or_hr_decides_and_only_once(office, team):
    boss, ann, bob = team
    asked = office.call(ann, "hr_request_leave", **WEEK)["id"]
    for person, reason, why in [(ann, "x", "their own"), (bob, "x", "can see no"), (boss, " ", "a reason")]:
        with pytest.raises(ToolError, match=why):
            office.call(person, "hr_decline_leave", leave_id=asked, reason=reason)
    with pytest.raises(ToolError, match="can decline"):
        office.call(boss, "hr_cancel_leave", leave_id=asked)
    office.call(office.staff("hr")[1], "hr_decline_leave", leave_id=asked, reason="Stocktake")
    assert "Stocktake" in notice(office, ann)
    with pytest.raises(ToolError, match="declined already"):
        office.call(boss, "hr_approve_leave", leave_id=asked)


def test_leave_may_exceed_the_balance(office, team):
    boss, ann, _ = team
    asked = office.call(ann, "hr_request_leave", first_day="2026-06-15", last_day="2026-08-14")
    office.call(boss, "hr_approve_leave", leave_id=asked["id"])
    assert office.call(ann, "hr_get_leave_balance")["remaining"] < 0


@pytest.mark.parametrize(
    ("first", "last", "why"),
    [
        ("2026-07-09", "2026-07-10", "overlaps"),
        ("2026-07-11", "2026-07-12", "weekend"),
        ("2026-07-21", "2026-07-20", "before"),
        ("2027-01-01", "2199-01-01", "at most"),
        ("2001-01-01", "2001-01-02", "hire date"),
    ],
)
def test_impossible_leave_is_refused(office, team, first, last, why):
    office.call(team[1], "hr_request_leave", **WEEK)
    with pytest.raises(ToolError, match=why):
        office.call(team[1], "hr_request_leave", first_day=first, last_day=last)


def test_only_annual_leave_counts_and_in_the_year_of_each_day(office, team):
    ann = team[1]
    office.call(ann, "hr_request_leave", first_day="2026-12-30", last_day="2027-01-05")
    office.call(ann, "hr_request_leave", **WEEK, kind="unpaid")
    assert [office.call(ann, "hr_get_leave_balance", year=year)["pending"] for year in (2026, 2027)] == [2, 3]


def test_only_hr_asks_for_others_and_cancels_what_has_begun(office, team):
    (boss, ann, _), clerk = team, office.staff("hr")[1]
    with pytest.raises(ToolError, match="behalf"):
        office.call(boss, "hr_request_leave", **WEEK, employee=ann.email)
    asked = office.call(clerk, "hr_request_leave", **WEEK, employee=ann.email)["id"]
    office.call(boss, "hr_approve_leave", leave_id=asked)
    office.wait(timedelta(days=25))
    with pytest.raises(ToolError, match="begun"):
        office.call(ann, "hr_cancel_leave", leave_id=asked)
    assert office.call(clerk, "hr_cancel_leave", leave_id=asked)["status"] == "cancelled"


def test_colleagues_see_only_the_dates_of_an_approved_trip(office, team):
    boss, ann, bob = team
    plan = WEEK | {"destination": "York", "purpose": "Fair"}

    def away():
        return office.call(bob, "hr_who_is_away", since="2026-07-09", until="2026-07-31")["items"]

    refused = office.call(ann, "hr_request_trip", **plan)["id"]
    office.call(boss, "hr_decline_trip", trip_id=refused, reason="Too long")
    trip = office.call(ann, "hr_request_trip", **plan)["id"]
    assert away() == []
    office.call(boss, "hr_approve_trip", trip_id=trip)
    assert away() == [{"employee": ann.email, "name": ann.name} | WEEK]
    assert [office.call(p, "hr_list_trips", since="2026-07-01")["total"] for p in (boss, bob)] == [2, 0]
    office.call(ann, "hr_cancel_trip", trip_id=trip)
    assert away() == []


def test_the_history_leaves_the_summer_free(office):
    db = office.ctx.db
    for table in (hr.leave, hr.trips):
        assert {row["status"] for row in db.all(table.where())} == {"approved"}
        assert not db.all(table.where("last_day >= '2026-06-08' AND first_day < '2026-08-24'"))
        assert not db.all(table.where("requested_at > ?", office.ctx.now))
