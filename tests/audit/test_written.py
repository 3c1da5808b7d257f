from itertools import pairwise

import pytest

import deskwork
from deskwork.audit.subject import Subject
from deskwork.audit.written import following, without, written_values
from deskwork.grading.outcome import Call, Outcome
from deskwork.world import Change


@pytest.mark.parametrize(
    ("held", "old", "new", "result"),
    [
        pytest.param([1, 2], [1, 9, 2], [9, 2], [2], id="an addition left out stays out"),
        pytest.param([1, 2], [], [8, 9], [8, 9, 1, 2], id="a clearing left out leaves the items"),
        pytest.param([1, 2], [2], [2, 1], [1, 2], id="no item comes twice"),
        pytest.param([1, 2], [1, 2], [2, 1], [2, 1], id="a new order holds where nothing was left out"),
        pytest.param("draft", "sent", "paid", "paid", id="a plain value is overwritten"),
        pytest.param([{"n": 1}], [{"n": 2}], [{"n": 3}], [{"n": 3}], id="so is a list of records"),
    ],
)
def test_a_later_change_follows_one_that_is_left_out(held, old, new, result):
    assert following(held, old, new) == result


def journal(*steps):
    """A subject whose reference made these changes, each a call's arguments, an actor and two rows."""
    subject = Subject(deskwork.list_tasks("errands/settle-dinner/0/en")[0])
    subject.with_changes = list
    subject.reference = Outcome(
        changes=tuple(
            Change("shop_subscriptions", {"id": 1} | before, {"id": 1} | after, actor, number)
            for number, (_, actor, before, after) in enumerate(steps, 1)
        ),
        calls=tuple(Call(number, "tool", step[0]) for number, step in enumerate(steps, 1)),
    )
    return subject


@pytest.mark.parametrize(
    ("arguments", "day"),
    [
        pytest.param([{}, {}, {}], "15", id="a repeated call moves it on one step less"),
        pytest.param([{}, {"day": "15"}, {"day": "22"}], "22", id="another call sets it regardless"),
    ],
)
def test_leaving_out_the_first_of_several_writes_to_a_row(arguments, day):
    days = pairwise({"next_order": day} for day in ("01", "08", "15", "22"))
    subject = journal(*((given, "agent", *rows) for given, rows in zip(arguments, days, strict=True)))
    assert without(subject, subject.reference.changes[:1])[-1].after["next_order"] == day


def test_a_wrong_value_outlasts_an_apps_later_change_to_the_row():
    rows = [{"quantity": quantity, "product": name} for quantity, name in [(1, "a"), (2, "a"), (2, "b")]]
    subject = journal(({}, "agent", *rows[:2]), ({}, "app", *rows[1:]))
    (written,) = written_values(subject)
    later = written.set_to(7)[-1]
    assert (later.before["quantity"], later.after) == (7, {"id": 1, "quantity": 7, "product": "b"})
