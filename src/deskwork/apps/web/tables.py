from deskwork.world import App, Table

app = App("web", "A web browser: search, read pages, send forms, download files and keep bookmarks.")

sites = app.table(
    Table("web_sites", "site", "domain TEXT PRIMARY KEY, name TEXT NOT NULL, menu TEXT NOT NULL")
)

pages = app.table(
    Table(
        "web_pages",
        "web page",
        """
        url TEXT PRIMARY KEY,
        site TEXT NOT NULL REFERENCES web_sites,
        title TEXT NOT NULL,
        body TEXT NOT NULL,  -- Markdown
        crawled TEXT,  -- what the search engine has seen, the title first; null if it does not list the page
        published_on DATE NOT NULL,
        updated_on DATE
        """,
        search=["crawled"],
    )
)

redirects = app.table(Table("web_redirects", "redirect", "url TEXT PRIMARY KEY, target TEXT NOT NULL"))

files = app.table(Table("web_files", "file on the web", "url TEXT PRIMARY KEY, data BLOB NOT NULL"))

forms = app.table(
    Table(
        "web_forms",
        "web form",
        """
        id INT PRIMARY KEY,
        url TEXT NOT NULL,  -- of the page that it is on
        title TEXT NOT NULL,
        fields JSON NOT NULL,
        confirmation TEXT NOT NULL,
        closes_on DATE
        """,
    )
)

submissions = app.table(
    Table(
        "web_submissions",
        "form sent on the web",
        """
        id INT PRIMARY KEY,
        sender TEXT NOT NULL REFERENCES people_directory,
        form_id INTEGER NOT NULL REFERENCES web_forms,
        url TEXT NOT NULL,
        title TEXT NOT NULL,
        answers JSON NOT NULL,  -- by field, in each kind's one spelling; blanks are left out
        time TIMESTAMP NOT NULL
        """,
        reaches_others=lambda row: True,
    )
)

offers = app.table(
    Table(
        "web_offers",
        "shop's offer",
        """
        url TEXT PRIMARY KEY,  -- no tool reads this table: shops' pages are made from it, and checks read it
        site TEXT NOT NULL,
        sku TEXT NOT NULL,
        price INTEGER NOT NULL,
        in_stock BOOLEAN NOT NULL
        """,
        money=["price"],
    )
)

bookmarks = app.table(
    Table(
        "web_bookmarks",
        "bookmark",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        url TEXT NOT NULL,
        title TEXT NOT NULL,
        folder TEXT NOT NULL
        """,
    )
)
