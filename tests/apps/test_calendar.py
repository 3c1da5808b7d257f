"""The events here are in November, after the history's last meeting, when London is on UTC."""

from datetime import datetime

import pytest

from deskwork.apps import calendar, people
from deskwork.world import ToolError

MONDAYS = "FREQ=WEEKLY;UNTIL=20261116"


def create(office, organiser, guests=(), **more):
    arguments = {"title": "Zebra", "start": "2026-11-02T10:00", "end": "2026-11-02T11:00"} | more
    return office.call(organiser, "calendar_create", guests=[p.email for p in guests], **arguments)[
        "event_id"
    ]


def listed(office, person, field, **filters):
    return [
        each[field] for each in office.call(person, "calendar_search", since="2026-11-01", **filters)["items"]
    ]


def busy(office, person):
    asked = {"emails": [person.email], "since": "2026-11-01", "until": "2026-11-30"}
    spans = office.call(office.staff()[0], "calendar_free_busy", **asked)[0]["busy"]
    return [f"{span['start'][8:16]}-{span['end'][11:16]}" for span in spans]


def notices(office, person):
    mails = [change.row for change in office.changes("app") if change.table == "mail_messages"]
    return [mail["subject"] for mail in mails if mail["owner"] == person.email]


def tables(office):
    return [change.table for change in office.changes("agent")]


def test_a_series_is_one_row_that_its_guests_see_and_nobody_else(office, trio):
    ann, bob, cat = trio
    event_id = create(office, ann, [bob, ann, bob], recurrence=MONDAYS)
    (change,) = office.changes("agent")
    assert (change.row["guests"], len(calendar.occurrence_starts(change.row))) == ([bob.email], 3)
    assert listed(office, bob, "occurrence", unanswered=True) == ["2026-11-02", "2026-11-09", "2026-11-16"]
    assert listed(office, ann, "occurrence", with_person=bob.email, page_size=2, page=2) == ["2026-11-16"]
    assert listed(office, ann, "title", with_person=cat.email) == listed(office, cat, "title") == []
    assert (notices(office, ann), notices(office, bob)) == ([], ["Invitation: Zebra"])
    with pytest.raises(ToolError, match="There is no event"):
        office.call(cat, "calendar_get", event_id=event_id)
    for tool, more in [("calendar_cancel", {}), ("calendar_update", {"title": "Mine"})]:
        with pytest.raises(ToolError, match="Only the organiser"):
            office.call(bob, tool, event_id=event_id, **more)


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ({"title": " "}, "needs a title"),
        ({"end": "2026-11-02T10:00"}, "must be after"),
        ({"end": "2026-11-01", "all_day": True}, "last day"),
        ({"zone": "Europe/Helsinky"}, "Did you mean Europe/Helsinki"),
        ({"room": "Attic"}, "Rooms: Birch"),
    ],
)
def test_a_wrong_event_is_refused(office, trio, arguments, problem):
    with pytest.raises(ToolError, match=problem):
        create(office, trio[0], **arguments)


def test_moving_one_occurrence_is_one_row_that_goes_when_it_moves_back(office, trio):
    ann, bob, _ = trio
    one = {"event_id": create(office, ann, [bob], recurrence=MONDAYS), "occurrence": "2026-11-09"}
    office.call(ann, "calendar_update", **one, start="2026-11-20T14:00", title="Okapi")
    assert tables(office) == ["calendar_events", "calendar_exceptions"]
    assert busy(office, bob) == ["02T10:00-11:00", "16T10:00-11:00", "20T14:00-15:00"]
    assert listed(office, bob, "occurrence", query="okapi") == ["2026-11-09"]
    assert notices(office, bob)[-1] == "Updated: Okapi"
    (changed,) = office.call(bob, "calendar_get", event_id=one["event_id"])["changed_occurrences"]
    assert changed["start"] == "2026-11-20T14:00:00Z"
    with pytest.raises(ToolError, match="no occurrence 2026-11-20"):
        office.call(ann, "calendar_cancel", **one | {"occurrence": "2026-11-20"})
    with pytest.raises(ToolError, match="whole series"):
        office.call(ann, "calendar_update", **one, remove_guests=[bob.email])
    office.call(ann, "calendar_update", **one, start="2026-11-09T10:00", title="Zebra")
    assert office.changes("agent")[-1].after is None


