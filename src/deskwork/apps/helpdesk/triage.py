"""Tools for opening, sorting and passing on tickets."""

from deskwork.apps import people
from deskwork.apps.helpdesk.desk import (
    Body,
    Tags,
    Title,
    announce,
    priority_columns,
    receive_ticket,
    require_own_order,
    tag_list,
    workable_ticket,
    write_on,
)
from deskwork.apps.helpdesk.reading import get_ticket
from deskwork.apps.helpdesk.service_levels import head_of_support
from deskwork.apps.helpdesk.tables import app, escalations, messages, tickets
from deskwork.apps.helpdesk.views import Priority, QueueKey, Status, Ticket, WholeTicket
from deskwork.apps.people.access import require_staff
from deskwork.world import Context, Email, Id, ToolError, given


@app.tool(writes=True, group="tickets")
def create_ticket(
    ctx: Context,
    customer: Email,
    subject: Title,
    description: Body,
    queue: QueueKey = "orders",
    priority: Priority = "normal",
    order_id: Id | None = None,
    tags: Tags | None = None,
) -> Ticket:
    """Open a ticket for one of the store's customers, who is not told until you reply. For all staff."""
    require_staff(ctx)
    ticket = receive_ticket(
        ctx,
        customer,
        subject,
        description,
        queue=queue,
        priority=priority,
        order_id=order_id,
        tags=tags or (),
        channel="phone",
    )
    return Ticket.model_validate(ticket)


@app.tool(writes=True, group="tickets")
def update_ticket(
    ctx: Context,
    ticket_id: Id,
    status: Status | None = None,
    priority: Priority | None = None,
    queue: QueueKey | None = None,
    subject: Title | None = None,
    order_id: Id | None = None,
    add_tags: Tags | None = None,
    remove_tags: Tags | None = None,
) -> Ticket:
    """Change a ticket, without telling the customer. For support, and for whoever it was escalated to.

    Args:
        status: A solved ticket can be opened again. Only a solved one can be closed, which is final.
        priority: Its SLA times follow, still counted from its creation.
    """
    ticket = workable_ticket(ctx, ticket_id)
    require_own_order(ctx, ticket["customer"], order_id)
    changes = given(status=status, queue=queue, subject=subject, order_id=order_id)
    if status == "closed" and ticket["status"] != "solved":
        raise ToolError("Only a solved ticket can be closed. Solve it first.")
    if status:
        changes["solved_at"] = None if status in ("open", "pending") else ticket["solved_at"] or ctx.now
    if priority:
        changes |= priority_columns(ctx, ticket, priority)
    if add_tags or remove_tags:
        changes["tags"] = tag_list({*ticket["tags"], *(add_tags or ())}.difference(remove_tags or ()))
    return Ticket.model_validate(ctx.db.update(tickets, ticket_id, **changes))


@app.tool(writes=True, group="tickets")
def assign_ticket(ctx: Context, ticket_id: Id, assignee: Email | None = None) -> Ticket:
    """Give a ticket to someone in support, who is told. With no `assignee`, it goes back to its queue."""
    ticket = workable_ticket(ctx, ticket_id)
    if assignee and people.by_email(ctx, assignee).department != "support":
        raise ToolError(f"{assignee} is not in support. To bring them in, use helpdesk_escalate_ticket.")
    if assignee and assignee not in (ctx.user, ticket["assignee"]):
        announce(ctx, assignee, "assigned", ticket, ticket["description"])
    return Ticket.model_validate(ctx.db.update(tickets, ticket_id, assignee=assignee))


@app.tool(writes=True, group="tickets")
def escalate_ticket(ctx: Context, ticket_id: Id, reason: Body, to: Email | None = None) -> WholeTicket:
    """Escalate an unsolved ticket to a colleague in any department, who is told and may then work on it.

    It keeps its assignee, and a low or normal priority becomes high.

    Args:
        to: By default, the head of support.
    """
    ticket, to = workable_ticket(ctx, ticket_id), to or head_of_support(ctx)
    if ticket["status"] == "solved":
        raise ToolError("This ticket is solved. Open it again with helpdesk_update_ticket first.")
    if people.by_email(ctx, to).department is None or to == ctx.user:
        raise ToolError("Give another member of the company's staff in `to`.")
    if to == ticket["escalated_to"]:
        raise ToolError(f"This ticket is escalated to {to} already. Add to it with helpdesk_add_note.")
    passing = {"escalated_to": to, "escalated_by": ctx.user}
    ctx.db.insert(escalations, ticket_id=ticket_id, **passing, reason=reason, time=ctx.now)
    raised = priority_columns(ctx, ticket, "urgent" if ticket["priority"] == "urgent" else "high")
    with ctx.side_effect():
        ctx.db.update(tickets, ticket_id, escalated_to=to, **raised)
    announce(ctx, to, "escalated", ticket, reason)
    return get_ticket(ctx, ticket_id)


@app.tool(writes=True, group="tickets")
def merge_tickets(ctx: Context, ticket_id: Id, into_ticket_id: Id) -> WholeTicket:
    """Close a ticket for good as a duplicate of another from the same customer. For support.

    The other ticket gets a copy of its conversation and its tags, and keeps its own status and priority.
    """
    source, target = workable_ticket(ctx, ticket_id), workable_ticket(ctx, into_ticket_id)
    if ticket_id == into_ticket_id or source["customer"] != target["customer"]:
        raise ToolError("Only two different tickets from the same customer can be merged.")
    ctx.db.update(tickets, ticket_id, status="closed", merged_into=into_ticket_id)
    with ctx.side_effect():
        write_on(ctx.at(source["created_at"]), target, "customer", source["customer"], source["description"])
        for row in ctx.db.all(messages.where("ticket_id = ?", ticket_id)):
            write_on(ctx.at(row["time"]), target, row["kind"], row["author"], row["body"])
        ctx.db.update(tickets, into_ticket_id, tags=tag_list([*source["tags"], *target["tags"]]))
    return get_ticket(ctx, into_ticket_id)
