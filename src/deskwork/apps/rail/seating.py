"""Which seats there are, and which are free. The public's seats are drawn for each run, never stored."""

from collections.abc import Sequence
from datetime import date
from functools import cache
from typing import NamedTuple

from deskwork.apps.rail.timetable import Leg, run_of
from deskwork.apps.rail.views import SeatFeature, TravelClass
from deskwork.world import Context, Draws, Row, ToolError

TABLE_ROWS = (3, 4, 7, 8)
WINDOW_LETTERS = "AD"


class Layout(NamedTuple):
    carriages: range
    rows: int
    letters: str
    fewest_on_sale: int
    most_on_sale: int


LAYOUTS: dict[TravelClass, Layout] = {
    "standard": Layout(range(2, 6), 12, "ABCD", 18, 90),
    "first": Layout(range(1, 2), 10, "ACD", 4, 18),
}


class Seat(NamedTuple):
    carriage: int
    row: int
    letter: str

    def has(self, feature: SeatFeature) -> bool:
        if feature == "table":
            return self.row in TABLE_ROWS
        return (self.letter in WINDOW_LETTERS) == (feature == "window")


@cache
def seats_of(travel_class: TravelClass) -> dict[str, Seat]:
    """By name, from the front of the train."""
    layout = LAYOUTS[travel_class]
    return {
        f"{carriage}-{row}{letter}": Seat(carriage, row, letter)
        for carriage in layout.carriages
        for row in range(1, layout.rows + 1)
        for letter in layout.letters
    }


def drawn_seats(
    train: Row, starts_on: date, travel_class: TravelClass, count: int | None = None
) -> list[str]:
    draws, layout = Draws("rail", train["position"], starts_on, travel_class), LAYOUTS[travel_class]
    usual = draws.integer(layout.fewest_on_sale, layout.most_on_sale)
    return draws.sample(list(seats_of(travel_class)), usual if count is None else count)


def tickets_aboard(ctx: Context, leg: Leg, apart_from: int | None = None) -> list[Row]:
    """The tickets that share a stretch with a leg."""
    return ctx.db.all(
        "SELECT id, seat, passenger FROM rail_tickets WHERE train = ? AND starts_on = ?"
        " AND status = 'booked' AND departs < ? AND arrives > ? AND id IS NOT ?",
        leg.number,
        leg.starts_on,
        leg.arrives,
        leg.departs,
        apart_from,
    )


def free_seats(ctx: Context, leg: Leg, travel_class: TravelClass, apart_from: int | None = None) -> list[str]:
    """From the front of the train. The seat of the ticket `apart_from` counts as free."""
    run = run_of(ctx, leg.number, leg.starts_on)
    if run["is_cancelled"]:
        return []
    fixed = (run["on_sale"] or {}).get(travel_class)
    on_sale = set(drawn_seats(leg.train, leg.starts_on, travel_class) if fixed is None else fixed)
    on_sale -= {ticket["seat"] for ticket in tickets_aboard(ctx, leg, apart_from)}
    return [name for name in seats_of(travel_class) if name in on_sale]


def choose_seat(
    free: Sequence[str], travel_class: TravelClass, named: str | None, features: Sequence[SeatFeature] = ()
) -> str:
    if named is not None:
        if (name := named.strip().upper()) not in seats_of(travel_class):
            raise ToolError(f"There is no seat {named!r} in {travel_class} class. See rail_get_seat_map.")
        if name not in free:
            raise ToolError(f"Seat {name} is taken. See the free ones with rail_get_seat_map.")
        free = [name]
    for name in free:
        if all(map(seats_of(travel_class)[name].has, features)):
            return name
    kind = f" ({', '.join(features)})" if features else ""
    raise ToolError(f"Too few seats{kind} are free in {travel_class} class. See rail_get_seat_map.")
