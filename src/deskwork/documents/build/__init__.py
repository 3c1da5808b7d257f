"""Builders of realistic input files. Each is a frozen description with `render() -> bytes`."""

from deskwork.documents.build.csv_file import Csv
from deskwork.documents.build.themes import CLARET, FOREST, HARBOUR, SLATE, THEMES, Theme
from deskwork.documents.build.workbook import Cell, Column, Formula, Sheet, SheetChart, Workbook

__all__ = [
    "CLARET",
    "FOREST",
    "HARBOUR",
    "SLATE",
    "THEMES",
    "Cell",
    "Column",
    "Csv",
    "Formula",
    "Sheet",
    "SheetChart",
    "Theme",
    "Workbook",
]
