from deskwork.apps import profile
from deskwork.world import App, Table

app = App("pay", "Your personal wallet: send and request money between people.", login=profile.require_login)

wallets = app.table(
    Table(
        "pay_wallets",
        "wallet",
        "owner TEXT PRIMARY KEY REFERENCES people_directory, balance INTEGER NOT NULL CHECK (balance >= 0)",
        money=["balance"],
    )
)

requests = app.table(
    Table(
        "pay_requests",
        "payment request",
        """
        id INT PRIMARY KEY,
        requester TEXT NOT NULL REFERENCES people_directory,
        requester_name TEXT NOT NULL,
        payer TEXT NOT NULL REFERENCES people_directory,
        payer_name TEXT NOT NULL,
        amount INTEGER NOT NULL CHECK (amount > 0),
        note TEXT NOT NULL,
        time TIMESTAMP NOT NULL,
        status TEXT NOT NULL DEFAULT 'pending',  -- or paid, declined, cancelled
        decline_reason TEXT,
        closed_at TIMESTAMP,
        reminded_at TIMESTAMP
        """,
        indexes=["requester", "payer"],
        search=["note", "requester_name", "payer_name"],
        harmless=["decline_reason", "closed_at", "reminded_at"],
        reaches_others=lambda row: True,
        is_discarded=lambda row: row["status"] == "cancelled",
        money=["amount"],
    )
)

reminders = app.table(
    Table(
        "pay_reminders",
        "payment reminder",
        """
        id INT PRIMARY KEY,
        request_id INTEGER NOT NULL REFERENCES pay_requests,
        requester TEXT NOT NULL,
        payer TEXT NOT NULL,
        message TEXT NOT NULL,
        time TIMESTAMP NOT NULL
        """,
        reaches_others=lambda row: True,
    )
)

payments = app.table(
    Table(
        "pay_payments",
        "payment",
        """
        id INT PRIMARY KEY,
        payer TEXT NOT NULL REFERENCES people_directory,
        payer_name TEXT NOT NULL,
        payee TEXT NOT NULL REFERENCES people_directory,
        payee_name TEXT NOT NULL,
        amount INTEGER NOT NULL CHECK (amount > 0),
        note TEXT NOT NULL,
        time TIMESTAMP NOT NULL,
        request_id INTEGER REFERENCES pay_requests,
        refund_of INTEGER REFERENCES pay_payments,
        refunded INTEGER NOT NULL DEFAULT 0  -- how much of this payment has been sent back
        """,
        indexes=["payer", "payee"],
        search=["note", "payer_name", "payee_name"],
        moves_money=True,
        reaches_others=lambda row: True,
        money=["amount", "refunded"],
    )
)

card_transfers = app.table(
    Table(
        "pay_card_transfers",
        "card transfer",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        kind TEXT NOT NULL,  -- top_up or withdrawal
        card_id INTEGER NOT NULL,  -- the card may since have been removed
        last_four TEXT NOT NULL,
        amount INTEGER NOT NULL CHECK (amount > 0),
        time TIMESTAMP NOT NULL
        """,
        indexes=["owner"],
        moves_money=True,
        money=["amount"],
    )
)
