from deskwork.world import App, Table

app = App("wiki", "The company wiki: policies, guides and notes, as pages in Markdown.")

spaces = app.table(
    Table(
        "wiki_spaces",
        "wiki space",
        """
        key TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        description TEXT NOT NULL,
        only_for TEXT REFERENCES people_departments  -- null when open to all staff
        """,
    )
)

pages = app.table(
    Table(
        "wiki_pages",
        "wiki page",
        """
        id INT PRIMARY KEY,
        space TEXT NOT NULL REFERENCES wiki_spaces,
        parent_id INTEGER REFERENCES wiki_pages,
        title TEXT NOT NULL,
        body TEXT NOT NULL,
        labels JSON NOT NULL,
        is_archived BOOLEAN NOT NULL DEFAULT false,
        archived_with INTEGER,  -- the page above whose archiving took this one along
        created_by TEXT NOT NULL,
        created_at TIMESTAMP NOT NULL,
        version INTEGER NOT NULL,
        updated_by TEXT NOT NULL,
        updated_at TIMESTAMP NOT NULL
        """,
        indexes=["parent_id"],
        search=["title", "body", "labels"],
        harmless=["archived_with", "version", "updated_by", "updated_at"],
        is_discarded=lambda row: row["is_archived"],
    )
)

# Every version of a page's title and text, the present one too.
revisions = app.table(
    Table(
        "wiki_revisions",
        "page revision",
        """
        id INT PRIMARY KEY,
        page_id INTEGER NOT NULL REFERENCES wiki_pages,
        version INTEGER NOT NULL,
        title TEXT NOT NULL,
        body TEXT NOT NULL,
        summary TEXT NOT NULL,
        author TEXT NOT NULL,
        time TIMESTAMP NOT NULL,
        UNIQUE (page_id, version)
        """,
    )
)

comments = app.table(
    Table(
        "wiki_comments",
        "wiki comment",
        """
        id INT PRIMARY KEY,
        page_id INTEGER NOT NULL REFERENCES wiki_pages,
        author TEXT NOT NULL REFERENCES people_directory,
        author_name TEXT NOT NULL,
        text TEXT NOT NULL,
        time TIMESTAMP NOT NULL
        """,
        indexes=["page_id"],
        reaches_others=lambda row: True,
    )
)
