from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from deskwork.analysis.cells import Cell, Delivered
from deskwork.analysis.diagnosis import CAUSES, Cause, causes_in
from deskwork.analysis.entries import entries_in
from deskwork.analysis.loading import collector_paused, load_scores
from deskwork.analysis.matrix import Matrix
from deskwork.analysis.slices import Slices
from deskwork.analysis.summary import SCRIPTED, Report, report_on
from deskwork.cli.printing import note, print_json
from deskwork.cli.tables import Row, print_fitted, print_remark
from deskwork.config.errors import UsageError
from deskwork.report.figures import gap, money, percent, points, span
from deskwork.report.spreadsheet import write_csv
from deskwork.runs.results import ELSEWHERE, Results, load


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="a run folder")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "--by",
        action="append",
        default=[],
        metavar="LABEL",
        help="slice by suite, split, language, app, scenario or a label; may repeat",
    )
    parser.add_argument("--why", action="store_true", help="count the causes of failure")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write the leaderboard and slices as CSV")
    parser.add_argument(
        "--values", type=Path, metavar="FILE", help="a CSV file or workbook of real timings and prices"
    )
    site = parser.add_argument_group("the site")
    site.add_argument("--html", type=Path, metavar="DIR", help="write a static site")
    site.add_argument("--scores-only", action="store_true", help="leave out every task and episode")
    site.add_argument("--title", default="Results", metavar="TEXT", help="its heading (default: Results)")


def main(arguments: Namespace) -> int:
    if arguments.scores_only and not arguments.html:
        raise UsageError("--scores-only is a form of the site. Add --html DIR.")
    read = load if arguments.html or arguments.why else load_scores
    with collector_paused():
        runs = [read(run) for run in {run.resolve(): run for run in arguments.runs}.values()]
        entries = entries_in(_revalued(runs, arguments.values) if arguments.values else runs)
        report = report_on(entries, arguments.by)
    if arguments.csv:
        write_csv(report, arguments.csv)
    if arguments.html:
        from deskwork.report.site import write_site

        page = write_site(entries, arguments.html, title=arguments.title, scores_only=arguments.scores_only)
    causes = {entry.name: causes_in(entry) for entry in entries if arguments.why}
    if arguments.json:
        print_json(vars(report) | ({"causes": causes} if arguments.why else {}))
    else:
        _print(report, causes)
    if arguments.html:
        note(f"\nThe site: {page.resolve().as_uri()}")
    return 0


def _revalued(runs: Sequence[Results], path: Path) -> list[Results]:
    from deskwork.analysis.worth import revalued

    measured, notes = revalued(runs, path)
    for text in notes:
        note(text)
    return measured


def print_report(runs: Sequence[Results]) -> None:
    _print(report_on(entries_in(runs)), {})


def _print(report: Report, causes: Mapping[str, Counter[Cause]]) -> None:
    cells = report.cells
    if not cells:
        note("No episode has finished yet.")
        return
    several = len({cell.run for cell in cells}) > 1
    names = {
        cell.name: ({"run": cell.run} if several else {})
        | {"model": cell.model or "(scripted)", "harness": cell.harness}
        for cell in cells
    }

    def section(heading: str, rows: Mapping[str, Row]) -> None:
        if any(rows.values()):
            print_remark(heading)
            print_fitted([names[name] for name in rows], list(rows.values()))

    errors, crashes = any(cell.errors for cell in cells), any(cell.crashes for cell in cells)
    print_fitted(list(names.values()), [_headline(cell, errors, crashes) for cell in cells])
    section("Over repeats", {cell.name: _steadiness(cell) for cell in cells if len(cell.pass_at_k) > 1})
    watched = [cell for cell in cells if cell.model and cell.sandbox != ELSEWHERE]
    section("Cost", {cell.name: _cost(cell) for cell in watched})
    section("Judged", {cell.name: _judged(cell) for cell in cells if cell.judge})
    valued = [cell for cell in cells if cell.model and (cell.hours.total or cell.price_usd.total)]
    section("Value delivered: passed (by score)", {cell.name: _value(cell) for cell in valued})
    if valued:
        print_remark(report.value_basis)
    if report.matrix:
        _print_matrix(report.matrix)
    section(
        "Language gap in points, paired (* is real)",
        {
            name: {f"{g.second} − {g.first}": gap(g) for g in gaps}
            for name, gaps in report.language_gaps.items()
        },
    )
    for dimension, slices in report.slices.items():
        section(f"Passed, by {dimension}", {name: _sliced(name, slices) for name in names})
    section(
        "Why episodes failed",
        {name: {c: str(found[c]) for c in CAUSES if found[c]} for name, found in causes.items() if found},
    )
    if meanings := [f"{c}: {CAUSES[c]}" for c in CAUSES if any(found[c] for found in causes.values())]:
        print_remark(f"{'; '.join(meanings)}.")
        print_remark("`deskwork show RUN` lists each failed episode with its failed checks, as --html does.")
    scripted = [SCRIPTED] if any(cell.model is None for cell in cells) else []
    for remark in [*scripted, *report.remarks, *report.warnings]:
        print_remark(remark)