def test_cancelling_frees_one_occurrence_or_all(office, trio):
    ann, bob, _ = trio
    event_id = create(office, ann, [bob], recurrence=MONDAYS)
    office.call(ann, "calendar_cancel", event_id=event_id, occurrence="2026-11-09", message="I am away.")
    assert "I am away." in office.changes("app")[-1].row["body"]
    assert busy(office, bob) == ["02T10:00-11:00", "16T10:00-11:00"]
    assert listed(office, bob, "cancelled", include_cancelled=True) == [False, True, False]
    office.call(ann, "calendar_cancel", event_id=event_id)
    assert busy(office, bob) == listed(office, bob, "title") == []
    assert tables(office) == ["calendar_events", "calendar_exceptions", "calendar_events"]
    with pytest.raises(ToolError, match="already cancelled"):
        office.call(ann, "calendar_update", event_id=event_id, title="Back")
    with pytest.raises(ToolError, match="been cancelled"):
        office.call(bob, "calendar_respond", event_id=event_id, answer="accepted")


def test_an_answer_for_one_occurrence_goes_before_the_answer_for_the_series(office, trio):
    ann, bob, _ = trio
    event_id = create(office, ann, [bob], recurrence=MONDAYS)
    one = {"event_id": event_id, "occurrence": "2026-11-09"}
    for _ in range(2):
        office.call(bob, "calendar_respond", event_id=event_id, answer="tentative")
    office.call(bob, "calendar_respond", **one, answer="declined", comment="Dentist")
    assert tables(office)[1:] == ["calendar_responses"] * 2
    assert notices(office, ann) == ["Tentative: Zebra", "Declined: Zebra"]
    assert busy(office, bob) == ["02T10:00-11:00", "16T10:00-11:00"]
    guests = office.call(ann, "calendar_get", **one)["guests"]
    assert guests == [{"email": bob.email, "answer": "declined", "comment": "Dentist"}]
    office.call(bob, "calendar_respond", event_id=event_id, answer="accepted")
    assert listed(office, bob, "my_answer") == ["accepted"] * 3
    with pytest.raises(ToolError, match="You organise"):
        office.call(ann, "calendar_respond", event_id=event_id, answer="declined")


def test_a_new_time_clears_answers_and_a_new_end_of_the_series_does_not(office, trio):
    ann, bob, _ = trio
    event_id = create(office, ann, [bob], recurrence=MONDAYS)
    office.call(bob, "calendar_respond", event_id=event_id, answer="declined")
    office.call(ann, "calendar_cancel", event_id=event_id, occurrence="2026-11-16")
    office.call(ann, "calendar_update", event_id=event_id, recurrence="FREQ=WEEKLY;COUNT=2")
    assert listed(office, bob, "my_answer") == ["declined"] * 2
    office.call(ann, "calendar_update", event_id=event_id, start="2026-11-02T15:00", title="Zebra")
    assert listed(office, bob, "my_answer") == ["unanswered"] * 2
    change = office.changes("agent")[-1]
    assert {key for key in change.after if change.after[key] != change.before[key]} == {"start", "end"}
    cleared = [change.table for change in office.changes("app") if change.after is None]
    assert cleared == ["calendar_exceptions", "calendar_responses"]


def test_a_change_of_guests_is_mailed_to_those_guests_only(office, trio):
    ann, bob, cat = trio
    dan = office.staff("hr")[1]
    event_id = create(office, ann, [bob, cat])
    office.call(ann, "calendar_update", event_id=event_id, add_guests=[dan.email], remove_guests=[bob.email])
    office.call(ann, "calendar_update", event_id=event_id, start="2026-11-02T10:00")
    assert notices(office, bob) == ["Invitation: Zebra", "Invitation withdrawn: Zebra"]
    assert notices(office, cat) == notices(office, dan) == ["Invitation: Zebra"]
    for arguments, problem in [
        ({"add_guests": [bob.email[1:]]}, f"Did you mean {bob.email}"),
        ({"remove_guests": [bob.email]}, "not a guest"),
        ({"occurrence": "2026-11-02", "title": "Okapi"}, "does not repeat"),
        ({}, "at least one thing"),
    ]:
        with pytest.raises(ToolError, match=problem):
            office.call(ann, "calendar_update", event_id=event_id, **arguments)


