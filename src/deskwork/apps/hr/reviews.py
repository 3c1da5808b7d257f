"""Tools for the yearly performance ratings."""

from typing import Annotated

from pydantic import Field

from deskwork.apps.hr.access import DepartmentName, Year, employment, named, named_page, require_hr, visible
from deskwork.apps.hr.tables import app, ratings
from deskwork.apps.hr.views import Rating
from deskwork.world import Context, Email, Line, Page, PageNumber, PageSize, ToolError, given


@app.tool()
def list_ratings(
    ctx: Context,
    employee: Email | None = None,
    department: DepartmentName | None = None,
    year: Year | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 50,
) -> Page[Rating]:
    """List yearly ratings, from 1 (poor) to 5 (outstanding), of those whose records you may see."""
    found = visible(ctx, ratings, employee, department).where_given("year = ?", year)
    order = "year DESC, (SELECT personnel_number FROM hr_employees WHERE email = employee)"
    return named_page(ctx, Rating, ctx.db.all(found.order_by(order)), page, page_size)


@app.tool(writes=True)
def record_rating(
    ctx: Context,
    employee: Email,
    year: Year,
    rating: Annotated[int, Field(ge=1, le=5)],
    comment: Line | None = None,
) -> Rating:
    """Record a rating from 1 (poor) to 5 (outstanding), replacing any for that year. HR only."""
    require_hr(ctx)
    record = employment(ctx, employee)
    first, last = record["hired_on"].year, min(ctx.today, record["leaving_on"] or ctx.today).year
    if not first <= year <= last:
        raise ToolError(f"Rate a year in which they have worked here. They were hired in {first}.")
    columns = given(rating=rating, comment=comment, recorded_by=ctx.user)
    if earlier := ctx.db.first(ratings.where("employee = ? AND year = ?", employee, year)):
        return named(ctx, Rating, ctx.db.update(ratings, earlier["id"], **columns))
    return named(
        ctx, Rating, ctx.db.insert(ratings, employee=employee, year=year, **{"comment": ""} | columns)
    )
