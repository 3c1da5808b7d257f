"""Looking up listings and their prices."""

from datetime import date, timedelta
from pathlib import Path
from typing import Annotated

from pydantic import Field

from deskwork.apps.market.tables import listings, prices
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Query, Row, ToolError

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))
YEAR = timedelta(365)

Ticker = Annotated[str, Field(max_length=100)]


def listing(ctx: Context, ticker: str) -> Row:
    return ctx.db.get(listings, ticker.strip().upper(), find_with="market_search")


def company(ctx: Context, ticker: str) -> Row:
    found = listing(ctx, ticker)
    if found["sector"] is None:
        raise ToolError(f"{found['ticker']} is the index, not a company. See its members with market_screen.")
    return found


def companies(ctx: Context) -> list[Row]:
    return ctx.db.all(listings.where("sector IS NOT NULL"))


def of_company(ctx: Context, query: Query, ticker: str | None) -> Query:
    return query if ticker is None else query.where("ticker = ?", company(ctx, ticker)["ticker"])


def between(query: Query, column: str, since: date | None, until: date | None) -> Query:
    return query.where_given(f"{column} >= ?", since).where_given(f"{column} <= ?", until)


def price_key(number: int, day: date) -> int:
    """A listing's days lie side by side, in order."""
    return number * 10**7 + day.toordinal()


def price_range(listed: Row, since: date, until: date) -> Query:
    number = listed["number"]
    return prices.where("key BETWEEN ? AND ?", price_key(number, since), price_key(number, until))


def last_price(ctx: Context, listed: Row, day: date) -> Row:
    """The prices of a day, or of the last trading day before it."""
    known = price_range(listed, date.min, day)
    found = ctx.db.first(f"SELECT * {known.source} ORDER BY key DESC LIMIT 1", *known.values)
    if found is None:
        raise ToolError(f"{listed['ticker']} has no price as early as {day}.")
    return found


def close_on(ctx: Context, ticker: str, day: date) -> int:
    return int(last_price(ctx, listing(ctx, ticker), day)["close"])


def percent_change(before: int, after: int) -> float:
    return round((after - before) * 100 / before, 2)
