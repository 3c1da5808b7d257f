from deskwork.world import App, Table

app = App("forms", "Surveys and sign-up forms: ask colleagues, answer them, and read the results.")

forms = app.table(
    Table(
        "forms_forms",
        "form",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        editors JSON NOT NULL DEFAULT '[]',
        status TEXT NOT NULL DEFAULT 'draft',  -- or open, closed
        title TEXT NOT NULL,
        description TEXT NOT NULL,
        questions JSON NOT NULL,  -- a list of {text, kind, required}, some with options, or low and high
        is_anonymous BOOLEAN NOT NULL,
        audience JSON NOT NULL DEFAULT '[]',
        closes_on DATE,  -- the last day on which it takes answers
        created_at TIMESTAMP NOT NULL
        """,
        search=["title", "description"],
        reaches_others=lambda row: row["status"] != "draft",
        audience=lambda row: row["audience"],
    )
)

responses = app.table(
    Table(
        "forms_responses",
        "form response",
        """
        id INT PRIMARY KEY,
        form_id INTEGER NOT NULL REFERENCES forms_forms,
        respondent TEXT NOT NULL REFERENCES people_directory,  -- no tool shows it if the form is anonymous
        answers JSON NOT NULL,  -- by the question's number, as in {"1": 4, "3": ["Tea"]}
        time TIMESTAMP NOT NULL
        """,
        indexes=["form_id"],
        harmless=["time"],
    )
)

reminders = app.table(
    Table(
        "forms_reminders",
        "form reminder",
        """
        id INT PRIMARY KEY,
        form_id INTEGER NOT NULL REFERENCES forms_forms,
        sender TEXT NOT NULL,
        recipients JSON NOT NULL,
        message TEXT NOT NULL,
        time TIMESTAMP NOT NULL
        """,
        reaches_others=lambda row: True,
    )
)
