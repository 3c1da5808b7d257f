import pytest

from deskwork.apps import contacts, people
from deskwork.world import ToolError
from tests.apps.office import Office


def add(office, owner, name="Zed Zebra", **details):
    return office.call(owner, "contacts_create", name=name, **details)["id"]


def names(office, owner, **filters):
    return [card["name"] for card in office.call(owner, "contacts_search", **filters)["items"]]


@pytest.mark.parametrize("office", ["en", "ru", "zh"], indirect=True)
def test_the_directory_finds_colleagues_by_what_it_shows(office, ann):
    def emails(**filters):
        found = office.call(ann, "contacts_search_directory", page_size=100, **filters)
        return [colleague["email"] for colleague in found["items"]]

    head, *team = office.staff("sales")
    me = office.call(ann, "contacts_get_colleague")
    assert (me["email"], me["phone"], me["manager_name"]) == (ann.email, ann.phone, head.name)
    assert ann.email in emails(query=ann.name)
    assert emails(department=me["department"].upper()) == [head.email, *emails(manager=head.email)]
    assert emails(department="sales", office=me["office"]) == [
        person.email for person in [head, *team] if person.office == ann.office
    ]
    reports = office.call(ann, "contacts_get_colleague", email=head.email)["direct_reports"]
    assert reports == [person.email for person in team]


def test_the_directory_holds_employees_only(office, ann):
    outsider = people.outsiders(office.ctx)[0]
    assert office.call(ann, "contacts_search_directory")["total"] == len(office.staff())
    with pytest.raises(ToolError, match="No employee"):
        office.call(ann, "contacts_get_colleague", email=outsider.email)
    with pytest.raises(ToolError, match="Choose from: London"):
        office.call(ann, "contacts_search_directory", office="Paris")


def test_a_contact_is_one_row_and_is_found_by_each_filter(office, ann):
    add(office, ann, phones=["+44 (20) 7946-0018"], birthday="02-29", labels=["Zoo"], notes="Likes okapis")
    assert (len(office.changes("agent")), office.changes("app")) == (1, [])
    add(office, ann, "Yan Zebra", birthday="1990-03-02", labels=["zoo", "ZOO"], favourite=True)
    assert names(office, ann, label="ZOO") == ["Yan Zebra", "Zed Zebra"]
    assert names(office, ann, query="zebra", favourite=True) == ["Yan Zebra"]
    for filters in ({"query": "okapi"}, {"phone": "7946 00 18"}, {"birthday_month": 2, "label": "zoo"}):
        assert names(office, ann, **filters) == ["Zed Zebra"]
    assert office.call(ann, "contacts_list_labels")[-1] == {"name": "Zoo", "contacts": 2}


def test_an_update_touches_only_what_is_given(office, ann):
    contact_id = add(office, ann, emails=["Zed@zoo.example"], birthday="1990-04-23", title="Keeper")
    office.call(ann, "contacts_update", contact_id=contact_id, birthday="", phones=["112"], title="Keeper")
    change = office.changes("agent")[-1]
    assert {key for key in change.after if change.after[key] != change.before[key]} == {"birthday", "phones"}
    assert office.call(ann, "contacts_get", contact_id=contact_id)["emails"] == ["zed@zoo.example"]


@pytest.mark.parametrize(
    ("details", "problem"),
    [
        ({}, "at least one thing"),
        ({"name": " "}, "needs a name"),
        ({"phones": ["ask"]}, "not a phone number"),
        ({"birthday": "02-30"}, "birthday"),
        ({"birthday": "2030-01-01"}, "birthday"),
        ({"birthday": "23 April"}, "birthday"),
    ],
)
def test_bad_details_are_refused(office, ann, details, problem):
    with pytest.raises(ToolError, match=problem):
        office.call(ann, "contacts_update", contact_id=add(office, ann), **details)


def test_merging_keeps_everything_that_does_not_conflict(office, ann):
    kept = add(office, ann, emails=["a@zoo.example"], phones=["020 7946"], title="Keeper", notes="One")
    details = {"emails": ["b@zoo.example"], "phones": ["0207946"], "title": "Vet", "address": "1 Zoo Lane"}
    duplicate = add(office, ann, "Z. Zebra", notes="Two", favourite=True, **details)
    with pytest.raises(ToolError, match="two different"):
        office.call(ann, "contacts_merge", contact_id=kept, duplicate_id=kept)
    merged = office.call(ann, "contacts_merge", contact_id=kept, duplicate_id=duplicate)
    assert (merged["emails"], merged["phones"]) == (["a@zoo.example", "b@zoo.example"], ["020 7946"])
    assert (merged["title"], merged["address"], merged["notes"]) == ("Keeper", "1 Zoo Lane", "One\nTwo")
    assert names(office, ann, query="zebra", favourite=True) == ["Zed Zebra"]
    assert (office.changes("agent")[-1].before["id"], office.changes("agent")[-1].after) == (duplicate, None)


def test_only_its_owner_sees_or_deletes_a_contact(office, ann):
    bob = office.staff("sales")[2]
    contact_id = add(office, ann)
    assert names(office, bob, query="zebra") == []
    for tool, more in [("get", {}), ("update", {"name": "Mine"}), ("delete", {})]:
        with pytest.raises(ToolError, match="There is no contact"):
            office.call(bob, f"contacts_{tool}", contact_id=contact_id, **more)
    with pytest.raises(ToolError, match="There is no contact"):
        office.call(bob, "contacts_merge", contact_id=add(office, bob), duplicate_id=contact_id)
    office.call(ann, "contacts_delete", contact_id=contact_id)
    assert names(office, ann, query="zebra") == []


def test_address_books_agree_with_the_directory_and_across_languages(tmp_path):
    shapes = []
    for lang in ("en", "ru", "zh"):
        office = Office(tmp_path, lang)
        everyone = {person: place for place, person in enumerate(people.everyone(office.ctx))}
        shape = []
        for owner in office.staff():
            for card in contacts.search(office.ctx.as_user(owner.email)).items:
                person = people.by_email(office.ctx, card.emails[0])
                assert (card.name, card.phones, card.title) == (person.name, [person.phone], person.title)
                shape.append((everyone[person], card.is_favourite, len(card.labels)))
        shapes.append(shape)
        office.world.close()
    assert shapes[0] == shapes[1] == shapes[2] != []
