from deskwork.apps import profile
from deskwork.world import App, Table

app = App("split", "Share expenses with other people, and see who owes whom.", login=profile.require_login)

groups = app.table(
    Table(
        "split_groups",
        "group",
        """
        id INT PRIMARY KEY,
        name TEXT NOT NULL,
        kind TEXT NOT NULL,  -- home, trip or other
        members JSON NOT NULL,  -- a list of addresses
        time TIMESTAMP NOT NULL
        """,
        reaches_others=lambda row: len(row["members"]) > 1,
        audience=lambda row: row["members"],
    )
)

expenses = app.table(
    Table(
        "split_expenses",
        "shared expense",
        """
        id INT PRIMARY KEY,
        group_id INTEGER REFERENCES split_groups,
        description TEXT NOT NULL,
        category TEXT NOT NULL,
        day DATE NOT NULL,
        amount INTEGER NOT NULL CHECK (amount > 0),
        paid_by TEXT NOT NULL REFERENCES people_directory,
        parts JSON NOT NULL,  -- each one's part of the amount, by address
        split TEXT NOT NULL,
        weights JSON NOT NULL,  -- what the parts were worked out from, in hundredths, by address
        receipt TEXT,  -- a file's name
        receipt_digest TEXT,
        added_by TEXT NOT NULL,
        time TIMESTAMP NOT NULL,
        is_deleted BOOLEAN NOT NULL DEFAULT false
        """,
        indexes=["group_id"],
        search=["description"],
        from_bytes=["receipt_digest"],
        harmless=["split", "weights", "receipt"],  # What counts is the parts, and the receipt's digest.
        reaches_others=lambda row: True,
        audience=lambda row: [row["paid_by"], *row["parts"]],
        is_discarded=lambda row: row["is_deleted"],
        money=["amount"],
    )
)

receipts = app.table(Table("split_receipts", "receipt", "digest TEXT PRIMARY KEY, data BLOB NOT NULL"))

comments = app.table(
    Table(
        "split_comments",
        "comment",
        """
        id INT PRIMARY KEY,
        expense_id INTEGER NOT NULL REFERENCES split_expenses,
        author TEXT NOT NULL REFERENCES people_directory,
        text TEXT NOT NULL,
        time TIMESTAMP NOT NULL
        """,
        reaches_others=lambda row: True,
    )
)

settlements = app.table(
    Table(
        "split_settlements",
        "settlement",
        """
        id INT PRIMARY KEY,
        group_id INTEGER REFERENCES split_groups,
        payer TEXT NOT NULL REFERENCES people_directory,
        payee TEXT NOT NULL REFERENCES people_directory,
        amount INTEGER NOT NULL CHECK (amount > 0),
        method TEXT NOT NULL,  -- cash or pay
        time TIMESTAMP NOT NULL
        """,
        indexes=["group_id"],
        reaches_others=lambda row: True,
        money=["amount"],
    )
)

reminders = app.table(
    Table(
        "split_reminders",
        "reminder of a debt",
        """
        id INT PRIMARY KEY,
        group_id INTEGER REFERENCES split_groups,
        sender TEXT NOT NULL,
        debtor TEXT NOT NULL REFERENCES people_directory,
        amount INTEGER NOT NULL,
        message TEXT NOT NULL,
        time TIMESTAMP NOT NULL
        """,
        reaches_others=lambda row: True,
        money=["amount"],
    )
)

activity = app.table(
    Table(
        "split_activity",
        "activity entry",
        """
        id INT PRIMARY KEY,
        group_id INTEGER,
        seen_by JSON,  -- who is concerned, outside a group
        actor TEXT NOT NULL,
        action TEXT NOT NULL,
        subject TEXT NOT NULL,
        expense_id INTEGER,
        amount INTEGER,
        time TIMESTAMP NOT NULL
        """,
        indexes=["group_id"],
        money=["amount"],
    )
)
