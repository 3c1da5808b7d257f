"""Stations, trains, and the legs that can be ridden on them. All times are in the company's zone."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field

from deskwork.apps.rail.tables import runs, stations, trains
from deskwork.apps.rail.views import Running, Status
from deskwork.config.errors import did_you_mean
from deskwork.language.folding import fold
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row, ToolError

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))
MINUTES_A_DAY = 24 * 60

Place = Annotated[str, Field(max_length=200, description="A station, or a city for any of its stations.")]
TrainNumber = Annotated[str, Field(max_length=50)]


class Stop(NamedTuple):
    """Times are minutes from the midnight before the train's start. `fare` adds up along the route."""

    station: str
    arrives: int
    departs: int
    fare: int


@dataclass(frozen=True)
class Leg:
    """A ride on one train on one day."""

    train: Row
    starts_on: date
    start: Stop
    end: Stop
    departs: datetime
    arrives: datetime

    @property
    def number(self) -> str:
        return str(self.train["number"])

    @property
    def columns(self) -> Row:
        ends = {"origin": self.start.station, "destination": self.end.station}
        times = {"starts_on": self.starts_on, "departs": self.departs, "arrives": self.arrives}
        return {"train": self.number, **ends, **times}


def stations_at(ctx: Context, place: str) -> list[str]:
    """The station of that name, or else those of that city, or else the one whose name holds the words."""
    known, wanted = ctx.db.all(stations.where()), fold(place)
    for column in ("name", "city"):
        if found := [row["name"] for row in known if fold(row[column]) == wanted]:
            return found
    if len(found := [row["name"] for row in known if wanted in fold(row["name"])]) == 1:
        return found
    near = did_you_mean(place, [row["name"] for row in known])
    raise ToolError(f"{place!r} names no one station or city.{near} See rail_list_stations.")


def find_train(ctx: Context, number: str) -> Row:
    return ctx.db.get(trains, number.strip().upper(), find_with="rail_search_trains")


def stops_of(train: Row) -> list[Stop]:
    return [Stop(*stop) for stop in train["stops"]]


def moment(ctx: Context, starts_on: date, minutes: int) -> datetime:
    return datetime.combine(starts_on, time(), ctx.language.zone) + timedelta(minutes=minutes)


def legs_from(ctx: Context, among: list[Row], origins: Collection[str], day: date) -> Iterator[Leg]:
    """Every ride that leaves one of the stations on a day, to each later stop."""
    for train in among:
        for index, (station, _, departs, _) in enumerate(train["stops"]):
            if station not in origins:
                continue
            starts_on = day - timedelta(departs // MINUTES_A_DAY)
            if starts_on.weekday() in train["weekdays"]:
                start, *ends = stops_of(train)[index:]
                leaving = moment(ctx, starts_on, departs)
                for end in ends:
                    yield Leg(train, starts_on, start, end, leaving, moment(ctx, starts_on, end.arrives))


def direct_legs(
    ctx: Context, origin: str, destination: str, day: date, among: list[Row] | None = None
) -> list[Leg]:
    """Earliest first, whether or not they have left or been cancelled."""
    ends, fleet = stations_at(ctx, destination), among or ctx.db.all(trains.where())
    among = [train for train in fleet if any(stop[0] in ends for stop in train["stops"][1:])]
    found = (leg for leg in legs_from(ctx, among, stations_at(ctx, origin), day) if leg.end.station in ends)
    return sorted(found, key=lambda leg: leg.departs)


def find_leg(ctx: Context, number: str, origin: str, destination: str, day: date) -> Leg:
    train = find_train(ctx, number)
    if found := direct_legs(ctx, origin, destination, day, [train]):
        return found[0]
    raise ToolError(
        f"Train {train['number']} does not leave {origin} for {destination} on {day}."
        " Find one that does with rail_search_trains."
    )


def run_key(number: str, starts_on: date) -> str:
    return f"{starts_on} {number}"


def run_of(ctx: Context, number: str, starts_on: date) -> Row:
    found = ctx.db.first(runs.where("key = ?", run_key(number, starts_on)))
    return found or {"delay_minutes": 0, "is_cancelled": False, "reason": None, "on_sale": None}


def status_of(ctx: Context, number: str, starts_on: date) -> Status:
    run = run_of(ctx, number, starts_on)
    running: Running = (
        "cancelled" if run["is_cancelled"] else "delayed" if run["delay_minutes"] else "on_time"
    )
    return Status(status=running, delay_minutes=run["delay_minutes"])
