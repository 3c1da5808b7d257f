from argparse import ArgumentParser, Namespace
from pathlib import Path

from deskwork.cli.printing import note
from deskwork.cli.selection import add_selection, selected_tasks
from deskwork.runs.handout.layout import REQUEST
from deskwork.runs.handout.writing import hand_out
from deskwork.runs.readiness import by_reason


def configure(parser: ArgumentParser) -> None:
    add_selection(parser, "documents")
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="a new or empty folder")


def main(arguments: Namespace) -> int:
    tasks = selected_tasks(arguments)
    if unfit := hand_out(tasks, arguments.out):
        note(f"Tasks that cannot be handed out: {len(unfit)}.\n{by_reason(unfit)}\n")
    print(f"Tasks handed out in {arguments.out}: {len(tasks) - len(unfit)}. Each folder has a {REQUEST}.")
    note("When the work is saved there, give the folder or a ZIP of it to `deskwork grade`.")
    return 0
