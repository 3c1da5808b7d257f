"""Tools that find companies and compare them."""

from typing import Literal, get_args

from deskwork.apps.market.exchange import WORDS, YEAR, Ticker, companies, company, last_price, percent_change
from deskwork.apps.market.tables import app, listings
from deskwork.apps.market.views import Company, Listing, Sector, SectorSummary, Valuation
from deskwork.language.folding import fold
from deskwork.world import Context, Line, Page, PageNumber, PageSize, Row

Measure = Literal["market_cap", "pe", "dividend_yield_percent", "year_change_percent"]


@app.tool()
def search(ctx: Context, query: Line, page: PageNumber = 1, page_size: PageSize = 20) -> Page[Listing]:
    """Find a company, or the exchange's index, by its name, ticker or line of business."""
    terms = fold(query).split()
    found = [
        Listing.model_validate(row)
        for row in ctx.db.all(listings.where())
        for text in [fold(f"{row['ticker']} {row['name']} {row['about']}")]
        if all(term in text for term in terms)
    ]
    return Page.cut_from(found, page, page_size)


@app.tool()
def get_company(ctx: Context, ticker: Ticker) -> Company:
    """Get a company's profile, its number of shares and its splits.

    Prices, dividends and all other figures per share in this app are restated for later splits.
    """
    return Company.model_validate(company(ctx, ticker))


@app.tool(group="research")
def screen(
    ctx: Context,
    sector: Sector | None = None,
    min_market_cap: float | None = None,
    max_pe: float | None = None,
    min_dividend_yield_percent: float | None = None,
    sort: Measure = "market_cap",
    ascending: bool = False,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Valuation]:
    """List companies with their valuations at the latest price.

    `pe` uses the last four quarters' net profit, and is null after a loss: such companies fail `max_pe` and
    sort last. The yield counts dividends that went ex in the last 365 days.
    """
    kept = [
        item
        for item in (_valuation(ctx, row) for row in companies(ctx) if sector in (None, row["sector"]))
        if (min_market_cap is None or item.market_cap / 100 >= min_market_cap)
        and (max_pe is None or (item.pe is not None and item.pe <= max_pe))
        and (min_dividend_yield_percent is None or item.dividend_yield_percent >= min_dividend_yield_percent)
    ]
    sign = 1 if ascending else -1
    kept.sort(key=lambda item: (getattr(item, sort) is None, sign * (getattr(item, sort) or 0)))
    return Page.cut_from(kept, page, page_size)


@app.tool(group="research")
def list_sectors(ctx: Context) -> list[SectorSummary]:
    """List the sectors with their weights in the index, which holds every company by its market value."""
    values: dict[Sector, list[int]] = {sector: [] for sector in get_args(Sector)}
    for row in companies(ctx):
        values[row["sector"]].append(row["shares"] * last_price(ctx, row, ctx.today)["close"])
    whole = sum(map(sum, values.values()))
    return [
        SectorSummary(
            sector=sector,
            name=name,
            companies=len(caps),
            market_cap=sum(caps),
            index_weight_percent=round(sum(caps) * 100 / whole, 2),
        )
        for (sector, caps), name in zip(values.items(), WORDS(ctx.language).list("sectors"), strict=True)
    ]


def _valuation(ctx: Context, row: Row) -> Valuation:
    price, year_ago = (last_price(ctx, row, day)["close"] for day in (ctx.today, ctx.today - YEAR))
    profit = ctx.db.value(
        "SELECT sum(profit) FROM (SELECT income ->> 'net_profit' AS profit FROM market_reports"
        " WHERE ticker = ? AND income IS NOT NULL ORDER BY day DESC LIMIT 4)",
        row["ticker"],
    )
    paid = ctx.db.value(
        "SELECT total(amount) FROM market_dividends WHERE ticker = ? AND ex_day > ? AND ex_day <= ?",
        row["ticker"],
        ctx.today - YEAR,
        ctx.today,
    )
    return Valuation(
        ticker=row["ticker"],
        name=row["name"],
        sector=row["sector"],
        price=price,
        market_cap=price * row["shares"],
        pe=round(price * row["shares"] / profit, 2) if profit > 0 else None,
        dividend_yield_percent=round(paid * 100 / price, 2),
        year_change_percent=percent_change(year_ago, price),
    )
