from deskwork.world import App, Table

app = App("rail", "Train times, live running, seats and tickets, for yourself or for work.")

stations = app.table(Table("rail_stations", "station", "name TEXT PRIMARY KEY, city TEXT NOT NULL"))

trains = app.table(
    Table(
        "rail_trains",
        "train",
        """
        number TEXT PRIMARY KEY,
        position INTEGER NOT NULL,  -- the same train has the same position in every language
        is_express BOOLEAN NOT NULL,
        weekdays JSON NOT NULL,  -- on which it leaves its first station; Monday is 0
        stops JSON NOT NULL  -- each with the fields of timetable.Stop
        """,
    )
)

runs = app.table(
    Table(
        "rail_runs",
        "train's run",
        """
        key TEXT PRIMARY KEY,  -- see timetable.run_key; a run with no row is on time
        train TEXT NOT NULL,
        starts_on DATE NOT NULL,
        delay_minutes INTEGER NOT NULL DEFAULT 0,
        is_cancelled BOOLEAN NOT NULL DEFAULT false,
        reason TEXT,
        on_sale JSON  -- by class, the seats that the public has not taken, where a scenario has fixed them
        """,
    )
)

tickets = app.table(
    Table(
        "rail_tickets",
        "train ticket",
        """
        id INT PRIMARY KEY,
        booked_by TEXT NOT NULL REFERENCES people_directory,
        passenger TEXT NOT NULL REFERENCES people_directory,
        passenger_name TEXT NOT NULL,
        train TEXT NOT NULL REFERENCES rail_trains,
        starts_on DATE NOT NULL,
        origin TEXT NOT NULL,
        destination TEXT NOT NULL,
        departs TIMESTAMP NOT NULL,
        arrives TIMESTAMP NOT NULL,
        travel_class TEXT NOT NULL,  -- standard or first
        fare TEXT NOT NULL,  -- saver or flexible
        seat TEXT NOT NULL,
        price INTEGER NOT NULL,
        paid_with TEXT NOT NULL,  -- card or travel_account
        card_id INTEGER,
        note TEXT NOT NULL,
        booked_at TIMESTAMP NOT NULL,
        status TEXT NOT NULL DEFAULT 'booked',  -- or cancelled
        change_fees INTEGER NOT NULL DEFAULT 0,
        refund INTEGER NOT NULL DEFAULT 0,
        compensation INTEGER NOT NULL DEFAULT 0
        """,
        indexes=["train, starts_on"],
        # These only ever follow from a change to another column.
        harmless=["starts_on", "arrives", "price", "change_fees", "refund"],
        moves_money=True,
        reaches_others=lambda row: True,
        is_discarded=lambda row: row["status"] == "cancelled",
        money=["price", "change_fees", "refund", "compensation"],
    )
)
