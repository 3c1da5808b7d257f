"""Tools for what people owe each other, and for settling up."""

from collections import Counter, defaultdict

from deskwork.apps import people
from deskwork.apps.split.arithmetic import fewest_payments
from deskwork.apps.split.ledger import (
    announce,
    entry,
    group_balances,
    log,
    own_group,
    own_groups,
    require_party,
    visible,
)
from deskwork.apps.split.tables import app, expenses, reminders, settlements
from deskwork.apps.split.views import Action, Balances, GroupBalance, Method, Settlement, Standing
from deskwork.world import Amount, Context, Day, Email, Id, Line, Page, PageNumber, PageSize, Row, ToolError


@app.tool(group="settling")
def get_balances(ctx: Context) -> Balances:
    """Get your balance with each person: above 0 if they owe you, below 0 if you owe them.

    In a group it follows the payments of split_get_group. A `group_id` of null is outside any group.
    """
    standings = [
        Standing(
            person=person,
            name=people.by_email(ctx, person).name,
            balance=sum(debt.balance for debt in debts),
            by_group=debts,
        )
        for person, debts in _debts(ctx).items()
    ]
    total = sum(standing.balance for standing in standings)
    return Balances(total=total, currency=ctx.language.currency, people=standings)


@app.tool(group="settling")
def list_settlements(
    ctx: Context,
    group_id: Id | None = None,
    person: Email | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Settlement]:
    """List the repayments on record, newest first. `since` and `until` are both included."""
    found = visible(ctx, settlements, group_id).where_given("? IN (payer, payee)", person)
    found = found.within_days("time", since, until, ctx.language.zone)
    return ctx.db.page(Settlement, found.order_by("time DESC, rowid DESC"), page, page_size)


@app.tool(writes=True, group="settling")
def create_settlement(
    ctx: Context,
    payer: Email,
    payee: Email,
    amount: Amount,
    group_id: Id | None = None,
    method: Method = "pay",
) -> Settlement:
    """Record that you repaid someone, or were repaid. The other person is told by mail.

    This moves no money, and a payment in the pay app is not recorded here by itself: do both.

    Args:
        group_id: The group whose debt this repays. Leave it out only for a debt outside any group.
    """
    other = payee if payer == ctx.user else payer
    if group_id is None and (debts := _debts(ctx).get(other)) and all(debt.group_id for debt in debts):
        raise ToolError(
            f"Your balance with {other} is all in groups. Give a `group_id` from split_get_balances."
        )
    settlement = record_settlement(ctx, payer, payee, amount, group_id, method)
    announce(ctx, [other], "paid" if payer == ctx.user else "was_paid", sum=amount)
    return Settlement.model_validate(settlement)


@app.tool(writes=True, group="settling")
def delete_settlement(ctx: Context, settlement_id: Id) -> str:
    """Delete a wrong record of a repayment by you or to you. The debt is back, and no money moves."""
    settlement = ctx.db.first(settlements.where("id = ? AND ? IN (payer, payee)", settlement_id, ctx.user))
    if settlement is None:
        raise ToolError(
            f"You have no settlement with id {settlement_id}. Find it with split_list_settlements."
        )
    require_party(ctx, settlement["group_id"], [settlement["payer"], settlement["payee"]])
    ctx.db.delete(settlements, settlement_id)
    log(ctx, settlement_entry(ctx, "deleted_settlement", settlement))
    return f"Deleted the settlement of {settlement['amount'] / 100:.2f}."


@app.tool(writes=True, group="settling")
def remind(ctx: Context, person: Email, group_id: Id | None = None, message: Line = "") -> str:
    """Mail someone a reminder of what they owe you, in one group or in all, at most once a day."""
    if group_id is not None:
        own_group(ctx, group_id)
    owed = sum(debt.balance for debt in _debts(ctx).get(person, ()) if group_id in (None, debt.group_id))
    if owed <= 0:
        raise ToolError(
            f"{person} owes you nothing{' in this group' if group_id else ''}. See split_get_balances."
        )
    earlier = reminders.where("sender = ? AND debtor = ? AND group_id IS ?", ctx.user, person, group_id)
    if ctx.db.first(earlier.within_days("time", ctx.today, None, ctx.language.zone)):
        raise ToolError("You have sent this reminder today already. Wait until tomorrow.")
    debt = {"group_id": group_id, "sender": ctx.user, "debtor": person, "amount": owed}
    ctx.db.insert(reminders, **debt, message=message, time=ctx.now)
    announce(ctx, [person], "reminded", message, sum=owed)
    return f"Reminded {person} of {owed / 100:.2f}."


def record_settlement(
    ctx: Context, payer: str, payee: str, amount: int, group_id: int | None = None, method: Method = "pay"
) -> Row:
    """Record a repayment as `ctx.user`, with no notice."""
    if payer == payee or ctx.user not in (payer, payee):
        raise ToolError("One of `payer` and `payee` must be you, and the other someone else.")
    require_party(ctx, group_id, [payer, payee])
    parties = {"group_id": group_id, "payer": payer, "payee": payee}
    settlement = ctx.db.insert(settlements, **parties, amount=amount, method=method, time=ctx.now)
    log(ctx, settlement_entry(ctx, "recorded_settlement", settlement))
    return settlement


def settlement_entry(ctx: Context, action: Action, settlement: Row) -> Row:
    parties = [settlement["payer"], settlement["payee"]]
    return entry(
        ctx, action, settlement["group_id"], " → ".join(parties), parties, amount=settlement["amount"]
    )


def _debts(ctx: Context) -> dict[str, list[GroupBalance]]:
    """What each person owes the user, wherever that is not 0."""
    found = defaultdict(list)
    for group in [*ctx.db.all(own_groups(ctx)), None]:
        owed = Counter[str]()
        for debtor, creditor, amount in _pooled(ctx, group) if group else _outside_groups(ctx):
            if creditor == ctx.user:
                owed[debtor] += amount
            if debtor == ctx.user:
                owed[creditor] -= amount
        where: Row = (
            {"group_id": group["id"], "group": group["name"]} if group else {"group_id": None, "group": None}
        )
        for person, balance in owed.items():
            if balance:
                found[person].append(GroupBalance(**where, balance=balance))
    return found


def _pooled(ctx: Context, group: Row) -> list[tuple[str, str, int]]:
    return [(debt.payer, debt.payee, debt.amount) for debt in fewest_payments(group_balances(ctx, group))]


def _outside_groups(ctx: Context) -> list[tuple[str, str, int]]:
    spent = ctx.db.all(visible(ctx, expenses).where("group_id IS NULL AND NOT is_deleted"))
    repaid = ctx.db.all(visible(ctx, settlements).where("group_id IS NULL"))
    debts = [(person, row["paid_by"], part) for row in spent for person, part in row["parts"].items()]
    return debts + [(row["payee"], row["payer"], row["amount"]) for row in repaid]
