from datetime import date, timedelta

import pytest

from deskwork.apps import hr, people, profile, rail
from deskwork.world import ToolError

every_language = pytest.mark.parametrize("office", ["en", "ru", "zh"], indirect=True)
MONDAY = date(2026, 6, 15)
ROUTE = {"origin": "London", "destination": "Manchester", "day": str(MONDAY)}
EARLY, PEAK = "IC101", "IC105"


@pytest.fixture
def trio(office):
    return office.staff("engineering")[1:4]


def book(office, person, **changes):
    asked = {"train": EARLY, "fare": "saver", "pay_with": "card"} | ROUTE | changes
    return office.call(person, "rail_book", **asked)


def funds(office, person):
    return profile.usable_card(office.ctx.as_user(person.email))["available"] / 100


def inbox(office, person):
    return office.call(person, "mail_search", folder="inbox")["items"]


def service(office, person, train=EARLY, **changes):
    found = office.call(person, "rail_search_trains", **ROUTE | changes, page_size=100)["items"]
    return next(item for item in found if item["train"] == train)


def test_searches_take_cities_or_stations_and_keep_to_the_times(office, trio):
    ann = trio[0]
    assert len(office.call(ann, "rail_list_stations", query="manchester")) == 2
    found = office.call(
        ann, "rail_search_trains", **ROUTE, depart_after="08:00", arrive_by="13:00", sort="price"
    )
    assert found["items"] and all(
        i["departs"][11:16] >= "08:00" and i["arrives"][11:16] <= "13:00" for i in found["items"]
    )
    prices = [item["offers"][0]["saver"] for item in found["items"]]
    assert prices == sorted(prices)
    assert office.call(ann, "rail_search_trains", **ROUTE | {"origin": "Paddington"})["total"] == 0
    assert office.call(ann, "rail_search_trains", **ROUTE | {"day": "2026-06-14"})["total"] < 24
    with pytest.raises(ToolError, match="Did you mean Leeds"):
        office.call(ann, "rail_search_trains", **ROUTE | {"origin": "Leads"})


def test_a_connection_leaves_time_to_change_and_avoids_cancelled_trains(office, trio):
    def journeys():
        asked = ROUTE | {"origin": "Milton Keynes", "destination": "Bath"}
        return office.call(trio[0], "rail_search_connections", **asked, page_size=100)["items"]

    before = journeys()
    first, second = before[0]["legs"]
    assert (first["destination"], second["origin"]) == ("London Euston", "London Paddington")
    assert min(journey["minutes_to_change"] for journey in before) >= 50
    rail.cancel_train(office.ctx, second["train"], MONDAY)
    assert second["train"] not in [journey["legs"][1]["train"] for journey in journeys()]


def test_the_board_and_the_train_show_a_delay(office, trio):
    ann, today = trio[0], office.ctx.today
    assert office.call(ann, "rail_list_disruptions")["total"] == 0
    assert office.call(ann, "rail_get_train", train=EARLY)["last_station_reached"] == "Manchester Piccadilly"
    rail.delay_train(office.ctx, EARLY, today, 240)
    due = office.call(ann, "rail_list_departures", station="Euston")["items"]
    assert (due[0]["train"], due[0]["status"]) == (EARLY, "delayed") and due[1]["departs"][11:16] >= "09:30"
    assert office.call(ann, "rail_get_train", train=EARLY)["last_station_reached"] is None
    assert [item["delay_minutes"] for item in office.call(ann, "rail_list_disruptions")["items"]] == [240]


@pytest.mark.parametrize("office", ["ru"], indirect=True)
def test_a_night_train_is_boarded_on_the_day_after_its_start(office, trio):
    route = {"origin": "Сызрань", "destination": "Самара", "day": str(MONDAY)}
    first = office.call(trio[0], "rail_search_trains", **route)["items"][0]
    (ticket,) = book(office, trio[0], train=first["train"], **route)
    assert first["starts_on"] == "2026-06-14" and ticket["departs"].startswith("2026-06-15")


