"""Tools for leads: people who have shown interest and are not customers yet."""

from typing import Literal

from deskwork.apps.crm.access import hand_over, readable, record, trimmed, under
from deskwork.apps.crm.customers import create_account, create_contact
from deskwork.apps.crm.tables import accounts, activities, app, contacts, leads
from deskwork.apps.crm.views import Industry, Lead, LeadStatus, Source
from deskwork.apps.people.access import require_department
from deskwork.world import Context, Day, Email, Id, Line, Page, PageNumber, PageSize, Row, Text, ToolError


@app.tool(group="leads")
def list_leads(
    ctx: Context,
    query: Line | None = None,
    status: LeadStatus | None = None,
    owner: Email | None = None,
    source: Source | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Lead]:
    """List leads, newest first. `since` and `until` are days of creation, both included.

    Args:
        query: Words that must all occur in the name, company, address, city or notes.
    """
    found = (
        readable(ctx, leads)
        .where_given("status = ?", status)
        .where_given("owner = ?", owner)
        .where_given("source = ?", source)
        .within_days("created_at", since, until, ctx.language.zone)
    )
    found = found.containing(query, "name", "company", "email", "city", "notes")
    return ctx.db.page(Lead, found.order_by("created_at DESC"), page, page_size)


@app.tool(writes=True, group="leads")
def create_lead(
    ctx: Context,
    name: Line,
    company: Line,
    email: Email | None = None,
    phone: Line = "",
    industry: Industry = "other",
    city: Line = "",
    source: Source = "other",
    notes: Text = "",
    owner: Email | None = None,
) -> Lead:
    """Add a lead. For sales and marketing.

    Args:
        owner: Someone in sales, who is told by mail. By default, nobody.
    """
    require_department(ctx, "add leads", "sales", "marketing")
    person = trimmed(name=name, company=company, email=email or "", phone=phone, city=city, notes=notes)
    hand_over(ctx, {"owner": None}, owner, person["company"])
    more = {"industry": industry, "source": source, "owner": owner, "status": "new"}
    return Lead(**ctx.db.insert(leads, **person, **more, created_at=ctx.now))


@app.tool(writes=True, group="leads")
def update_lead(
    ctx: Context,
    lead_id: Id,
    status: Literal["new", "contacted", "qualified", "disqualified"] | None = None,
    owner: Email | None = None,
    name: Line | None = None,
    company: Line | None = None,
    email: Email | None = None,
    phone: Line | None = None,
    industry: Industry | None = None,
    city: Line | None = None,
    source: Source | None = None,
    notes: Text | None = None,
) -> Lead:
    """Change, qualify or assign a lead that is not converted. For sales and marketing.

    Args:
        owner: Once a lead has one, only they or the head of sales may change it.
    """
    require_department(ctx, "change leads", "sales", "marketing")
    lead = _unconverted(ctx, lead_id)
    hand_over(ctx, lead, owner, lead["company"])
    person = trimmed(name=name, company=company, email=email, phone=phone, city=city, notes=notes)
    more = trimmed(status=status, owner=owner, industry=industry, source=source)
    return Lead(**ctx.db.update(leads, lead_id, **person, **more))


@app.tool(writes=True, group="leads")
def convert_lead(ctx: Context, lead_id: Id, account_id: Id | None = None) -> Lead:
    """Turn a lead into a contact at an account, with its activities. For sales. It cannot be undone.

    A contact there with the lead's address is reused. No deal is made: use crm_create_deal.

    Args:
        account_id: The firm's account, if it has one. Otherwise one is made, for the lead's owner or you.
    """
    require_department(ctx, "convert leads", "sales")
    lead = _unconverted(ctx, lead_id)
    if lead["status"] == "disqualified":
        raise ToolError("This lead is disqualified. Change its status first with crm_update_lead.")
    with ctx.side_effect():
        if account_id is None:
            account_id = create_account(
                ctx, lead["company"], lead["industry"], lead["city"], owner=lead["owner"]
            ).id
        account = record(ctx, accounts, account_id)
        same = readable(ctx, contacts).where(
            "account_id = ? AND email = ?", account_id, lead["email"] or None
        )
        contact = ctx.db.first(same) or vars(
            create_contact(ctx, account_id, lead["name"], email=lead["email"], phone=lead["phone"])
        )
        for activity in ctx.db.all(activities.where("lead_id = ?", lead_id)):
            ctx.db.update(activities, activity["id"], **under(account), contact_id=contact["id"])
        ctx.db.update(leads, lead_id, account_id=account_id, contact_id=contact["id"])
    return Lead(**ctx.db.update(leads, lead_id, status="converted"))


def _unconverted(ctx: Context, lead_id: int) -> Row:
    lead = record(ctx, leads, lead_id)
    if lead["status"] == "converted":
        raise ToolError(f"This lead is converted already. Its account is {lead['account_id']}.")
    return lead
