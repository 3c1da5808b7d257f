"""The exchange's past. Accounts come first, prices follow them, and the coverage quotes both."""

from deskwork.apps import people
from deskwork.apps.market.exchange import WORDS, close_on, companies
from deskwork.apps.market.history import accounts, coverage, derivatives, trading
from deskwork.apps.market.history.firms import found_firms
from deskwork.apps.market.tables import app
from deskwork.apps.market.watching import create_alert, create_watchlist
from deskwork.world import Context

WATCHING_DEPARTMENTS = ("management", "finance")


@app.history
def listed_companies(ctx: Context) -> None:
    firms = found_firms(ctx)
    accounts.write(ctx, firms)
    trading.write_prices(ctx, firms)
    trading.write_rates(ctx)
    derivatives.write(ctx, firms)
    coverage.write(ctx, firms)


@app.history
def watchlists_and_alerts(ctx: Context) -> None:
    tickers, names = [row["ticker"] for row in companies(ctx)], WORDS(ctx.language).list("watchlists")
    level = ctx.language.price_level
    for person in people.employees(ctx):
        if person.department not in WATCHING_DEPARTMENTS and not ctx.draws.chance(0.2):
            continue
        own = ctx.as_user(person.email)
        for name in ctx.draws.sample(names, ctx.draws.integer(1, 2)):
            watched = ctx.draws.sample(tickers, ctx.draws.integer(3, 9))
            create_watchlist(own, name, watched)
            percent = ctx.draws.pick([80, 85, 90, 110, 115, 120])
            pence = close_on(ctx, watched[0], ctx.today) // level * percent // 1000 * 10
            create_alert(own, watched[0], "above" if percent > 100 else "below", pence * level)
