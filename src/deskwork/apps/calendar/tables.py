from deskwork.world import App, Table

app = App("calendar", "Events, invitations, colleagues' busy times and meeting rooms.")

rooms = app.table(
    Table(
        "calendar_rooms",
        "meeting room",
        """
        name TEXT PRIMARY KEY,
        position INTEGER NOT NULL,  -- the same room has the same position in every language
        office TEXT NOT NULL REFERENCES people_offices,
        seats INTEGER NOT NULL,
        has_video BOOLEAN NOT NULL
        """,
    )
)

# A single event or a whole series, shared by its organiser and its guests.
events = app.table(
    Table(
        "calendar_events",
        "event",
        """
        id INT PRIMARY KEY,
        organiser TEXT NOT NULL REFERENCES people_directory,
        title TEXT NOT NULL,
        start TIMESTAMP NOT NULL,  -- of the first occurrence
        "end" TIMESTAMP NOT NULL,  -- an all-day event ends at the midnight after its last day
        zone TEXT NOT NULL,
        all_day BOOLEAN NOT NULL DEFAULT false,
        location TEXT NOT NULL DEFAULT '',
        room TEXT NOT NULL DEFAULT '',
        description TEXT NOT NULL DEFAULT '',
        guests JSON NOT NULL,  -- addresses, without the organiser's
        recurrence TEXT,  -- an RRULE, or null for a single event
        busy BOOLEAN NOT NULL DEFAULT true,
        cancelled BOOLEAN NOT NULL DEFAULT false
        """,
        indexes=["room"],
        search=["title", "location", "room", "description", "organiser", "guests"],
        reaches_others=lambda row: bool(row["guests"]),
        audience=lambda row: row["guests"],
        is_discarded=lambda row: row["cancelled"],
    )
)

# How one occurrence differs from its series: a null column follows the series. A cancelled row is not
# discarded, because the row itself is the cancellation.
exceptions = app.table(
    Table(
        "calendar_exceptions",
        "changed occurrence",
        """
        id INT PRIMARY KEY,
        event_id INTEGER NOT NULL REFERENCES calendar_events,
        occurrence DATE NOT NULL,  -- the day that the rule gives it, in the series' zone
        title TEXT,
        start TIMESTAMP,
        "end" TIMESTAMP,
        location TEXT,
        room TEXT,
        description TEXT,
        cancelled BOOLEAN NOT NULL DEFAULT false,
        guests_told BOOLEAN NOT NULL,
        UNIQUE (event_id, occurrence)
        """,
        search=["title", "location", "room", "description"],
        harmless=["guests_told"],
        reaches_others=lambda row: row["guests_told"],
    )
)

responses = app.table(
    Table(
        "calendar_responses",
        "answer to an invitation",
        """
        id INT PRIMARY KEY,
        event_id INTEGER NOT NULL REFERENCES calendar_events,
        guest TEXT NOT NULL,
        occurrence DATE,  -- null for a single event or a whole series
        answer TEXT NOT NULL,  -- accepted, tentative or declined
        comment TEXT NOT NULL DEFAULT ''
        """,
        indexes=["event_id, guest"],
        reaches_others=lambda row: True,
    )
)
