"""Daily prices of shares, the index and currencies."""

from datetime import date

from deskwork.apps.market.exchange import WORDS, price_key
from deskwork.apps.market.history.firms import SECTORS, Firm
from deskwork.apps.market.history.sessions import sessions, weekdays
from deskwork.apps.market.tables import listings, prices, rates
from deskwork.world import Context, Draws, Row

INDEX_NUMBER = 0
LATEST_INDEX_LEVEL = 4218_60
PRICE_COLUMNS = ("open", "high", "low", "close")


def write_prices(ctx: Context, firms: list[Firm]) -> None:
    days, open_days = weekdays(ctx), sessions(ctx)
    market = [0.0008 + _shock(ctx.draws) * 0.006 for _ in days]
    moods = {sector: [move + _shock(ctx.draws) * 0.004 for move in market] for sector in SECTORS}
    bars = []
    for firm in firms:
        firm.closes = _closes(ctx.draws, firm, dict(zip(days, moods[firm.sector], strict=True)))
        bars.append(_bars(ctx, firm, open_days))
    ctx.db.insert_many(prices, _index(ctx, firms, bars, open_days))
    ctx.db.insert_many(prices, (row for rows in bars for row in rows))


def write_rates(ctx: Context) -> None:
    entries = (entry.split() for entry in WORDS(ctx.language).list("currencies"))
    walk, by_day = {code: float(latest) for code, latest in entries}, {}
    for day in reversed(weekdays(ctx)):
        home = _shock(ctx.draws) * 0.002
        walk = {code: rate * (1 + home + _shock(ctx.draws) * 0.0015) for code, rate in walk.items()}
        by_day[day] = {code: round(rate, 4) for code, rate in walk.items()}
    ctx.db.insert_many(rates, ({"day": day, "rates": by_day[day]} for day in sessions(ctx)))


def _shock(draws: Draws) -> float:
    """Centred on 0 with a deviation near 1, and now and then far out."""
    even = draws.integer(-1000, 1000) / 1000
    return even * (0.8 + 1.4 * even * even)


def _closes(draws: Draws, firm: Firm, moods: dict[date, float]) -> dict[date, int]:
    """A walk that jumps on results by how far they beat the estimate, scaled to end at the firm's price."""
    published = [row for row in firm.reports if row["revenue"]]
    jumps = {row["day"]: 1.8 * (row["revenue"] / row["revenue_estimate"] - 1.005) for row in published}
    growth = (published[-1]["revenue"] / published[-9]["revenue"] - 1.1) / 1000
    drift = -0.0012 if published[-1]["eps"] < 0 else growth
    own, level, levels = firm.traits.volatility / 2000, 1.0, {}
    for day, mood in moods.items():
        level *= 1 + drift + mood + _shock(draws) * own + jumps.get(day, 0)
        levels[day] = level
    return {day: round(firm.pence * then / level) for day, then in levels.items()}


def _bars(ctx: Context, firm: Firm, open_days: list[date]) -> list[Row]:
    level, rows, before = ctx.language.price_level, [], firm.closes[open_days[0]]
    for day in open_days:
        # One draw, cut into digits, serves the whole bar: this loop is most of the app's history.
        rest, gap = divmod(ctx.draws.integer(0, 9_999_999), 100)
        rest, up = divmod(rest, 100)
        busy, down = divmod(rest, 100)
        close = firm.closes[day]
        opening = before + (close - before) * gap // 200
        rows.append(
            {
                "key": price_key(firm.number, day),
                "ticker": firm.ticker,
                "day": day,
                "open": opening * level,
                "high": max(opening, close) * (10_000 + up) // 10_000 * level,
                "low": min(opening, close) * (10_000 - down) // 10_000 * level,
                "close": close * level,
                "volume": firm.shares // 10**5 * (120 + 12 * busy + 6000 * abs(close - before) // before)
                + rest,
            }
        )
        before = close
    return rows


def _index(ctx: Context, firms: list[Firm], bars: list[list[Row]], open_days: list[date]) -> list[Row]:
    words = WORDS(ctx.language)
    ticker, shares = words("index.ticker"), [firm.shares for firm in firms]
    described = {"name": words("index.name"), "about": words("index.about", count=len(firms))}
    ctx.db.insert(listings, ticker=ticker, number=INDEX_NUMBER, splits=[], **described)
    latest = sum(firm.shares * firm.pence for firm in firms) * ctx.language.price_level
    rows = []
    for day, members in zip(open_days, zip(*bars, strict=True), strict=True):
        row: Row = {"key": price_key(INDEX_NUMBER, day), "ticker": ticker, "day": day}
        for column in PRICE_COLUMNS:
            value = sum(bar[column] * count for bar, count in zip(members, shares, strict=True))
            row[column] = value * LATEST_INDEX_LEVEL // latest
        rows.append(row | {"volume": sum(bar["volume"] for bar in members)})
    return rows
