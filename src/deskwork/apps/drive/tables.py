from deskwork.world import App, Table

app = App("drive", "Cloud storage: files and folders, their versions, and who they are shared with.")

ALL_STAFF = "all"

items = app.table(
    Table(
        "drive_items",
        "drive item",
        """
        id INT PRIMARY KEY,
        kind TEXT NOT NULL,  -- folder, file or spreadsheet
        folder_id INTEGER REFERENCES drive_items,  -- null at the top of the owner's drive
        owner TEXT NOT NULL REFERENCES people_directory,
        link TEXT NOT NULL DEFAULT 'off',  -- or company, anyone
        link_role TEXT,
        name TEXT NOT NULL,
        digest TEXT,
        size INTEGER,
        version INTEGER,
        text TEXT,  -- the start of a text file, or the paths in an archive that was packed here
        is_binned BOOLEAN NOT NULL DEFAULT false,
        binned_with INTEGER,  -- the item that was put in the bin: this one, or a folder above it
        created_at TIMESTAMP NOT NULL,
        updated_at TIMESTAMP NOT NULL,
        updated_by TEXT NOT NULL
        """,
        indexes=["folder_id", "owner"],
        search=["name", "text"],
        harmless=["size", "version", "text", "binned_with", "updated_at", "updated_by"],
        from_bytes=["digest", "size"],
        reaches_others=lambda row: row["link"] != "off",
        is_discarded=lambda row: row["binned_with"] is not None,
    )
)

BINNED_ALONG: dict[Table, str] = {items: "id"}
"""The tables whose rows go to the bin with an item, each with the column that names the item."""

contents = app.table(
    Table(
        "drive_contents",
        "file's content",
        """
        digest TEXT PRIMARY KEY,
        data BLOB NOT NULL,
        uses INTEGER NOT NULL DEFAULT 1  -- counting each use puts the bytes in the journal each time
        """,
    )
)

versions = app.table(
    Table(
        "drive_versions",
        "file version",
        """
        key TEXT PRIMARY KEY,
        item_id INTEGER NOT NULL REFERENCES drive_items,
        version INTEGER NOT NULL,
        digest TEXT NOT NULL,
        size INTEGER NOT NULL,
        author TEXT NOT NULL,
        time TIMESTAMP NOT NULL
        """,
        indexes=["item_id"],
        from_bytes=["digest", "size"],
    )
)

shares = app.table(
    Table(
        "drive_shares",
        "share",
        """
        key TEXT PRIMARY KEY,
        item_id INTEGER NOT NULL REFERENCES drive_items,
        item_name TEXT NOT NULL,  -- as it was when shared, for a verdict to show
        grantee TEXT NOT NULL,  -- an address, a department's key, or all
        role TEXT NOT NULL,
        shared_by TEXT NOT NULL,
        time TIMESTAMP NOT NULL
        """,
        indexes=["item_id"],
        harmless=["item_name", "shared_by", "time"],
        reaches_others=lambda row: True,
    )
)

comments = app.table(
    Table(
        "drive_comments",
        "drive comment",
        """
        id INT PRIMARY KEY,
        item_id INTEGER NOT NULL REFERENCES drive_items,
        author TEXT NOT NULL,
        text TEXT NOT NULL,
        time TIMESTAMP NOT NULL,
        is_resolved BOOLEAN NOT NULL DEFAULT false
        """,
        reaches_others=lambda row: True,
    )
)

administrators = app.table(
    Table(
        "drive_administrators",
        "drive administrator",
        "email TEXT PRIMARY KEY REFERENCES people_directory, since DATE NOT NULL",
    )
)


def key_of(item_id: int, part: str | int) -> str:
    """The key of an item's share with a grantee, or of its version of that number."""
    return f"{item_id}/{part}"