def test_an_all_day_event_includes_its_last_day_and_keeps_its_length(office, trio):
    ann = trio[0]
    event_id = create(office, ann, start="2026-10-24", end="2026-10-26", all_day=True)
    moved = office.call(ann, "calendar_update", event_id=event_id, start="2026-11-02")
    assert (moved["start"], moved["end"]) == ("2026-11-02", "2026-11-04")
    held = calendar.busy_intervals(office.ctx, ann.email, datetime(2026, 11, 3), datetime(2026, 11, 9))
    assert [(start.day, end.day, end.hour) for start, end in held] == [(3, 5, 0)]
    office.call(ann, "calendar_update", event_id=event_id, busy=False)
    assert busy(office, ann) == []
    with pytest.raises(ToolError, match="give `start` and `end`"):
        office.call(ann, "calendar_update", event_id=event_id, all_day=False)


def test_free_busy_gives_merged_times_and_zones_and_nothing_else(office):
    eastern = next(person for person in office.staff() if person.office == "east")
    create(office, eastern, zone="Europe/Helsinki")
    create(office, eastern, start="2026-11-02T08:30", end="2026-11-02T12:00+02:00")
    assert busy(office, eastern) == ["02T08:00-10:00"]
    asked = {"emails": [eastern.email], "since": "2026-11-02", "zone": "Europe/Helsinki"}
    assert office.call(office.staff()[0], "calendar_free_busy", **asked) == [
        {
            "email": eastern.email,
            "name": eastern.name,
            "zone": "Europe/Helsinki",
            "working_hours": "Mon-Fri 09:00-18:00",
            "busy": [{"start": "2026-11-02T10:00:00+02:00", "end": "2026-11-02T12:00:00+02:00"}],
        }
    ]
    for wrong, problem in [
        ({"emails": [people.outsiders(office.ctx)[0].email]}, "outside the company"),
        ({"until": "2027-11-02"}, "62 days"),
        ({"until": "2026-11-01"}, "must not be before"),
    ]:
        with pytest.raises(ToolError, match=problem):
            office.call(eastern, "calendar_free_busy", **asked | wrong)


def test_a_room_cannot_be_booked_twice(office, trio):
    ann, bob, _ = trio
    series = create(office, ann, recurrence=MONDAYS, room="birch")
    second = {"start": "2026-11-09T10:30", "end": "2026-11-09T11:30"}
    with pytest.raises(ToolError, match="Birch is already booked at 2026-11-09 10:30"):
        create(office, bob, room="Birch", **second)
    office.call(ann, "calendar_update", event_id=series, occurrence="2026-11-09", room="Maple")
    single = create(office, bob, room="Birch", **second)
    for person, arguments in [
        (bob, {"event_id": single, "room": "Maple"}),
        (bob, {"event_id": single, "start": "2026-11-16T09:30"}),
        (ann, {"event_id": series, "occurrence": "2026-11-09", "room": "Birch"}),
    ]:
        with pytest.raises(ToolError, match="already booked"):
            office.call(person, "calendar_update", **arguments)
    office.call(bob, "calendar_update", event_id=single, start="2026-11-09T11:00", room="Maple")
    birch, maple, *_ = office.call(bob, "calendar_list_rooms", since="2026-11-09")
    assert (birch["office"], birch["busy"]) == ("London", [])
    assert maple["busy"] == [{"start": "2026-11-09T10:00:00Z", "end": "2026-11-09T12:00:00Z"}]


@pytest.mark.parametrize(
    ("office", "when"),
    [("en", "Monday 2 November 2026"), ("ru", "понедельник, 2 ноября 2026"), ("zh", "2026年11月2日")],
    indirect=["office"],
)
def test_invitations_are_in_the_worlds_language(office, trio, when):
    ann, bob, _ = trio
    for more in ({}, {"end": "2026-11-03T09:00"}, {"all_day": True}, {"all_day": True, "end": "2026-11-03"}):
        create(office, ann, [bob], recurrence=MONDAYS, location="Zoo", **more)
    bodies = [change.row["body"] for change in office.changes("app")]
    assert when in bodies[0]
    assert [ann.name in body and "Zoo" in body for body in bodies] == [True] * 4


def test_a_planted_event_mails_nobody(office, trio):
    ann, bob, _ = trio
    start, end = datetime(2026, 11, 2, 10), datetime(2026, 11, 2, 11)
    calendar.add_event(office.ctx.as_user(ann.email), "Zebra", start, end, [bob.email])
    assert busy(office, bob) == ["02T10:00-11:00"]
    assert office.call(bob, "mail_search", query="zebra")["total"] == 0
