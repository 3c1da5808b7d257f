from argparse import ArgumentParser, Namespace
from itertools import groupby
from pathlib import Path

from deskwork.cli.failures import print_failures
from deskwork.cli.selection import add_one_task
from deskwork.runs.manifest import MANIFEST
from deskwork.runs.results import load
from deskwork.tasks.catalogue import one_task


def configure(parser: ArgumentParser) -> None:
    add_one_task(parser, "; or a run folder, to see why its episodes failed")
    parser.add_argument("--rubric", action="store_true", help="add the checks, which give the answers away")


def main(arguments: Namespace) -> int:
    if (Path(arguments.task) / MANIFEST).is_file():
        print_failures(load(arguments.task), arguments.only)
        return 0
    task = one_task(arguments.task, arguments.only)
    preview = task.preview
    _section("System prompt", task.system_prompt)
    _section("Request", task.instruction)
    for message in preview.follow_ups:
        _section("Follow-up, in a new conversation" if message.afresh else "Follow-up", message.text)
    files = [f"{path} ({len(data):,} bytes)" for path, data in preview.files.items()]
    _section("Files", "\n".join(files) or "none")
    if obstacles := task.obstacles():
        _section("Why it cannot run here", "\n".join(obstacles))
    else:
        apps = groupby((tool.name for tool in task.tools), lambda name: name.partition("_")[0])
        _section(f"Tools ({len(task.tools)})", "\n".join(", ".join(names) for _, names in apps))
    if arguments.rubric:
        _section(f"Rubric (branch: {preview.branch})" if preview.branch else "Rubric", preview.rubric)
        for criterion in task.judging.criteria if task.judging else ():
            _section(f"For a judge: {criterion.name} (weight {criterion.weight:g})", criterion.text)
    return 0


def _section(title: str, text: str) -> None:
    print(f"# {title}\n\n{text}\n")
