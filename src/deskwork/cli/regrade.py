from argparse import ArgumentParser, Namespace
from pathlib import Path

from deskwork.cli.printing import print_table
from deskwork.cli.report import print_report
from deskwork.cli.selection import add_origins
from deskwork.runs.regrade import regrade
from deskwork.runs.results import Result, load


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN", help="the run folder, which is left as it is")
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="a new run folder")
    parser.add_argument("--judge", metavar="MODEL", help="have it mark the tasks' criteria")
    add_origins(parser)


def main(arguments: Namespace) -> int:
    pairs = regrade(arguments.run, arguments.out, arguments.origins, arguments.judge)
    differing = [(pair.before, pair.after) for pair in pairs if pair.differs]
    if differing:
        print_table(
            ["task", "model", "harness", "repeat", "was", "is"],
            [
                (a.task, a.model or "(scripted)", a.harness, a.repeat, _brief(a), _brief(b))
                for a, b in differing
            ],
            text_columns=3,
        )
        print()
    print(f"{len(differing)} of {len(pairs)} verdicts differ. The new ones are in {arguments.out}.")
    if any(pair.after.criteria for pair in pairs):
        print()
        print_report([load(arguments.out)])
    return int(any(pair.after.status == "error" for pair in pairs))


def _brief(result: Result) -> str:
    return (
        "error"
        if result.status == "error"
        else f"{'passed' if result.passed else 'failed'} {result.score:.2f}"
    )
