from deskwork.world import App, Table

app = App("market", "The stock exchange: prices, company reports, news, and your watchlists and alerts.")

# Every figure per share, in every table, is restated for later splits.
listings = app.table(
    Table(
        "market_listings",
        "listing",
        """
        ticker TEXT PRIMARY KEY,
        number INTEGER NOT NULL,  -- the same company has the same number in every language
        name TEXT NOT NULL,
        sector TEXT,  -- null for the index, like the columns after `about`
        about TEXT NOT NULL,
        city TEXT,
        founded INTEGER,
        employees INTEGER,
        chief_executive TEXT,
        shares INTEGER,
        splits JSON NOT NULL
        """,
    )
)

prices = app.table(
    Table(
        "market_prices",
        "daily price",
        """
        key INTEGER PRIMARY KEY,  -- see price_key, which spares this big table an index
        ticker TEXT NOT NULL,
        day DATE NOT NULL,
        open INTEGER NOT NULL,
        high INTEGER NOT NULL,
        low INTEGER NOT NULL,
        close INTEGER NOT NULL,
        volume INTEGER NOT NULL
        """,
        money=["open", "high", "low", "close"],
    )
)

rates = app.table(
    Table(
        "market_rates",
        "day's exchange rates",
        "day DATE PRIMARY KEY, rates JSON NOT NULL  -- home currency for one unit of each other\n",
    )
)

reports = app.table(
    Table(
        "market_reports",
        "quarterly report",
        """
        id INT PRIMARY KEY,
        ticker TEXT NOT NULL,
        year INTEGER NOT NULL,
        quarter INTEGER NOT NULL,
        day DATE NOT NULL,  -- of publication
        revenue_estimate INTEGER NOT NULL,
        eps_estimate REAL NOT NULL,
        revenue INTEGER,  -- this and the rest are null until then
        eps REAL,
        income JSON,
        balance_sheet JSON,
        cash_flow JSON
        """,
        indexes=["ticker", "day DESC"],
        money=["revenue_estimate", "revenue"],
    )
)

dividends = app.table(
    Table(
        "market_dividends",
        "dividend",
        """
        id INT PRIMARY KEY,
        ticker TEXT NOT NULL,
        declared_on DATE NOT NULL,
        ex_day DATE NOT NULL,
        pay_day DATE NOT NULL,
        amount INTEGER NOT NULL
        """,
        indexes=["ticker"],
        money=["amount"],
    )
)

ratings = app.table(
    Table(
        "market_ratings",
        "analyst's rating",
        """
        id INT PRIMARY KEY,
        ticker TEXT NOT NULL,
        day DATE NOT NULL,
        firm TEXT NOT NULL,
        rating TEXT NOT NULL,  -- buy, hold or sell
        target INTEGER NOT NULL
        """,
        money=["target"],
    )
)

news = app.table(
    Table(
        "market_news",
        "news story",
        """
        id INT PRIMARY KEY,
        ticker TEXT NOT NULL,
        time TIMESTAMP NOT NULL,
        source TEXT NOT NULL,
        headline TEXT NOT NULL,
        body TEXT NOT NULL
        """,
        indexes=["time DESC"],
        search=["ticker", "headline", "body"],
    )
)

options = app.table(
    Table(
        "market_options",
        "option",
        """
        id INT PRIMARY KEY,
        ticker TEXT NOT NULL,
        expiry DATE NOT NULL,
        kind TEXT NOT NULL,  -- call or put
        strike INTEGER NOT NULL,
        bid INTEGER NOT NULL,
        ask INTEGER NOT NULL,
        open_interest INTEGER NOT NULL,
        implied_volatility INTEGER NOT NULL  -- per cent a year
        """,
        indexes=["ticker"],
        money=["strike", "bid", "ask"],
    )
)

holdings = app.table(
    Table(
        "market_holdings",
        "shareholding",
        """
        id INT PRIMARY KEY,
        ticker TEXT NOT NULL,
        holder TEXT NOT NULL,
        shares INTEGER NOT NULL,
        percent REAL NOT NULL,
        change INTEGER NOT NULL,  -- in shares, over the quarter
        as_of DATE NOT NULL
        """,
    )
)

insider_deals = app.table(
    Table(
        "market_insider_deals",
        "insider's deal",
        """
        id INT PRIMARY KEY,
        ticker TEXT NOT NULL,
        day DATE NOT NULL,
        person TEXT NOT NULL,
        role TEXT NOT NULL,
        side TEXT NOT NULL,  -- buy or sell
        shares INTEGER NOT NULL,
        price INTEGER NOT NULL
        """,
        money=["price"],
    )
)

watchlists = app.table(
    Table(
        "market_watchlists",
        "watchlist",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        name TEXT NOT NULL,
        tickers JSON NOT NULL  -- in the exchange's order, however they were added
        """,
    )
)

alerts = app.table(
    Table(
        "market_alerts",
        "price alert",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        ticker TEXT NOT NULL,
        direction TEXT NOT NULL,  -- above or below
        price INTEGER NOT NULL,
        note TEXT NOT NULL,
        triggered_at TIMESTAMP
        """,
        money=["price"],
    )
)
