"""From a verdict to a number. docs/training.md states each rule."""

from collections.abc import Callable, Set
from functools import lru_cache
from typing import Literal

from deskwork.grading.verdict import Verdict
from deskwork.tasks.protocols import Confinement, Task
from deskwork.tasks.seeded import SeededTask

RewardName = Literal["partial", "strict", "unclipped"]
Idle = Callable[[], Set[str]]
"""Gives the names of the checks that an idle agent fails. It may be slow."""


def unclipped(verdict: Verdict, idle: Idle) -> float:
    """The score without its floor. A failed gate costs 1, so that wrecking the work never beats a slip.

    What idleness fails too, such as "the workbook opens", is no harm: it only takes away what was earned.
    """
    required = [check for check in verdict.checks if check.kind == "requirement"]
    failed = [check for check in verdict.checks if check.kind != "requirement" and not check.ok]
    excused = idle() if failed else set()
    harm = [check for check in failed if check.name not in excused]
    earned = sum(check.weight for check in required if check.ok)
    earned -= sum(check.weight for check in failed if check.name in excused)
    earned = 0 if any(check.kind == "gate" for check in failed) else max(0, earned)
    balance = (earned - sum(check.weight for check in harm)) / (sum(check.weight for check in required) or 1)
    return balance - any(check.kind == "gate" for check in harm)


def failed_when_idle(task: Task, confinement: Confinement) -> Set[str]:
    # Another benchmark's task may take minutes to set up, and has no gate on a missing file.
    return _failed_when_idle(task, confinement) if isinstance(task, SeededTask) else set()


@lru_cache(maxsize=256)
def _failed_when_idle(task: SeededTask, confinement: Confinement) -> Set[str]:
    environment = task.open(confinement)
    try:
        return {check.name for check in task.grade(environment.collect("")).checks if not check.ok}
    finally:
        environment.close()


REWARDS: dict[RewardName, Callable[[Verdict, Idle], float]] = {
    "partial": lambda verdict, _: verdict.score,
    "strict": lambda verdict, _: float(verdict.passed),
    "unclipped": unclipped,
}
