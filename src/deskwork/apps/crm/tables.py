from deskwork.world import App, Table

app = App(
    "crm", "Sales to businesses: accounts, contacts, leads, deals, activities, invoices and their payments."
)

accounts = app.table(
    Table(
        "crm_accounts",
        "account",
        """
        id INT PRIMARY KEY,
        name TEXT NOT NULL,
        industry TEXT NOT NULL,
        city TEXT NOT NULL,
        website TEXT NOT NULL,
        tax_number TEXT NOT NULL,
        owner TEXT NOT NULL REFERENCES people_directory,
        payment_days INTEGER NOT NULL,
        on_hold BOOLEAN NOT NULL DEFAULT false,
        merged_into INTEGER,
        created_at TIMESTAMP NOT NULL
        """,
        search=["name", "city", "website", "tax_number"],
        is_discarded=lambda row: row["merged_into"] is not None,
    )
)

contacts = app.table(
    Table(
        "crm_contacts",
        "customer contact",
        """
        id INT PRIMARY KEY,
        account_id INTEGER NOT NULL REFERENCES crm_accounts,
        account TEXT NOT NULL,
        name TEXT NOT NULL,
        title TEXT NOT NULL,
        email TEXT NOT NULL,
        phone TEXT NOT NULL,
        gets_invoices BOOLEAN NOT NULL DEFAULT false,
        has_left BOOLEAN NOT NULL DEFAULT false,
        merged_into INTEGER,
        created_at TIMESTAMP NOT NULL
        """,
        indexes=["created_at DESC"],
        search=["name", "title", "email", "phone", "account"],
        harmless=["account"],
        is_discarded=lambda row: row["merged_into"] is not None,
    )
)

leads = app.table(
    Table(
        "crm_leads",
        "lead",
        """
        id INT PRIMARY KEY,
        name TEXT NOT NULL,
        company TEXT NOT NULL,
        email TEXT NOT NULL,
        phone TEXT NOT NULL,
        industry TEXT NOT NULL,
        city TEXT NOT NULL,
        source TEXT NOT NULL,
        notes TEXT NOT NULL,
        owner TEXT REFERENCES people_directory,
        status TEXT NOT NULL,  -- new, contacted, qualified, disqualified or converted
        account_id INTEGER REFERENCES crm_accounts,  -- these two are set by the conversion
        contact_id INTEGER REFERENCES crm_contacts,
        created_at TIMESTAMP NOT NULL
        """,
        indexes=["created_at DESC"],
    )
)

deals = app.table(
    Table(
        "crm_deals",
        "deal",
        """
        id INT PRIMARY KEY,
        account_id INTEGER NOT NULL REFERENCES crm_accounts,
        account TEXT NOT NULL,
        contact_id INTEGER REFERENCES crm_contacts,
        name TEXT NOT NULL,
        owner TEXT NOT NULL REFERENCES people_directory,
        stage TEXT NOT NULL,
        amount INTEGER NOT NULL CHECK (amount > 0),
        probability INTEGER NOT NULL,
        close_date DATE NOT NULL,
        lost_reason TEXT,
        stage_since TIMESTAMP NOT NULL,
        created_at TIMESTAMP NOT NULL
        """,
        indexes=["created_at DESC"],
        harmless=["account", "stage_since"],
        money=["amount"],
    )
)

stage_changes = app.table(
    Table(
        "crm_stage_changes",
        "stage change",
        """
        id INT PRIMARY KEY,
        deal_id INTEGER NOT NULL REFERENCES crm_deals,
        stage TEXT NOT NULL,
        changed_by TEXT NOT NULL,
        time TIMESTAMP NOT NULL
        """,
        indexes=["deal_id"],
    )
)

activities = app.table(
    Table(
        "crm_activities",
        "activity",
        """
        id INT PRIMARY KEY,
        kind TEXT NOT NULL,  -- call, meeting, email, note or follow_up
        text TEXT NOT NULL,
        day DATE NOT NULL,  -- when it took place, or when a follow-up is due
        is_done BOOLEAN NOT NULL,
        owner TEXT NOT NULL REFERENCES people_directory,
        account_id INTEGER REFERENCES crm_accounts,
        account TEXT,
        deal_id INTEGER REFERENCES crm_deals,
        contact_id INTEGER REFERENCES crm_contacts,
        lead_id INTEGER REFERENCES crm_leads,
        created_by TEXT NOT NULL,
        created_at TIMESTAMP NOT NULL
        """,
        indexes=["account_id", "day DESC, created_at DESC"],
        harmless=["account"],
        reaches_others=lambda row: row["owner"] != row["created_by"],
        audience=lambda row: {row["owner"]} - {row["created_by"]},
    )
)

invoices = app.table(
    Table(
        "crm_invoices",
        "invoice",
        """
        id INT PRIMARY KEY,
        number TEXT NOT NULL,
        account_id INTEGER NOT NULL REFERENCES crm_accounts,
        account TEXT NOT NULL,
        deal_id INTEGER REFERENCES crm_deals,
        description TEXT NOT NULL,
        amount INTEGER NOT NULL CHECK (amount > 0),
        paid INTEGER NOT NULL CHECK (paid BETWEEN 0 AND amount),
        issued_on DATE NOT NULL,
        due_on DATE NOT NULL,
        status TEXT NOT NULL,  -- open, paid or void
        void_reason TEXT
        """,
        indexes=["issued_on"],
        harmless=["account", "void_reason"],
        # Its number stays in the books even when it is void.
        reaches_others=lambda row: True,
        is_discarded=lambda row: row["status"] == "void",
        money=["amount", "paid"],
    )
)

payments = app.table(
    Table(
        "crm_payments",
        "invoice payment",
        """
        id INT PRIMARY KEY,
        invoice_id INTEGER NOT NULL REFERENCES crm_invoices,
        invoice TEXT NOT NULL,  -- its number
        account_id INTEGER NOT NULL REFERENCES crm_accounts,
        account TEXT NOT NULL,
        amount INTEGER NOT NULL CHECK (amount > 0),
        paid_on DATE NOT NULL,
        reference TEXT NOT NULL,
        recorded_by TEXT NOT NULL,
        is_reversed BOOLEAN NOT NULL DEFAULT false
        """,
        indexes=["paid_on"],
        harmless=["account"],
        moves_money=True,
        is_discarded=lambda row: row["is_reversed"],
        money=["amount"],
    )
)

UNDER_ACCOUNT = (contacts, deals, activities, invoices, payments)
"""The tables that hold an account's id and name."""
