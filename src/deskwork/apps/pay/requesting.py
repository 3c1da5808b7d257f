"""Tools that ask for money, and answer those who ask."""

from typing import Literal

from deskwork.apps import people
from deskwork.apps.pay.ledger import announce, newest_within, other_person, record_payment
from deskwork.apps.pay.tables import app, reminders, requests
from deskwork.apps.pay.views import Payment, Request, RequestStatus
from deskwork.world import Amount, Context, Day, Email, Id, Line, Page, PageNumber, PageSize, Row, ToolError


@app.tool()
def list_requests(
    ctx: Context,
    query: Line | None = None,
    person: Email | None = None,
    direction: Literal["sent", "received"] | None = None,
    status: RequestStatus | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Request]:
    """List requests for money, newest first.

    Args:
        query: Words that must all occur in the note or the people's names.
        person: The other person's address.
        direction: `sent` where you ask for money, `received` where you are asked to pay.
        since: The first day to include.
        until: The last day to include.
    """
    mine = {"sent": "requester = ?", "received": "payer = ?", None: "requester = ? OR payer = ?"}[direction]
    found = (
        requests.where()
        .where_given(mine, ctx.user)
        .where_given("? IN (requester, payer)", person and other_person(ctx, person).email)
        .where_given("status = ?", status)
        .matching(query)
    )
    return ctx.db.page(Request, newest_within(ctx, found, since, until), page, page_size)


@app.tool(writes=True)
def create_request(ctx: Context, payer: Email, amount: Amount, note: Line = "") -> Request:
    """Ask a person to pay you. They are told by mail, and no money moves until they accept."""
    request = record_request(ctx, payer, amount, note)
    announce(ctx, payer, "requested", request)
    return Request.model_validate(request)


@app.tool(writes=True)
def accept_request(ctx: Context, request_id: Id) -> Payment:
    """Pay a pending request in full from your balance. It cannot be called back."""
    payment = settle(ctx, _pending(ctx, request_id, "payer"))
    announce(ctx, payment["payee"], "accepted", payment)
    return Payment.model_validate(payment)


@app.tool(writes=True)
def decline_request(ctx: Context, request_id: Id, reason: Line = "") -> Request:
    """Refuse a pending request that asks you to pay."""
    _pending(ctx, request_id, "payer")
    request = ctx.db.update(
        requests, request_id, status="declined", decline_reason=reason or None, closed_at=ctx.now
    )
    announce(ctx, request["requester"], "declined", request, reason)
    return Request.model_validate(request)


@app.tool(writes=True)
def cancel_request(ctx: Context, request_id: Id) -> Request:
    """Withdraw a pending request of your own."""
    _pending(ctx, request_id, "requester")
    request = ctx.db.update(requests, request_id, status="cancelled", closed_at=ctx.now)
    announce(ctx, request["payer"], "cancelled", request)
    return Request.model_validate(request)


@app.tool(writes=True)
def remind(ctx: Context, request_id: Id, message: Line = "") -> Request:
    """Remind the payer of a pending request of your own, at most once a day."""
    request = _pending(ctx, request_id, "requester")
    if request["reminded_at"] and request["reminded_at"].date() == ctx.today:
        raise ToolError("You have sent a reminder of this request today already. Wait until tomorrow.")
    payer = request["payer"]
    ctx.db.insert(
        reminders, request_id=request_id, requester=ctx.user, payer=payer, message=message, time=ctx.now
    )
    with ctx.side_effect():
        request = ctx.db.update(requests, request_id, reminded_at=ctx.now)
    announce(ctx, payer, "reminded", request, message)
    return Request.model_validate(request)


def record_request(ctx: Context, payer: str, amount: int, note: str) -> Row:
    """Ask on behalf of `ctx.user`, with no notice."""
    names = {
        "requester_name": people.by_email(ctx, ctx.user).name,
        "payer_name": other_person(ctx, payer).name,
    }
    return ctx.db.insert(
        requests, requester=ctx.user, payer=payer, **names, amount=amount, note=note, time=ctx.now
    )


def settle(ctx: Context, request: Row) -> Row:
    """Pay a request as `ctx.user`, with no notice. Returns the payment."""
    payment = record_payment(
        ctx, request["requester"], request["amount"], request["note"], request_id=request["id"]
    )
    with ctx.side_effect():
        ctx.db.update(requests, request["id"], status="paid", closed_at=ctx.now)
    return payment


def _pending(ctx: Context, request_id: int, role: Literal["payer", "requester"]) -> Row:
    request = ctx.db.first(requests.where("id = ? AND ? IN (payer, requester)", request_id, ctx.user))
    if request is None:
        raise ToolError(f"You have no request with id {request_id}. Find it with pay_list_requests.")
    if request["status"] != "pending":
        raise ToolError(f"This request is {request['status']} already.")
    if request[role] != ctx.user:
        raise ToolError(
            "This request is your own: you can cancel it, or remind the payer."
            if role == "payer"
            else "This request asks you to pay: you can accept or decline it."
        )
    return request
