from deskwork.apps import profile
from deskwork.world import App, Table

app = App("notes", "Your personal notes and checklists.", login=profile.require_login)

notes = app.table(
    Table(
        "notes_notes",
        "note",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        title TEXT NOT NULL,
        body TEXT NOT NULL,
        ticked JSON NOT NULL,  -- the checklist items of the body, for checks to read
        unticked JSON NOT NULL,
        folder TEXT NOT NULL,  -- empty for none; a folder is there while a note is in it
        tags JSON NOT NULL,
        is_pinned BOOLEAN NOT NULL,
        in_bin BOOLEAN NOT NULL DEFAULT false,
        viewers JSON NOT NULL DEFAULT '[]',
        editors JSON NOT NULL DEFAULT '[]',
        created_at TIMESTAMP NOT NULL,
        updated_at TIMESTAMP NOT NULL,  -- of the title or the body
        updated_by TEXT NOT NULL
        """,
        search=["title", "body", "tags"],
        harmless=["ticked", "unticked", "updated_at", "updated_by"],
        reaches_others=lambda row: bool(row["viewers"] or row["editors"]),
        audience=lambda row: [*row["viewers"], *row["editors"]],
        is_discarded=lambda row: row["in_bin"],
    )
)

versions = app.table(
    Table(
        "notes_versions",
        "version of a note",
        """
        id INT PRIMARY KEY,
        note_id INTEGER NOT NULL,
        title TEXT NOT NULL,
        body TEXT NOT NULL,
        written_at TIMESTAMP NOT NULL,
        written_by TEXT NOT NULL
        """,
    )
)
