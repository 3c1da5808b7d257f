"""The leaderboard as CSV: a row for each cell, then one for each of its slices."""

import csv
from dataclasses import asdict
from pathlib import Path
from typing import Any

from deskwork.analysis.summary import Report
from deskwork.config.csv_cells import as_text
from deskwork.config.errors import UsageError


def write_csv(report: Report, path: Path) -> None:
    rows = [asdict(cell) for cell in report.cells]
    rows += [
        {"name": cell.name, "run": cell.run, "model": cell.model, "harness": cell.harness}
        | {"by": dimension, "value": value, **asdict(found[cell.name])}
        for dimension, slices in report.slices.items()
        for value, found in slices.items()
        for cell in report.cells
        if cell.name in found
    ]
    flat = [_flat(row | {"warnings": " ".join(report.warnings)}) for row in rows]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
            writer = csv.DictWriter(file, list(dict.fromkeys(column for row in flat for column in row)))
            writer.writeheader()
            writer.writerows(flat)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from error


def _flat(row: dict[str, Any]) -> dict[str, object]:
    flat = {}
    for name, value in row.items():
        if name == "pass_interval":
            flat["pass_low"], flat["pass_high"] = value
        elif isinstance(value, list):
            flat |= {f"{name.removesuffix('_k')}_{k}": rate for k, rate in enumerate(value[1:], 2)}
        elif isinstance(value, dict):
            flat |= {f"{name}_{part}": amount for part, amount in value.items()}
        else:
            flat[name] = as_text(value)
    return flat