def _headline(cell: Cell, errors: bool, crashes: bool) -> Row:
    return {
        "episodes": str(cell.episodes),
        "passed": percent(cell.pass_rate),
        "95% interval": span(cell.pass_interval),
        **({"crashed": str(cell.crashes)} if crashes else {}),
        **({"errors": str(cell.errors)} if errors else {}),
        **({"without errors": percent(cell.pass_rate_without_errors)} if errors else {}),
        "all 3 seeds": percent(cell.scenario_rate),
        "score": f"{cell.score:.2f}",
    }


def _steadiness(cell: Cell) -> Row:
    k = len(cell.pass_at_k)
    return {
        f"pass@{k}": percent(cell.pass_at_k[-1]),
        f"pass^{k}": percent(cell.pass_all_k[-1]),
        "tasks that flip": f"{cell.flipping_tasks} of {cell.tasks}",
    }


def _cost(cell: Cell) -> Row:
    return {
        "tokens": f"{cell.tokens_in + cell.tokens_out:,}",
        "cost": money(cell.cost_usd),
        "per solved task": money(cell.cost_per_solved),
        "s per episode": f"{cell.seconds_per_episode:,.1f}",
    }


def _judged(cell: Cell) -> Row:
    scores = {"judge's score": cell.judge_score, "hybrid score": cell.hybrid_score}
    return {name: "–" if score is None else f"{score:.3f}" for name, score in scores.items()} | {
        "not judged": str(cell.not_judged),
        "judge's cost": money(cell.judge_cost_usd),
    }


def _value(cell: Cell) -> Row:
    def shares(value: Delivered) -> str:
        return f"{percent(value.passed)} ({percent(value.by_score)})"

    return {
        "hours": f"{shares(cell.hours)} of {cell.hours.total:,.1f}",
        "price": f"{shares(cell.price_usd)} of ${cell.price_usd.total:,.0f}",
    }


def _sliced(name: str, slices: Slices) -> Row:
    found = {value: each.get(name) for value, each in slices.items()}
    return {v: f"{percent(s.pass_rate)} ({span(s.pass_interval)})" if s else "–" for v, s in found.items()}


def _print_matrix(matrix: Matrix) -> None:
    rows = [
        {harness: percent(row.get(harness)) for harness in matrix.harness_means}
        | {"gap in points": points(matrix.harness_gaps.get(model)).lstrip("+")}
        for model, row in matrix.values.items()
    ]
    means = {harness: percent(rate) for harness, rate in matrix.harness_means.items()}
    print_remark("Passed, by model and harness")
    print_fitted([{"model": model} for model in [*matrix.values, "(mean)"]], [*rows, means])
    if shares := matrix.variance:
        print_remark(
            f"Of the variance between cells, the model explains {shares.model:.0%} and the harness "
            f"{shares.harness:.0%}. The other {shares.interaction:.0%} is their interaction, and noise."
        )
