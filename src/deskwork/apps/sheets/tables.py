"""A spreadsheet is a drive item, which holds its name, owner and sharing. Its tabs and rows are here."""

from string import ascii_lowercase

from deskwork.apps.drive.tables import BINNED_ALONG
from deskwork.world import App, Table

app = App("sheets", "Online spreadsheets, which are kept and shared in the drive.")

COLUMNS = dict(enumerate(ascii_lowercase, 1))

tabs = app.table(
    Table(
        "sheets_tabs",
        "tab",
        """
        id INT PRIMARY KEY,
        spreadsheet_id INTEGER NOT NULL REFERENCES drive_items,
        name TEXT NOT NULL,
        binned_with INTEGER
        """,
        harmless=["binned_with"],
        is_discarded=lambda row: row["binned_with"] is not None,
    )
)

# A row keeps its id wherever it moves, and an empty one is not stored. Each cell has a column, so a check
# names a cell as in `changed(rows, key, e="paid")`, and a change to any other is damage. A cell holds a
# number or a text, also where a formula gave it. Dates are ISO texts, and truth values TRUE and FALSE.
rows = app.table(
    Table(
        "sheets_rows",
        "sheet row",
        f"""
        id INT PRIMARY KEY,
        spreadsheet_id INTEGER NOT NULL REFERENCES drive_items,
        tab_id INTEGER NOT NULL REFERENCES sheets_tabs,
        tab TEXT NOT NULL,
        number INTEGER NOT NULL,
        {", ".join(COLUMNS.values())},
        formulas JSON,  -- by the column's small letter
        binned_with INTEGER
        """,
        indexes=["spreadsheet_id"],
        harmless=["tab", "number", "binned_with"],
        is_discarded=lambda row: row["binned_with"] is not None,
    )
)

BINNED_ALONG.update({tabs: "spreadsheet_id", rows: "spreadsheet_id"})
