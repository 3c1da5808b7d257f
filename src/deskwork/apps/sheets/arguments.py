"""How the tools take tabs, ranges and rows."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from deskwork.apps.excel.writing import Content
from deskwork.apps.files.arguments import XmlLine
from deskwork.apps.sheets.tab import MAX_ROWS
from deskwork.apps.sheets.tables import COLUMNS

TabName = Annotated[XmlLine, Field(description="Needed if there are several tabs.")]
RowNumber = Annotated[int, Field(ge=1, le=MAX_ROWS)]
Rows = Annotated[
    Sequence[Annotated[Sequence[Content], Field(max_length=len(COLUMNS))]],
    Field(max_length=MAX_ROWS, description="A list of rows, each a list of values."),
]