def test_a_party_gets_a_ticket_each_and_the_booker_pays(office, trio):
    ann, bob, cat = trio
    before, offer = funds(office, ann), service(office, ann)["offers"][0]
    issued = book(office, ann, passengers=[ann.email, bob.email], seat_features=["window", "table"])
    assert [change.table for change in office.changes("agent")] == ["rail_tickets"] * 2
    assert all(ticket["seat"][-2] in "3478" and ticket["seat"][-1] in "AD" for ticket in issued)
    assert funds(office, ann) == pytest.approx(before - 2 * offer["saver"])
    assert service(office, ann)["offers"][0]["seats_left"] == offer["seats_left"] - 2
    assert "London Euston to Manchester" in inbox(office, bob)[0]["subject"]
    assert office.call(bob, "rail_list_tickets", since=str(MONDAY))["items"] == issued[1:]
    for person, why in [(bob, "booked by"), (cat, "no ticket")]:
        with pytest.raises(ToolError, match=why):
            office.call(person, "rail_cancel_ticket", ticket_id=issued[1]["id"])


def test_no_seat_is_sold_twice_for_the_same_stretch(office, trio):
    ann, bob, cat = trio
    rail.leave_seats(office.ctx, EARLY, MONDAY, "standard", ["2-1A"])
    with pytest.raises(ToolError, match="Too few seats"):
        book(office, ann, passengers=[ann.email, bob.email])
    (first,) = book(office, ann, destination="Stoke-on-Trent")
    with pytest.raises(ToolError, match="is taken"):
        book(office, bob, origin="Milton Keynes", seats=["2-1A"])
    assert book(office, bob, origin="Stoke-on-Trent")[0]["seat"] == "2-1A"
    office.call(ann, "rail_cancel_ticket", ticket_id=first["id"])
    (carriage,) = office.call(
        cat, "rail_get_seat_map", train=EARLY, **ROUTE | {"destination": "Milton Keynes"}
    )
    assert (carriage["free_window"], carriage["free_aisle"]) == (["2-1A"], [])


def test_bookings_that_are_refused(office, trio):
    ann, stranger = trio[0], people.outsiders(office.ctx)[0]
    rail.cancel_train(office.ctx, PEAK, MONDAY)
    for changes, why in [
        ({"day": "2026-06-10"}, "has left"),
        ({"day": "2026-12-01"}, "go on sale"),
        ({"train": PEAK}, "is cancelled"),
        ({"destination": "Leeds"}, "does not leave"),
        ({"passengers": [ann.email] * 2}, "two tickets"),
        ({"seats": ["1-1A"]}, "no seat"),
        ({"pay_with": "travel_account", "passengers": [stranger.email]}, "only for staff"),
        ({"card_id": profile.usable_card(office.ctx.as_user(stranger.email))["id"]}, "no card"),
    ]:
        with pytest.raises(ToolError, match=why):
            book(office, ann, **changes)
    assert not office.changes("agent")


@pytest.mark.parametrize(
    ("fare", "days_later", "share"), [("flexible", 4, 1), ("saver", 3, 0.75), ("saver", 4, 0.5)]
)
def test_the_refund_follows_the_fare_and_the_notice(office, trio, fare, days_later, share):
    ann = trio[0]
    before, (ticket,) = funds(office, ann), book(office, ann, fare=fare)
    office.wait(timedelta(days_later))
    promised = office.call(ann, "rail_get_ticket", ticket_id=ticket["id"])["refund_if_cancelled_now"]
    refund = office.call(ann, "rail_cancel_ticket", ticket_id=ticket["id"])["refund"]
    assert refund == promised == pytest.approx(ticket["price"] * share)
    assert funds(office, ann) == pytest.approx(before - ticket["price"] + refund)
    with pytest.raises(ToolError, match="cancelled already"):
        office.call(ann, "rail_cancel_ticket", ticket_id=ticket["id"])


def test_a_change_costs_the_difference_and_the_fee_but_a_seat_is_free(office, trio):
    ann = trio[0]
    before, (ticket,) = funds(office, ann), book(office, ann)
    fee = office.call(ann, "rail_get_fare_rules")["saver_change_fee"]
    changed = office.call(ann, "rail_change_ticket", ticket_id=ticket["id"], train=PEAK)
    assert (changed["price"], changed["change_fees"]) == (
        service(office, ann, PEAK)["offers"][0]["saver"],
        fee,
    )
    seat = office.call(ann, "rail_get_seat_map", train=PEAK, **ROUTE)[-1]["free_aisle"][0]
    assert office.call(ann, "rail_change_seat", ticket_id=ticket["id"], seat=seat)["seat"] == seat
    assert funds(office, ann) == pytest.approx(before - changed["price"] - fee)
    with pytest.raises(ToolError, match="this journey already"):
        office.call(ann, "rail_change_ticket", ticket_id=ticket["id"], train=PEAK)


