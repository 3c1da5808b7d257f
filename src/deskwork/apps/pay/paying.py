"""Tools for the balance and payments."""

from typing import Literal

from deskwork.apps.pay.ledger import announce, balance_of, newest_within, other_person, record_payment
from deskwork.apps.pay.tables import app, payments
from deskwork.apps.pay.views import Balance, Payment
from deskwork.world import Amount, Context, Day, Email, Id, Line, Page, PageNumber, PageSize, ToolError


@app.tool()
def get_balance(ctx: Context) -> Balance:
    """Get the money in your wallet."""
    return Balance(balance=balance_of(ctx, ctx.user), currency=ctx.language.currency)


@app.tool()
def list_payments(
    ctx: Context,
    query: Line | None = None,
    person: Email | None = None,
    direction: Literal["sent", "received"] | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Payment]:
    """List the payments that you sent or received, newest first.

    A refund has the original's id in `refund_of`, and the original has the sum sent back in `refunded`.

    Args:
        query: Words that must all occur in the note or the people's names.
        person: The other person's address.
        since: The first day to include.
        until: The last day to include.
    """
    mine = {"sent": "payer = ?", "received": "payee = ?", None: "payer = ? OR payee = ?"}[direction]
    found = (
        payments.where()
        .where_given(mine, ctx.user)
        .where_given("? IN (payer, payee)", person and other_person(ctx, person).email)
        .matching(query)
    )
    return ctx.db.page(Payment, newest_within(ctx, found, since, until), page, page_size)


@app.tool(writes=True)
def send(ctx: Context, to: Email, amount: Amount, note: Line = "") -> Payment:
    """Send money from your balance to a person. It cannot be called back.

    This settles no request: to pay one, use pay_accept_request.
    """
    payment = record_payment(ctx, to, amount, note)
    announce(ctx, to, "sent", payment)
    return Payment.model_validate(payment)


@app.tool(writes=True)
def refund(ctx: Context, payment_id: Id, amount: Amount | None = None, note: Line = "") -> Payment:
    """Send back a payment that you received, or part of it, from your balance.

    Args:
        amount: By default, all that has not been refunded yet.
    """
    original = ctx.db.first(payments.where("id = ? AND payee = ?", payment_id, ctx.user))
    if original is None:
        raise ToolError(f"You received no payment with id {payment_id}. Find it with pay_list_payments.")
    if original["refund_of"]:
        raise ToolError("This payment is itself a refund. To pay again, use pay_send.")
    left = original["amount"] - original["refunded"]
    if not left:
        raise ToolError("This payment has been refunded in full already.")
    amount = amount or left
    if amount > left:
        raise ToolError(f"At most {left / 100:.2f} of this payment can still be refunded.")
    payment = record_payment(ctx, original["payer"], amount, note, refund_of=payment_id)
    with ctx.side_effect():
        ctx.db.update(payments, payment_id, refunded=original["refunded"] + amount)
    announce(ctx, original["payer"], "refunded", payment)
    return Payment.model_validate(payment)
