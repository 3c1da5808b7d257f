"""Tools for finding and reading tickets."""

from typing import Literal

from deskwork.apps.helpdesk.desk import Tag, ticket_row
from deskwork.apps.helpdesk.service_levels import BREACHES
from deskwork.apps.helpdesk.tables import app, escalations, messages, ratings, tickets
from deskwork.apps.helpdesk.views import Priority, Queue, QueueKey, Status, Ticket, WholeTicket
from deskwork.apps.people.access import require_staff
from deskwork.world import Context, Day, Email, Id, Line, Page, PageNumber, PageSize

UNSOLVED = "status IN ('open', 'pending')"
_ORDERS = {"newest": "created_at DESC", "oldest": "created_at", "due": "resolution_due"}


@app.tool()
def list_queues(ctx: Context) -> list[Queue]:
    """List the queues, with what belongs in each and its number of open and pending tickets."""
    require_staff(ctx)
    waiting = f"SELECT count(*) FROM helpdesk_tickets WHERE queue = key AND {UNSOLVED}"
    found = ctx.db.all(f"SELECT *, ({waiting}) AS unsolved FROM helpdesk_queues ORDER BY rowid")
    return [Queue.model_validate(row) for row in found]


@app.tool()
def list_tickets(
    ctx: Context,
    query: Line | None = None,
    status: Literal[Status, "unsolved"] | None = None,
    queue: QueueKey | None = None,
    priority: Priority | None = None,
    assignee: Email | None = None,
    unassigned: bool | None = None,
    customer: Email | None = None,
    order_id: Id | None = None,
    tag: Tag | None = None,
    breached: Literal["first_response", "resolution", "either"] | None = None,
    since: Day | None = None,
    until: Day | None = None,
    sort: Literal["newest", "oldest", "due"] = "newest",
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Ticket]:
    """List tickets. `since` and `until` are days of creation, both included.

    Args:
        query: Words that must all occur in the subject, the first message or the customer's name.
        status: A pending ticket waits for the customer. Unsolved means open or pending.
        breached: Only those that missed this SLA target, or are past it now. Merged tickets never count.
    """
    require_staff(ctx)
    found = (
        tickets.where(UNSOLVED if status == "unsolved" else "true")
        .matching(query)
        .where_given("status = ?", None if status == "unsolved" else status)
        .where_given("queue = ?", queue)
        .where_given("priority = ?", priority)
        .where_given("assignee = ?", assignee)
        .where_given("(assignee IS NULL) = ?", unassigned)
        .where_given("customer = ?", customer)
        .where_given("order_id = ?", order_id)
        .where_given("? IN (SELECT value FROM json_each(tags))", tag)
        .within_days("created_at", since, until, ctx.language.zone)
    )
    if breached:
        found = found.where_given(BREACHES.get(breached, " OR ".join(BREACHES.values())), ctx.now)
    return ctx.db.page(Ticket, found.order_by(_ORDERS[sort]), page, page_size)


@app.tool()
def get_ticket(ctx: Context, ticket_id: Id) -> WholeTicket:
    """Get a ticket with its SLA times and its whole conversation. `description` is the first message."""
    require_staff(ctx)
    ticket, itself = ticket_row(ctx, ticket_id), tickets.where("id = ?", ticket_id)
    merged = ctx.db.all(tickets.where("merged_into = ?", ticket_id).order_by("created_at"))
    more = {
        "breached": [name for name, late in BREACHES.items() if ctx.db.first(itself.where(late, ctx.now))],
        "merged_tickets": [row["id"] for row in merged],
        "messages": ctx.db.all(messages.where("ticket_id = ?", ticket_id).order_by("time")),
        "escalations": ctx.db.all(escalations.where("ticket_id = ?", ticket_id).order_by("time")),
        "rating": ctx.db.first(ratings.where("ticket_id = ?", ticket_id)),
    }
    return WholeTicket.model_validate(ticket | more)
