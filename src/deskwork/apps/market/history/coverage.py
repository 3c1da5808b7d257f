"""Ratings, holders and insiders' deals of the last year, and the news that reports them and the results."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

from deskwork.apps.market.exchange import WORDS
from deskwork.apps.market.history.firms import Firm
from deskwork.apps.market.history.sessions import open_everywhere
from deskwork.apps.market.tables import holdings, insider_deals, news, ratings
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row

STORIES = Phrasebook(Path(__file__).with_name("stories.toml"))
FIRST_NEWS_DAY = date(2025, 6, 16)
HOLDINGS_DAY = date(2026, 3, 31)
OPINIONS = ("sell", "hold", "buy")
BIG_DEAL = 17_000


def write(ctx: Context, firms: list[Firm]) -> None:
    opinions, stakes, deals, stories = list[Row](), list[Row](), list[Row](), list[Row]()
    for firm in firms:
        rated, dealt = list(_ratings(ctx, firm)), list(_deals(ctx, firm))
        opinions += rated
        deals += dealt
        stakes += _holdings(ctx, firm)
        stories += _results_news(ctx, firm)
        stories += _other_news(ctx, firm, rated, dealt)
    for table, rows in ((ratings, opinions), (holdings, stakes), (insider_deals, deals), (news, stories)):
        ctx.db.insert_many(table, rows)


def _ratings(ctx: Context, firm: Firm) -> Iterator[Row]:
    draws = ctx.draws
    for broker in draws.sample(WORDS(ctx.language).list("brokers"), draws.integer(3, 7)):
        for first, last in ((0, 170), (190, 355)):
            day, upside = (
                open_everywhere(FIRST_NEWS_DAY + timedelta(draws.integer(first, last))),
                draws.integer(-18, 32),
            )
            yield {
                "ticker": firm.ticker,
                "day": day,
                "firm": broker,
                "rating": OPINIONS[(upside > -8) + (upside > 10)],
                "target": firm.closes[day] * (100 + upside) // 1000 * 10 * ctx.language.price_level,
            }


def _deals(ctx: Context, firm: Firm) -> Iterator[Row]:
    """Directors deal in the weeks after results."""
    board = list(zip(firm.officers, WORDS(ctx.language).list("roles"), strict=True))
    for report in firm.reports[-5:-1]:
        for person, role in ctx.draws.sample(board, ctx.draws.integer(0, 3)):
            day = open_everywhere(report["day"] + timedelta(ctx.draws.integer(1, 14)))
            yield {
                "ticker": firm.ticker,
                "day": day,
                "person": person,
                "role": role,
                "side": ctx.draws.pick(["buy", "sell"]),
                "shares": ctx.draws.integer(500, 20_000, step=250),
                "price": firm.closes[day] * ctx.language.price_level,
            }


def _holdings(ctx: Context, firm: Firm) -> Iterator[Row]:
    basis_points = ctx.draws.integer(700, 1500)
    for holder in ctx.draws.sample(WORDS(ctx.language).list("institutions"), 8):
        shares = firm.shares * basis_points // 10_000
        stake = {
            "shares": shares,
            "percent": basis_points / 100,
            "change": shares * ctx.draws.integer(-9, 9) // 100,
        }
        yield {"ticker": firm.ticker, "holder": holder, "as_of": HOLDINGS_DAY} | stake
        basis_points = basis_points * ctx.draws.integer(62, 92) // 100


def _results_news(ctx: Context, firm: Firm) -> Iterator[Row]:
    words = STORIES(ctx.language)
    for year_before, report in zip(firm.reports[-9:-5], firm.reports[-5:-1], strict=True):
        profit, growth = report["income"]["net_profit"], report["revenue"] / year_before["revenue"] - 1
        facts = {
            "name": firm.name,
            "quarter": words("quarters", report["quarter"] - 1),
            "year": report["year"],
            "revenue": _large_sum(ctx, report["revenue"]),
            "estimate": _large_sum(ctx, report["revenue_estimate"]),
            "profit": _large_sum(ctx, abs(profit)),
            "growth": Decimal(round(abs(growth) * 1000)).scaleb(-1),
            "close": firm.closes[report["day"]] * ctx.language.price_level,
        }
        parts = ["grew" if growth >= 0 else "shrank", "profit" if profit >= 0 else "loss"]
        verdict = "beat" if report["revenue"] > report["revenue_estimate"] else "missed"
        yield _story(ctx, firm, report["day"], verdict, [*parts, f"{verdict}.body", "closed"], facts)


def _other_news(ctx: Context, firm: Firm, rated: list[Row], dealt: list[Row]) -> Iterator[Row]:
    words = STORIES(ctx.language)
    for dividend in firm.dividends:
        if dividend["declared_on"] >= FIRST_NEWS_DAY:
            yield _story(ctx, firm, dividend["declared_on"], "dividend", ["dividend.body"], dividend)
    for old, new in zip(rated[::2], rated[1::2], strict=True):
        if steps := OPINIONS.index(new["rating"]) - OPINIONS.index(old["rating"]):
            was, now = (words("opinions", OPINIONS.index(row["rating"])) for row in (old, new))
            facts = new | {"was": was, "now": now, "old_target": old["target"]}
            yield _story(ctx, firm, new["day"], "upgrade" if steps > 0 else "downgrade", ["rerated"], facts)
    for deal in dealt:
        if deal["shares"] >= BIG_DEAL:
            facts = deal | {"shares": Decimal(deal["shares"])}
            yield _story(ctx, firm, deal["day"], deal["side"], [f"{deal['side']}.body"], facts)


def _story(ctx: Context, firm: Firm, day: date, topic: str, sentences: list[str], facts: Row) -> Row:
    words, facts = STORIES(ctx.language), facts | {"name": firm.name}
    headline, *body = (
        words(key, ctx.draws.integer(0, len(words.list(key)) - 1), **facts)
        for key in (f"{topic}.headline", *sentences)
    )
    return {
        "ticker": firm.ticker,
        "time": datetime.combine(day, time(19, ctx.draws.integer(0, 59)), ctx.language.zone),
        "source": ctx.draws.pick(WORDS(ctx.language).list("sources")),
        "headline": headline,
        "body": ("" if ctx.language.code == "zh" else " ").join(body),
    }


def _large_sum(ctx: Context, minor: int) -> Decimal:
    if ctx.language.code == "zh":
        return Decimal(round(minor / 10**6))
    return Decimal(round(minor / 10**7)).scaleb(-1)
