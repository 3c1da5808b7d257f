"""Pictures, described. Each renders to a PNG."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from typing import Literal

from deskwork.documents.build.content import Content
from deskwork.documents.build.text import Run
from deskwork.documents.build.themes import HARBOUR, Theme
from deskwork.documents.build.workbook import ChartKind


@dataclass(frozen=True)
class Series(Content):
    name: str
    values: Sequence[int | float | Decimal]


@dataclass(frozen=True)
class Chart(Content):
    """Native as a block of a report or a slide; a picture on its own, in a `Figure` or in a PDF."""

    kind: ChartKind
    title: str
    categories: Sequence[str]
    series: Sequence[Series]
    _: KW_ONLY
    labels: bool = True
    theme: Theme | None = None  # By default, that of the document around it.

    def render(self, theme: Theme = HARBOUR) -> bytes:
        from deskwork.documents.build.png_chart import draw_chart

        return draw_chart(self, self.theme or theme)

    @property
    def legible(self) -> str:
        """What a reader sees on it: its title, then the series' names and each category's labelled values."""
        rows = zip(self.categories, *(series.values for series in self.series if self.labels), strict=True)
        table = [["", *(series.name for series in self.series)], *rows]
        return "\n".join([self.title, *("\t".join(map(str, row)) for row in table)])

    def _validate(self) -> None:
        self._require(self.categories and self.series, "it needs categories and a series.")
        for series in self.series:
            self._require(
                len(series.values) == len(self.categories), f"{series.name!r} needs a value a category."
            )
        names = [*self.categories, *(series.name for series in self.series)]
        self._require(
            not any(name.startswith("=") for name in names), "its workbook would take '=' for a formula."
        )
        if self.kind == "pie":
            shares = self.series[0].values
            self._require(
                len(self.series) == 1 and min(shares) >= 0 and any(shares), "a pie is one series of shares."
            )


@dataclass(frozen=True)
class Scan(Content):
    """Paper, photographed a little askew. A pair is set left and right, and "---" is a rule."""

    lines: Sequence[str | Run | tuple[str | Run, str | Run]]
    _: KW_ONLY
    paper: Literal["receipt", "note"] = "receipt"
    seed: int = 0

    def render(self) -> bytes:
        from deskwork.documents.build.png_scan import draw_scan

        return draw_scan(self)

    @property
    def legible(self) -> str:
        """What a reader sees on it, with a tab between left and right."""
        rows = (line if isinstance(line, tuple) else [line] for line in self.lines)
        return "\n".join(
            "\t".join(part if isinstance(part, str) else part.text for part in row) for row in rows
        )


@dataclass(frozen=True)
class Screenshot(Content):
    """A picture of a table, whose first row is its header."""

    rows: Sequence[Sequence[str]]

    def render(self) -> bytes:
        from deskwork.documents.build.png_screenshot import draw_screenshot

        return draw_screenshot(self)

    @property
    def legible(self) -> str:
        return "\n".join(map("\t".join, self.rows))

    def _validate(self) -> None:
        self._require(len({len(row) for row in self.rows}) == 1, "give rows of one length.")
