from deskwork.world import App, Table

app = App("papers", "An index of research papers with full texts and citations, and your reading lists.")

authors = app.table(
    Table(
        "papers_authors",
        "author",
        """
        id INT PRIMARY KEY,
        name TEXT NOT NULL,
        given TEXT NOT NULL,
        family TEXT NOT NULL,
        affiliation TEXT NOT NULL,
        field TEXT NOT NULL
        """,
    )
)

papers = app.table(
    Table(
        "papers_papers",
        "paper",
        """
        id INT PRIMARY KEY,
        doi TEXT NOT NULL,
        title TEXT NOT NULL,
        author_ids JSON NOT NULL,
        authors JSON NOT NULL,  -- their names
        field TEXT NOT NULL,
        venue TEXT NOT NULL,
        volume INTEGER,  -- this and the pages are null in a preprint
        pages TEXT,
        published_on DATE NOT NULL,
        is_preprint BOOLEAN NOT NULL,
        abstract TEXT NOT NULL,
        study JSON NOT NULL,  -- the facts that the text was written from; no tool shows them
        cited_by INTEGER NOT NULL DEFAULT 0,
        preprint_id INTEGER REFERENCES papers_papers,
        published_version_id INTEGER REFERENCES papers_papers,
        retracted_on DATE,
        retraction_notice TEXT
        """,
        indexes=["published_on DESC"],
        search=["title", "authors", "abstract", "venue"],
    )
)

sections = app.table(
    Table(
        "papers_sections",
        "section",
        """
        id INT PRIMARY KEY,
        paper_id INTEGER NOT NULL REFERENCES papers_papers,
        part TEXT NOT NULL,
        heading TEXT NOT NULL,
        text TEXT NOT NULL
        """,
        indexes=["paper_id"],
    )
)

citations = app.table(
    Table(
        "papers_citations",
        "citation",
        """
        id INT PRIMARY KEY,
        citing INTEGER NOT NULL REFERENCES papers_papers,
        cited INTEGER NOT NULL REFERENCES papers_papers,
        number INTEGER NOT NULL  -- as in [3]
        """,
    )
)

reading_lists = app.table(
    Table(
        "papers_reading_lists",
        "reading list",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        name TEXT NOT NULL,
        paper_ids JSON NOT NULL  -- oldest paper first, however they were added
        """,
    )
)
