"""An Excel workbook, described."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from deskwork.documents.build.content import Content
from deskwork.documents.build.csv_file import Value
from deskwork.documents.build.themes import HARBOUR, Theme
from deskwork.language.codes import Lang

ChartKind = Literal["column", "bar", "line", "pie"]


@dataclass(frozen=True)
class Formula(Content):
    """`{row}` stands for the cell's own row. The stored result is calculated unless `cached` gives one."""

    text: str
    cached: str | int | float | None = None

    def _validate(self) -> None:
        self._require(self.text.startswith("="), f"{self.text!r} must start with '='.")
        self._require(
            self.cached is not None or not re.search(r"\b(TODAY|NOW|RAND\w*)\(", self.text.upper()),
            f"{self.text} changes from run to run, so it needs `cached`.",
        )


@dataclass(frozen=True)
class Cell(Content):
    value: Value | Formula
    _: KW_ONLY
    format: str = ""
    comment: str = ""
    bold: bool = False
    colour: str = ""
    fill: str = ""


@dataclass(frozen=True)
class Column(Content):
    name: str
    _: KW_ONLY
    format: str = ""
    width: float | None = None
    total: bool = False
    hidden: bool = False


@dataclass(frozen=True)
class SheetChart(Content):
    """A native chart of the sheet's own columns, by name. It sits right of the table unless anchored."""

    kind: ChartKind
    title: str
    categories: str
    series: Sequence[str]
    anchor: str = ""


@dataclass(frozen=True)
class Sheet(Content):
    name: str
    header: Sequence[str | Column]
    rows: Sequence[Sequence[Value | Formula | Cell]]
    _: KW_ONLY
    title: str = ""
    subtitle: str = ""
    total_label: str = ""
    notes: Sequence[str] = ()
    charts: Sequence[SheetChart] = ()
    merges: Sequence[str] = ()
    freeze: bool = True
    filter: bool = False
    hidden: bool = False
    fitted: bool = True
    print_area: str = ""

    @property
    def columns(self) -> list[Column]:
        return [Column(column) if isinstance(column, str) else column for column in self.header]

    @property
    def first_row(self) -> int:
        """Excel's number for the first of `rows`: under the title, the subtitle, a gap and the header."""
        above = bool(self.title) + bool(self.subtitle)
        return above + bool(above) + bool(self.header) + 1

    def _validate(self) -> None:
        legal = re.fullmatch(r"(?!')[^\[\]:*?/\\]{1,31}(?<!')", self.name)
        self._require(legal, f"{self.name!r} is not a name that Excel allows.")
        longest = max(map(len, self.rows), default=0)
        self._require(not self.header or longest <= len(self.header), "a row is longer than the header.")
        names = [column.name for column in self.columns]
        for chart in self.charts:
            for name in (chart.categories, *chart.series):
                self._require(name in names, f"a chart plots {name!r}, which is not in {names}.")


@dataclass(frozen=True)
class Workbook(Content):
    sheets: Sequence[Sheet]
    _: KW_ONLY
    lang: Lang = "en"
    theme: Theme = HARBOUR
    author: str = ""

    def render(self) -> bytes:
        from deskwork.documents.build.xlsx_writer import write_workbook

        return write_workbook(self)

    def _validate(self) -> None:
        names = [sheet.name.lower() for sheet in self.sheets]
        self._require(len(set(names)) == len(names), "two sheets share a name.")
        self._require(any(not sheet.hidden for sheet in self.sheets), "it needs a visible sheet.")
