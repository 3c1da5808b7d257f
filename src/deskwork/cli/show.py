from argparse import ArgumentParser, Namespace
from itertools import groupby

from deskwork.cli.selection import add_one_task
from deskwork.tasks.catalogue import one_task


def configure(parser: ArgumentParser) -> None:
    add_one_task(parser)
    parser.add_argument("--rubric", action="store_true", help="add the checks, which give the answers away")


def main(arguments: Namespace) -> int:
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
