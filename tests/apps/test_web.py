import csv
import re
from datetime import date, timedelta

import pytest

from deskwork.apps import hr, market, store, web
from deskwork.config.errors import AuthoringError
from deskwork.world import ToolError

every_language = pytest.mark.parametrize("office", ["en", "ru", "zh"], indirect=True)
ZOO = "https://zoo.example"
FIELDS = [
    web.FormField(name="email", label="E-mail", kind="email"),
    web.FormField(name="day", label="Day", kind="date"),
    web.FormField(name="guests", label="Guests", kind="number", minimum=2, maximum=9),
    web.FormField(name="tour", label="Tour", kind="choice", options=["Apes", "Big cats"]),
    web.FormField(name="terms", label="Terms", kind="checkbox"),
    web.FormField(name="lunch", label="Lunch", kind="checkbox", required=False),
]
ANSWERS = {"email": "Ann@Zoo.example", "day": "2026-07-01", "guests": 4, "tour": "big CATS", "terms": True}


@pytest.fixture
def ann(office):
    web.publish_site(office.ctx, "zoo.example", "Zoo", {"Tickets": "/tickets"})
    web.publish_page(office.ctx, ZOO, "Zoo", "Meet the okapi and the tapir. Buy [tickets](/tickets).")
    return office.staff("marketing")[1]


def found(office, person, query, **filters):
    return [hit["url"] for hit in office.call(person, "web_search", query=query, **filters)["items"]]


def submit(office, person, form, **changes):
    answers = [{"name": name, "value": value} for name, value in (ANSWERS | changes).items()]
    return office.call(person, "web_submit_form", form_id=form["id"], answers=answers)


def test_search_prefers_titles_and_loosens_only_when_it_must(office, ann):
    last_year = office.ctx.at(office.ctx.now - timedelta(365))
    web.publish_page(last_year, f"{ZOO}/okapi", "The okapi", "A shy relative of the giraffe.")
    web.publish_page(office.ctx, f"{ZOO}/staff", "Okapi rota", "Keepers only.", listed=False)
    assert found(office, ann, "okapis") == [f"{ZOO}/okapi", ZOO]
    assert found(office, ann, "okapi tapir") == found(office, ann, "okapi", since="2026-01-01") == [ZOO]
    (hit,) = office.call(ann, "web_search", query="giraffe zeppelin")["items"]
    assert (hit["has_every_word"], hit["date"], hit["snippet"]) == (
        False,
        "2025-06-10",
        "A shy relative of the giraffe.",
    )
    assert found(office, ann, "zeppelin") == found(office, ann, "okapi site:gov.example") == []
    assert found(office, ann, "the", site="www.zoo.example") == [f"{ZOO}/okapi", ZOO]


@pytest.mark.parametrize(
    ("office", "query"),
    [
        ("en", "UK public holidays 2026"),
        ("ru", "праздничные дни 2026 Россия"),
        ("zh", "2026年节假日怎么安排"),
    ],
    indirect=["office"],
)
def test_a_natural_query_finds_its_page(office, ann, query):
    assert found(office, ann, query)[0].endswith("/holidays")


def test_a_page_can_change_behind_the_search_engine(office, ann):
    web.revise_page(office.ctx, ZOO, "okapi", "wombat", recrawl=False)
    assert (found(office, ann, "okapi"), found(office, ann, "wombat")) == ([ZOO], [])
    page = office.call(ann, "web_open", url="HTTP://www.Zoo.example/#top")
    assert page["text"] == f"Meet the wombat and the tapir. Buy [tickets]({ZOO}/tickets)."
    with pytest.raises(AuthoringError, match="does not say"):
        web.revise_page(office.ctx, ZOO, "okapi", "emu")


def test_redirects_are_followed_and_dead_ends_explained(office, ann):
    web.redirect(office.ctx, f"{ZOO}/old", ZOO)
    web.redirect(office.ctx, f"{ZOO}/loop", f"{ZOO}/loop")
    page = office.call(ann, "web_open", url=f"{ZOO}/old")
    assert (page["url"], page["redirected_from"]) == (ZOO, f"{ZOO}/old")
    for url, why in [
        (f"{ZOO}/tickets", "404"),
        (f"{ZOO}/loop", "too many times"),
        ("nowhere.example", "cannot be reached"),
        ("ftp://zoo.example", "not a web address"),
        ("https://[", "not a web address"),
    ]:
        with pytest.raises(ToolError, match=why):
            office.call(ann, "web_open", url=url)


def test_a_long_page_comes_in_parts_that_can_be_searched(office, ann):
    body = "\n".join(f"Enclosure {number} is cleaned every morning." for number in range(300))
    web.publish_page(office.ctx, ZOO, "Zoo", body)
    parts = [office.call(ann, "web_open", url=ZOO, part=part)["text"] for part in (1, 2, 3)]
    assert "".join(parts) == body
    (passage,) = office.call(ann, "web_find_in_page", url=ZOO, text="ENCLOSURE 299")["items"]
    assert passage["part"] == 3 and passage["text"] in parts[2]
    with pytest.raises(ToolError, match="ends with part 3"):
        office.call(ann, "web_open", url=ZOO, part=4)


