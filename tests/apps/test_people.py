from collections import Counter

import pytest

from deskwork.apps import people
from deskwork.config.errors import AuthoringError
from deskwork.world import Draws, ToolError

every_language = pytest.mark.parametrize("office", ["en", "ru", "zh"], indirect=True)


@every_language
def test_every_employee_has_a_private_life_that_their_address_book_shows(office):
    assert len(office.staff()) >= 100 and len(people.everyone(office.ctx)) >= 300
    for person in office.staff():
        circle = people.circle(office.ctx, person.email)
        ties = Counter(circle.values())
        assert ties["mother"] == ties["brother"] + ties["sister"] == 1 and ties["friend"] == 6
        assert len({other.given for other in [person, *circle]}) == len(circle) + 1
        at_home = [other for other, tie in circle.items() if tie in ("partner", "flatmate")]
        assert all((other.street, other.city) == (person.street, person.city) for other in at_home)
        book = office.call(person, "contacts_search", page_size=100)["items"]
        assert {other.email for other in circle} <= {card["emails"][0] for card in book}


@every_language
def test_nobody_shares_a_name_an_address_or_a_phone(office):
    everyone = [*people.everyone(office.ctx), *people.strangers(office.ctx, 3000, Draws("test"))]
    for detail in ("name", "email", "phone"):
        assert len({getattr(person, detail) for person in everyone}) == len(everyone)


def test_names_for_strangers_run_out_with_a_clear_error(office):
    with pytest.raises(AuthoringError, match="not for 5000"):
        people.strangers(office.ctx, 5000, Draws("test"))


def test_a_mistyped_address_suggests_ones_own_people_and_not_another_persons(office):
    ann, bob = office.staff()[:2]
    mother = next(other for other, tie in people.circle(office.ctx, ann.email).items() if tie == "mother")
    for asker, is_told in ((ann, True), (bob, False)):
        with pytest.raises(ToolError) as refusal:
            office.call(asker, "pay_send", to=f"{mother.email[:-1]}s", amount=1)
        assert (mother.email in str(refusal.value)) == is_told
