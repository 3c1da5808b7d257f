"""Tools for writing on tickets, and for the canned replies that help."""

import re

from deskwork.apps import people
from deskwork.apps.helpdesk.desk import Body, Title, announce, live_ticket, workable_ticket, write_on
from deskwork.apps.helpdesk.tables import app, canned_replies, tickets
from deskwork.apps.helpdesk.views import CannedReply, Message
from deskwork.apps.people.access import require_department, require_staff
from deskwork.language.folding import fold
from deskwork.world import Context, Id, Page, PageNumber, PageSize, Row, ToolError, given

BLANKS = ("customer", "agent", "ticket", "order", "tracking")
_BLANK = re.compile(r"\{\{\s*(\w+)\s*\}\}")


@app.tool(writes=True, group="tickets")
def reply(
    ctx: Context, ticket_id: Id, body: Body | None = None, canned_reply_id: Id | None = None
) -> Message:
    """Reply to the customer, by mail and on the ticket. For support, and for whoever it was escalated to.

    The ticket's status and assignee stay as they are.

    Args:
        canned_reply_id: Send this canned reply, with its blanks filled in, in place of a `body`.
    """
    ticket = workable_ticket(ctx, ticket_id)
    if body is None and canned_reply_id is not None:
        text = _canned(ctx, canned_reply_id)["body"]
    elif body is not None and canned_reply_id is None:
        text = body
    else:
        raise ToolError("Give either `body` or `canned_reply_id`.")
    message = write_on(ctx, ticket, "reply", ctx.user, _filled_in(ctx, ticket, text))
    with ctx.side_effect():
        ctx.db.update(tickets, ticket_id, first_response_at=ticket["first_response_at"] or ctx.now)
    announce(ctx, ticket["customer"], "reply", ticket, message["body"])
    return Message.model_validate(message)


@app.tool(writes=True, group="tickets")
def add_note(ctx: Context, ticket_id: Id, body: Body) -> Message:
    """Add an internal note, which the customer never sees and the SLA does not count. For all staff."""
    require_staff(ctx)
    return Message.model_validate(write_on(ctx, live_ticket(ctx, ticket_id), "note", ctx.user, body))


@app.tool()
def list_canned_replies(ctx: Context, page: PageNumber = 1, page_size: PageSize = 20) -> Page[CannedReply]:
    """List the support team's canned replies."""
    require_staff(ctx)
    return ctx.db.page(CannedReply, canned_replies.where(), page, page_size)


@app.tool(writes=True, group="management")
def create_canned_reply(ctx: Context, title: Title, body: Body) -> CannedReply:
    """Add a canned reply for the whole team. For support.

    Args:
        body: It may hold the blanks {{customer}}, {{agent}}, {{ticket}}, {{order}} and {{tracking}}.
    """
    require_department(ctx, "change canned replies", "support")
    return _checked(ctx, ctx.db.insert(canned_replies, title=title, body=body))


@app.tool(writes=True, group="management")
def update_canned_reply(
    ctx: Context, canned_reply_id: Id, title: Title | None = None, body: Body | None = None
) -> CannedReply:
    """Change a canned reply. For support."""
    require_department(ctx, "change canned replies", "support")
    _canned(ctx, canned_reply_id)
    return _checked(ctx, ctx.db.update(canned_replies, canned_reply_id, **given(title=title, body=body)))


@app.tool(writes=True, group="management")
def delete_canned_reply(ctx: Context, canned_reply_id: Id) -> str:
    """Delete a canned reply. For support."""
    require_department(ctx, "change canned replies", "support")
    title = _canned(ctx, canned_reply_id)["title"]
    ctx.db.delete(canned_replies, canned_reply_id)
    return f"Deleted the canned reply {title!r}."


def _canned(ctx: Context, canned_reply_id: int) -> Row:
    return ctx.db.get(canned_replies, canned_reply_id, find_with="helpdesk_list_canned_replies")


def _checked(ctx: Context, canned: Row) -> CannedReply:
    _blanks_in(canned["body"])
    for other in ctx.db.all(canned_replies.where("id != ?", canned["id"])):
        if fold(other["title"]) == fold(canned["title"]):
            raise ToolError(f"The canned reply {other['id']} has this title already. Choose another.")
    return CannedReply.model_validate(canned)


def _blanks_in(text: str) -> list[str]:
    found = _BLANK.findall(text)
    if unknown := [name for name in found if name not in BLANKS]:
        raise ToolError(f"There is no blank {unknown[0]!r}. There are: {', '.join(BLANKS)}.")
    return found


def _filled_in(ctx: Context, ticket: Row, text: str) -> str:
    """A canned reply that was pasted as a body comes out the same as one sent by its id."""
    values = {
        "customer": ticket["customer_name"],
        "agent": people.by_email(ctx, ctx.user).name,
        "ticket": ticket["id"],
        "order": ticket["order_id"],
        "tracking": ctx.db.value(
            "SELECT tracking FROM store_shipments WHERE order_id = ?", ticket["order_id"]
        ),
    }
    for name in _blanks_in(text):
        if values[name] is None:
            raise ToolError(f"This ticket has no {name} to fill in. Write a `body` without that blank.")
    return _BLANK.sub(lambda blank: str(values[blank[1]]), text)
