"""Tools for accounts and the people who work there."""

from typing import Annotated

from pydantic import Field

from deskwork.apps import people
from deskwork.apps.crm.access import hand_over, key_of, readable, record, salesperson, trimmed, under
from deskwork.apps.crm.activity import last_activity
from deskwork.apps.crm.tables import UNDER_ACCOUNT, accounts, app, contacts
from deskwork.apps.crm.views import Account, Contact, Industry, WholeAccount
from deskwork.apps.people.access import require_department
from deskwork.world import Context, Email, Id, Line, Page, PageNumber, PageSize, ToolError

PaymentDays = Annotated[int, Field(ge=0, le=365, description="Days from an invoice's issue to its due date.")]

_TOTALS = """
    WITH theirs AS (SELECT stage, amount FROM crm_deals WHERE account_id = ?1)
    SELECT (SELECT count(*) FROM theirs WHERE stage NOT IN ('won', 'lost')) AS open_deals,
        (SELECT coalesce(sum(amount), 0) FROM theirs WHERE stage = 'won') AS won_amount,
        coalesce(sum(amount - paid), 0) AS unpaid_amount,
        coalesce(sum(amount - paid) FILTER (WHERE due_on < ?2), 0) AS overdue_amount
    FROM crm_invoices WHERE account_id = ?1 AND status = 'open'
"""


@app.tool()
def list_accounts(
    ctx: Context,
    query: Line | None = None,
    owner: Email | None = None,
    industry: Industry | None = None,
    on_hold: bool | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Account]:
    """List the firms that the company sells to, newest first.

    Args:
        query: Words that must all occur in the name, city, website or tax number.
    """
    found = (
        readable(ctx, accounts)
        .where_given("owner = ?", owner)
        .where_given("industry = ?", industry)
        .where_given("on_hold = ?", on_hold)
        .matching(query)
    )
    return ctx.db.page(Account, found.order_by("created_at DESC"), page, page_size)


@app.tool()
def get_account(ctx: Context, account_id: Id) -> WholeAccount:
    """Get an account with its contacts, payment terms, and the totals of its deals and unpaid invoices."""
    staff = readable(ctx, contacts).where("account_id = ?", account_id).order_by("created_at")
    account = record(ctx, accounts, account_id)
    more = {
        "owner_name": people.by_email(ctx, account["owner"]).name,
        "contacts": ctx.db.all(staff),
        "last_activity_on": last_activity(ctx, account_id),
    }
    return WholeAccount.model_validate(account | more | ctx.db.all(_TOTALS, account_id, ctx.today)[0])


@app.tool(writes=True, group="accounts")
def create_account(
    ctx: Context,
    name: Line,
    industry: Industry = "other",
    city: Line = "",
    website: Line = "",
    tax_number: Line = "",
    payment_days: PaymentDays = 30,
    owner: Email | None = None,
) -> WholeAccount:
    """Add a firm as an account. For sales and finance. Nothing checks whether it is there already.

    Args:
        owner: Someone in sales. By default, you.
    """
    require_department(ctx, "add accounts", "sales", "finance")
    details = trimmed(name=name, industry=industry, city=city, website=website, tax_number=tax_number)
    terms = {"payment_days": payment_days, "owner": salesperson(ctx, owner or ctx.user)}
    return get_account(ctx, ctx.db.insert(accounts, **details, **terms, created_at=ctx.now)["id"])


@app.tool(writes=True)
def update_account(
    ctx: Context,
    account_id: Id,
    name: Line | None = None,
    industry: Industry | None = None,
    city: Line | None = None,
    website: Line | None = None,
    tax_number: Line | None = None,
    payment_days: PaymentDays | None = None,
    on_hold: bool | None = None,
    owner: Email | None = None,
) -> WholeAccount:
    """Change or reassign an account. For sales and finance.

    Args:
        on_hold: A credit hold, which only finance sets or lifts. No deal can be won during it.
        owner: Only the present owner or the head of sales may change it. Deals and follow-ups keep theirs.
    """
    require_department(ctx, "change accounts", "sales", "finance")
    account = record(ctx, accounts, account_id)
    if on_hold not in (None, account["on_hold"]):
        require_department(ctx, "set or lift a credit hold", "finance")
    hand_over(ctx, account, owner, account["name"])
    details = trimmed(name=name, industry=industry, city=city, website=website, tax_number=tax_number)
    terms = trimmed(payment_days=payment_days, on_hold=on_hold, owner=owner)
    ctx.db.update(accounts, account_id, **details, **terms)
    with ctx.side_effect():
        for table in UNDER_ACCOUNT if name else ():
            ctx.db.all(
                f"UPDATE {table.name} SET account = ? WHERE account_id = ?", details["name"], account_id
            )
    return get_account(ctx, account_id)


@app.tool(group="accounts")
def list_contacts(
    ctx: Context,
    query: Line | None = None,
    account_id: Id | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Contact]:
    """List the people at the accounts, newest first, with those who have left.

    Args:
        query: Words that must all occur in the name, title, address, phone or account's name.
    """
    found = readable(ctx, contacts).where_given("account_id = ?", key_of(ctx, accounts, account_id))
    return ctx.db.page(Contact, found.matching(query).order_by("created_at DESC"), page, page_size)


@app.tool(writes=True, group="accounts")
def create_contact(
    ctx: Context,
    account_id: Id,
    name: Line,
    title: Line = "",
    email: Email | None = None,
    phone: Line = "",
    gets_invoices: bool = False,
) -> Contact:
    """Add a person to an account. For sales and finance. Nothing checks whether they are there already.

    Args:
        gets_invoices: Whether invoices and reminders should go to them.
    """
    require_department(ctx, "add contacts", "sales", "finance")
    details = trimmed(name=name, title=title, email=email or "", phone=phone, gets_invoices=gets_invoices)
    account = record(ctx, accounts, account_id)
    return Contact(**ctx.db.insert(contacts, **under(account), **details, created_at=ctx.now))


@app.tool(writes=True, group="accounts")
def update_contact(
    ctx: Context,
    contact_id: Id,
    name: Line | None = None,
    title: Line | None = None,
    email: Email | None = None,
    phone: Line | None = None,
    gets_invoices: bool | None = None,
    has_left: bool | None = None,
    account_id: Id | None = None,
) -> Contact:
    """Change a contact, or mark that they have left their firm. For sales and finance.

    Args:
        account_id: Moves a contact who was filed under the wrong account, and is on no deal.
    """
    require_department(ctx, "change contacts", "sales", "finance")
    contact = record(ctx, contacts, contact_id)
    changes = trimmed(
        name=name, title=title, email=email, phone=phone, gets_invoices=gets_invoices, has_left=has_left
    )
    if account_id is not None:
        changes |= under(record(ctx, accounts, account_id))
        deal_id = ctx.db.value("SELECT id FROM crm_deals WHERE contact_id = ?", contact_id)
        if deal_id and account_id != contact["account_id"]:
            raise ToolError(
                f"They are the contact of the deal {deal_id}, and stay with its account."
                " If they changed firms, set `has_left` and use crm_create_contact."
            )
    return Contact(**ctx.db.update(contacts, contact_id, **changes))
