"""Tools that find trains and seats."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import groupby
from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps.rail.fares import price_of
from deskwork.apps.rail.seating import LAYOUTS, TABLE_ROWS, free_seats, seats_of
from deskwork.apps.rail.tables import app, stations, trains
from deskwork.apps.rail.timetable import (
    Leg,
    Place,
    TrainNumber,
    direct_legs,
    find_leg,
    legs_from,
    stations_at,
    status_of,
)
from deskwork.apps.rail.views import Carriage, Connection, Offer, Service, Station, TravelClass
from deskwork.language.folding import fold
from deskwork.world import Context, Day, Line, Page, PageNumber, PageSize

SHORTEST_CHANGE = timedelta(minutes=15)
SHORTEST_CHANGE_ACROSS_TOWN = timedelta(minutes=50)
LONGEST_CHANGE = timedelta(hours=6)

Clock = Annotated[
    str, Field(pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]$", description="A time of day, as 08:30.")
]


@app.tool()
def list_stations(ctx: Context, query: Line = "") -> list[Station]:
    """List the stations, or those whose name or city holds `query`."""
    known = map(Station.model_validate, ctx.db.all(stations.where()))
    return [station for station in known if fold(query) in fold(f"{station.name} {station.city}")]


@app.tool()
def search_trains(
    ctx: Context,
    origin: Place,
    destination: Place,
    day: Day,
    depart_after: Clock = "00:00",
    arrive_by: Clock | None = None,
    sort: Literal["departure", "duration", "price"] = "departure",
    page: PageNumber = 1,
    page_size: PageSize = 10,
) -> Page[Service]:
    """Find the direct trains that leave on a day, with fares and free seats.

    Times are the timetable's, in the company's zone. Trains that have left or are cancelled are listed too.

    Args:
        arrive_by: The latest arrival on that same day, as 17:00.
    """
    found = [
        leg for leg in direct_legs(ctx, origin, destination, day) if _fits(leg, leg, depart_after, arrive_by)
    ]
    if sort != "departure":
        found.sort(
            key=lambda leg: price_of(ctx, leg, "standard", "saver") if sort == "price" else _minutes(leg, leg)
        )
    return Page.cut_from(found, page, page_size, lambda leg: _service(ctx, leg))


@app.tool()
def search_connections(
    ctx: Context,
    origin: Place,
    destination: Place,
    day: Day,
    depart_after: Clock = "00:00",
    arrive_by: Clock | None = None,
    via: Place | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 5,
) -> Page[Connection]:
    """Find journeys with one change that leave on a day, earliest first. Each leg needs its own ticket.

    A change takes from 15 minutes (50 between a city's stations) to 6 hours, counting known delays.
    Cancelled trains are left out, and so is a journey if another leaves no earlier and arrives no later.

    Args:
        arrive_by: The latest arrival on that same day, as 17:00.
    """
    changes = None if via is None else stations_at(ctx, via)
    pairs = [
        (first, second)
        for first, second in _pairs(ctx, stations_at(ctx, origin), stations_at(ctx, destination), day)
        if _fits(first, second, depart_after, arrive_by) and (changes is None or first.end.station in changes)
    ]
    best: list[tuple[Leg, Leg]] = []
    for pair in sorted(pairs, key=lambda pair: (-pair[0].departs.timestamp(), pair[1].arrives)):
        if not best or pair[1].arrives < best[0][1].arrives:
            best.insert(0, pair)
    return Page.cut_from(best, page, page_size, lambda pair: _connection(ctx, *pair))


@app.tool()
def get_seat_map(
    ctx: Context,
    train: TrainNumber,
    origin: Place,
    destination: Place,
    day: Day,
    travel_class: TravelClass = "standard",
) -> list[Carriage]:
    """Get a train's free seats, by carriage. Seat 3-12A is in carriage 3, row 12.

    A is next to B, and C to D, with the aisle between; first class has no B. Rows 3 and 4 face each other
    across tables, as do 7 and 8.
    """
    seats = seats_of(travel_class)
    free = free_seats(ctx, find_leg(ctx, train, origin, destination, day), travel_class)
    return [
        Carriage(
            number=number,
            free_window=[name for name in names if seats[name].has("window")],
            free_aisle=[name for name in names if seats[name].has("aisle")],
            rows_at_tables=list(TABLE_ROWS),
        )
        for number, group in groupby(free, lambda name: seats[name].carriage)
        for names in [list(group)]
    ]


def _pairs(ctx: Context, origins: list[str], ends: list[str], day: date) -> Iterator[tuple[Leg, Leg]]:
    fleet, city = (
        ctx.db.all(trains.where()),
        {row["name"]: row["city"] for row in ctx.db.all(stations.where())},
    )
    between = set(city) - {name for name in city if city[name] in (city[origins[0]], city[ends[0]])}
    arriving = [train for train in fleet if any(stop[0] in ends for stop in train["stops"][1:])]
    onward = defaultdict(list)
    for offset in range(3):
        for leg in legs_from(ctx, arriving, between, day + timedelta(offset)):
            if leg.end.station in ends and status_of(ctx, leg.number, leg.starts_on).status != "cancelled":
                onward[city[leg.start.station]].append(leg)
    for first in legs_from(ctx, fleet, origins, day):
        running = status_of(ctx, first.number, first.starts_on)
        reached = first.arrives + timedelta(minutes=running.delay_minutes)
        for second in onward[city[first.end.station]] if running.status != "cancelled" else ():
            least = (
                SHORTEST_CHANGE if second.start.station == first.end.station else SHORTEST_CHANGE_ACROSS_TOWN
            )
            if second.number != first.number and least <= second.departs - reached <= LONGEST_CHANGE:
                yield first, second


def _fits(first: Leg, last: Leg, depart_after: str, arrive_by: str | None) -> bool:
    in_time = arrive_by is None or f"{last.arrives:%Y-%m-%d %H:%M}" <= f"{first.departs:%Y-%m-%d} {arrive_by}"
    return in_time and f"{first.departs:%H:%M}" >= depart_after


def _connection(ctx: Context, first: Leg, second: Leg) -> Connection:
    return Connection(
        minutes=_minutes(first, second),
        minutes_to_change=(second.departs - first.arrives) // timedelta(minutes=1),
        legs=[_service(ctx, first), _service(ctx, second)],
    )


def _minutes(first: Leg, last: Leg) -> int:
    return (last.arrives - first.departs) // timedelta(minutes=1)


def _service(ctx: Context, leg: Leg) -> Service:
    offers = [
        Offer(
            travel_class=travel_class,
            seats_left=len(free_seats(ctx, leg, travel_class)),
            saver=price_of(ctx, leg, travel_class, "saver"),
            flexible=price_of(ctx, leg, travel_class, "flexible"),
        )
        for travel_class in LAYOUTS
    ]
    running = status_of(ctx, leg.number, leg.starts_on)
    return Service(**leg.columns, **vars(running), minutes=_minutes(leg, leg), offers=offers)
