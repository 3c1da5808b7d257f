"""Tools for what companies report, and what others say of them."""

from collections import Counter
from itertools import groupby
from typing import Literal

from deskwork.apps.market.exchange import Ticker, between, of_company
from deskwork.apps.market.tables import app, dividends, holdings, insider_deals, news, ratings, reports
from deskwork.apps.market.views import (
    Consensus,
    Dividend,
    Earnings,
    Headline,
    Holding,
    InsiderDeal,
    Rating,
    Statement,
    StatementKind,
    Story,
)
from deskwork.language.folding import fold
from deskwork.world import Context, Day, Id, Line, Page, PageNumber, PageSize, Row


@app.tool(group="research")
def list_statements(
    ctx: Context,
    ticker: Ticker,
    statement: StatementKind,
    period: Literal["quarter", "year"] = "quarter",
    page: PageNumber = 1,
    page_size: PageSize = 5,
) -> Page[Statement]:
    """List a company's published financial statements, newest first. Years are calendar years.

    Sums are in whole currency, not thousands. Costs are positive in `income`, and outflows negative in
    `cash_flow`.
    """
    quarters = ctx.db.all(of_company(ctx, reports.where("income IS NOT NULL"), ticker).order_by("day"))
    if period == "quarter":
        periods = {f"{row['year']}-Q{row['quarter']}": [row] for row in quarters}
    else:
        years = {str(year): list(rows) for year, rows in groupby(quarters, lambda row: row["year"])}
        periods = {year: rows for year, rows in years.items() if len(rows) == 4}
    found = [
        Statement(
            period=name,
            published_on=rows[-1]["day"],
            currency=ctx.language.currency,
            lines=_lines(rows, statement),
        )
        for name, rows in reversed(periods.items())
    ]
    return Page.cut_from(found, page, page_size)


@app.tool(group="research")
def list_earnings(
    ctx: Context,
    ticker: Ticker | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Earnings]:
    """List the days on which quarterly results come out, latest first, with analysts' estimates.

    `eps` is net profit per share. It and `revenue` are null for results that are still to come.
    """
    found = between(of_company(ctx, reports.where(), ticker), "day", since, until)
    return ctx.db.page(Earnings, found.order_by("day DESC"), page, page_size)


@app.tool(group="research")
def list_dividends(
    ctx: Context,
    ticker: Ticker | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Dividend]:
    """List declared dividends per share by `ex_day`, latest first. Shares bought before that day earn one."""
    found = between(of_company(ctx, dividends.where(), ticker), "ex_day", since, until)
    return ctx.db.page(Dividend, found.order_by("ex_day DESC"), page, page_size)


@app.tool(group="research")
def get_ratings(ctx: Context, ticker: Ticker) -> Consensus:
    """Get analysts' ratings and target prices. The counts and the mean use each firm's latest rating."""
    current: dict[str, Rating] = {}
    earlier = []
    for row in ctx.db.all(of_company(ctx, ratings.where(), ticker).order_by("day DESC, rowid DESC")):
        rating = Rating.model_validate(row)
        if current.setdefault(rating.firm, rating) is not rating:
            earlier.append(rating)
    votes = Counter(rating.rating for rating in current.values())
    return Consensus(
        buy=votes["buy"],
        hold=votes["hold"],
        sell=votes["sell"],
        mean_target=round(sum(r.target for r in current.values()) / len(current)) if current else None,
        current=list(current.values()),
        earlier=earlier,
    )


@app.tool(group="research")
def search_news(
    ctx: Context,
    query: Line | None = None,
    ticker: Ticker | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Headline]:
    """Search company news, newest first. Every word of `query` must occur."""
    found = of_company(ctx, news.where("time <= ?", ctx.now), ticker).matching(query)
    found = found.within_days("time", since, until, ctx.language.zone)
    return ctx.db.page(Headline, found.order_by("time DESC"), page, page_size)


@app.tool(group="research")
def get_story(ctx: Context, story_id: Id) -> Story:
    """Read a news story in full."""
    return Story.model_validate(ctx.db.get(news, story_id, find_with="market_search_news"))


@app.tool(group="research")
def list_holders(
    ctx: Context,
    ticker: Ticker | None = None,
    holder: Line | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Holding]:
    """List institutions' stakes in companies, largest percentage first.

    `change` is the shares bought or sold in the quarter that ended on `as_of`.

    Args:
        holder: Part of an institution's name.
    """
    stakes = ctx.db.all(of_company(ctx, holdings.where(), ticker).order_by("percent DESC"))
    wanted = fold(holder or "")
    found = [row for row in stakes if not wanted or wanted in fold(row["holder"])]
    return Page.cut_from(found, page, page_size, Holding.model_validate)


@app.tool(group="research")
def list_insider_deals(
    ctx: Context,
    ticker: Ticker | None = None,
    side: Literal["buy", "sell"] | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[InsiderDeal]:
    """List directors' deals in their own company's shares, newest first."""
    found = between(of_company(ctx, insider_deals.where(), ticker), "day", since, until)
    return ctx.db.page(InsiderDeal, found.where_given("side = ?", side).order_by("day DESC"), page, page_size)


def _lines(quarters: list[Row], statement: StatementKind) -> dict[str, int]:
    if statement == "balance_sheet":
        return dict(quarters[-1][statement])
    return {line: sum(row[statement][line] for row in quarters) for line in quarters[0][statement]}
