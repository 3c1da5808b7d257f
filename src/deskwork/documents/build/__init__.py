"""Builders of realistic input files. Each is a frozen description with `render() -> bytes`."""

from deskwork.documents.build.blocks import (
    Block,
    Bullets,
    Contents,
    Figure,
    Heading,
    Layout,
    PageBreak,
    Paragraph,
    Style,
    Table,
    Title,
)
from deskwork.documents.build.clips import Sound, Video
from deskwork.documents.build.csv_file import Csv
from deskwork.documents.build.deck import Deck, Slide, TitleSlide
from deskwork.documents.build.pdf_form import Form, FormField
from deskwork.documents.build.pictures import Chart, Scan, Screenshot, Series
from deskwork.documents.build.report import Pdf, Report
from deskwork.documents.build.sketch import Connector, Shape, Sketch
from deskwork.documents.build.text import (
    PAGE,
    PAGES,
    Commented,
    Covered,
    Footnote,
    Run,
    Text,
    Tracked,
    bare,
    in_pieces,
    inlines,
)
from deskwork.documents.build.themes import CLARET, FOREST, HARBOUR, SLATE, THEMES, Theme
from deskwork.documents.build.workbook import Cell, Column, Formula, Sheet, SheetChart, Workbook

__all__ = [
    "CLARET",
    "FOREST",
    "HARBOUR",
    "PAGE",
    "PAGES",
    "SLATE",
    "THEMES",
    "Block",
    "Bullets",
    "Cell",
    "Chart",
    "Column",
    "Commented",
    "Connector",
    "Contents",
    "Covered",
    "Csv",
    "Deck",
    "Figure",
    "Footnote",
    "Form",
    "FormField",
    "Formula",
    "Heading",
    "Layout",
    "PageBreak",
    "Paragraph",
    "Pdf",
    "Report",
    "Run",
    "Scan",
    "Screenshot",
    "Series",
    "Shape",
    "Sheet",
    "SheetChart",
    "Sketch",
    "Slide",
    "Sound",
    "Style",
    "Table",
    "Text",
    "Theme",
    "Title",
    "TitleSlide",
    "Tracked",
    "Video",
    "Workbook",
    "bare",
    "in_pieces",
    "inlines",
]