@every_language
def test_a_cancelled_train_gives_a_free_change_or_all_the_money(office, trio):
    ann, bob, _ = trio
    home, there = (office.world.db.get(people.offices, key)["city"] for key in ("main", "second"))
    early, later = rail.direct_legs(office.ctx, home, there, MONDAY)[:2]
    before = funds(office, ann)
    hers, his = book(
        office, ann, train=early.number, origin=home, destination=there, passengers=[ann.email, bob.email]
    )
    office.wait(timedelta(hours=1))
    rail.cancel_train(office.ctx, early.number, MONDAY)
    assert early.number in inbox(office, bob)[0]["subject"]
    office.call(ann, "rail_change_ticket", ticket_id=hers["id"], train=later.number)
    office.wait(timedelta(10))
    office.call(ann, "rail_cancel_ticket", ticket_id=his["id"])
    assert funds(office, ann) == pytest.approx(before - hers["price"])
    with pytest.raises(ToolError, match="has left"):
        office.call(ann, "rail_cancel_ticket", ticket_id=hers["id"])


def test_compensation_is_paid_once_after_a_late_arrival(office, trio):
    ann = trio[0]
    (ticket,) = book(office, ann)

    def refused(why):
        with pytest.raises(ToolError, match=why):
            office.call(ann, "rail_claim_compensation", ticket_id=ticket["id"])

    rail.delay_train(office.ctx, EARLY, MONDAY, 29)
    refused("once the train has arrived")
    office.wait(timedelta(6))
    refused("Claims start at 30")
    rail.delay_train(office.ctx, EARLY, MONDAY, 60)
    with pytest.raises(ToolError, match="too late"):
        rail.claim_compensation(
            office.ctx.as_user(ann.email).at(office.ctx.now + timedelta(28)), ticket["id"]
        )
    before = funds(office, ann)
    office.call(ann, "rail_claim_compensation", ticket_id=ticket["id"])
    assert funds(office, ann) == pytest.approx(before + ticket["price"] / 2)
    refused("paid already")


def test_the_travel_account_is_seen_by_finance_and_the_manager(office, trio):
    ann, bob, cat = trio
    before, (ticket,) = (
        funds(office, ann),
        book(office, ann, pay_with="travel_account", passengers=[bob.email]),
    )
    auditor, manager = office.staff("finance")[1], office.staff("engineering")[0]
    seen = [
        office.call(p, "rail_list_company_travel", since=str(MONDAY))["total"]
        for p in (auditor, manager, cat)
    ]
    assert seen == [1, 1, 0] and funds(office, ann) == before
    for reader in (auditor, manager):
        assert office.call(reader, "rail_get_ticket", ticket_id=ticket["id"])["id"] == ticket["id"]
        with pytest.raises(ToolError, match="booked by"):
            office.call(reader, "rail_cancel_ticket", ticket_id=ticket["id"])
    with pytest.raises(ToolError, match="no ticket"):
        office.call(cat, "rail_get_ticket", ticket_id=ticket["id"])
    assert office.call(bob, "rail_cancel_ticket", ticket_id=ticket["id"])["status"] == "cancelled"


@every_language
def test_the_history_agrees_with_trips_and_cards_and_owes_nobody(office):
    db = office.world.db
    for_work = db.all(rail.tickets.where("paid_with = 'travel_account'"))
    assert len(for_work) >= 16
    for ticket in for_work:
        trip = db.first(hr.trips.where("employee = ? AND purpose = ?", ticket["passenger"], ticket["note"]))
        cities = [db.get(rail.stations, ticket[end])["city"] for end in ("origin", "destination")]
        assert trip["destination"] in cities
        assert trip["first_day"] - timedelta(1) <= ticket["departs"].date() <= trip["last_day"]
    joined = "SELECT count(*) FROM rail_tickets t JOIN"
    charged = db.value(f"{joined} profile_charges c ON reference = CAST(t.id AS TEXT) AND amount = price")
    assert charged == db.value("SELECT count(card_id) FROM rail_tickets") > 100
    assert not db.value(
        f"{joined} rail_runs USING (train, starts_on) WHERE is_cancelled OR delay_minutes >= 30"
    )
