from deskwork.world import App, Table

app = App("mail", "Read, search, write and file e-mail.")

STANDARD_FOLDERS = ("inbox", "sent", "drafts", "archive", "spam", "trash")

# Each mailbox has its own copy of a message. The copies of a conversation share a thread.
messages = app.table(
    Table(
        "mail_messages",
        "mail",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        thread_id INTEGER NOT NULL,
        folder TEXT NOT NULL,
        sender TEXT NOT NULL,
        sender_name TEXT NOT NULL,
        "to" JSON NOT NULL,
        cc JSON NOT NULL,
        bcc JSON NOT NULL,
        subject TEXT NOT NULL,
        body TEXT NOT NULL,
        attachments JSON NOT NULL,  -- a list of {name, size, digest}
        time TIMESTAMP NOT NULL,
        is_draft BOOLEAN NOT NULL,
        is_read BOOLEAN NOT NULL,
        is_starred BOOLEAN NOT NULL DEFAULT false
        """,
        indexes=["owner, time DESC", "thread_id"],
        search=["subject", "body", "sender", "sender_name", '"to"', "cc", "attachments"],
        from_bytes=["attachments"],
        harmless=["is_read", "is_starred"],
        reaches_others=lambda row: not row["is_draft"],
        is_discarded=lambda row: row["folder"] == "trash",
    )
)

contents = app.table(Table("mail_contents", "attachment", "digest TEXT PRIMARY KEY, data BLOB NOT NULL"))

folders = app.table(
    Table(
        "mail_folders",
        "mail folder",
        "id INT PRIMARY KEY, owner TEXT NOT NULL REFERENCES people_directory, name TEXT NOT NULL",
        indexes=["owner"],
    )
)

auto_replies = app.table(
    Table(
        "mail_auto_replies",
        "automatic reply",
        """
        owner TEXT PRIMARY KEY REFERENCES people_directory,
        message TEXT NOT NULL,
        first_day DATE NOT NULL,
        last_day DATE NOT NULL
        """,
    )
)
