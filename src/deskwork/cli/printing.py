"""Results go to stdout, and everything else to stderr."""

import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from deskwork.config.jsontext import dumps

_ANY_WIDTH = 10_000


def print_json(value: object) -> None:
    print(dumps(value, indent=True).decode())


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], *, text_columns: int = 1) -> None:
    """The first columns are text, and the rest figures. Nothing is cut to fit, and nothing is markup."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for position, name in enumerate(columns):
        table.add_column(name, justify="left" if position < text_columns else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(value)) for value in row))
    Console(width=None if sys.stdout.isatty() else _ANY_WIDTH).print(table)


def note(message: str) -> None:
    sys.stdout.flush()
    print(message, file=sys.stderr)
