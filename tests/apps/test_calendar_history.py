from datetime import timedelta
from itertools import pairwise

from deskwork.apps import calendar
from deskwork.apps.calendar.occurrences import laid_out
from tests.apps.office import Office


def test_history_is_light_in_working_hours_and_without_clashes(office):
    held = {}
    for event in office.ctx.db.all(calendar.events.where()):
        for holder in filter(None, [event["organiser"], event["room"], *event["guests"]]):
            held.setdefault(holder, []).extend((each["start"], each["end"]) for each in laid_out(event))
    for spans in held.values():
        assert all(earlier[1] <= later[0] for earlier, later in pairwise(sorted(spans)))
    opens, closes = calendar.WORKING_HOURS
    now, coming = office.ctx.now, 0
    for person in office.staff():
        zone = calendar.zone_of(office.ctx, person.email)
        for start, end in held[person.email]:
            assert start.weekday() < 5
            assert opens <= start.astimezone(zone).time() < end.astimezone(zone).time() <= closes
            coming += now < start < now + timedelta(weeks=4)
    assert 0.8 < coming / len(office.staff()) / 20 < 2


def test_every_language_has_the_same_calendars(tmp_path):
    shapes = []
    for lang in ("en", "ru", "zh"):
        office = Office(tmp_path, lang)
        shapes.append(
            [
                (each.start.replace(tzinfo=None), each.guest_count, each.my_answer, bool(each.room))
                for person in office.staff()[::5]
                for each in calendar.search(office.ctx.as_user(person.email), page_size=100).items
            ]
        )
        office.world.close()
    assert shapes[0] == shapes[1] == shapes[2] != []
