"""A stock exchange of invented companies, with each user's watchlists and price alerts."""

from deskwork.apps.market import history as history
from deskwork.apps.market.exchange import close_on, companies, listing
from deskwork.apps.market.finding import screen
from deskwork.apps.market.planting import publish_story, record_price
from deskwork.apps.market.quoting import get_quotes, list_exchange_rates
from deskwork.apps.market.researching import get_ratings, list_statements
from deskwork.apps.market.tables import (
    alerts,
    app,
    dividends,
    holdings,
    insider_deals,
    listings,
    news,
    options,
    prices,
    rates,
    ratings,
    reports,
    watchlists,
)
from deskwork.apps.market.watching import create_alert, create_watchlist

__all__ = [
    "alerts", "app", "close_on", "companies", "create_alert", "create_watchlist", "dividends", "get_quotes",
    "get_ratings", "holdings", "insider_deals", "list_exchange_rates", "list_statements", "listing",
    "listings", "news", "options", "prices", "publish_story", "rates", "ratings",
    "record_price", "reports", "screen", "watchlists",
]  # fmt: skip
