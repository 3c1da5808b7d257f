"""Excel workbooks and CSV files in the workspace."""

from deskwork.apps.excel import charting, formatting, reading, rules, sheets, structure, writing
from deskwork.apps.excel.arguments import app

__all__ = ["app", "charting", "formatting", "reading", "rules", "sheets", "structure", "writing"]
