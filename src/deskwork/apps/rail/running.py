"""Tools that tell how trains are running, and what a scenario can do to them."""

from collections.abc import Sequence
from datetime import date, timedelta

from deskwork.apps.rail.accounts import tell
from deskwork.apps.rail.planning import Clock
from deskwork.apps.rail.seating import drawn_seats, seats_of
from deskwork.apps.rail.tables import app, runs, tickets, trains
from deskwork.apps.rail.timetable import (
    WORDS,
    Place,
    TrainNumber,
    find_train,
    legs_from,
    moment,
    run_key,
    run_of,
    stations_at,
    status_of,
    stops_of,
)
from deskwork.apps.rail.views import Call, Departure, Disruption, Train, TravelClass
from deskwork.config.errors import AuthoringError
from deskwork.world import Context, Day, Page, PageNumber, PageSize, Row, ToolError

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


@app.tool()
def list_departures(
    ctx: Context,
    station: Place,
    day: Day | None = None,
    after: Clock | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Departure]:
    """Get a station's departure board, with each train's last stop. By default, those still due today."""
    legs = legs_from(ctx, ctx.db.all(trains.where()), stations_at(ctx, station), day or ctx.today)
    board = [
        Departure(**leg.columns, **vars(status_of(ctx, leg.number, leg.starts_on)))
        for leg in sorted(legs, key=lambda leg: leg.departs)
        if leg.end == stops_of(leg.train)[-1] and f"{leg.departs:%H:%M}" >= (after or "")
    ]
    if day is None and after is None:
        board = [item for item in board if item.departs + timedelta(minutes=item.delay_minutes) >= ctx.now]
    return Page.cut_from(board, page, page_size)


@app.tool()
def get_train(ctx: Context, train: TrainNumber, starts_on: Day | None = None) -> Train:
    """Get a train's stops, its days of running and its live status. A delay adds to every time shown.

    Args:
        starts_on: The day on which it leaves its first station; by default, today.
    """
    day = starts_on or ctx.today
    found = _running_train(ctx, train, day)
    stops, run = stops_of(found), run_of(ctx, found["number"], day)
    reached = [stop for stop in stops if moment(ctx, day, stop.arrives + run["delay_minutes"]) <= ctx.now]
    return Train(
        **vars(status_of(ctx, found["number"], day)),
        number=found["number"],
        is_express=found["is_express"],
        runs_on=[WEEKDAYS[weekday] for weekday in found["weekdays"]],
        reason=run["reason"],
        last_station_reached=reached[-1].station if reached and not run["is_cancelled"] else None,
        stops=[
            Call(
                station=stop.station,
                arrives=None if stop == stops[0] else moment(ctx, day, stop.arrives),
                departs=None if stop == stops[-1] else moment(ctx, day, stop.departs),
            )
            for stop in stops
        ],
    )


@app.tool()
def list_disruptions(
    ctx: Context,
    train: TrainNumber | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Disruption]:
    """List delayed and cancelled trains by `starts_on`, latest first. With no dates, from today onwards."""
    found = (
        runs.where("is_cancelled OR delay_minutes")
        .where_given("train = ?", None if train is None else find_train(ctx, train)["number"])
        .where_given("starts_on >= ?", since if since or until else ctx.today)
        .where_given("starts_on <= ?", until)
    )
    return ctx.db.page(Disruption, found.order_by("starts_on DESC"), page, page_size)


def delay_train(
    ctx: Context, train: str, starts_on: date, minutes: int, *, reason: str = "", notify: bool = True
) -> None:
    """For scenarios. With `notify`, ticket holders get a mail dated `ctx.now`."""
    reason = reason or (WORDS(ctx.language)("reasons", 0) if minutes else "")
    run = _revise(ctx, train, starts_on, delay_minutes=minutes, is_cancelled=False, reason=reason or None)
    if notify:
        _tell_passengers(ctx, run, "train_delayed")


def cancel_train(ctx: Context, train: str, starts_on: date, *, reason: str = "", notify: bool = True) -> None:
    """For scenarios. Its tickets stay booked until their holders cancel or change them."""
    reason = reason or WORDS(ctx.language)("reasons", 0)
    run = _revise(ctx, train, starts_on, delay_minutes=0, is_cancelled=True, reason=reason)
    if notify:
        _tell_passengers(ctx, run, "train_cancelled")


def leave_seats(
    ctx: Context, train: str, starts_on: date, travel_class: TravelClass, seats: int | Sequence[str]
) -> None:
    """For scenarios: let the public take all but these seats, or all but so many. Tickets keep theirs."""
    found = _running_train(ctx, train, starts_on)
    booked = tickets.where("train = ? AND starts_on = ? AND status = 'booked'", found["number"], starts_on)
    held, every = [row["seat"] for row in ctx.db.all(booked)], seats_of(travel_class)
    if isinstance(seats, int):
        seats = [
            name for name in drawn_seats(found, starts_on, travel_class, len(every)) if name not in held
        ][:seats]
    if unknown := [name for name in seats if name not in every]:
        raise AuthoringError(f"There is no seat {unknown[0]} in {travel_class} class.")
    on_sale = run_of(ctx, found["number"], starts_on)["on_sale"] or {}
    _revise(
        ctx, train, starts_on, on_sale=on_sale | {travel_class: [*seats, *(s for s in held if s in every)]}
    )


def _running_train(ctx: Context, number: str, starts_on: date) -> Row:
    train = find_train(ctx, number)
    if starts_on.weekday() not in train["weekdays"]:
        days = ", ".join(WEEKDAYS[weekday] for weekday in train["weekdays"])
        raise ToolError(f"Train {train['number']} does not run on {starts_on}. It runs on {days}.")
    return train


def _revise(ctx: Context, train: str, starts_on: date, **columns: object) -> Row:
    number = _running_train(ctx, train, starts_on)["number"]
    key = run_key(number, starts_on)
    if ctx.db.first(runs.where("key = ?", key)):
        return ctx.db.update(runs, key, **columns)
    return ctx.db.insert(runs, key=key, train=number, starts_on=starts_on, **columns)


def _tell_passengers(ctx: Context, run: Row, event: str) -> None:
    aboard = tickets.where(
        "train = ? AND starts_on = ? AND status = 'booked'", run["train"], run["starts_on"]
    )
    tell(ctx, event, ctx.db.all(aboard), reason=run["reason"], minutes=run["delay_minutes"])
