"""Tools that write expenses. Anyone who sees an expense may change it, and the activity shows who did."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Annotated

from pydantic import Field

from deskwork.apps.split.arithmetic import divide
from deskwork.apps.split.ledger import (
    MAX_PEOPLE,
    announce,
    entry,
    log,
    own_group,
    require_party,
)
from deskwork.apps.split.reading import expense_view, live_expense, seen_expense
from deskwork.apps.split.tables import app, comments, expenses
from deskwork.apps.split.views import Action, Category, Comment, Expense, Sharer, Split
from deskwork.world import (
    Amount,
    Context,
    Day,
    Email,
    Id,
    Line,
    Row,
    ToolError,
    filled,
    given,
)

Among = Annotated[list[Sharer], Field(min_length=1, max_length=MAX_PEOPLE)]


@app.tool(writes=True, group="expenses")
def create_expense(
    ctx: Context,
    description: Line,
    amount: Amount,
    group_id: Id | None = None,
    among: Among | None = None,
    split: Split = "equally",
    paid_by: Email | None = None,
    category: Category = "other",
    day: Day | None = None,
) -> Expense:
    """Add an expense, in a group or just between people. They are told by mail, and no money moves.

    Parts are rounded down, and the odd pennies go to the payer's part. If the payer has no part, they go to
    the address that is first in the alphabet.

    Args:
        among: All who have a part, the payer included if they have one. Unless the split is equal, each has a
            `value`: their sum, number of shares or percent. By default, the whole group.
        paid_by: By default, you.
        day: When it was spent. By default, today.
    """
    weights = _weights(among, split) if among else None
    expense = record_expense(
        ctx, description, amount, group_id, weights, split=split, paid_by=paid_by, category=category, day=day
    )
    _announce(ctx, "added_expense", expense)
    return expense_view(ctx, expense)


@app.tool(writes=True, group="expenses")
def update_expense(
    ctx: Context,
    expense_id: Id,
    description: Line | None = None,
    amount: Amount | None = None,
    among: Among | None = None,
    split: Split | None = None,
    paid_by: Email | None = None,
    category: Category | None = None,
    day: Day | None = None,
) -> Expense:
    """Change an expense. The parts are worked out again, as split_create_expense does it.

    Args:
        among: Replaces all who have a part. Needed with a new amount if the split is by amounts.
        split: By default, as before.
    """
    old = live_expense(ctx, expense_id)
    changes = given(
        amount=amount, split=split, paid_by=paid_by, category=category, day=day and _past(ctx, day)
    )
    if description is not None:
        changes["description"] = filled(description, "description")
    if among or split not in (None, old["split"]):
        sharers = among or [Sharer(person=person) for person in old["parts"]]
        changes["weights"] = _weights(sharers, split or old["split"])
    if changes.keys() & {"amount", "paid_by", "weights"}:
        new = old | changes
        changes["parts"] = divide(new["amount"], new["paid_by"], new["split"], new["weights"])
        require_party(ctx, old["group_id"], [*concerned(old), *concerned(old | changes)])
        require_party(ctx, old["group_id"], concerned(old | changes))
    return _change(ctx, "changed_expense", old, **changes)


@app.tool(writes=True, group="expenses")
def delete_expense(ctx: Context, expense_id: Id) -> Expense:
    """Delete an expense, so that it counts in no balance. It can be restored."""
    expense = live_expense(ctx, expense_id)
    require_party(ctx, expense["group_id"], concerned(expense))
    return _change(ctx, "deleted_expense", expense, is_deleted=True)


@app.tool(writes=True, group="expenses")
def restore_expense(ctx: Context, expense_id: Id) -> Expense:
    """Bring back a deleted expense."""
    expense = seen_expense(ctx, expense_id)
    if not expense["is_deleted"]:
        raise ToolError("This expense is not deleted.")
    require_party(ctx, expense["group_id"], concerned(expense))
    return _change(ctx, "restored_expense", expense, is_deleted=False)


@app.tool(writes=True, group="expenses")
def add_comment(ctx: Context, expense_id: Id, text: Annotated[str, Field(max_length=2000)]) -> Comment:
    """Comment on an expense, for all who see it."""
    expense = live_expense(ctx, expense_id)
    comment = ctx.db.insert(
        comments, expense_id=expense_id, author=ctx.user, text=filled(text, "text"), time=ctx.now
    )
    log(ctx, expense_entry(ctx, "commented", expense))
    return Comment.model_validate(comment)


def record_expense(
    ctx: Context,
    description: str,
    amount: int,
    group_id: int | None,
    weights: Mapping[str, int] | None = None,
    *,
    split: Split = "equally",
    paid_by: str | None = None,
    category: Category = "other",
    day: date | None = None,
) -> Row:
    """Add an expense as `ctx.user`, with no notice. `weights` are in hundredths, by address."""
    if weights is None:
        if group_id is None or split != "equally":
            raise ToolError("Give `among`. It can be left out only for an equal split in a group.")
        weights = dict.fromkeys(own_group(ctx, group_id)["members"], 100)
    row = expense_columns(
        ctx, filled(description, "description"), amount, paid_by or ctx.user, split, weights
    )
    require_party(ctx, group_id, concerned(row))
    expense = ctx.db.insert(
        expenses, **row, group_id=group_id, category=category, day=_past(ctx, day or ctx.today)
    )
    log(ctx, expense_entry(ctx, "added_expense", expense))
    return expense


def expense_columns(
    ctx: Context, description: str, amount: int, paid_by: str, split: Split, weights: Mapping[str, int]
) -> Row:
    shared = {"split": split, "weights": dict(weights), "parts": divide(amount, paid_by, split, weights)}
    return shared | {
        "description": description,
        "amount": amount,
        "paid_by": paid_by,
        "added_by": ctx.user,
        "time": ctx.now,
    }


def concerned(expense: Row) -> list[str]:
    return [expense["paid_by"], *expense["parts"]]


def expense_entry(ctx: Context, action: Action, expense: Row) -> Row:
    about = {"expense_id": expense["id"], "amount": expense["amount"]}
    return entry(ctx, action, expense["group_id"], expense["description"], concerned(expense), **about)


def _change(ctx: Context, action: Action, old: Row, **changes: object) -> Expense:
    expense = ctx.db.update(expenses, old["id"], **changes)
    log(ctx, expense_entry(ctx, action, expense))
    _announce(ctx, action, expense, concerned(old))
    return expense_view(ctx, expense)


def _announce(ctx: Context, action: Action, expense: Row, also: Sequence[str] = ()) -> None:
    announce(ctx, [*concerned(expense), *also], action, name=expense["description"], sum=expense["amount"])


def _weights(among: Sequence[Sharer], split: Split) -> dict[str, int]:
    if len({sharer.person for sharer in among}) < len(among):
        raise ToolError("Name each person in `among` only once.")
    if split == "equally" and len({sharer.value for sharer in among}) > 1:
        raise ToolError("An equal split takes no values. Set `split` to amounts, shares or percent.")
    if split != "equally" and not all(sharer.value for sharer in among):
        raise ToolError(f"A split by {split} needs a `value` for each person in `among`.")
    return {sharer.person: sharer.value or 100 for sharer in among}


def _past(ctx: Context, day: date) -> date:
    if day > ctx.today:
        raise ToolError(f"An expense cannot be dated after today, which is {ctx.today}.")
    return day
