"""Tools for groups, and what goes on in them."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from deskwork.apps import people
from deskwork.apps.split.arithmetic import fewest_payments
from deskwork.apps.split.ledger import (
    MAX_PEOPLE,
    announce,
    entry,
    group_balances,
    log,
    own_group,
    own_groups,
    visible,
)
from deskwork.apps.split.tables import activity, app, groups
from deskwork.apps.split.views import Activity, Group, GroupKind, GroupSummary, PersonBalance
from deskwork.world import (
    Context,
    Day,
    Email,
    Id,
    Line,
    Page,
    PageNumber,
    PageSize,
    Row,
    ToolError,
    filled,
    given,
)

Members = Annotated[list[Email], Field(max_length=MAX_PEOPLE)]


@app.tool()
def list_groups(
    ctx: Context, kind: GroupKind | None = None, page: PageNumber = 1, page_size: PageSize = 20
) -> Page[GroupSummary]:
    """List your groups, newest first. A balance is above 0 if you are owed, and below 0 if you owe."""
    found = ctx.db.all(own_groups(ctx).where_given("kind = ?", kind).order_by("time DESC, rowid DESC"))
    return Page.cut_from([_summary(ctx, group) for group in found], page, page_size)


@app.tool()
def get_group(ctx: Context, group_id: Id) -> Group:
    """Get a group with each member's balance, which is above 0 if they are owed, and how to settle it.

    Debts are pooled, so a member may be told to pay someone whose expenses they never shared. The payments
    are the fewest possible, as long as at most 12 members have a balance.
    """
    group = own_group(ctx, group_id)
    balances = group_balances(ctx, group)
    members = [
        PersonBalance(person=member, name=people.by_email(ctx, member).name, balance=balance)
        for member, balance in balances.items()
    ]
    spent = ctx.db.value(
        "SELECT sum(amount) FROM split_expenses WHERE group_id = ? AND NOT is_deleted", group_id
    )
    return Group(
        **group | {"members": members}, total_spent=spent or 0, payments_to_settle=fewest_payments(balances)
    )


@app.tool(writes=True, group="groups")
def create_group(ctx: Context, name: Line, members: Members, kind: GroupKind = "other") -> GroupSummary:
    """Start a group with these people, who are told by mail. You are a member too."""
    group = record_group(ctx, name, members, kind)
    announce(ctx, members, "joined", name=group["name"])
    return _summary(ctx, group)


@app.tool(writes=True, group="groups")
def update_group(
    ctx: Context,
    group_id: Id,
    name: Line | None = None,
    kind: GroupKind | None = None,
    add_members: Members | None = None,
    remove_members: Members | None = None,
) -> GroupSummary:
    """Rename a group, or change its members. To leave, remove yourself.

    Nobody with a balance can be removed. A new member has no part in earlier expenses.
    """
    group = own_group(ctx, group_id)
    balances = group_balances(ctx, group)
    leaving = list(dict.fromkeys(remove_members or ()))
    for person in leaving:
        if person not in balances:
            raise ToolError(f"{person} is not in this group. See split_get_group.")
        if balances[person]:
            raise ToolError(f"{person} has a balance of {balances[person] / 100:.2f} here. Settle it first.")
    joining = [person for person in dict.fromkeys(add_members or ()) if person not in balances]
    changes = given(name=None if name is None else filled(name, "name"), kind=kind)
    if changes:
        log(ctx, entry(ctx, "changed_group", group_id, (group | changes)["name"]))
    if add_members or leaving:
        changes["members"] = _known(
            ctx, [person for person in [*balances, *joining] if person not in leaving]
        )
    group = ctx.db.update(groups, group_id, **changes)
    for person in [*joining, *leaving]:
        log(ctx, entry(ctx, "added_member" if person in joining else "removed_member", group_id, person))
    announce(ctx, joining, "joined", name=group["name"])
    return _summary(ctx, group)


@app.tool(group="groups")
def list_activity(
    ctx: Context,
    group_id: Id | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Activity]:
    """List who added, changed or deleted what, newest first. `since` and `until` are both included."""
    found = visible(ctx, activity, group_id).within_days("time", since, until, ctx.language.zone)
    return ctx.db.page(Activity, found.order_by("time DESC, rowid DESC"), page, page_size)


def record_group(ctx: Context, name: str, members: Sequence[str], kind: GroupKind = "other") -> Row:
    """Start a group as `ctx.user`, with no notice."""
    everyone = _known(ctx, [ctx.user, *members])
    group = ctx.db.insert(groups, name=filled(name, "name"), kind=kind, members=everyone, time=ctx.now)
    log(ctx, entry(ctx, "created_group", group["id"], group["name"]))
    return group


def home_group(ctx: Context) -> Row | None:
    """The group of `ctx.user`'s household, which everyone with a partner or flatmates has."""
    return ctx.db.first(own_groups(ctx).where("kind = 'home'"))


def _known(ctx: Context, members: Sequence[str]) -> list[str]:
    known = [people.by_email(ctx, member).email for member in dict.fromkeys(members)]
    if len(known) > MAX_PEOPLE:
        raise ToolError(f"A group has at most {MAX_PEOPLE} members.")
    return known


def _summary(ctx: Context, group: Row) -> GroupSummary:
    return GroupSummary(**group, your_balance=group_balances(ctx, group).get(ctx.user, 0))
