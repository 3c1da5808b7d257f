"""A PDF with one table of sums, such as an invoice or a bank statement: printing it, and reading it back."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from deskwork.documents import build
from deskwork.language.phrases import Words

_SUM = r"(-?\d[\d\s,]*?[.,]\d\d)"


@dataclass(frozen=True)
class Printout:
    """Its headings are the list of phrases `key`."""

    key: str
    widths: Sequence[float]
    has_total: bool = False
    landscape: bool = False

    def pdf(
        self, words: Words, title: str, sender: str, details: Sequence[str], rows: Sequence[Sequence[object]]
    ) -> build.Pdf:
        """An integer in a row is a sum in minor units."""

        def printed(cell: object) -> str:
            if isinstance(cell, int):
                return words.language.number(Decimal(cell).scaleb(-2))
            return cell.isoformat() if isinstance(cell, date) else str(cell)

        cells = [[printed(cell) for cell in row] for row in rows]
        table = build.Table(words.list(self.key), cells, total=self.has_total, widths=self.widths)
        heading = build.Title(title, sender, details=details)
        return build.Pdf([heading, table], lang=words.language.code, landscape=self.landscape)

    @staticmethod
    def rows(text: str, cells: Mapping[str, str | None]) -> list[dict[str, Any]]:
        """The lines that have these cells. Each is given by a pattern with no group, or by None for a sum."""
        pattern = " ".join(_SUM if cell is None else f"({cell})" for cell in cells.values())
        return [
            {
                name: int(re.sub(r"[^\d-]", "", found)) if cell is None else found
                for (name, cell), found in zip(cells.items(), line.groups(), strict=True)
            }
            for line in re.finditer(f"(?m)^{pattern}$", text)
        ]
