"""Reading whole workbooks and CSV files in a solution, in one run of code."""

import json
from typing import Any

from deskwork.tasks.solver import Solver


def sheets_of(agent: Solver, *paths: str) -> list[list[list[Any]]]:
    """The rows of each sheet of each file. A date is its ISO text, and a formula is not worked out."""
    sheets: list[list[list[Any]]] = json.loads(agent.run(_print_sheets, paths=paths))
    return sheets


def _print_sheets(paths: list[str]) -> None:
    import csv
    import json
    from pathlib import Path

    import openpyxl

    sheets: list[Any] = []
    for path in paths:
        if path.endswith(".csv"):
            sheets.append(list(csv.reader(Path(path).read_text("utf-8-sig").splitlines())))
        else:
            sheets += [list(sheet.values) for sheet in openpyxl.load_workbook(path)]
    print(json.dumps(sheets, default=lambda moment: str(moment)[:10], ensure_ascii=False))
