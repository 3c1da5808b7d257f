"""The timetable, the journeys that staff have made, and three months of punctuality."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple

from deskwork.apps import hr, people, profile
from deskwork.apps.rail.booking import issue_ticket
from deskwork.apps.rail.fares import SHORT_DELAY
from deskwork.apps.rail.tables import app, runs, stations, tickets, trains
from deskwork.apps.rail.timetable import WORDS, Leg, Stop, direct_legs, legs_from, run_key
from deskwork.apps.rail.views import Fare, SeatFeature
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row

NETWORK = Phrasebook(Path(__file__).with_name("network.toml"))
FIRST_DEPARTURE, LAST_DEPARTURE = 6 * 60, 22 * 60
DWELL_MINUTES = 3
EXPRESS_TIME_PERCENT, EXPRESS_FARE_PERCENT = 90, 120
DAYS_OF_RECORDS = 90


class Line(NamedTuple):
    """Stations are named by their keys in network.toml, which has each country's times and fares."""

    stations: str
    trains_each_way: int


LINES = {
    "trunk": Line("main_a trunk_1 trunk_2 trunk_3 second_a", 24),
    "near": Line("main_b near_1 near_2 near", 16),
    "north": Line("main_b north_1 north_2 north", 10),
    "midland": Line("main_c midland_1 midland_2 midland", 10),
    "far": Line("main_c far_1 far_2 far", 8),
    "second_north": Line("second_b second_north_1 north", 6),
    "second_near": Line("second_a second_near_1 near", 8),
    "near_midland": Line("near near_midland_1 midland", 8),
    "midland_far": Line("midland midland_far_1 far", 8),
    "local": Line("second_a local_1 local", 12),
    "coast": Line("north coast_1 coast", 6),
}
WEEKEND_PLACES = {"main": ("second_a", "near", "trunk_1"), "second": ("main_a", "local")}


@app.history
def timetable(ctx: Context) -> None:
    network, keys = (
        NETWORK(ctx.language),
        dict.fromkeys(" ".join(line.stations for line in LINES.values()).split()),
    )
    names = [network(f"stations.{key}").split("|") for key in keys]
    ctx.db.insert_many(stations, ({"name": name[0], "city": name[-1]} for name in names))
    for series, key in enumerate(LINES, 1):
        ctx.db.insert_many(trains, _trains(ctx, key, series))


@app.history
def business_trips(ctx: Context) -> None:
    """Each approved trip that a direct train serves: there by lunch, and home after the last day's work."""
    fleet, served = ctx.db.all(trains.where()), {row["city"] for row in ctx.db.all(stations.where())}
    for trip in ctx.db.all(hr.trips.where("status = 'approved'")):
        office, there = people.by_email(ctx, trip["employee"]).office, trip["destination"]
        fare: Fare = ctx.draws.pick(["saver", "flexible"])
        if office not in WEEKEND_PLACES or there not in served:
            continue
        home, lunch = (
            ctx.db.get(people.offices, office)["city"],
            ctx.local(datetime.combine(trip["first_day"], time(13))),
        )
        days = (trip["first_day"] - timedelta(1), trip["first_day"])
        out = [
            leg for day in days for leg in direct_legs(ctx, home, there, day, fleet) if leg.arrives <= lunch
        ]
        back = [
            leg for leg in direct_legs(ctx, there, home, trip["last_day"], fleet) if leg.departs.hour >= 16
        ]
        booker = ctx.as_user(trip["employee"]).at(
            (trip["decided_at"] or trip["requested_at"]) + timedelta(hours=1)
        )
        for leg in out[-1:] + back[:1]:
            issue_ticket(booker, leg, booker.user, fare=fare, note=trip["purpose"])