def test_a_form_leaves_one_row_in_one_spelling_and_a_copy(office, ann):
    web.publish_form(office.ctx, ZOO, "Group visit", FIELDS, "See you soon.")
    (form,) = office.call(ann, "web_open", url=ZOO)["forms"]
    receipt = submit(office, ann, form, lunch="false")
    (change,) = office.changes("agent")
    assert change.row["answers"] == ANSWERS | {"email": "ann@zoo.example", "tour": "Big cats"}
    assert (receipt["reference"], receipt["message"]) == (change.row["id"], "See you soon.")
    assert office.call(ann, "mail_search", query=f"{receipt['reference']} cats")["total"] == 1


def test_a_form_refuses_bad_answers_and_late_ones(office, ann):
    form = web.publish_form(office.ctx, ZOO, "Group visit", FIELDS, "", closes_on=office.ctx.today)
    for changes, why in [
        ({"email": "Ann", "day": "soon"}, "`email` must be one e-mail address. `day` must be a date"),
        ({"guests": 10}, "at most 9"),
        ({"guests": 1}, "at least 2"),
        ({"guests": 2.5}, "whole number"),
        ({"tour": "Bats"}, "one of: Apes; Big cats"),
        ({"terms": False}, "must be ticked"),
        ({"day": " "}, "`day` is required"),
        ({"age": 3}, "no field `age`"),
    ]:
        with pytest.raises(ToolError, match=why):
            submit(office, ann, form, **changes)
    office.wait(timedelta(1))
    with pytest.raises(ToolError, match="closed on"):
        submit(office, ann, form)
    web.take_down(office.ctx, ZOO)
    with pytest.raises(ToolError, match="404"):
        submit(office, ann, form)
    assert not office.changes("agent")


def test_a_download_overwrites_nothing(office, ann):
    url = web.publish_file(office.ctx, f"{ZOO}/files/map.txt", b"north")
    office.call(ann, "web_download", url=url)
    web.publish_file(office.ctx, url, b"south")
    for tool, address, why in [
        ("web_download", url, "already named"),
        ("web_download", ZOO, "a page"),
        ("web_open", url, "a file"),
    ]:
        with pytest.raises(ToolError, match=why):
            office.call(ann, tool, url=address)
    assert office.workspace.read("map.txt") == b"north"


def test_a_page_has_one_bookmark_which_is_private(office, ann):
    mark = office.call(ann, "web_save_bookmark", url="zoo.example/")
    office.call(ann, "web_save_bookmark", url=ZOO, folder="Outings")
    assert office.call(ann, "web_list_bookmarks", query="zoo")["items"] == [mark | {"folder": "Outings"}]
    with pytest.raises(ToolError, match="no bookmark"):
        office.call(office.staff()[0], "web_delete_bookmark", bookmark_id=mark["id"])
    office.call(ann, "web_delete_bookmark", bookmark_id=mark["id"])
    assert office.call(ann, "web_list_bookmarks", query="zoo")["total"] == 0


@every_language
def test_every_link_leads_somewhere_and_every_page_can_be_reached(office):
    db = office.world.db
    texts = {
        page["url"]: page["body"] + db.get(web.sites, page["site"])["menu"]
        for page in db.all(web.pages.where())
    }
    linked = {web.canonical(url) for text in texts.values() for url in re.findall(r"\]\((.*?)\)", text)}
    assert linked == {*texts, *(file["url"] for file in db.all(web.files.where()))}
    assert not db.value("SELECT count(*) FROM web_pages WHERE published_on > ?", office.ctx.today)


@every_language
def test_a_rivals_price_is_near_the_stores_and_changes_everywhere_at_once(office, ann):
    products = {product["sku"]: product for product in store.catalogue(office.ctx)}
    offers = office.world.db.all(web.offers.where())
    assert all(0.8 < offer["price"] / products[offer["sku"]]["price"] < 1.2 for offer in offers)
    domain = web.rival_shops(office.ctx)[0]["domain"]
    sku = next(offer["sku"] for offer in offers if offer["site"] == domain)
    offer, price = web.set_offer(office.ctx, domain, sku, 123_45), office.ctx.language.money(123_45)
    assert found(office, ann, sku, site=domain) == [offer["url"]]
    for url in (offer["url"], f"{domain}/catalogue/{products[sku]['category']}"):
        assert office.call(ann, "web_find_in_page", url=url, text=price)["total"] == 1
    office.call(ann, "web_download", url=f"{domain}/price-list.csv", path="list.csv")
    rows = csv.reader(office.workspace.read("list.csv").decode().splitlines())
    assert {row[0]: row[2] for row in rows}[sku] == "123.45"


def test_the_governments_rates_are_the_markets(office, ann):
    rate = office.world.db.get(market.rates, date(2026, 5, 29))["rates"]["EUR"]
    (row,) = office.call(ann, "web_find_in_page", url="gov.example/exchange/2026-05", text="2026-05-29")[
        "items"
    ]
    assert f"| {rate:.4f} |" in row["text"]


@every_language
def test_there_are_hotels_wherever_staff_travel(office, ann):
    for city in {trip["destination"] for trip in office.world.db.all(hr.trips.where())}:
        hotel = next(url for url in found(office, ann, city, page_size=100) if "/hotels/" in url)
        assert "check_in" in [
            field["name"] for field in office.call(ann, "web_open", url=hotel)["forms"][0]["fields"]
        ]
