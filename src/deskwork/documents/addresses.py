"""Cell addresses in A1 notation."""

import re
from functools import lru_cache
from typing import NamedTuple

LAST_ROW = 1_048_576
LAST_COLUMN = 16_384

_CELL = re.compile(r"\$?([A-Za-z]{1,3})\$?([0-9]{1,7})")
_CORNER = re.compile(r"\$?([A-Za-z]{1,3})?\$?([0-9]{1,7})?")


@lru_cache(maxsize=LAST_COLUMN)
def column_number(letters: str) -> int:
    if not (letters.isascii() and letters.isalpha() and len(letters) <= 3):
        raise ValueError(f"{letters[:20]!r} is not a column")
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


@lru_cache(maxsize=LAST_COLUMN)
def column_letters(number: int) -> str:
    rest, last = divmod(number - 1, 26)
    return (column_letters(rest) if rest > 0 else "") + chr(ord("A") + last)


def address(row: int, column: int) -> str:
    return f"{column_letters(column)}{row}"


def split_sheet(reference: str) -> tuple[str | None, str]:
    """`'Q1 plan'!A1:B2` as its sheet and the rest."""
    sheet, mark, rest = reference.rpartition("!")
    if sheet.startswith("'"):
        sheet = sheet[1:-1].replace("''", "'")
    return (sheet if mark else None), rest


def quote_sheet(name: str) -> str:
    return "'" + name.replace("'", "''") + "'"


class Area(NamedTuple):
    """A rectangle of cells, counted from 1, with both ends included."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, text: str) -> "Area":
        """Reads `B2`, `$B$2:D9`, `B:D` or `2:9`, and raises ValueError for anything else."""
        if cell := _CELL.fullmatch(text):
            row, column = int(cell[2]), column_number(cell[1])
            if 0 < row <= LAST_ROW and column <= LAST_COLUMN:
                return cls(row, column, row, column)
        first, colon, last = text.partition(":")
        start, end = _CORNER.fullmatch(first), _CORNER.fullmatch(last or first)
        if not start or not end or not (any if colon else all)(start.groups()):
            raise ValueError(f"{text[:40]!r} is not a cell or a range")
        top, bottom = sorted((int(start[2] or 1), int(end[2] or LAST_ROW)))
        left, right = sorted((column_number(start[1] or "A"), column_number(end[1] or "XFD")))
        if top < 1 or bottom > LAST_ROW or right > LAST_COLUMN:
            raise ValueError(f"{text!r} lies outside a sheet")
        return cls(top, left, bottom, right)

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    @property
    def size(self) -> int:
        return self.height * self.width

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right

    def overlap(self, other: "Area") -> "Area | None":
        top, left = max(self.top, other.top), max(self.left, other.left)
        bottom, right = min(self.bottom, other.bottom), min(self.right, other.right)
        return Area(top, left, bottom, right) if top <= bottom and left <= right else None

    def __str__(self) -> str:
        start = address(self.top, self.left)
        return start if self.size == 1 else f"{start}:{address(self.bottom, self.right)}"
