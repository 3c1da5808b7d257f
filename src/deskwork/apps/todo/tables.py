from deskwork.world import App, Row, Table

app = App("todo", "To-do lists for work and home: projects, private or shared, and their tasks.")


def _told(task: Row) -> list[str]:
    return [task["assignee"]] if task["assignee"] not in (None, task["assigned_by"]) else []


projects = app.table(
    Table(
        "todo_projects",
        "project",
        """
        id INT PRIMARY KEY,
        name TEXT NOT NULL,
        description TEXT NOT NULL,
        owner TEXT NOT NULL REFERENCES people_directory,
        members JSON NOT NULL,  -- the owner too, in the directory's order
        is_inbox BOOLEAN NOT NULL DEFAULT false,
        is_archived BOOLEAN NOT NULL DEFAULT false,
        created_at TIMESTAMP NOT NULL
        """,
        reaches_others=lambda row: len(row["members"]) > 1,
        audience=lambda row: row["members"],
        is_discarded=lambda row: row["is_archived"],
    )
)

sections = app.table(
    Table(
        "todo_sections",
        "section",
        """
        id INT PRIMARY KEY,
        project_id INTEGER NOT NULL REFERENCES todo_projects,
        project TEXT NOT NULL,
        name TEXT NOT NULL
        """,
        harmless=["project"],
    )
)

tasks = app.table(
    Table(
        "todo_tasks",
        "task",
        """
        id INT PRIMARY KEY,
        project_id INTEGER NOT NULL REFERENCES todo_projects,
        project TEXT NOT NULL,
        section_id INTEGER REFERENCES todo_sections,
        section TEXT,
        parent_id INTEGER,
        title TEXT NOT NULL,
        description TEXT NOT NULL,
        due DATE,
        repeat TEXT NOT NULL,
        first_due DATE,  -- repeats are counted from here, so that the 31st outlasts a short month
        previous_id INTEGER,  -- the repeating task whose completion brought this one
        priority TEXT NOT NULL,
        labels JSON NOT NULL,
        assignee TEXT REFERENCES people_directory,
        assigned_by TEXT,
        is_done BOOLEAN NOT NULL DEFAULT false,
        completed_by TEXT,
        completed_at TIMESTAMP,
        created_by TEXT NOT NULL,
        created_at TIMESTAMP NOT NULL
        """,
        indexes=["project_id"],
        search=["title", "description"],
        harmless=["project", "section", "first_due", "assigned_by", "completed_by", "completed_at"],
        reaches_others=lambda row: bool(_told(row)),
        audience=_told,
    )
)

comments = app.table(
    Table(
        "todo_comments",
        "task comment",
        """
        id INT PRIMARY KEY,
        task_id INTEGER NOT NULL REFERENCES todo_tasks,
        task TEXT NOT NULL,  -- its title at the time
        author TEXT NOT NULL REFERENCES people_directory,
        text TEXT NOT NULL,
        is_shared BOOLEAN NOT NULL,  -- whether the project had other members
        time TIMESTAMP NOT NULL
        """,
        indexes=["task_id"],
        reaches_others=lambda row: row["is_shared"],
    )
)
