import asyncio
import shlex
from argparse import ArgumentParser, Namespace
from collections import Counter
from dataclasses import fields
from pathlib import Path

from deskwork.analysis.differences import FEWEST_SCENARIOS
from deskwork.cli import INTERRUPTED
from deskwork.cli.failures import note_crashes
from deskwork.cli.printing import note, print_table
from deskwork.cli.progress import progress_display, summary
from deskwork.cli.report import print_report
from deskwork.cli.selection import add_selection, selected_tasks
from deskwork.config.errors import UsageError
from deskwork.config.text_files import read_text
from deskwork.report.figures import money
from deskwork.runs.estimate import estimate_cells, judge_cost, smallest_difference
from deskwork.runs.matrix import Matrix, build_matrix
from deskwork.runs.options import Options
from deskwork.runs.readiness import notice
from deskwork.runs.results import load
from deskwork.runs.runner import Progress, run_matrix, still_to_do


def configure(parser: ArgumentParser) -> None:
    add_selection(parser, "standard")
    matrix = parser.add_argument_group("the matrix")
    matrix.add_argument("--model", action="append", default=[], help="such as openai/NAME; may repeat")
    matrix.add_argument(
        "--harness",
        action="append",
        help="tools (the default), code, search, reference, careless, idle, hermes, openclaw, qwenpaw, "
        "codex, opencode, a name from deskwork.toml or module:Class; may repeat",
    )
    matrix.add_argument("--repeats", type=int, metavar="N", help="attempts at each task (default: 1)")
    matrix.add_argument("--all-apps", action="store_true", help="put every tool in the world in reach")
    matrix.add_argument(
        "--faults",
        type=float,
        metavar="RATE",
        help="the share of app calls that hit a rate limit or time out",
    )
    matrix.add_argument("--judge", metavar="MODEL", help="have it mark the tasks' criteria, beside the score")
    matrix.add_argument("--out", type=Path, metavar="DIR", help="the run folder")

    limits = parser.add_argument_group("limits on one episode")
    limits.add_argument(
        "--max-steps", type=int, metavar="N", help=f"model replies (default: {Options.max_steps})"
    )
    limits.add_argument("--timeout", type=float, metavar="SECONDS", help=f"(default: {Options.timeout})")
    limits.add_argument(
        "--max-tokens", type=int, metavar="N", help="in and out, over all steps (default: none)"
    )
    limits.add_argument("--max-cost", type=float, metavar="USD", help="(default: none)")

    whole = parser.add_argument_group("the whole run")
    whole.add_argument("--budget", type=float, metavar="USD", help="stop once the folder has cost this much")
    whole.add_argument("--dry-run", action="store_true", help="print the episodes and a rough cost, and stop")
    whole.add_argument(
        "--concurrency", type=int, metavar="N", help=f"episodes at once (default: {Options.concurrency})"
    )
    whole.add_argument(
        "--workers", type=int, metavar="N", help="processes that share them (default: one a core, if large)"
    )
    whole.add_argument("--ray", metavar="ADDRESS", help="put the workers on this Ray cluster")
    whole.add_argument(
        "--stall-timeout",
        type=float,
        metavar="SECONDS",
        help=f"retry after so long without data from the model (default: {Options.stall_timeout})",
    )
    whole.add_argument("--sandbox", metavar="NAME", help="auto (default), bubblewrap, sandlock, nono or none")
    whole.add_argument("--allow-network", action="store_true", help="let the agent's code use the network")
    whole.add_argument("--system-prompt", type=Path, metavar="FILE", help="text to add to each task's prompt")
    whole.add_argument(
        "--no-probe", dest="probe", action="store_false", help="skip the check of each endpoint"
    )


def main(arguments: Namespace) -> int:
    tasks = selected_tasks(arguments)
    given = {field.name: getattr(arguments, field.name) for field in fields(Options)}
    given["system_prompt"] = arguments.system_prompt and read_text(arguments.system_prompt).strip()
    options = Options(**{name: value for name, value in given.items() if value is not None})
    harnesses = arguments.harness or ["tools"]
    matrix = build_matrix(tasks, arguments.model, harnesses, options, need_keys=not arguments.dry_run)
    if matrix.left_out:
        note(notice(matrix.left_out))
    if arguments.dry_run:
        return _dry_run(matrix, arguments.out)
    if arguments.out is None:
        raise UsageError("Say where the results go, such as --out runs/first.")
    return run_and_report(matrix, arguments.out)


def run_and_report(matrix: Matrix, out: Path) -> int:
    try:
        with progress_display() as watch:
            progress = asyncio.run(run_matrix(matrix, out, watch))
    except KeyboardInterrupt:
        note(f"Stopped. Finished episodes are saved in {out}: run the same command again to resume.")
        return INTERRUPTED
    results = load(out)
    note(f"{summary(progress)} · saved in {out}\n")
    print_report([results])
    note("")
    note_crashes(results)
    reasons = Counter(result.reason or "" for result in results if result.status == "error")
    for reason, count in reasons.most_common(3):
        if not any(reason.partition(": ")[2] in warning for warning in progress.warnings):
            note(f"{count} ended in error: {reason}")
    for warning in progress.warnings:
        note(warning)
    if progress.errors:
        note("Run the same command again to retry the errors.")
    if progress.kept:
        note(_kept(progress, out))
    if any(result.model and not result.passed for result in results):
        note(f"To see why episodes failed: deskwork show {shlex.quote(str(out))}")
    return 1 if progress.errors else 0


def _kept(progress: Progress, out: Path) -> str:
    ran = progress.done - progress.kept
    return (
        f"Results kept from before: {progress.kept}. {f'Run now: {ran}' if ran else 'Nothing new ran'}. "
        f"To run them afresh{', crashes too' if progress.crashes else ''}, "
        f"choose another --out or delete {out}."
    )


def _dry_run(matrix: Matrix, out: Path | None) -> int:
    jobs = still_to_do(matrix, out)[1] if out else list(matrix.jobs())
    cells = estimate_cells(matrix, jobs)
    print_table(
        ["model", "harness", "episodes", "rough tokens", "rough cost"],
        [(c.model or "(scripted)", c.harness, c.episodes, f"{c.tokens:,}", money(c.cost_usd)) for c in cells],
        text_columns=2,
    )
    print(f"\n{len(jobs)} episodes to run, on {len(matrix.tasks)} tasks from {matrix.scenarios} scenarios.")
    unpriced = sorted({cell.model or "" for cell in cells if cell.cost_usd is None})
    total = money(sum(cell.cost_usd or 0 for cell in cells))
    if unpriced:
        print(f"No price is known for {', '.join(unpriced)}. Give it in deskwork.toml.")
    else:
        print(f"Rough cost: {total}, before any saving from prompt caching.")
    if matrix.judge:
        cost = judge_cost(matrix, jobs)
        print("No price is known for the judge." if cost is None else f"The judge adds about {money(cost)}.")
    if matrix.scenarios < FEWEST_SCENARIOS:
        print(f"It could detect no difference in pass rate: that takes {FEWEST_SCENARIOS} scenarios or more.")
    else:
        print(
            f"Smallest difference in pass rate that it could detect: about "
            f"{smallest_difference(matrix) * 100:.0f} points, over {FEWEST_SCENARIOS} scenarios or more."
        )
    return 0
