"""Tools for prices: of shares, currencies and options."""

from collections.abc import Callable
from datetime import date, timedelta
from itertools import groupby
from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps.market.exchange import (
    YEAR,
    Ticker,
    between,
    company,
    last_price,
    listing,
    percent_change,
    price_range,
)
from deskwork.apps.market.tables import app, options, rates
from deskwork.apps.market.views import Bar, Chain, Option, Quote, Rates
from deskwork.world import Context, Day, Page, PageNumber, PageSize, Row, ToolError

SHARES_PER_CONTRACT = 100
_PERIODS: dict[str, Callable[[date], object]] = {
    "day": lambda day: day,
    "week": lambda day: day.isocalendar()[:2],
    "month": lambda day: (day.year, day.month),
}


@app.tool()
def get_quotes(
    ctx: Context,
    tickers: Annotated[list[Ticker], Field(min_length=1, max_length=100)],
    day: Day | None = None,
) -> list[Quote]:
    """Get the latest closing prices of shares or the index, with the range of the 365 days before.

    Args:
        day: Quote as of this day's close. If the exchange was shut, the last close before it counts.
    """
    return [_quote(ctx, listing(ctx, ticker), min(day or ctx.today, ctx.today)) for ticker in tickers]


@app.tool(group="prices")
def list_prices(
    ctx: Context,
    ticker: Ticker,
    since: Day | None = None,
    until: Day | None = None,
    interval: Literal["day", "week", "month"] = "day",
    as_traded: bool = False,
    page: PageNumber = 1,
    page_size: PageSize = 30,
) -> Page[Bar]:
    """List a share's or the index's prices, newest first. They go back about two years.

    A week or a month is dated by its last trading day, and covers only the days from `since` to `until`.

    Args:
        as_traded: Give each day's own prices and volume, rather than restating them for later splits.
    """
    listed = listing(ctx, ticker)
    days = ctx.db.all(price_range(listed, since or date.min, min(until or ctx.today, ctx.today)))
    if as_traded:
        days = [_before_splits(row, listed["splits"]) for row in days]
    bars = [_bar(list(rows)) for _, rows in groupby(days, lambda row: _PERIODS[interval](row["day"]))]
    return Page.cut_from(bars[::-1], page, page_size)


@app.tool(group="prices")
def list_exchange_rates(
    ctx: Context,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 10,
) -> Page[Rates]:
    """List each trading day's closing exchange rates, newest first.

    A rate is what one unit of the foreign currency costs in the home currency.
    """
    found = between(rates.where("day <= ?", ctx.today), "day", since, until)
    return ctx.db.page(Rates, found.order_by("day DESC"), page, page_size)


@app.tool(group="prices")
def get_option_chain(ctx: Context, ticker: Ticker, expiry: Day | None = None) -> Chain:
    """Get the calls and puts on a share for one expiry, by default the nearest. Prices are per share."""
    traded = ctx.db.all(
        options.where("ticker = ? AND expiry >= ?", company(ctx, ticker)["ticker"], ctx.today)
    )
    expiries = sorted({row["expiry"] for row in traded})
    chosen = expiry or min(expiries, default=ctx.today)
    if chosen not in expiries:
        raise ToolError(
            f"No options expire on {chosen}. Expiries: {', '.join(map(str, expiries)) or 'none'}."
        )
    return Chain(
        expiry=chosen,
        expiries=expiries,
        shares_per_contract=SHARES_PER_CONTRACT,
        options=[Option.model_validate(row) for row in traded if row["expiry"] == chosen],
    )


def _quote(ctx: Context, listed: Row, day: date) -> Quote:
    last = last_price(ctx, listed, day)
    previous = last_price(ctx, listed, last["day"] - timedelta(1))["close"]
    year = price_range(listed, last["day"] - YEAR, last["day"])
    (extremes,) = ctx.db.all(
        f"SELECT max(high) AS year_high, min(low) AS year_low {year.source}", *year.values
    )
    return Quote(
        ticker=listed["ticker"],
        name=listed["name"],
        day=last["day"],
        currency=ctx.language.currency if listed["sector"] else "points",
        price=last["close"],
        previous_close=previous,
        change_percent=percent_change(previous, last["close"]),
        volume=last["volume"],
        **extremes,
    )


def _before_splits(row: Row, splits: list[Row]) -> Row:
    for split in splits:
        if row["day"] < date.fromisoformat(split["day"]):
            ratio = split["new_shares_for_one"]
            then = {column: row[column] * ratio for column in ("open", "high", "low", "close")}
            row = row | then | {"volume": row["volume"] // ratio}
    return row


def _bar(days: list[Row]) -> Bar:
    return Bar(
        day=days[-1]["day"],
        open=days[0]["open"],
        high=max(row["high"] for row in days),
        low=min(row["low"] for row in days),
        close=days[-1]["close"],
        volume=sum(row["volume"] for row in days),
    )
