"""Option chains, priced on a binomial tree with no interest, so that put-call parity holds."""

from collections.abc import Iterator
from datetime import date
from math import comb, sqrt

from deskwork.apps.market.history.firms import Firm
from deskwork.apps.market.tables import options
from deskwork.world import Context, Row

EXPIRIES = (
    date(2026, 6, 18), date(2026, 7, 17), date(2026, 8, 21),
    date(2026, 9, 18), date(2026, 12, 18), date(2027, 3, 19),
)  # fmt: skip
STRIKES_EACH_SIDE = 5
STEPS = 16


def write(ctx: Context, firms: list[Firm]) -> None:
    ctx.db.insert_many(options, (row for firm in firms for day in EXPIRIES for row in _chain(ctx, firm, day)))


def _chain(ctx: Context, firm: Firm, expiry: date) -> Iterator[Row]:
    level, volatility = ctx.language.price_level, firm.traits.volatility + ctx.draws.integer(0, 4)
    outcomes = _outcomes(firm.pence, volatility / 100 * sqrt((expiry - ctx.today).days / 365 / STEPS))
    gap = next(gap for gap in (100, 50, 20, 10) if gap * 25 <= firm.pence)
    for away in range(-STRIKES_EACH_SIDE, STRIKES_EACH_SIDE + 1):
        strike = (round(firm.pence / gap) + away) * gap
        call = sum(ways * (price - strike) for price, ways in outcomes if price > strike) >> STEPS
        for kind, payoff in (("call", firm.pence - strike), ("put", strike - firm.pence)):
            time_value = max(0, call - max(0, firm.pence - strike))
            value, spread = max(0, payoff) + time_value, 1 + time_value // 30
            yield {
                "ticker": firm.ticker,
                "expiry": expiry,
                "kind": kind,
                "strike": strike * level,
                "bid": max(0, value - spread) * level,
                "ask": (value + spread) * level,
                "open_interest": ctx.draws.integer(20, 4000) // (1 + abs(away)),
                "implied_volatility": volatility,
            }


def _outcomes(pence: int, step: float) -> list[tuple[int, int]]:
    """Each final price, with the number of paths that lead to it."""
    price, outcomes = float(pence), []
    for _ in range(STEPS):
        price *= 1 - step
    for rises in range(STEPS + 1):
        outcomes.append((round(price), comb(STEPS, rises)))
        price *= (1 + step) / (1 - step)
    return outcomes
