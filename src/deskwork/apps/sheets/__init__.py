"""Online spreadsheets with tabs and formulas. A scenario plants one with `add_spreadsheet`."""

from deskwork.apps.sheets import exchange as exchange
from deskwork.apps.sheets import history as history
from deskwork.apps.sheets import ordering as ordering
from deskwork.apps.sheets.book import Book, add_spreadsheet
from deskwork.apps.sheets.tables import app, rows, tabs
from deskwork.apps.sheets.writing import append_rows, write_range

__all__ = ["Book", "add_spreadsheet", "app", "append_rows", "rows", "tabs", "write_range"]
