"""Who may see and alter a ticket, how it is paid for, and how its holders hear of it."""

from collections.abc import Sequence

from deskwork.apps import mail, people, profile
from deskwork.apps.rail.tables import tickets
from deskwork.apps.rail.timetable import WORDS
from deskwork.world import Context, Query, Row, ToolError

AUDITING_DEPARTMENT = "finance"


def own_tickets(ctx: Context) -> Query:
    return tickets.where("? IN (booked_by, passenger)", ctx.user)


def is_auditor(ctx: Context) -> bool:
    return people.by_email(ctx, ctx.user).department == AUDITING_DEPARTMENT


def company_travel(ctx: Context) -> Query:
    """What the user may see of the travel account: all, or their own tickets and their direct reports'."""
    return tickets.where("paid_with = 'travel_account'").where_given(
        "? IN (booked_by, passenger, (SELECT manager FROM people_directory WHERE email = passenger))",
        None if is_auditor(ctx) else ctx.user,
    )


def visible_ticket(ctx: Context, ticket_id: int) -> Row:
    ticket = ctx.db.first(own_tickets(ctx).where("id = ?", ticket_id))
    ticket = ticket or ctx.db.first(company_travel(ctx).where("id = ?", ticket_id))
    if ticket is None:
        raise ToolError(f"You have no ticket with id {ticket_id}. Find it with rail_list_tickets.")
    return ticket


def alterable_ticket(ctx: Context, ticket_id: int) -> Row:
    """A passenger may not spend from, or give up what was paid by, another person's card."""
    ticket = visible_ticket(ctx, ticket_id)
    if ctx.user != ticket["booked_by"] and (ctx.user != ticket["passenger"] or ticket["paid_with"] == "card"):
        raise ToolError(f"This ticket was booked by {ticket['booked_by']}. Ask them to do this.")
    if ticket["status"] == "cancelled":
        raise ToolError("This ticket has been cancelled already.")
    return ticket


def settle(ctx: Context, ticket: Row, amount: int) -> None:
    """Take a sum, or return a negative one. The travel account's books are its tickets themselves."""
    if ticket["paid_with"] == "card" and amount:
        move = profile.charge if amount > 0 else profile.credit
        merchant = WORDS(ctx.language)("merchant")
        move(
            ctx.as_user(ticket["booked_by"]),
            ticket["card_id"],
            abs(amount),
            merchant=merchant,
            reference=ticket["id"],
        )


def tell(ctx: Context, event: str, concerned: Sequence[Row], **facts: object) -> None:
    """One mail to each passenger and booker, with the tickets that are theirs. All are for one train."""
    words, theirs = WORDS(ctx.language), dict[str, list[Row]]()
    for ticket in concerned:
        for person in dict.fromkeys((ticket["passenger"], ticket["booked_by"])):
            theirs.setdefault(person, []).append(ticket)
    for person, held in theirs.items():
        lines = [
            words(
                "ticket", **ticket, class_name=words(ticket["travel_class"]), fare_name=words(ticket["fare"])
            )
            for ticket in held
        ]
        subject, opening = (
            words(f"notices.{event}.{part}", **held[0], **facts) for part in ("subject", "body")
        )
        mail.notify(ctx, person, subject, "\n\n".join([opening, *lines]), app="rail")
