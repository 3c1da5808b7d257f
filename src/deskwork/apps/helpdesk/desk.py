"""What the tools share: who may work on a ticket, and how one is opened and written to."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from deskwork.apps import mail
from deskwork.apps.helpdesk.service_levels import deadlines
from deskwork.apps.helpdesk.tables import messages, sla_policies, tickets
from deskwork.apps.helpdesk.views import Priority, QueueKey
from deskwork.apps.people.access import require_department
from deskwork.apps.store.finding import customer_row, order_row
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row, ToolError

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))

MAX_TAGS = 20


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be empty")
    return text


Title = Annotated[str, Field(max_length=300), AfterValidator(_filled)]
Body = Annotated[str, Field(max_length=10_000), AfterValidator(_filled)]
Tag = Annotated[str, Field(max_length=50), AfterValidator(lambda tag: _filled(tag).strip().lower())]
Tags = Annotated[list[Tag], Field(max_length=MAX_TAGS)]


def ticket_row(ctx: Context, ticket_id: int) -> Row:
    return ctx.db.get(tickets, ticket_id, find_with="helpdesk_list_tickets")


def live_ticket(ctx: Context, ticket_id: int) -> Row:
    ticket = ticket_row(ctx, ticket_id)
    if ticket["merged_into"]:
        raise ToolError(f"Ticket {ticket_id} was merged into ticket {ticket['merged_into']}. Use that one.")
    if ticket["status"] == "closed":
        raise ToolError(f"Ticket {ticket_id} is closed for good. Follow it up with helpdesk_create_ticket.")
    return ticket


def workable_ticket(ctx: Context, ticket_id: int) -> Row:
    if ctx.db.value("SELECT escalated_to FROM helpdesk_tickets WHERE id = ?", ticket_id) != ctx.user:
        require_department(ctx, "work on tickets that were not escalated to them", "support")
    return live_ticket(ctx, ticket_id)


def tag_list(tags: Iterable[str]) -> list[str]:
    listed = sorted(set(tags))
    if len(listed) > MAX_TAGS:
        raise ToolError(f"A ticket has at most {MAX_TAGS} tags. Remove some with helpdesk_update_ticket.")
    return listed


def require_own_order(ctx: Context, customer: str, order_id: int | None) -> None:
    if order_id is not None and (buyer := order_row(ctx, order_id)["customer"]) != customer:
        raise ToolError(f"Order {order_id} was placed by {buyer}, not by {customer}.")


def priority_columns(ctx: Context, ticket: Row, priority: str) -> Row:
    if priority == ticket["priority"]:
        return {"priority": priority}
    return {"priority": priority} | deadlines(ctx.db.get(sla_policies, priority), ticket["created_at"])


def announce(ctx: Context, to: str, event: str, ticket: Row, text: str) -> None:
    mail.notify(ctx, to, WORDS(ctx.language)(f"notices.{event}", **ticket), text, app="helpdesk")


def write_on(ctx: Context, ticket: Row, kind: str, author: str, body: str) -> Row:
    return ctx.db.insert(messages, ticket_id=ticket["id"], kind=kind, author=author, body=body, time=ctx.now)


def receive_ticket(
    ctx: Context,
    customer: str,
    subject: str,
    description: str,
    *,
    queue: QueueKey = "orders",
    priority: Priority = "normal",
    order_id: int | None = None,
    tags: Iterable[str] = (),
    channel: str = "email",
) -> Row:
    """A ticket as a customer would open it. Scenarios plant with this."""
    name = customer_row(ctx, customer)["name"]
    require_own_order(ctx, customer, order_id)
    return ctx.db.insert(
        tickets,
        subject=subject,
        description=description,
        customer=customer,
        customer_name=name,
        order_id=order_id,
        channel=channel,
        queue=queue,
        priority=priority,
        status="open",
        tags=tag_list(tags),
        created_at=ctx.now,
        **deadlines(ctx.db.get(sla_policies, priority), ctx.now),
    )


def customer_writes(ctx: Context, ticket_id: int, body: str) -> Row:
    """For scenarios: the customer writes again, which opens a pending or solved ticket."""
    ticket = live_ticket(ctx, ticket_id)
    ctx.db.update(tickets, ticket_id, status="open", solved_at=None)
    return write_on(ctx, ticket, "customer", ticket["customer"], body)
