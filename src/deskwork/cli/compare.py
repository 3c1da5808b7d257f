from argparse import ArgumentParser, Namespace
from pathlib import Path

from deskwork.analysis.differences import Difference, before_and_after, compare, every_pair
from deskwork.analysis.entries import entries_in
from deskwork.analysis.loading import collector_paused, load_scores
from deskwork.analysis.summary import warnings_about
from deskwork.cli.printing import note, print_json
from deskwork.cli.tables import print_remark
from deskwork.config.errors import UsageError
from deskwork.report.figures import chance, points

TASKS_SHOWN = 5


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN", help="alone: every pair of its cells is compared")
    parser.add_argument("later", type=Path, metavar="RUN", nargs="?", help="a run to compare with the first")
    parser.add_argument("--json", action="store_true", help="print JSON, with every task that differs")
    parser.add_argument(
        "--fail-on-regression", action="store_true", help="exit with 1 if the second run is really worse"
    )


def main(arguments: Namespace) -> int:
    if arguments.fail_on_regression and not arguments.later:
        raise UsageError("--fail-on-regression needs two runs: the earlier, then the later.")
    with collector_paused():
        entries = entries_in([load_scores(folder) for folder in (arguments.run, arguments.later) if folder])
    pairs = before_and_after(entries) if arguments.later else every_pair(entries)
    if not pairs:
        raise UsageError("There is nothing to compare: it takes results from two models, harnesses or runs.")
    differences = compare(pairs)
    if not differences:
        raise UsageError(
            "No task was run by both sides with the same data, digest and grader. "
            "Run the same tasks, or use `deskwork regrade` if only the graders differ."
        )
    paired = [entry for entry in entries if any(entry in pair for pair in pairs)]
    warnings = warnings_about(paired)
    if unpaired := [entry.name for entry in entries if entry not in paired]:
        warnings.append(f"Left out, with no counterpart in the other run: {', '.join(unpaired)}.")
    if errors := sum(result.status == "error" for entry in paired for result in entry.results):
        warnings.append(f"Episodes that ended in error count as failures: {errors}. Resume to retry them.")
    if arguments.json:
        print_json({"differences": differences, "warnings": warnings})
    else:
        _print(differences, warnings)
    regressed = [found.second for found in differences if found.real and found.difference < 0]
    if arguments.fail_on_regression and regressed:
        note(f"\nA real regression: {', '.join(dict.fromkeys(regressed))}.")
        return 1
    return 0


def _print(differences: list[Difference], warnings: list[str]) -> None:
    corrected = f", with p corrected for {len(differences)} pairs" if len(differences) > 1 else ""
    print(f"Pass rates on the tasks that both sides ran{corrected}.")
    for found in differences:
        low, high = map(points, found.interval)
        print_remark(found.sentence)
        print(
            f"  {found.first_rate:.1%} → {found.second_rate:.1%}: {points(found.difference)} points "
            f"(95% interval {low} to {high}), {chance(found.p_value)}\n"
            f"  {found.second} is better on {len(found.fixed)} and worse on {len(found.broke)} "
            f"of {found.tasks} tasks, from {found.scenarios} scenarios"
        )
        for word, tasks in (("better", found.fixed), ("worse", found.broke)):
            more = [f"and {len(tasks) - TASKS_SHOWN} more"] if len(tasks) > TASKS_SHOWN else []
            for task in [*tasks[:TASKS_SHOWN], *more]:
                print(f"    {word:6}  {task}")
    for warning in warnings:
        print_remark(warning)
