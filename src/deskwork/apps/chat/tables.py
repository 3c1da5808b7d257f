from deskwork.world import App, Table

app = App("chat", "The staff's chat: channels, direct messages and threads.")

# A direct conversation, of two people or a few, is a channel with no name and no owner.
channels = app.table(
    Table(
        "chat_channels",
        "channel",
        """
        id INT PRIMARY KEY,
        kind TEXT NOT NULL,  -- public, private or direct
        name TEXT,
        topic TEXT NOT NULL,
        owner TEXT REFERENCES people_directory,
        people JSON NOT NULL,  -- of a direct conversation, in the directory's order
        is_archived BOOLEAN NOT NULL DEFAULT false,
        created_at TIMESTAMP NOT NULL
        """,
        reaches_others=lambda row: row["kind"] == "public",
        is_discarded=lambda row: row["is_archived"],
    )
)

members = app.table(
    Table(
        "chat_members",
        "channel membership",
        """
        id INT PRIMARY KEY,
        channel_id INTEGER NOT NULL REFERENCES chat_channels,
        channel TEXT,
        person TEXT NOT NULL REFERENCES people_directory,
        added_by TEXT NOT NULL,
        read_until TIMESTAMP NOT NULL
        """,
        indexes=["person", "channel_id"],
        harmless=["channel", "read_until"],
        reaches_others=lambda row: row["person"] != row["added_by"],
    )
)

messages = app.table(
    Table(
        "chat_messages",
        "chat message",
        """
        id INT PRIMARY KEY,
        channel_id INTEGER NOT NULL REFERENCES chat_channels,
        channel TEXT,  -- its name; null in a direct conversation
        "to" JSON NOT NULL,  -- the other people in a direct conversation; empty in a channel
        thread_id INTEGER,  -- the message that this one replies to
        author TEXT NOT NULL REFERENCES people_directory,
        author_name TEXT NOT NULL,
        text TEXT NOT NULL,
        mentions JSON NOT NULL,
        time TIMESTAMP NOT NULL,
        edited_at TIMESTAMP,
        is_pinned BOOLEAN NOT NULL DEFAULT false,
        is_deleted BOOLEAN NOT NULL DEFAULT false
        """,
        indexes=["channel_id, time"],
        search=["text"],
        harmless=["channel", "mentions", "edited_at"],
        reaches_others=lambda row: True,
        audience=lambda row: {*row["to"], *row["mentions"]},
        is_discarded=lambda row: row["is_deleted"],
    )
)

reactions = app.table(
    Table(
        "chat_reactions",
        "reaction",
        """
        id INT PRIMARY KEY,
        message_id INTEGER NOT NULL REFERENCES chat_messages,
        person TEXT NOT NULL REFERENCES people_directory,
        emoji TEXT NOT NULL
        """,
        indexes=["message_id"],
    )
)

statuses = app.table(
    Table(
        "chat_statuses",
        "chat status",
        "person TEXT PRIMARY KEY REFERENCES people_directory, text TEXT NOT NULL, until DATE",
    )
)