@app.history
def weekends_away(ctx: Context) -> None:
    """Out on a Saturday morning and back on Sunday, alone or with a partner."""
    network, draws = NETWORK(ctx.language), ctx.draws
    fleet, last_saturday = ctx.db.all(trains.where()), ctx.today - timedelta((ctx.today.weekday() + 2) % 7)
    for person in people.employees(ctx):
        if person.office not in WEEKEND_PLACES:
            continue
        party = [
            person.email,
            *(other.email for other, tie in people.circle(ctx, person.email).items() if tie == "partner"),
        ]
        habit: SeatFeature = draws.pick(["window", "window", "aisle"])
        for weeks_ago in draws.sample(range(22), draws.integer(0, 3)):
            day, key = last_saturday - timedelta(weeks=weeks_ago), draws.pick(WEEKEND_PLACES[person.office])
            there, home = (
                network(f"stations.{key}").split("|")[0],
                ctx.db.get(people.offices, person.office)["city"],
            )
            calling = [train for train in fleet if any(stop[0] == there for stop in train["stops"])]
            out = draws.pick(direct_legs(ctx, home, there, day, calling)[:4])
            returning = legs_from(ctx, calling, [there], day + timedelta(1))
            back: Leg = draws.pick([leg for leg in returning if leg.end.station == out.start.station][-6:-2])
            booked = datetime.combine(day - timedelta(draws.integer(3, 25)), time(20, draws.integer(0, 59)))
            booker = ctx.as_user(person.email).at(booked)
            card_id = profile.usable_card(booker)["id"]
            for passenger in party[: draws.integer(1, 2)]:
                for leg in (out, back):
                    issue_ticket(
                        booker,
                        leg,
                        passenger,
                        card_id=card_id,
                        features=[habit] if passenger == person.email else [],
                    )


@app.history
def punctuality(ctx: Context) -> None:
    """Nobody is owed a refund or compensation: a train with a ticket on it was at worst a little late."""
    ridden = {run_key(row["train"], row["starts_on"]) for row in ctx.db.all(tickets.where())}
    reasons, fleet, rows = WORDS(ctx.language).list("reasons"), ctx.db.all(trains.where()), []
    for day in (ctx.today - timedelta(days_ago) for days_ago in range(DAYS_OF_RECORDS, 1, -1)):
        for train in fleet:
            if day.weekday() in train["weekdays"] and ctx.draws.chance(0.12 + train["position"] % 7 * 0.04):
                key, minutes = run_key(train["number"], day), 3 + 400 // ctx.draws.integer(3, 200)
                minutes = min(minutes, SHORT_DELAY - 1) if key in ridden else minutes
                run = {"is_cancelled": minutes > 100, "delay_minutes": 0 if minutes > 100 else minutes}
                reason = ctx.draws.pick(reasons)
                rows.append({"key": key, "train": train["number"], "starts_on": day, "reason": reason} | run)
    ctx.db.insert_many(runs, rows)


def _trains(ctx: Context, key: str, series: int) -> Iterator[Row]:
    network, line = NETWORK(ctx.language), LINES[key]
    names = [network(f"stations.{station}").split("|")[0] for station in line.stations.split()]
    *minutes, fare = map(int, network(f"lines.{key}").split())
    outward = list(zip(names, [0, *minutes], strict=True))
    inward = [(name, minutes[-1] - offset) for name, offset in reversed(outward)]
    gap = (LAST_DEPARTURE - FIRST_DEPARTURE) // (line.trains_each_way - 1)
    for direction, route in enumerate((outward, inward)):
        for slot in range(line.trains_each_way):
            position, is_express = series * 100 + 2 * slot + direction + 1, slot % 3 == 1
            start = FIRST_DEPARTURE + slot * gap + ctx.draws.integer(-12, 12)
            whole_fare = (
                fare * ctx.draws.integer(88, 112) * (EXPRESS_FARE_PERCENT if is_express else 100) // 100
            )
            rest_days = ctx.draws.pick([(), (), (6,), (5, 6)]) if slot % 2 else ()
            calls = [route[0], *route[2:-1][:1], route[-1]] if is_express else route
            yield {
                "number": network("express_number" if is_express else "stopping_number", number=position),
                "position": position,
                "is_express": is_express,
                "weekdays": [weekday for weekday in range(7) if weekday not in rest_days],
                "stops": [list(stop) for stop in _stops(calls, start, is_express, whole_fare)],
            }


def _stops(calls: list[tuple[str, int]], start: int, is_express: bool, whole_fare: int) -> Iterator[Stop]:
    length = calls[-1][1]
    for name, offset in calls:
        arrives = start + offset * (EXPRESS_TIME_PERCENT if is_express else 100) // 100
        yield Stop(
            name,
            arrives,
            arrives + (DWELL_MINUTES if 0 < offset < length else 0),
            whole_fare * offset // length,
        )
