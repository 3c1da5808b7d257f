from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from deskwork.analysis.cells import Cell, report_on
from deskwork.cli.printing import dollars, note, percent, print_json, print_table
from deskwork.runs.results import Results, load

_SCRIPTED = (
    "Scripted rows are no model's work: reference is each scenario's own solution,\n"
    "careless falls for one of its traps, and idle does nothing."
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="a run folder")
    parser.add_argument("--json", action="store_true", help="print JSON")


def main(arguments: Namespace) -> int:
    runs = [load(folder) for folder in dict.fromkeys(arguments.runs)]
    if arguments.json:
        print_json(report_on(runs))
    else:
        print_report(runs)
    return 0


def print_report(runs: Sequence[Results]) -> None:
    report = report_on(runs)
    if not report.cells:
        note("No episode has finished yet.")
        return
    rows = [_row(cell) for cell in report.cells]
    optional = {
        "run": len(runs) > 1,
        "errors": any(cell.errors for cell in report.cells),
        "without errors": any(cell.errors for cell in report.cells),
        "all 3 seeds": any(cell.scenario_rate is not None for cell in report.cells),
        "tokens": any(cell.model for cell in report.cells),
        "cost": any(cell.cost_usd is not None for cell in report.cells),
    }
    columns = [name for name in rows[0] if optional.get(name, True)]
    print_table(
        columns, [[row[name] for name in columns] for row in rows], text_columns=columns.index("episodes")
    )
    for remark in [
        *([_SCRIPTED] if any(cell.model is None for cell in report.cells) else []),
        *report.warnings,
    ]:
        print(f"\n{remark}")


def _row(cell: Cell) -> dict[str, object]:
    low, high = cell.pass_interval
    return {
        "run": cell.run,
        "model": cell.model or "(scripted)",
        "harness": cell.harness,
        "episodes": cell.episodes,
        "passed": percent(cell.pass_rate),
        "95% interval": f"{low * 100:.0f}–{high:.0%}",
        "errors": cell.errors,
        "without errors": percent(cell.pass_rate_without_errors),
        "all 3 seeds": percent(cell.scenario_rate),
        "score": f"{cell.score:.2f}",
        "tokens": f"{cell.tokens_in + cell.tokens_out:,}",
        "cost": dollars(cell.cost_usd),
    }
