"""What a scenario can make happen on the exchange, at `ctx.now`."""

from deskwork.apps import mail
from deskwork.apps.market.exchange import WORDS, company, last_price, listing, price_key
from deskwork.apps.market.tables import alerts, news, prices
from deskwork.apps.market.watching import is_reached
from deskwork.world import Context, Row


def record_price(ctx: Context, ticker: str, price: int, volume: int = 0) -> Row:
    """Make this today's price, and set off the alerts that it reaches. The index and options stay put."""
    listed = listing(ctx, ticker)
    last, key = last_price(ctx, listed, ctx.today), price_key(listed["number"], ctx.today)
    if last["key"] != key:
        opening = dict.fromkeys(("open", "high", "low", "close"), last["close"])
        last = ctx.db.insert(prices, key=key, ticker=listed["ticker"], day=ctx.today, volume=0, **opening)
    words = WORDS(ctx.language)
    for alert in ctx.db.all(alerts.where("ticker = ? AND triggered_at IS NULL", listed["ticker"])):
        if is_reached(alert, price):
            ctx.db.update(alerts, alert["id"], triggered_at=ctx.now)
            facts = {
                "name": listed["name"],
                "ticker": listed["ticker"],
                "level": alert["price"],
                "price": price,
            }
            body = f"{words('alert.body', **facts)}\n\n{alert['note']}".strip()
            mail.notify(
                ctx, alert["owner"], words(f"alert.{alert['direction']}", **facts), body, app="market"
            )
    extremes = {"high": max(last["high"], price), "low": min(last["low"], price)}
    return ctx.db.update(prices, key, close=price, volume=last["volume"] + volume, **extremes)


def publish_story(ctx: Context, ticker: str, headline: str, body: str, source: str | None = None) -> Row:
    story = {"headline": headline, "body": body, "source": source or WORDS(ctx.language)("sources", 0)}
    return ctx.db.insert(news, ticker=company(ctx, ticker)["ticker"], time=ctx.now, **story)
