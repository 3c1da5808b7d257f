from argparse import ArgumentParser, Namespace
from itertools import groupby

from deskwork.grading.collateral import NO_DAMAGE, NO_STRAYS, STRAY_WEIGHT
from deskwork.tasks.catalogue import find_task


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("task", metavar="TASK", help="a whole id, such as errands/settle-dinner/0/en")
    parser.add_argument("--rubric", action="store_true", help="add the checks, which give the answers away")


def main(arguments: Namespace) -> int:
    plan = find_task(arguments.task).plan
    request, *follow_ups = plan.script.messages
    _section("System prompt", plan.system_prompt)
    _section("Request", request.text)
    for message in follow_ups:
        _section("Follow-up, in a new conversation" if message.afresh else "Follow-up", message.text)
    files = [f"{path} ({len(data):,} bytes)" for path, data in plan.script.files.items()]
    _section("Files", "\n".join(files) or "none")
    apps = groupby((tool.name for tool in plan.tools), lambda name: name.partition("_")[0])
    _section(f"Tools ({len(plan.tools)})", "\n".join(", ".join(names) for _, names in apps))
    if arguments.rubric:
        always = f"[gate] {NO_DAMAGE}\n[penalty {STRAY_WEIGHT} each] {NO_STRAYS}"
        _section(f"Rubric (branch: {plan.script.branch or 'none'})", f"{plan.rubric}\n{always}")
    return 0


def _section(title: str, text: str) -> None:
    print(f"# {title}\n\n{text}\n")
