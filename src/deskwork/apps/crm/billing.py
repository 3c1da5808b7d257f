"""Tools for invoices and the payments recorded against them."""

from datetime import date, timedelta
from typing import Literal

from deskwork.apps.crm.access import key_of, readable, record, trimmed, under
from deskwork.apps.crm.tables import accounts, app, deals, invoices, payments
from deskwork.apps.crm.views import Invoice, Payment
from deskwork.apps.people.access import require_department
from deskwork.world import Amount, Context, Day, Id, Line, Page, PageNumber, PageSize, Row, ToolError

_ORDERS = {"newest": "issued_on DESC, rowid DESC", "due": "due_on", "most_owed": "amount - paid DESC"}


@app.tool(group="billing")
def list_invoices(
    ctx: Context,
    query: Line | None = None,
    account_id: Id | None = None,
    deal_id: Id | None = None,
    status: Literal["open", "overdue", "paid", "void"] | None = None,
    since: Day | None = None,
    until: Day | None = None,
    sort: Literal["newest", "due", "most_owed"] = "newest",
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Invoice]:
    """List invoices. `since` and `until` are days of issue, both included.

    Args:
        query: Words that must all occur in the number, description or account's name.
        status: An invoice is `open` until it is paid in full. `overdue` is open and due before today.
    """
    found = (
        readable(ctx, invoices)
        .where_given("account_id = ?", key_of(ctx, accounts, account_id))
        .where_given("deal_id = ?", key_of(ctx, deals, deal_id))
        .where_given("status = ?", "open" if status == "overdue" else status)
        .where_given("due_on < ?", ctx.today if status == "overdue" else None)
        .where_given("issued_on >= ?", since)
        .where_given("issued_on <= ?", until)
    )
    found = found.containing(query, "number", "description", "account")
    return ctx.db.page(Invoice, found.order_by(_ORDERS[sort]), page, page_size)


@app.tool(writes=True, group="billing")
def create_invoice(
    ctx: Context,
    account_id: Id,
    description: Line,
    amount: Amount,
    deal_id: Id | None = None,
    issued_on: Day | None = None,
    due_on: Day | None = None,
) -> Invoice:
    """Issue an invoice and give it a number. For finance. It is not sent to the customer.

    Args:
        amount: The total to pay, with tax.
        deal_id: A won deal of this account.
        issued_on: By default, today.
        due_on: By default, after the account's payment days.
    """
    require_department(ctx, "issue invoices", "finance")
    account, issued_on = record(ctx, accounts, account_id), issued_on or ctx.today
    if deal_id is not None:
        deal = record(ctx, deals, deal_id)
        if (deal["account_id"], deal["stage"]) != (account_id, "won"):
            raise ToolError("`deal_id` must be a won deal of this account. Find it with crm_list_deals.")
    if issued_on > ctx.today:
        raise ToolError("`issued_on` cannot be later than today.")
    earlier = ctx.db.value("SELECT count(*) FROM crm_invoices WHERE issued_on = ?", issued_on)
    invoice = ctx.db.insert(
        invoices,
        number=invoice_number(issued_on, earlier + 1),
        **under(account),
        **trimmed(deal_id=deal_id, description=description, amount=amount),
        paid=0,
        issued_on=issued_on,
        due_on=due_on or issued_on + timedelta(account["payment_days"]),
        status="open",
    )
    return _checked(invoice)


@app.tool(writes=True, group="billing")
def set_due_date(ctx: Context, invoice_id: Id, due_on: Day) -> Invoice:
    """Move an open invoice's due date, as when a delay is agreed. For finance."""
    _open_invoice(ctx, invoice_id)
    return _checked(ctx.db.update(invoices, invoice_id, due_on=due_on))


