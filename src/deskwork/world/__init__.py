"""Forkable state, the clock, changes, and the makings of an app. Internal: see `deskwork.authoring`."""

from deskwork.config.errors import ToolError
from deskwork.world.app import App
from deskwork.world.changes import Change
from deskwork.world.context import Context
from deskwork.world.draws import Draws
from deskwork.world.fields import (
    Amount,
    Day,
    Email,
    Id,
    Line,
    Moment,
    Money,
    Page,
    PageNumber,
    PageSize,
    Text,
    Title,
    filled,
    given,
)
from deskwork.world.tables import Query, Row, Table
from deskwork.world.tools import Result, Tool

__all__ = [
    "Amount", "App", "Change", "Context", "Day", "Draws", "Email", "Id", "Line", "Moment", "Money", "Page",
    "PageNumber", "PageSize", "Query", "Result", "Row", "Table", "Text", "Title", "Tool", "ToolError",
    "filled", "given",
]  # fmt: skip
