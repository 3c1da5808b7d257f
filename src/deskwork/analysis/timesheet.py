"""Reading a table of real timings and prices, however a spreadsheet saved it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, time
from pathlib import Path

from deskwork import documents
from deskwork.config.errors import UsageError
from deskwork.documents import Cell, Grid
from deskwork.language.folding import fold
from deskwork.language.reading.cells import as_number

MAX_BYTES = 20 * 2**20
MAX_FIGURE = 1_000_000
_HEADINGS = {
    "scenario": "scenario|task|taskid",
    "minutes": "minutes|min|timemin|timeminutes",
    "valid": "valid",
    "quote": "(quote|price)(usd)?",
    "estimate": "estimate(usd)?",
}
_FIGURES = ("minutes", "quote", "estimate")
_YES = ("", "yes", "y", "true", "1", "да", "истина", "是")
_NO = ("no", "n", "false", "0", "нет", "ложь", "否")
_NOTHING = re.compile(r"[-–—]*|n/?a|null|none|nan")
_CLOCK = re.compile(r"([0-9]{1,3}):([0-5][0-9]):([0-5][0-9])")
_SCIENTIFIC = re.compile(r"[0-9]([.,][0-9]+)?[eE][-+]?[0-9]{1,3}")
_UNITS = {"minutes": re.compile(r"(min(s|utes?)?|мин(ут[аы]?)?|分钟?)?\.?"), "price": re.compile("")}
_OTHER_MONEY = re.compile(r"[€£¥￥₽₹元]|руб|\b(?:EUR|GBP|CNY|RMB|RUB|JPY)\b")
_THOUSAND_OR_FRACTION = re.compile(r"(?<![0-9.,])[1-9][0-9]{0,2}([.,])[0-9]{3}(?![0-9.,])")
_FRACTION = re.compile(r"[0-9]([.,])[0-9]{1,2}(?![0-9.,])")


@dataclass(frozen=True)
class Observation:
    scenario: str
    kind: str
    """`minutes`, `quote` or `estimate`."""
    amount: float


@dataclass(frozen=True)
class _Written:
    scenario: str
    kind: str
    cell: Cell
    place: str


def read_timesheet(path: Path) -> tuple[list[Observation], list[str]]:
    """What it says, without the invalid timings, and the headings that were passed over."""
    unread: list[str] = []
    written = [each for grid in _grids(path) for each in _written(grid, path, unread)]
    if not written:
        raise UsageError(
            f"{path} has no figures under the headings scenario and one of minutes, quote_usd, estimate_usd."
        )
    texts = [each.cell.value for each in written if isinstance(each.cell.value, str)]
    marks = {mark for text in texts for mark in _FRACTION.findall(text)}
    observations = [Observation(each.scenario, each.kind, _amount(each, marks)) for each in written]
    return observations, list(dict.fromkeys(unread))


def _grids(path: Path) -> list[Grid]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise UsageError(f"{path} is larger than {MAX_BYTES >> 20} MB.")
        # By its bytes, since a spreadsheet's "Unicode text" is a table too.
        name = path.with_suffix(".xlsx" if data.startswith(b"PK\x03\x04") else ".csv").name
        grids = documents.read(data, name, today=datetime.now(UTC).date()).grids
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None
    except documents.Unreadable as error:
        raise UsageError(f"{path} is no CSV file or .xlsx workbook that can be read. {error}") from None
    return [grid for grid in grids if not grid.hidden]


def _written(grid: Grid, path: Path, unread: list[str]) -> Iterator[_Written]:
    columns: dict[int, str | None] = {}
    for number, row in sorted(grid.rows.items()):
        kinds = {column: _kind(cell) for column, cell in row.items()}
        sheet = "" if grid.name == path.stem else f", sheet {grid.name}"
        place = f"{path}{sheet}, row {number}"
        if "scenario" in kinds.values() and set(_FIGURES) & set(kinds.values()):
            columns = kinds
            unread += [_text(row[column]) for column, kind in kinds.items() if not kind]
        elif columns:
            yield from _in_row(grid, number, columns, place)


def _in_row(grid: Grid, number: int, columns: Mapping[int, str | None], place: str) -> Iterator[_Written]:
    row = {column: cell for column, cell in grid.rows[number].items() if _text(cell)}
    figures = [
        (str(columns[column]), cell)
        for column, cell in row.items()
        if columns.get(column) in _FIGURES and not _NOTHING.fullmatch(fold(_text(cell)))
    ]
    if not figures:
        return
    if max(row) > max(columns):
        raise UsageError(f"{place}: {_text(row[max(row)])!r} has no heading. Is a comma out of its quotes?")

    def said(kind: str) -> str:
        cells = (_cell(grid, number, column) for column in columns if columns[column] == kind)
        return next((_text(cell) for cell in cells if cell), "")

    if not (scenario := said("scenario")):
        raise UsageError(f"{place}: there are figures and no scenario. Fill it in, or delete the row.")
    if (valid := fold(said("valid"))) not in (*_YES, *_NO):
        raise UsageError(f"{place}: valid is yes or no, and not {said('valid')!r}.")
    yield from (_Written(scenario, k, cell, place) for k, cell in figures if k != "minutes" or valid in _YES)


def _cell(grid: Grid, row: int, column: int) -> Cell | None:
    for area in grid.merged:
        if area.top <= row <= area.bottom and area.left == column:
            return grid.rows.get(area.top, {}).get(column)
    return grid.rows[row].get(column)


def _kind(cell: Cell) -> str | None:
    """Numbered columns, such as `minutes 1` and `minutes 2`, are of one kind."""
    letters = re.sub(r"[\s\d_.()$,-]", "", fold(_text(cell)))
    return next((kind for kind, pattern in _HEADINGS.items() if re.fullmatch(pattern, letters)), None)


def _text(cell: Cell) -> str:
    return "" if cell.value is None else str(cell.value).strip()


def _amount(written: _Written, decimal_marks: set[str]) -> float:
    cell, is_time = written.cell, written.kind == "minutes"
    value, amount = cell.value, None
    start = f"{written.place}: {_text(cell)[:50]!r}"
    if _OTHER_MONEY.search(f"{value} {cell.number_format}"):
        raise UsageError(f"{start} is in another currency. Give prices in US dollars.")
    if isinstance(value, str):
        if doubt := _THOUSAND_OR_FRACTION.search(value):
            if len(decimal_marks) != 1:
                raise UsageError(f"{start} may be thousands or a fraction. Write it like 1200, or like 1.2.")
            value = value.replace(doubt[1], "") if doubt[1] not in decimal_marks else _padded(value, doubt)
        amount = _from_text(value, is_time)
    elif isinstance(value, time) and is_time and "s" in cell.number_format.lower():
        amount = value.hour * 60 + value.minute + value.second / 60
    elif type(value) in (int, float) and not re.search(r"%|\[[hms]+\]", cell.number_format):
        amount = float(str(value))
    if amount is None or not 0 < amount <= MAX_FIGURE:
        what = "minutes, such as 95 or 1:35:00," if is_time else "US dollars, such as 12.50,"
        raise UsageError(f"{start} is not a number of {what} above 0 and up to {MAX_FIGURE:,}.")
    return amount


def _padded(text: str, fraction: re.Match[str]) -> str:
    """With a fourth decimal, it can only be a fraction."""
    return f"{text[: fraction.start()]}{fraction[0].replace(',', '.')}0{text[fraction.end() :]}"


def _from_text(text: str, is_time: bool) -> float | None:
    if is_time and (clock := _CLOCK.fullmatch(text.strip())):
        return int(clock[1]) * 60 + int(clock[2]) + int(clock[3]) / 60
    if _SCIENTIFIC.fullmatch(text.strip()):
        return float(text.replace(",", "."))
    found = as_number(text, "en") or as_number(text, "ru")
    if not found or found.percent or found.currency not in (None, None if is_time else "USD"):
        return None
    unit = fold(text[found.end :]).strip()
    return float(found.value) if _UNITS["minutes" if is_time else "price"].fullmatch(unit) else None
