from deskwork.world import App, Table

app = App("contacts", "The company directory, and your own address book.")

cards = app.table(
    Table(
        "contacts_cards",
        "contact",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        position INTEGER NOT NULL,  -- the order of adding, which unlike names is alike in every language
        name TEXT NOT NULL,
        emails JSON NOT NULL,
        phones JSON NOT NULL,
        organisation TEXT NOT NULL,
        title TEXT NOT NULL,
        address TEXT NOT NULL,
        birthday TEXT NOT NULL,  -- 1990-04-23, or 04-23 without the year, or empty
        notes TEXT NOT NULL,
        labels JSON NOT NULL,
        is_favourite BOOLEAN NOT NULL
        """,
        indexes=["owner"],
        search=["name", "emails", "phones", "organisation", "title", "address", "notes", "labels"],
        harmless=["position"],
    )
)
