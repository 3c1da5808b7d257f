"""Tools for deals and the pipeline."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps.crm.access import hand_over, key_of, readable, record, trimmed, under
from deskwork.apps.crm.activity import last_activity
from deskwork.apps.crm.tables import accounts, app, contacts, deals, invoices, stage_changes
from deskwork.apps.crm.views import Deal, PipelineRow, Stage, WholeDeal
from deskwork.apps.people.access import require_department
from deskwork.world import (
    Amount,
    Context,
    Day,
    Email,
    Id,
    Line,
    Page,
    PageNumber,
    PageSize,
    Query,
    Row,
    ToolError,
)

PROBABILITIES = {
    "prospecting": 10,
    "qualification": 25,
    "proposal": 50,
    "negotiation": 75,
    "won": 100,
    "lost": 0,
}
CLOSED = ("won", "lost")

Percent = Annotated[int, Field(ge=0, le=100)]
StageFilter = Literal["open", Stage]

_ORDERS = {"newest": "created_at DESC", "close_date": "close_date", "largest": "amount DESC"}


@app.tool(group="deals")
def list_deals(
    ctx: Context,
    query: Line | None = None,
    account_id: Id | None = None,
    owner: Email | None = None,
    stage: StageFilter | None = None,
    since: Day | None = None,
    until: Day | None = None,
    sort: Literal["newest", "close_date", "largest"] = "newest",
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Deal]:
    """List deals. `since` and `until` are close dates, both included: expected ones for open deals.

    Args:
        query: Words that must all occur in the deal's or the account's name.
        stage: `open` is any but won and lost.
    """
    found = _filtered(ctx, owner, stage, since, until)
    found = found.where_given("account_id = ?", key_of(ctx, accounts, account_id))
    return ctx.db.page(
        Deal, found.containing(query, "name", "account").order_by(_ORDERS[sort]), page, page_size
    )


@app.tool(group="deals")
def get_deal(ctx: Context, deal_id: Id) -> WholeDeal:
    """Get a deal with its contact, the day of its last activity, and the history of its stages."""
    stages = ctx.db.all(readable(ctx, stage_changes).where("deal_id = ?", deal_id).order_by("time"))
    deal = record(ctx, deals, deal_id)
    contact = deal["contact_id"] and ctx.db.get(contacts, deal["contact_id"])
    last = last_activity(ctx, deal["account_id"], deal_id)
    return WholeDeal.model_validate(deal | {"contact": contact, "last_activity_on": last, "stages": stages})


@app.tool(writes=True, group="deals")
def create_deal(
    ctx: Context,
    account_id: Id,
    name: Line,
    amount: Amount,
    close_date: Day,
    stage: Literal["prospecting", "qualification", "proposal", "negotiation"] = "prospecting",
    probability: Percent | None = None,
    contact_id: Id | None = None,
    owner: Email | None = None,
) -> WholeDeal:
    """Open a deal with an account. For sales.

    Args:
        close_date: When it is expected to close.
        probability: In percent. By default 10, 25, 50 or 75, by its stage.
        owner: By default, the account's owner.
    """
    require_department(ctx, "open deals", "sales")
    account = record(ctx, accounts, account_id)
    deal = ctx.db.insert(
        deals,
        **under(account),
        **trimmed(name=name),
        contact_id=_contact_at(ctx, account_id, contact_id),
        owner=owner or account["owner"],
        stage=stage,
        amount=amount,
        probability=PROBABILITIES[stage] if probability is None else probability,
        close_date=close_date,
        stage_since=ctx.now,
        created_at=ctx.now,
    )
    hand_over(ctx, {"owner": None}, deal["owner"], _title(deal))
    with ctx.side_effect():
        ctx.db.insert(stage_changes, deal_id=deal["id"], stage=stage, changed_by=ctx.user, time=ctx.now)
    return get_deal(ctx, deal["id"])


@app.tool(writes=True, group="deals")
def update_deal(
    ctx: Context,
    deal_id: Id,
    stage: Stage | None = None,
    lost_reason: Line | None = None,
    probability: Percent | None = None,
    amount: Amount | None = None,
    close_date: Day | None = None,
    name: Line | None = None,
    contact_id: Id | None = None,
    owner: Email | None = None,
) -> WholeDeal:
    """Change a deal, move it to a stage, close, reopen or reassign it. For sales.

    A new stage resets the probability to 10, 25, 50, 75, 100 or 0, and winning or losing sets the close date
    to today, unless you give them. A won deal that has been invoiced stays won.

    Args:
        lost_reason: Needed to lose a deal.
        owner: Only the present owner or the head of sales may change it.
    """
    require_department(ctx, "change deals", "sales")
    deal = record(ctx, deals, deal_id)
    hand_over(ctx, deal, owner, _title(deal))
    if stage and stage != deal["stage"]:
        _enter(ctx, deal, stage)
    progress = trimmed(
        stage=stage, lost_reason=lost_reason or None, probability=probability, close_date=close_date
    )
    contact_id = _contact_at(ctx, deal["account_id"], contact_id)
    details = trimmed(amount=amount, name=name, contact_id=contact_id, owner=owner)
    deal = ctx.db.update(deals, deal_id, **progress, **details)
    if (deal["stage"] == "lost") != bool(deal["lost_reason"]):
        raise ToolError("A lost deal needs a `lost_reason`, and no other deal can have one.")
    if deal["stage"] in CLOSED and (
        deal["probability"] != PROBABILITIES[deal["stage"]] or deal["close_date"] > ctx.today
    ):
        raise ToolError("A closed deal has the probability 100 or 0, and a close date no later than today.")
    return get_deal(ctx, deal_id)


@app.tool(group="deals")
def summarise_pipeline(
    ctx: Context,
    group_by: Literal["stage", "owner", "month", "industry"] = "stage",
    owner: Email | None = None,
    stage: StageFilter = "open",
    since: Day | None = None,
    until: Day | None = None,
) -> list[PipelineRow]:
    """Count and total the deals in groups. The weighted amount is each amount times its probability.

    `month`, `since` and `until` go by close date, with both ends included.
    """
    found = _filtered(ctx, owner, stage, since, until)
    group = {
        "month": "substr(close_date, 1, 7)",
        "industry": "(SELECT industry FROM crm_accounts WHERE id = account_id)",
    }.get(group_by, group_by)
    order = {"stage": f"instr('{' '.join(PROBABILITIES)}', stage)", "month": "1"}.get(
        group_by, "3 DESC, min(rowid)"
    )
    totals = (
        "count(*) AS deals, sum(amount) AS amount, (sum(amount * probability) + 50) / 100 AS weighted_amount"
    )
    sql = f'SELECT {group} AS "group", {totals} {found.source} GROUP BY 1 ORDER BY {order}'
    return [PipelineRow(**row) for row in ctx.db.all(sql, *found.values)]


def _filtered(
    ctx: Context, owner: str | None, stage: str | None, since: date | None, until: date | None
) -> Query:
    found = readable(ctx, deals).where_given("owner = ?", owner)
    found = (
        found.where("stage NOT IN (?, ?)", *CLOSED)
        if stage == "open"
        else found.where_given("stage = ?", stage)
    )
    return found.where_given("close_date >= ?", since).where_given("close_date <= ?", until)


def _enter(ctx: Context, deal: Row, stage: str) -> None:
    """All that follows from a new stage."""
    if stage == "won" and ctx.db.get(accounts, deal["account_id"])["on_hold"]:
        raise ToolError(
            f"{deal['account']} is on credit hold, so no deal can be won. Ask finance to lift it."
        )
    if invoice := ctx.db.first(invoices.where("deal_id = ? AND status != 'void'", deal["id"])):
        raise ToolError(
            f"This deal has the invoice {invoice['number']}, and stays won unless finance voids it."
        )
    implied = {"probability": PROBABILITIES[stage], "stage_since": ctx.now, "lost_reason": None}
    with ctx.side_effect():
        ctx.db.update(
            deals, deal["id"], **implied, close_date=ctx.today if stage in CLOSED else deal["close_date"]
        )
        ctx.db.insert(stage_changes, deal_id=deal["id"], stage=stage, changed_by=ctx.user, time=ctx.now)


def _contact_at(ctx: Context, account_id: int, contact_id: int | None) -> int | None:
    if contact_id is not None and record(ctx, contacts, contact_id)["account_id"] != account_id:
        raise ToolError("That contact is at another account. See crm_get_account for this one's.")
    return contact_id


def _title(deal: Row) -> str:
    return f"{deal['name']} ({deal['account']})"
