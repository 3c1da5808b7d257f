from argparse import ArgumentParser, Namespace
from pathlib import Path

from deskwork.cli.printing import note, print_table
from deskwork.cli.report import print_report
from deskwork.cli.selection import add_origins, add_selection, narrows, selected_tasks
from deskwork.config.errors import UsageError
from deskwork.runs.handout.grading import Grading
from deskwork.runs.results import Result, load


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("submission", type=Path, metavar="SUBMISSION", help="a folder, or a ZIP")
    add_selection(parser, None, "those that were handed out")
    add_origins(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="the run folder to add to")
    parser.add_argument("--model", default="unnamed", metavar="NAME", help="who did it (default: unnamed)")
    parser.add_argument("--harness", default="handout", metavar="NAME", help="a label (default: handout)")
    parser.add_argument("--sandbox", default="auto", metavar="NAME", help="for graders (default: auto)")


def main(arguments: Namespace) -> int:
    if not (arguments.model and arguments.harness):
        raise UsageError("--model and --harness cannot be empty.")
    if narrows(arguments) and not arguments.selectors:
        raise UsageError("Options that choose tasks need a SELECTOR after the submission.")
    grading = Grading(
        arguments.submission, arguments.out, arguments.model, arguments.harness, arguments.sandbox, note
    )
    graded = set(grading.run(selected_tasks(arguments) if arguments.selectors else [], arguments.origins))
    results = load(arguments.out)
    new = [
        r for r in results if r.task in graded and (r.model, r.harness) == (grading.model, grading.harness)
    ]
    rows = [(r.task, _ending(r), f"{r.score:.2f}") for r in new]
    print_table(["task", "verdict", "score"], rows, text_columns=2)
    print()
    print_report([results])
    return int(any(result.status == "error" for result in new))


def _ending(result: Result) -> str:
    if result.status == "error":
        return f"error: {result.reason}"
    gate = next((check.name for check in result.checks if check.kind == "gate" and not check.ok), None)
    return "passed" if result.passed else f"failed the gate: {gate}" if gate else "failed"
