"""Who sees what, what they owe, and how they hear of it."""

from collections.abc import Iterable
from pathlib import Path

from deskwork.apps import mail, people
from deskwork.apps.split.arithmetic import net_balances
from deskwork.apps.split.tables import activity, expenses, groups, settlements
from deskwork.apps.split.views import Action
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Query, Row, Table, ToolError

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))

MAX_PEOPLE = 50

_MEMBER = "instr(members, json_quote(?))"
# Outside a group, a row is seen by those whom it concerns.
_CONCERNS = {
    expenses: "paid_by = ? OR instr(parts, json_quote(?))",
    settlements: "? IN (payer, payee)",
    activity: "instr(seen_by, json_quote(?))",
}


def own_groups(ctx: Context) -> Query:
    return groups.where(_MEMBER, ctx.user)


def own_group(ctx: Context, group_id: int) -> Row:
    if group := ctx.db.first(own_groups(ctx).where("id = ?", group_id)):
        return group
    raise ToolError(f"You are in no group with id {group_id}. Find it with split_list_groups.")


def visible(ctx: Context, table: Table, group_id: int | None = None) -> Query:
    """The rows that the user may see, in one group or anywhere."""
    if group_id is not None:
        return table.where("group_id = ?", own_group(ctx, group_id)["id"])
    in_groups = f"group_id IN (SELECT id FROM split_groups WHERE {_MEMBER})"
    return table.where().where_given(f"{in_groups} OR group_id IS NULL AND ({_CONCERNS[table]})", ctx.user)


def group_balances(ctx: Context, group: Row) -> dict[str, int]:
    """Of each member, above 0 for those who are owed."""
    spent = ctx.db.all(expenses.where("group_id = ? AND NOT is_deleted", group["id"]))
    net = net_balances(spent, ctx.db.all(settlements.where("group_id = ?", group["id"])))
    return {member: net[member] for member in group["members"]}


def require_party(ctx: Context, group_id: int | None, concerned: Iterable[str]) -> None:
    """No balance may arise for someone outside its group, be it a former member."""
    known = list(dict.fromkeys(people.by_email(ctx, person).email for person in concerned))
    if group_id is None:
        if ctx.user not in known or len(known) < 2:
            raise ToolError("Outside a group, this must be between you and at least one other person.")
        return
    members = own_group(ctx, group_id)["members"]
    if outside := [person for person in known if person not in members]:
        raise ToolError(f"{outside[0]} is not in this group. Add them with split_update_group first.")


def entry(
    ctx: Context,
    action: Action,
    group_id: int | None,
    subject: str,
    concerned: Iterable[str] = (),
    *,
    expense_id: int | None = None,
    amount: int | None = None,
) -> Row:
    """A row of activity."""
    where = {"group_id": group_id, "seen_by": None if group_id else list(concerned), "time": ctx.now}
    return where | {
        "actor": ctx.user,
        "action": action,
        "subject": subject,
        "expense_id": expense_id,
        "amount": amount,
    }


def log(ctx: Context, row: Row) -> None:
    with ctx.side_effect():
        ctx.db.insert(activity, **row)


def announce(ctx: Context, to: Iterable[str], event: str, detail: str = "", **facts: object) -> None:
    """Mail others what `ctx.user` did."""
    subject = WORDS(ctx.language)(f"notices.{event}", who=people.by_email(ctx, ctx.user), **facts)
    for person in dict.fromkeys(to):
        if person != ctx.user:
            mail.notify(ctx, person, subject, f"{subject}\n\n{detail}".strip(), app="split")
