from datetime import datetime

import pytest

from deskwork.apps.calendar import occurrence_starts
from deskwork.apps.calendar.recurrence import checked_rule
from deskwork.world import ToolError

MONDAY = "2026-10-19T09:00:00+01:00"


def starts(rule, start=MONDAY, zone="Europe/London"):
    rule = checked_rule(rule, datetime.fromisoformat(start), zone)
    return [
        each.isoformat() for each in occurrence_starts({"start": start, "zone": zone, "recurrence": rule})
    ]


@pytest.mark.parametrize(
    "rule",
    [
        "FREQ=WEEKLY;COUNT=2",
        "rrule:freq=weekly; byday=MO; until=20261026;",
        "FREQ=DAILY;INTERVAL=7;UNTIL=2026-10-26",
        "FREQ=WEEKLY;UNTIL=20261026T090000Z",
        "FREQ=WEEKLY;UNTIL=20261102T085959",
        "FREQ=MONTHLY;BYDAY=3MO,-1MO;COUNT=2",
    ],
)
def test_spellings_of_one_series_agree_and_keep_the_hour_when_clocks_change(rule):
    assert starts(rule) == [MONDAY, "2026-10-26T09:00:00+00:00"]


def test_days_are_those_of_the_events_own_zone():
    assert starts("FREQ=WEEKLY;BYDAY=TU;UNTIL=20261020", "2026-10-19T23:00:00+01:00", "Asia/Tokyo") == [
        "2026-10-20T07:00:00+09:00"
    ]


def test_the_last_working_day_of_each_month():
    found = starts("FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1;COUNT=3", "2026-09-30T09:00:00+01:00")
    assert [start[:10] for start in found] == ["2026-09-30", "2026-10-30", "2026-11-30"]


def test_a_single_event_starts_once():
    event = {"start": MONDAY, "zone": "UTC", "recurrence": None}
    assert occurrence_starts(event) == [datetime.fromisoformat(MONDAY)]


@pytest.mark.parametrize(
    ("rule", "problem"),
    [
        ("every week", "cannot have"),
        ("FREQ=HOURLY;COUNT=3", "daily at most"),
        ("FREQ=DAILY;BYHOUR=9,10;COUNT=3", "cannot have"),
        ("FREQ=DAILY;INTERVAL=0;COUNT=3", "cannot have"),
        ("FREQ=DAILY", "COUNT or UNTIL"),
        ("FREQ=DAILY;COUNT=3;UNTIL=20261231", "COUNT or UNTIL"),
        ("FREQ=DAILY;UNTIL=20261018", "before `start`"),
        ("FREQ=DAILY;UNTIL=20261399", "cannot be read"),
        ("FREQ=MONTHLY;BYDAY=3MO,99MO;COUNT=3", "cannot be read"),
        ("FREQ=DAILY;COUNT=999999", "End it sooner"),
        ("FREQ=YEARLY;INTERVAL=99;COUNT=200", "End it sooner"),
        ("FREQ=WEEKLY;BYDAY=TU;COUNT=3", "first occurrence"),
        ("FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30;COUNT=3", "first occurrence"),
    ],
)
def test_a_rule_that_is_unreadable_or_unbounded_is_refused(rule, problem):
    with pytest.raises(ToolError, match=problem):
        starts(rule)
