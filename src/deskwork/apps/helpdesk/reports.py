"""Tools for how well support is doing."""

from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps.helpdesk.service_levels import BREACHES
from deskwork.apps.helpdesk.tables import app, ratings, tickets
from deskwork.apps.helpdesk.views import Performance, Rating
from deskwork.apps.people.access import require_staff
from deskwork.world import Context, Day, Email, Page, PageNumber, PageSize

Score = Annotated[int, Field(ge=1, le=5)]

_GROUPS = {"total": "'total'", "assignee": "coalesce(t.assignee, 'unassigned')"}
_MEAN_HOURS = "round(avg(unixepoch({}) - unixepoch(created_at)) / 3600, 2)"


@app.tool(group="management")
def list_ratings(
    ctx: Context,
    assignee: Email | None = None,
    min_score: Score = 1,
    max_score: Score = 5,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Rating]:
    """List customers' ratings of solved tickets, newest first. The best score is 5.

    `since` and `until` are days of rating, both included.
    """
    require_staff(ctx)
    found = (
        ratings.where("score BETWEEN ? AND ?", min_score, max_score)
        .where_given("assignee = ?", assignee)
        .within_days("time", since, until, ctx.language.zone)
    )
    return ctx.db.page(Rating, found.order_by("time DESC"), page, page_size)


@app.tool(group="management")
def get_performance(
    ctx: Context,
    group_by: Literal["total", "assignee", "queue", "priority", "channel"] = "total",
    since: Day | None = None,
    until: Day | None = None,
) -> list[Performance]:
    """Sum up speed, SLA breaches and ratings, the largest group first. Merged tickets are left out.

    `since` and `until` are days of creation, both included. `solved` counts closed tickets too.
    """
    require_staff(ctx)
    created = tickets.where("merged_into IS NULL").within_days("created_at", since, until, ctx.language.zone)
    found = ctx.db.all(
        f"""
        SELECT {_GROUPS.get(group_by, group_by)} AS "group", count(*) AS tickets, count(solved_at) AS solved,
            sum({BREACHES["first_response"]}) AS first_response_breaches,
            sum({BREACHES["resolution"]}) AS resolution_breaches,
            {_MEAN_HOURS.format("first_response_at")} AS mean_first_response_hours,
            {_MEAN_HOURS.format("solved_at")} AS mean_resolution_hours,
            count(score) AS ratings, round(avg(score), 2) AS mean_score
        FROM (SELECT rowid AS place, * {created.source}) t LEFT JOIN helpdesk_ratings ON ticket_id = id
        GROUP BY 1 ORDER BY tickets DESC, min(place)
        """,
        ctx.now,
        ctx.now,
        *created.values,
    )
    return [Performance.model_validate(row) for row in found]
