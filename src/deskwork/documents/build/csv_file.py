"""Delimited text, with the habits of the system that exported it."""

import csv
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import date, datetime, time
from decimal import Decimal
from io import StringIO

from deskwork.config.errors import AuthoringError
from deskwork.documents.build.content import Content

Value = str | int | float | Decimal | date | time | None


@dataclass(frozen=True)
class Csv(Content):
    header: Sequence[str]
    rows: Sequence[Sequence[Value]]
    _: KW_ONLY
    delimiter: str = ","
    decimal_mark: str = "."
    date_format: str = "%Y-%m-%d"
    encoding: str = "utf-8"
    preamble: Sequence[str] = ()

    def render(self) -> bytes:
        text = StringIO()
        text.writelines(f"{line}\r\n" for line in self.preamble)
        writer = csv.writer(text, delimiter=self.delimiter)
        if self.header:
            writer.writerow(self.header)
        writer.writerows([self._field(value) for value in row] for row in self.rows)
        try:
            return text.getvalue().encode(self.encoding)
        except UnicodeEncodeError as error:
            raise AuthoringError(f"Csv: {self.encoding} has no {error.object[error.start]!r}.") from None

    def _field(self, value: Value) -> str:
        if isinstance(value, datetime):
            return value.strftime(f"{self.date_format} %H:%M:%S")
        if isinstance(value, date):
            return value.strftime(self.date_format)
        if isinstance(value, float | Decimal):
            return f"{Decimal(str(value)):f}".replace(".", self.decimal_mark)
        return "" if value is None else str(value)
