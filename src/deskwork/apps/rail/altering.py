"""Tools for a ticket that has been bought."""

from datetime import timedelta

from deskwork.apps.rail.accounts import alterable_ticket, settle, tell
from deskwork.apps.rail.booking import Features, SeatName, details, require_bookable
from deskwork.apps.rail.fares import (
    CHANGE_FEE_PENCE,
    DAYS_TO_CLAIM,
    SHORT_DELAY,
    compensation_for,
    has_left,
    is_disrupted,
    price_of,
    refund_due,
)
from deskwork.apps.rail.seating import choose_seat, free_seats
from deskwork.apps.rail.tables import app, stations, tickets
from deskwork.apps.rail.timetable import Place, TrainNumber, find_leg, status_of
from deskwork.apps.rail.views import TicketDetails, TravelClass
from deskwork.world import Context, Day, Id, Row, ToolError


@app.tool(writes=True)
def change_ticket(
    ctx: Context,
    ticket_id: Id,
    train: TrainNumber | None = None,
    day: Day | None = None,
    travel_class: TravelClass | None = None,
    origin: Place | None = None,
    destination: Place | None = None,
    seat: SeatName | None = None,
    seat_features: Features = (),
) -> TicketDetails:
    """Move a ticket to another train, day, class or route. What you leave out stays, as does the fare type.

    The difference in price is charged or returned, and a saver ticket pays a fee. After a cancellation or a
    delay of an hour, a change between the same cities in the same class is free.
    """
    old = _unused_ticket(ctx, ticket_id)
    cities, travel_class = _cities(ctx, old), travel_class or old["travel_class"]
    leg = find_leg(
        ctx,
        train or old["train"],
        origin or cities[0],
        destination or cities[1],
        day or old["departs"].date(),
    )
    new = leg.columns | {"travel_class": travel_class}
    if new.items() <= old.items():
        raise ToolError("The ticket is for this journey already. For another seat, use rail_change_seat.")
    require_bookable(ctx, leg, old["passenger"], ticket_id)
    new["seat"] = choose_seat(
        free_seats(ctx, leg, travel_class, ticket_id), travel_class, seat, seat_features
    )
    price, fee = old["price"], 0
    if not (is_disrupted(ctx, old) and (_cities(ctx, new), travel_class) == (cities, old["travel_class"])):
        price = price_of(ctx, leg, travel_class, old["fare"])
        fee = CHANGE_FEE_PENCE * ctx.language.price_level if old["fare"] == "saver" else 0
    settle(ctx, old, price + fee - old["price"])
    return _amend(ctx, old, "changed", **new, price=price, change_fees=old["change_fees"] + fee)


@app.tool(writes=True)
def change_seat(ctx: Context, ticket_id: Id, seat: SeatName) -> TicketDetails:
    """Move to another free seat in the same class of the same train. It costs nothing."""
    ticket = _unused_ticket(ctx, ticket_id)
    leg = find_leg(ctx, ticket["train"], ticket["origin"], ticket["destination"], ticket["departs"].date())
    require_bookable(ctx, leg, ticket["passenger"], ticket_id)
    free = free_seats(ctx, leg, ticket["travel_class"])
    return _amend(ctx, ticket, "changed", seat=choose_seat(free, ticket["travel_class"], seat))


@app.tool(writes=True)
def cancel_ticket(ctx: Context, ticket_id: Id) -> TicketDetails:
    """Cancel a ticket before its train leaves, or later if the train is cancelled. It cannot be undone.

    A flexible ticket is refunded in full, as is any for a train that is cancelled or an hour late. Otherwise
    a saver ticket loses part of its price: rail_get_ticket shows what would come back.
    """
    ticket = _unused_ticket(ctx, ticket_id)
    refund = refund_due(ctx, ticket)
    settle(ctx, ticket, -refund)
    return _amend(ctx, ticket, "cancelled", status="cancelled", refund=refund)


@app.tool(writes=True)
def claim_compensation(ctx: Context, ticket_id: Id) -> TicketDetails:
    """Claim back part of the price, within 28 days, of a journey that arrived 30 minutes late or more."""
    ticket = alterable_ticket(ctx, ticket_id)
    running = status_of(ctx, ticket["train"], ticket["starts_on"])
    arrival = ticket["arrives"] + timedelta(minutes=running.delay_minutes)
    if running.status == "cancelled":
        raise ToolError("This train was cancelled. Get a full refund with rail_cancel_ticket.")
    if ticket["compensation"]:
        raise ToolError("Compensation for this ticket has been paid already.")
    if ctx.now < arrival:
        raise ToolError("Claim once the train has arrived.")
    if (ctx.today - arrival.date()).days > DAYS_TO_CLAIM:
        raise ToolError(f"It is too late: claims close {DAYS_TO_CLAIM} days after the journey.")
    if not (due := compensation_for(ticket["price"], running.delay_minutes)):
        raise ToolError(f"The train was {running.delay_minutes} minutes late. Claims start at {SHORT_DELAY}.")
    settle(ctx, ticket, -due)
    return _amend(ctx, ticket, "compensated", compensation=due)


def _unused_ticket(ctx: Context, ticket_id: int) -> Row:
    ticket = alterable_ticket(ctx, ticket_id)
    if has_left(ctx, ticket):
        raise ToolError("This ticket's train has left, so it can no longer be changed or cancelled.")
    return ticket


def _cities(ctx: Context, ride: Row) -> list[str]:
    return [ctx.db.get(stations, ride[end])["city"] for end in ("origin", "destination")]


def _amend(ctx: Context, ticket: Row, event: str, **columns: object) -> TicketDetails:
    amended = ctx.db.update(tickets, ticket["id"], **columns)
    tell(ctx, event, [amended])
    return details(ctx, amended)
