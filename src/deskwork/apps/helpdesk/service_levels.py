"""The times within which tickets must be answered and solved, and the tools for them."""

from datetime import UTC, datetime, timedelta
from typing import Annotated

from pydantic import Field

from deskwork.apps import people
from deskwork.apps.helpdesk.tables import app, sla_policies
from deskwork.apps.helpdesk.views import Priority, SlaPolicy
from deskwork.apps.people.access import require_staff
from deskwork.world import Context, Row, ToolError, given

Hours = Annotated[int, Field(ge=1, le=2000)]

BREACHES = {
    "first_response": "merged_into IS NULL"
    " AND coalesce(first_response_at, solved_at, ?) > first_response_due",
    "resolution": "merged_into IS NULL AND coalesce(solved_at, ?) > resolution_due",
}
"""Conditions on a ticket, in which `?` is now."""


def deadlines(policy: Row, created_at: datetime) -> Row:
    start = created_at.astimezone(UTC)  # Hours that pass, even on the night when the clocks change.
    return {f"{target}_due": start + timedelta(hours=policy[f"{target}_hours"]) for target in BREACHES}


@app.tool()
def list_sla_policies(ctx: Context) -> list[SlaPolicy]:
    """List, for each priority, the hours allowed until the first public reply and until a ticket is solved.

    Both run round the clock from the ticket's creation, also while it is pending.
    """
    require_staff(ctx)
    return [SlaPolicy.model_validate(row) for row in ctx.db.all(sla_policies.where())]


@app.tool(writes=True, group="management")
def update_sla_policy(
    ctx: Context,
    priority: Priority,
    first_response_hours: Hours | None = None,
    resolution_hours: Hours | None = None,
) -> SlaPolicy:
    """Change the hours for tickets that get this priority from now on. For the head of support."""
    require_staff(ctx)
    if ctx.user != (head := head_of_support(ctx)):
        raise ToolError(f"Only the head of support, {head}, may change SLA policies.")
    hours = given(first_response_hours=first_response_hours, resolution_hours=resolution_hours)
    policy = SlaPolicy.model_validate(ctx.db.update(sla_policies, priority, **hours))
    if policy.first_response_hours > policy.resolution_hours:
        raise ToolError("`first_response_hours` must not be above `resolution_hours`.")
    return policy


def head_of_support(ctx: Context) -> str:
    return str(ctx.db.get(people.departments, "support")["head"])
