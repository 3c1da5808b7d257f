"""The tasks of a selection that cannot run, found before anything is spent."""

from collections.abc import Iterator, Mapping, Sequence

from deskwork.config.errors import UsageError
from deskwork.runs.options import Options
from deskwork.tasks.protocols import Task
from deskwork.tasks.seeded import SeededTask

MAX_NAMED = 20


def flags_lacking(task: Task, options: Options) -> Iterator[str]:
    if task.info.labels.get("environment") == "open" and not options.allow_network:
        yield "It uses the internet: add --allow-network."
    if task.judging and task.judging.alone and not options.judge:
        yield "Only a judge can mark it: add --judge MODEL."


def refuse_faults(tasks: Sequence[Task]) -> None:
    if foreign := next((task for task in tasks if not isinstance(task, SeededTask)), None):
        raise UsageError(f"--faults is for the simulated apps, and {foreign.id} has none.")


def left_out(tasks: Sequence[Task], options: Options) -> dict[str, list[str]]:
    """By task, each with its reasons. It is an error when nothing is left to run."""
    others = [task for task in tasks if task.origin]
    found = {
        task.id: reasons for task in others if (reasons := [*task.obstacles(), *flags_lacking(task, options)])
    }
    if len(found) == len(tasks) > 0:
        raise UsageError(f"None of the selected tasks can run.\n{by_reason(found, MAX_NAMED)}")
    return found


def by_reason(reasons: Mapping[str, Sequence[str]], most: int | None = None) -> str:
    groups: dict[str, list[str]] = {}
    for task, own in reasons.items():
        for reason in own:
            groups.setdefault(reason, []).append(task)
    lines = []
    for reason, tasks in groups.items():
        rest = len(tasks) - len(shown := tasks[:most])
        lines += [
            f"  {reason}",
            *(f"    {task}" for task in shown),
            *([f"    and {rest} more"] if rest else []),
        ]
    return "\n".join(lines)


def notice(reasons: Mapping[str, Sequence[str]]) -> str:
    return f"Tasks that cannot run, and are left out: {len(reasons)}.\n{by_reason(reasons)}"
