from deskwork.world import App, Table

app = App(
    "scheduler", "Have a tool called later: once, on a cron schedule, or whenever a certain mail arrives."
)

jobs = app.table(
    Table(
        "scheduler_jobs",
        "scheduled job",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        name TEXT NOT NULL,
        note TEXT NOT NULL,
        schedule JSON,  -- a job has either this
        on_mail JSON,  -- or this
        tool TEXT NOT NULL,
        arguments JSON NOT NULL,
        is_paused BOOLEAN NOT NULL DEFAULT false,
        since TIMESTAMP NOT NULL,  -- only later times and later mail set it off
        actor TEXT NOT NULL  -- who last changed it, and so answers for what it does
        """,
        harmless=["since", "actor"],
    )
)

runs = app.table(
    Table(
        "scheduler_runs",
        "run of a job",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL,
        job_id INTEGER NOT NULL,  -- the job may have been deleted
        job TEXT NOT NULL,
        time TIMESTAMP NOT NULL,
        mail_id INTEGER,
        error TEXT
        """,
        indexes=["owner, time", "job_id"],
    )
)
