from deskwork.apps import profile
from deskwork.world import App, Table

app = App(
    "phone", "Your mobile phone: texts, voicemail, the call log and alarms.", login=profile.require_login
)

# Numbers are kept as +447700900123. Beside them are the addresses of those whom the directory knows.

groups = app.table(
    Table(
        "phone_groups",
        "group chat",
        """
        id INT PRIMARY KEY,
        name TEXT NOT NULL,
        numbers JSON NOT NULL,  -- of all its members
        people JSON NOT NULL,
        created_at TIMESTAMP NOT NULL
        """,
        harmless=["people"],  # It follows from the numbers.
        reaches_others=lambda row: True,
        audience=lambda row: row["numbers"],
    )
)

# Each phone has its own copy of a text.
texts = app.table(
    Table(
        "phone_texts",
        "text",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL,
        direction TEXT NOT NULL,  -- sent or received
        number TEXT,  -- the sender of a received text, the recipient of a sent one; null if sent to a group
        group_id INTEGER,
        people JSON NOT NULL,  -- everyone in the conversation but the owner
        body TEXT NOT NULL,
        attachments JSON NOT NULL,  -- as a mail's, with the content in mail_contents
        time TIMESTAMP NOT NULL,
        is_read BOOLEAN NOT NULL
        """,
        indexes=["owner"],
        search=["body"],
        harmless=["is_read"],
        from_bytes=["attachments"],
        reaches_others=lambda row: row["direction"] == "sent",
    )
)

calls = app.table(
    Table(
        "phone_calls",
        "call",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL,
        kind TEXT NOT NULL,  -- incoming, outgoing or missed
        number TEXT NOT NULL,
        person TEXT,
        time TIMESTAMP NOT NULL,
        seconds INTEGER NOT NULL
        """,
        indexes=["owner"],
    )
)

voicemails = app.table(
    Table(
        "phone_voicemails",
        "voicemail",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL,
        number TEXT NOT NULL,
        person TEXT,
        transcript TEXT NOT NULL,
        time TIMESTAMP NOT NULL,
        is_read BOOLEAN NOT NULL
        """,
        search=["transcript"],
        harmless=["is_read"],
    )
)

blocks = app.table(
    Table(
        "phone_blocks",
        "blocked number",
        """
        key TEXT PRIMARY KEY,  -- see block_key: unblocking and blocking again is the same row
        owner TEXT NOT NULL,
        number TEXT NOT NULL,
        person TEXT
        """,
    )
)

alarms = app.table(
    Table(
        "phone_alarms",
        "alarm",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL,
        time TEXT NOT NULL,  -- 07:05
        days JSON NOT NULL,  -- mon to sun, in that order; empty when it rings once
        day DATE,  -- when it rings once
        label TEXT NOT NULL,
        is_on BOOLEAN NOT NULL,
        snooze_minutes INTEGER NOT NULL
        """,
    )
)

quiet_modes = app.table(
    Table(
        "phone_quiet_modes",
        "do-not-disturb setting",
        """
        owner TEXT PRIMARY KEY,
        is_on BOOLEAN NOT NULL DEFAULT false,
        starts TIMESTAMP,  -- null: at once
        ends TIMESTAMP,  -- null: when it is turned off
        allowed_numbers JSON NOT NULL DEFAULT '[]'
        """,
    )
)
