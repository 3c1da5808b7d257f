from deskwork.world import App, Table

app = App("helpdesk", "Support tickets from the online store's customers.")

queues = app.table(
    Table("helpdesk_queues", "queue", "key TEXT PRIMARY KEY, name TEXT NOT NULL, description TEXT NOT NULL")
)

sla_policies = app.table(
    Table(
        "helpdesk_sla_policies",
        "SLA policy",
        """
        priority TEXT PRIMARY KEY,
        first_response_hours INTEGER NOT NULL,  -- round the clock, from the ticket's creation
        resolution_hours INTEGER NOT NULL
        """,
    )
)

tickets = app.table(
    Table(
        "helpdesk_tickets",
        "ticket",
        """
        id INT PRIMARY KEY,
        subject TEXT NOT NULL,
        description TEXT NOT NULL,  -- the customer's first message
        customer TEXT NOT NULL REFERENCES store_customers,
        customer_name TEXT NOT NULL,
        order_id INTEGER REFERENCES store_orders,
        channel TEXT NOT NULL,  -- email, form or phone
        queue TEXT NOT NULL REFERENCES helpdesk_queues,
        priority TEXT NOT NULL,  -- low, normal, high or urgent
        status TEXT NOT NULL,  -- open, pending (waits for the customer), solved or closed
        assignee TEXT,
        tags JSON NOT NULL,  -- a list
        escalated_to TEXT,
        merged_into INTEGER,  -- a merged ticket is closed, and counts towards no SLA
        created_at TIMESTAMP NOT NULL,
        first_response_due TIMESTAMP NOT NULL,
        resolution_due TIMESTAMP NOT NULL,
        first_response_at TIMESTAMP,
        solved_at TIMESTAMP
        """,
        indexes=["created_at DESC"],
        search=["subject", "description", "customer_name"],
        harmless=["first_response_due", "resolution_due", "solved_at"],
    )
)

messages = app.table(
    Table(
        "helpdesk_messages",
        "ticket message",
        """
        id INT PRIMARY KEY,
        ticket_id INTEGER NOT NULL REFERENCES helpdesk_tickets,
        kind TEXT NOT NULL,  -- customer, reply (mailed to the customer) or note (internal)
        author TEXT NOT NULL,
        body TEXT NOT NULL,
        time TIMESTAMP NOT NULL
        """,
        indexes=["ticket_id"],
        reaches_others=lambda row: row["kind"] == "reply",
    )
)

escalations = app.table(
    Table(
        "helpdesk_escalations",
        "escalation",
        """
        id INT PRIMARY KEY,
        ticket_id INTEGER NOT NULL REFERENCES helpdesk_tickets,
        escalated_to TEXT NOT NULL,
        reason TEXT NOT NULL,
        escalated_by TEXT NOT NULL,
        time TIMESTAMP NOT NULL
        """,
        reaches_others=lambda row: True,
    )
)

ratings = app.table(
    Table(
        "helpdesk_ratings",
        "satisfaction rating",
        """
        ticket_id INT PRIMARY KEY REFERENCES helpdesk_tickets,
        assignee TEXT,  -- who had the ticket when it was rated
        score INTEGER NOT NULL CHECK (score BETWEEN 1 AND 5),  -- from 1 to 5, the best
        comment TEXT NOT NULL,
        time TIMESTAMP NOT NULL
        """,
        indexes=["time DESC"],
    )
)

canned_replies = app.table(
    Table(
        "helpdesk_canned_replies",
        "canned reply",
        "id INT PRIMARY KEY, title TEXT NOT NULL, body TEXT NOT NULL",
    )
)