@app.tool(writes=True, group="billing")
def void_invoice(ctx: Context, invoice_id: Id, reason: Line = "") -> Invoice:
    """Cancel an invoice on which nothing is paid. For finance. It cannot be undone."""
    if _open_invoice(ctx, invoice_id)["paid"]:
        raise ToolError("Part of this invoice is paid. If that is a mistake, use crm_reverse_payment first.")
    return Invoice(**ctx.db.update(invoices, invoice_id, status="void", void_reason=reason or None))


@app.tool(group="billing")
def list_payments(
    ctx: Context,
    query: Line | None = None,
    invoice_id: Id | None = None,
    account_id: Id | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Payment]:
    """List the payments recorded against invoices, latest first, without reversed ones.

    `since` and `until` are days of payment, both included.

    Args:
        query: Words that must all occur in the reference, the invoice's number or the account's name.
    """
    found = (
        readable(ctx, payments)
        .where("NOT is_reversed")
        .where_given("invoice_id = ?", key_of(ctx, invoices, invoice_id))
        .where_given("account_id = ?", key_of(ctx, accounts, account_id))
        .where_given("paid_on >= ?", since)
        .where_given("paid_on <= ?", until)
    )
    found = found.containing(query, "reference", "invoice", "account")
    return ctx.db.page(Payment, found.order_by("paid_on DESC, rowid DESC"), page, page_size)


@app.tool(writes=True, group="billing")
def record_payment(
    ctx: Context, invoice_id: Id, amount: Amount, paid_on: Day, reference: Line = ""
) -> Payment:
    """Record money received for an open invoice, at most what is still owed. For finance.

    A transfer that pays several invoices is recorded against each with its part.

    Args:
        reference: The bank's reference for the transfer.
    """
    invoice = _open_invoice(ctx, invoice_id)
    if amount > (owed := invoice["amount"] - invoice["paid"]):
        raise ToolError(
            f"Only {owed / 100:.2f} is still owed on {invoice['number']}. Record no more than that."
        )
    if not invoice["issued_on"] <= paid_on <= ctx.today:
        raise ToolError(f"`paid_on` must be from the day of issue, {invoice['issued_on']}, to today.")
    _add_to_paid(ctx, invoice, amount)
    links = {"invoice_id": invoice_id, "invoice": invoice["number"], "recorded_by": ctx.user}
    details = trimmed(amount=amount, paid_on=paid_on, reference=reference)
    account = ctx.db.get(accounts, invoice["account_id"])
    return Payment(**ctx.db.insert(payments, **links, **under(account), **details))


@app.tool(writes=True, group="billing")
def reverse_payment(ctx: Context, payment_id: Id) -> Invoice:
    """Strike out a payment that was recorded by mistake, so that it is owed again. For finance."""
    require_department(ctx, "reverse payments", "finance")
    payment = record(ctx, payments, payment_id)
    if payment["is_reversed"]:
        raise ToolError("This payment is reversed already.")
    ctx.db.update(payments, payment_id, is_reversed=True)
    return Invoice(**_add_to_paid(ctx, ctx.db.get(invoices, payment["invoice_id"]), -payment["amount"]))


def invoice_number(day: date, serial: int) -> str:
    """Counted within the day, so that one planted in the past does not stand out."""
    return f"INV-{day:%y%m%d}{serial:02}"


def _open_invoice(ctx: Context, invoice_id: int) -> Row:
    require_department(ctx, "change invoices and record payments", "finance")
    invoice = record(ctx, invoices, invoice_id)
    if invoice["status"] != "open":
        raise ToolError(f"The invoice {invoice['number']} is {invoice['status']} already.")
    return invoice


def _add_to_paid(ctx: Context, invoice: Row, amount: int) -> Row:
    paid = invoice["paid"] + amount
    with ctx.side_effect():
        return ctx.db.update(
            invoices, invoice["id"], paid=paid, status="open" if paid < invoice["amount"] else "paid"
        )


def _checked(invoice: Row) -> Invoice:
    if invoice["due_on"] < invoice["issued_on"]:
        raise ToolError(f"`due_on` cannot be before the day of issue, {invoice['issued_on']}.")
    return Invoice(**invoice)
