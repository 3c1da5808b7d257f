"""The app, and how its tools take sheets and ranges."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from deskwork.apps.editing.office_app import OfficeApp
from deskwork.apps.files.arguments import XmlLine
from deskwork.config.errors import did_you_mean
from deskwork.documents.addresses import Area, split_sheet
from deskwork.world import ToolError

app = OfficeApp("excel", "Read, make and edit Excel workbooks, and read CSV files.", "openpyxl")

MAX_CELLS_A_CALL = 100_000

SheetName = Annotated[XmlLine, Field(description="Needed if there are several sheets.")]
Range = Annotated[XmlLine, Field(description="Such as B2, A1:D9, B:D or 2:9.")]


def area_of(text: str) -> Area:
    try:
        return Area.parse(text.strip())
    except ValueError as problem:
        raise ToolError(f"{problem}. Write it like B2, A1:D9, B:D or 2:9, up to XFD1048576.") from None


def sheet_and_area(sheet: str, reference: str) -> tuple[str, Area]:
    """A sheet that the reference names, as in `Sales!A1`, comes first."""
    named, rest = split_sheet(reference.removeprefix("="))
    return named or sheet, area_of(rest)


def sheet_among(names: Sequence[str], wanted: str) -> str:
    if not wanted and len(names) == 1:
        return names[0]
    for name in names:
        if name.lower() == wanted.lower():
            return name
    problem = f"There is no sheet {wanted!r}.{did_you_mean(wanted, names)}" if wanted else "Name the `sheet`."
    raise ToolError(f"{problem} The sheets are: {', '.join(names[:100])}.")


def require_few(cells: int) -> None:
    if cells > MAX_CELLS_A_CALL:
        raise ToolError(f"That is {cells:,} cells, and one call takes at most {MAX_CELLS_A_CALL:,}.")
