import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from deskwork.analysis.entries import entries_in
from deskwork.cli import INTERRUPTED
from deskwork.cli.printing import note
from deskwork.cli.run import run_and_report
from deskwork.harnesses.baselines import BASELINES
from deskwork.report.site import write_site
from deskwork.runs.folder import existing_manifest
from deskwork.runs.matrix import build_matrix
from deskwork.runs.options import Options
from deskwork.runs.results import load
from deskwork.tasks.catalogue import list_tasks

DEFAULT_OUT = Path("runs", "demo")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help=f"(default: {DEFAULT_OUT}, made anew each time)"
    )


def main(arguments: Namespace) -> int:
    matrix = build_matrix(list_tasks("smoke"), [], [baseline.name for baseline in BASELINES], Options())
    earlier = None if arguments.out else existing_manifest(DEFAULT_OUT)
    if earlier and not earlier.models:  # Scripted results cost nothing to make again.
        shutil.rmtree(DEFAULT_OUT)
    out = arguments.out or DEFAULT_OUT
    status = run_and_report(matrix, out)
    if status != INTERRUPTED:
        page = write_site(entries_in([load(out)]), out / "site", title="Demo: the scripted baselines")
        note("\nNext, a real model: deskwork run smoke --model openai/NAME --out runs/first")
        print(f"\nOpen the report: {page.resolve().as_uri()}")
    return status
