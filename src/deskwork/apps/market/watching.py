"""Tools for the user's own watchlists and price alerts."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from deskwork.apps.market.exchange import Ticker, close_on, listing
from deskwork.apps.market.tables import alerts, app, watchlists
from deskwork.apps.market.views import Alert, Direction, Watchlist
from deskwork.language.folding import fold
from deskwork.world import Amount, Context, Id, Line, Page, PageNumber, PageSize, Row, ToolError

MAX_WATCHLISTS = 50

Tickers = Annotated[Sequence[Ticker], Field(max_length=200)]


@app.tool(group="watching")
def list_watchlists(ctx: Context) -> list[Watchlist]:
    """List your watchlists with their tickers."""
    return [Watchlist.model_validate(row) for row in ctx.db.all(watchlists.where("owner = ?", ctx.user))]


@app.tool(writes=True, group="watching")
def create_watchlist(ctx: Context, name: Line, tickers: Tickers = ()) -> Watchlist:
    """Make a watchlist. Its tickers are kept in the exchange's order."""
    if len(list_watchlists(ctx)) >= MAX_WATCHLISTS:
        raise ToolError(f"You can have at most {MAX_WATCHLISTS} watchlists. Delete one first.")
    row = ctx.db.insert(
        watchlists, owner=ctx.user, name=_free_name(ctx, name), tickers=_in_order(ctx, tickers)
    )
    return Watchlist.model_validate(row)


@app.tool(writes=True, group="watching")
def update_watchlist(
    ctx: Context, watchlist_id: Id, name: Line | None = None, add: Tickers = (), remove: Tickers = ()
) -> Watchlist:
    """Rename a watchlist, or add and remove tickers."""
    row, dropped = _own_watchlist(ctx, watchlist_id), _in_order(ctx, remove)
    if name is None and not add and not remove:
        raise ToolError("Give a new `name`, or tickers to `add` or `remove`.")
    if absent := [ticker for ticker in dropped if ticker not in row["tickers"]]:
        raise ToolError(f"This watchlist does not hold {', '.join(absent)}.")
    tickers = _in_order(ctx, [*(ticker for ticker in row["tickers"] if ticker not in dropped), *add])
    name = row["name"] if name is None else _free_name(ctx, name, watchlist_id)
    return Watchlist.model_validate(ctx.db.update(watchlists, watchlist_id, name=name, tickers=tickers))


@app.tool(writes=True, group="watching")
def delete_watchlist(ctx: Context, watchlist_id: Id) -> str:
    """Delete a watchlist. Alerts on its shares stay."""
    name = _own_watchlist(ctx, watchlist_id)["name"]
    ctx.db.delete(watchlists, watchlist_id)
    return f"Deleted the watchlist {name}."


@app.tool(group="watching")
def list_alerts(
    ctx: Context, ticker: Ticker | None = None, page: PageNumber = 1, page_size: PageSize = 20
) -> Page[Alert]:
    """List your price alerts, oldest first. One that has gone off has a `triggered_at`."""
    wanted = None if ticker is None else listing(ctx, ticker)["ticker"]
    found = alerts.where("owner = ?", ctx.user).where_given("ticker = ?", wanted)
    return ctx.db.page(Alert, found, page, page_size)


@app.tool(writes=True, group="watching")
def create_alert(ctx: Context, ticker: Ticker, direction: Direction, price: Amount, note: Line = "") -> Alert:
    """Be told by mail, once, when a share or the index reaches a price that it has not reached now."""
    alert: Row = {"ticker": listing(ctx, ticker)["ticker"], "direction": direction, "price": price}
    if is_reached(alert, latest := close_on(ctx, ticker, ctx.today)):
        raise ToolError(f"The price is {latest / 100:.2f}, so it is at or {direction} that level already.")
    return Alert.model_validate(ctx.db.insert(alerts, owner=ctx.user, note=note, **alert))


@app.tool(writes=True, group="watching")
def delete_alert(ctx: Context, alert_id: Id) -> str:
    """Delete a price alert."""
    alert = ctx.db.get(alerts, alert_id, owner=ctx.user, find_with="market_list_alerts")
    ctx.db.delete(alerts, alert_id)
    return f"Deleted the alert on {alert['ticker']}."


def is_reached(alert: Row, price: int) -> bool:
    return bool(price >= alert["price"] if alert["direction"] == "above" else price <= alert["price"])


def _own_watchlist(ctx: Context, watchlist_id: int) -> Row:
    return ctx.db.get(watchlists, watchlist_id, owner=ctx.user, find_with="market_list_watchlists")


def _free_name(ctx: Context, name: str, own_id: int | None = None) -> str:
    if not name.strip():
        raise ToolError("A watchlist needs a name.")
    if any(fold(other.name) == fold(name) and other.id != own_id for other in list_watchlists(ctx)):
        raise ToolError(f"You have a watchlist named {name} already. See market_list_watchlists.")
    return name.strip()


def _in_order(ctx: Context, tickers: Sequence[str]) -> list[str]:
    by_number = {row["number"]: row["ticker"] for row in (listing(ctx, ticker) for ticker in tickers)}
    return [by_number[number] for number in sorted(by_number)]
