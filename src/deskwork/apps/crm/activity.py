"""Tools for what was said and done with customers, and what is to be followed up."""

from datetime import date

from deskwork.apps import people
from deskwork.apps.crm.access import announce, key_of, readable, record, trimmed, under
from deskwork.apps.crm.tables import accounts, activities, app, contacts, deals, leads
from deskwork.apps.crm.views import Activity, ActivityKind
from deskwork.apps.people.access import require_staff
from deskwork.world import Context, Day, Email, Id, Line, Page, PageNumber, PageSize, Row, Text, ToolError


@app.tool()
def list_activities(
    ctx: Context,
    query: Line | None = None,
    account_id: Id | None = None,
    deal_id: Id | None = None,
    lead_id: Id | None = None,
    owner: Email | None = None,
    kind: ActivityKind | None = None,
    is_done: bool | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Activity]:
    """List logged calls, meetings, e-mails, notes and follow-ups, latest day first.

    `since` and `until` are both included. A follow-up's day is when it is due.

    Args:
        query: Words that must all occur in the text.
        account_id: Includes those of its deals and contacts.
        is_done: Only a follow-up can be not done.
    """
    found = (
        readable(ctx, activities)
        .where_given("account_id = ?", key_of(ctx, accounts, account_id))
        .where_given("deal_id = ?", key_of(ctx, deals, deal_id))
        .where_given("lead_id = ?", key_of(ctx, leads, lead_id))
        .where_given("owner = ?", owner)
        .where_given("kind = ?", kind)
        .where_given("is_done = ?", is_done)
        .where_given("day >= ?", since)
        .where_given("day <= ?", until)
    )
    found = found.containing(query, "text").order_by("day DESC, created_at DESC")
    return ctx.db.page(Activity, found, page, page_size)


@app.tool(writes=True)
def log_activity(
    ctx: Context,
    kind: ActivityKind,
    text: Text,
    account_id: Id | None = None,
    deal_id: Id | None = None,
    contact_id: Id | None = None,
    lead_id: Id | None = None,
    day: Day | None = None,
    owner: Email | None = None,
) -> Activity:
    """Log what took place, or plan a follow-up, on an account, deal, contact or lead. No customer is told.

    Args:
        day: When it took place, or when a follow-up is due. By default, today.
        owner: Who did it or is to do it. By default, you. Anyone else is told by mail.
    """
    require_staff(ctx)
    activity = ctx.db.insert(
        activities,
        **_subject(ctx, account_id, deal_id, contact_id, lead_id),
        **trimmed(kind=kind, text=text, day=day or ctx.today, owner=_colleague(ctx, owner or ctx.user)),
        is_done=kind != "follow_up",
        created_by=ctx.user,
        created_at=ctx.now,
    )
    _tell_owner(ctx, activity)
    return _checked(ctx, activity)


@app.tool(writes=True)
def update_activity(
    ctx: Context,
    activity_id: Id,
    is_done: bool | None = None,
    day: Day | None = None,
    text: Text | None = None,
    owner: Email | None = None,
) -> Activity:
    """Complete, postpone or reassign a follow-up, or correct an activity.

    For its owner, whoever logged it, and the head of sales.
    """
    require_staff(ctx)
    before = record(ctx, activities, activity_id)
    head = ctx.db.get(people.departments, "sales")["head"]
    if ctx.user not in (before["owner"], before["created_by"], head):
        raise ToolError(f"This activity is not yours. Ask {before['owner']} or the head of sales.")
    changes = trimmed(is_done=is_done, day=day, text=text, owner=owner and _colleague(ctx, owner))
    activity = ctx.db.update(activities, activity_id, **changes)
    if activity["owner"] != before["owner"]:
        _tell_owner(ctx, activity)
    return _checked(ctx, activity)


def last_activity(ctx: Context, account_id: int, deal_id: int | None = None) -> date | None:
    """Follow-ups are plans, and do not count."""
    past = activities.where("account_id = ? AND kind != 'follow_up'", account_id)
    latest = ctx.db.first(past.where_given("deal_id = ?", deal_id).order_by("day DESC"))
    return latest["day"] if latest else None


def _subject(
    ctx: Context, account_id: int | None, deal_id: int | None, contact_id: int | None, lead_id: int | None
) -> Row:
    """What an activity is about. A deal, a contact or a converted lead implies the account."""
    links = ((deals, deal_id), (contacts, contact_id), (leads, lead_id))
    implied = {record(ctx, table, key)["account_id"] for table, key in links if key is not None}
    implied |= set() if account_id is None else {account_id}
    if len(implied) != 1:
        raise ToolError(
            "Give `account_id`, `deal_id`, `contact_id` or `lead_id`. Several must be of one account."
        )
    key = implied.pop()
    account = {} if key is None else under(record(ctx, accounts, key))
    return account | {"deal_id": deal_id, "contact_id": contact_id, "lead_id": lead_id}


def _colleague(ctx: Context, email: str) -> str:
    if people.by_email(ctx, email).department is None:
        raise ToolError("`owner` must be on the company's staff.")
    return email


def _tell_owner(ctx: Context, activity: Row) -> None:
    about = activity["account"] or ctx.db.get(leads, activity["lead_id"])["company"]
    announce(
        ctx, activity["owner"], "activity", about, f"{ctx.language.day(activity['day'])}: {activity['text']}"
    )


def _checked(ctx: Context, activity: Row) -> Activity:
    if activity["kind"] != "follow_up" and (activity["day"] > ctx.today or not activity["is_done"]):
        raise ToolError("Only a `follow_up` can be in the future or not done.")
    return Activity(**activity)
