"""Tools that buy tickets and list them."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated

from pydantic import Field

from deskwork.apps import people, profile
from deskwork.apps.rail.accounts import company_travel, own_tickets, settle, tell, visible_ticket
from deskwork.apps.rail.fares import DAYS_ON_SALE, has_left, price_of, refund_due
from deskwork.apps.rail.seating import choose_seat, free_seats, tickets_aboard
from deskwork.apps.rail.tables import app, tickets
from deskwork.apps.rail.timetable import Leg, Place, TrainNumber, find_leg, status_of
from deskwork.apps.rail.views import (
    Expense,
    Fare,
    PaidWith,
    SeatFeature,
    Ticket,
    TicketDetails,
    TicketStatus,
    TravelClass,
)
from deskwork.world import Context, Day, Email, Id, Line, Page, PageNumber, PageSize, Query, Row, ToolError

MAX_PASSENGERS = 20

SeatName = Annotated[str, Field(max_length=20)]
Features = Annotated[Sequence[SeatFeature], Field(max_length=3, description="What every seat must have.")]


@app.tool(writes=True)
def book(
    ctx: Context,
    train: TrainNumber,
    origin: Place,
    destination: Place,
    day: Day,
    fare: Fare,
    pay_with: PaidWith,
    travel_class: TravelClass = "standard",
    passengers: Annotated[Sequence[Email], Field(max_length=MAX_PASSENGERS)] = (),
    seats: Annotated[Sequence[SeatName], Field(max_length=MAX_PASSENGERS)] = (),
    seat_features: Features = (),
    card_id: Id | None = None,
    note: Line = "",
) -> list[Ticket]:
    """Buy one-way tickets for one train, one for each passenger, or none if any fails. They are sent by mail.

    The company's `travel_account` is only for staff who book for staff. Changing or cancelling a saver fare
    costs money: see rail_get_fare_rules.

    Args:
        day: The day of departure from `origin`.
        passengers: By default, you alone.
        seats: One for each passenger, in the same order. By default, the first free ones.
        card_id: From profile_list_cards. By default, your default card.
        note: Shown on the ticket and the account, such as the purpose of the trip.
    """
    leg, party = find_leg(ctx, train, origin, destination, day), list(passengers) or [ctx.user]
    if seats and len(seats) != len(party):
        raise ToolError(f"Give one seat for each of the {len(party)} passengers, or none.")
    if card_id is not None and pay_with != "card":
        raise ToolError("Leave out `card_id` when the travel account pays.")
    if pay_with == "card":
        card_id = profile.usable_card(ctx, card_id, price_of(ctx, leg, travel_class, fare) * len(party))["id"]
    wanted: Sequence[str | None] = seats or [None for _ in party]
    issued = [
        issue_ticket(
            ctx, leg, passenger, travel_class, fare, card_id, note=note, seat=seat, features=seat_features
        )
        for passenger, seat in zip(party, wanted, strict=True)
    ]
    tell(ctx, "booked", issued)
    return [Ticket.model_validate(ticket) for ticket in issued]


@app.tool()
def list_tickets(
    ctx: Context,
    passenger: Email | None = None,
    status: TicketStatus | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Ticket]:
    """List the tickets that you booked or travel on, by day of departure, latest first."""
    found = own_tickets(ctx).where_given("status = ?", status)
    return ctx.db.page(Ticket, _narrowed(ctx, found, passenger, since, until), page, page_size)


@app.tool()
def get_ticket(ctx: Context, ticket_id: Id) -> TicketDetails:
    """Get a ticket, with how its train is running and what cancelling would return (null if too late)."""
    return details(ctx, visible_ticket(ctx, ticket_id))


@app.tool()
def list_company_travel(
    ctx: Context,
    passenger: Email | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Expense]:
    """List the tickets on the company's travel account, by day of departure, latest first.

    The finance department sees all; others see their own and their direct reports'. A ticket has cost the
    company `price` and `change_fees`, less `refund` and `compensation`.
    """
    return ctx.db.page(Expense, _narrowed(ctx, company_travel(ctx), passenger, since, until), page, page_size)


def issue_ticket(
    ctx: Context,
    leg: Leg,
    passenger: str,
    travel_class: TravelClass = "standard",
    fare: Fare = "saver",
    card_id: int | None = None,
    *,
    note: str = "",
    seat: str | None = None,
    features: Sequence[SeatFeature] = (),
) -> Row:
    """Book as `ctx.user`, with no mail. With no card, the travel account pays."""
    person = people.by_email(ctx, passenger)
    if card_id is None and not (person.department and people.by_email(ctx, ctx.user).department):
        raise ToolError("The travel account is only for staff who book for staff. Pay by card.")
    require_bookable(ctx, leg, passenger)
    ticket = ctx.db.insert(
        tickets,
        booked_by=ctx.user,
        passenger=passenger,
        passenger_name=person.name,
        **leg.columns,
        travel_class=travel_class,
        fare=fare,
        seat=choose_seat(free_seats(ctx, leg, travel_class), travel_class, seat, features),
        price=price_of(ctx, leg, travel_class, fare),
        paid_with="travel_account" if card_id is None else "card",
        card_id=card_id,
        note=note,
        booked_at=ctx.now,
    )
    settle(ctx, ticket, ticket["price"])
    return ticket


def require_bookable(ctx: Context, leg: Leg, passenger: str, apart_from: int | None = None) -> None:
    if status_of(ctx, leg.number, leg.starts_on).status == "cancelled":
        raise ToolError(f"Train {leg.number} is cancelled that day. Find another with rail_search_trains.")
    if has_left(ctx, leg.columns):
        raise ToolError(f"Train {leg.number} has left already. Find a later one with rail_search_trains.")
    if (leg.departs.date() - ctx.today).days > DAYS_ON_SALE:
        raise ToolError(f"Tickets go on sale {DAYS_ON_SALE} days before the day of travel.")
    if any(ticket["passenger"] == passenger for ticket in tickets_aboard(ctx, leg, apart_from)):
        raise ToolError(f"{passenger} cannot hold two tickets for this train.")


def details(ctx: Context, ticket: Row) -> TicketDetails:
    is_open = ticket["status"] == "booked" and not has_left(ctx, ticket)
    return TicketDetails(
        **ticket | {"card_id": ticket["card_id"] if ticket["booked_by"] == ctx.user else None},
        running=status_of(ctx, ticket["train"], ticket["starts_on"]),
        refund_if_cancelled_now=refund_due(ctx, ticket) if is_open else None,
    )


def _narrowed(
    ctx: Context, found: Query, passenger: str | None, since: date | None, until: date | None
) -> Query:
    found = found.where_given("passenger = ?", passenger and people.by_email(ctx, passenger).email)
    return found.within_days("departs", since, until, ctx.language.zone).order_by("departs DESC")
