from deskwork.world import App, Table

app = App("people", "Who is who. It has no tools of its own: every other app refers to it.")

offices = app.table(
    Table("people_offices", "office", "key TEXT PRIMARY KEY, city TEXT NOT NULL, zone TEXT NOT NULL")
)

departments = app.table(
    Table("people_departments", "department", "key TEXT PRIMARY KEY, name TEXT NOT NULL, head TEXT NOT NULL")
)

directory = app.table(
    Table(
        "people_directory",
        "person",
        """
        email TEXT PRIMARY KEY,
        position INTEGER NOT NULL UNIQUE,  -- the same person has the same position in every language
        name TEXT NOT NULL,
        given TEXT NOT NULL,
        family TEXT NOT NULL,
        female BOOLEAN NOT NULL,
        phone TEXT NOT NULL,
        organisation TEXT NOT NULL,  -- empty for a private person
        title TEXT NOT NULL,
        department TEXT REFERENCES people_departments,  -- null outside the company
        office TEXT REFERENCES people_offices,
        manager TEXT,
        birthday DATE,
        street TEXT NOT NULL DEFAULT '',  -- at home
        city TEXT NOT NULL DEFAULT '',
        postcode TEXT NOT NULL DEFAULT ''
        """,
        indexes=["department", "manager"],
        search=["name", "email", "title", "organisation"],
    )
)

ties = app.table(
    Table(
        "people_ties",
        "tie",
        """
        id INT PRIMARY KEY,
        person TEXT NOT NULL REFERENCES people_directory,  -- an employee
        other TEXT NOT NULL REFERENCES people_directory,
        tie TEXT NOT NULL  -- what the other is to them
        """,
        indexes=["person"],
    )
)
