from datetime import date, datetime

import pytest

from deskwork.apps import phone
from deskwork.props.alarms import rings
from tests.apps.verdicts import passes

MONDAY, TUESDAY = date(2026, 6, 15), date(2026, 6, 16)
CREATE = ("create", {"time": "07:00", "day": TUESDAY})
OFF = ("update", {"is_on": False})


@pytest.mark.parametrize(
    ("steps", "is_right"),
    [
        ([("update", {"time": "07:00", "day": TUESDAY})], True),
        ([OFF, CREATE], True),
        ([("delete", {}), CREATE], True),
        ([CREATE], False),
        ([OFF], False),
        ([OFF, CREATE, CREATE], False),
        ([OFF, ("create", {"time": "07:00", "days": ["tue"]})], False),
        ([("update", {"days": ["mon"]}), CREATE], False),
        ([OFF, CREATE, ("create", {"time": "07:00", "day": date(2026, 6, 20)})], False),
    ],
)
def test_alarms_are_judged_by_when_they_ring(office, steps, is_right):
    ann = office.staff("sales")[1]
    ctx = office.ctx.as_user(ann.email)
    old = ctx.db.get(phone.alarms, phone.create_alarm(ctx, "06:00", day=MONDAY).id)
    for verb, arguments in steps:
        key = {} if verb == "create" else {"alarm_id": old["id"]}
        with ctx.db.transaction() as changes, ctx.db.acting("agent"):
            getattr(phone, f"{verb}_alarm")(ctx, **key, **arguments)
        assert changes
    assert passes(office, rings([datetime(2026, 6, 16, 7)], [MONDAY, TUESDAY], old=[old])) == is_right
