"""Read-only SQL over the business apps' live data. To show another table, add a line to sources.py."""

from deskwork.apps.warehouse.sources import SOURCES
from deskwork.apps.warehouse.tables import app
from deskwork.apps.warehouse.tools import query

__all__ = ["SOURCES", "app", "query"]
