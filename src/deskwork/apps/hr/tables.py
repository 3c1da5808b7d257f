from deskwork.world import App, Table

app = App("hr", "Personnel records: the org chart, employment, salaries, ratings, leave and business trips.")

# Title, department, manager and office are in the people directory alone.
employees = app.table(
    Table(
        "hr_employees",
        "employment record",
        """
        email TEXT PRIMARY KEY REFERENCES people_directory,
        personnel_number INTEGER NOT NULL UNIQUE,
        hired_on DATE NOT NULL,
        salary INTEGER NOT NULL,  -- a month, as paid for the fraction worked
        salary_since DATE NOT NULL,  -- a later salary change overrides `salary` once its day has come
        grade INTEGER NOT NULL,
        contract TEXT NOT NULL,  -- permanent or fixed_term
        fraction REAL NOT NULL,
        leave_allowance INTEGER NOT NULL,  -- working days a year
        status TEXT NOT NULL DEFAULT 'active',  -- or terminated, from the moment a leaving date is set
        leaving_on DATE,
        leaving_reason TEXT
        """,
        harmless=["leaving_reason"],
        money=["salary"],
    )
)

salary_changes = app.table(
    Table(
        "hr_salary_changes",
        "salary change",
        """
        id INT PRIMARY KEY,
        employee TEXT NOT NULL REFERENCES hr_employees,
        effective_on DATE NOT NULL,
        previous_salary INTEGER NOT NULL,
        salary INTEGER NOT NULL,
        reason TEXT NOT NULL,
        recorded_by TEXT NOT NULL
        """,
        indexes=["employee, effective_on"],
        moves_money=True,
        reaches_others=lambda row: True,
        money=["previous_salary", "salary"],
    )
)

ratings = app.table(
    Table(
        "hr_ratings",
        "performance rating",
        """
        id INT PRIMARY KEY,
        employee TEXT NOT NULL REFERENCES hr_employees,
        year INTEGER NOT NULL,
        rating INTEGER NOT NULL,
        comment TEXT NOT NULL,
        recorded_by TEXT NOT NULL,
        UNIQUE (employee, year)
        """,
        harmless=["recorded_by"],
    )
)

_ABSENCE = """
    id INT PRIMARY KEY,
    employee TEXT NOT NULL REFERENCES hr_employees,
    first_day DATE NOT NULL,
    last_day DATE NOT NULL,
    days INTEGER NOT NULL,  -- Monday to Friday
    requested_at TIMESTAMP NOT NULL,
    status TEXT NOT NULL,  -- pending, approved, declined or cancelled
    decided_by TEXT,
    decided_at TIMESTAMP,
    reason TEXT,  -- given with the decision
"""


def _absence_table(name: str, noun: str, own_columns: str) -> Table:
    return Table(
        name,
        noun,
        _ABSENCE + own_columns,
        indexes=["employee"],
        harmless=["decided_by", "decided_at", "reason"],
        reaches_others=lambda row: True,
        is_discarded=lambda row: row["status"] == "cancelled",
    )


leave = app.table(_absence_table("hr_leave", "leave request", "kind TEXT NOT NULL, note TEXT NOT NULL"))

trips = app.table(
    _absence_table("hr_trips", "business trip", "destination TEXT NOT NULL, purpose TEXT NOT NULL")
)
