from deskwork.world import App, Table

app = App("profile", "Your addresses, bank cards and saved passwords, and signing in to your personal apps.")

addresses = app.table(
    Table(
        "profile_addresses",
        "address",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        label TEXT NOT NULL,
        recipient TEXT NOT NULL,
        street TEXT NOT NULL,
        city TEXT NOT NULL,
        postcode TEXT NOT NULL,
        is_default BOOLEAN NOT NULL
        """,
    )
)

cards = app.table(
    Table(
        "profile_cards",
        "card",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        label TEXT NOT NULL,
        last_four TEXT NOT NULL,
        expiry_month INTEGER NOT NULL,
        expiry_year INTEGER NOT NULL,
        available INTEGER NOT NULL CHECK (available >= 0),
        is_default BOOLEAN NOT NULL,
        is_frozen BOOLEAN NOT NULL DEFAULT false
        """,
        indexes=["owner"],
        harmless=["available"],
        money=["available"],
    )
)

charges = app.table(
    Table(
        "profile_charges",
        "card charge",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        card_id INTEGER NOT NULL,  -- the card may since have been removed
        last_four TEXT NOT NULL,
        merchant TEXT NOT NULL,
        reference TEXT NOT NULL,
        amount INTEGER NOT NULL,  -- below 0 for money that came back
        time TIMESTAMP NOT NULL
        """,
        indexes=["owner"],
        moves_money=True,
        money=["amount"],
    )
)

accounts = app.table(
    Table(
        "profile_accounts",
        "account",
        """
        key TEXT PRIMARY KEY,  -- the app and the owner
        owner TEXT NOT NULL,
        app TEXT NOT NULL,
        password TEXT NOT NULL,
        saved_password TEXT NOT NULL,  -- what the password manager has, which may be out of date
        reset_code TEXT,
        is_signed_in BOOLEAN NOT NULL DEFAULT false
        """,
        harmless=["reset_code", "is_signed_in"],
    )
)
