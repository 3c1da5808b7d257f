"""From a verdict to a number. docs/training.md states each rule."""

from collections.abc import Callable
from typing import Literal

from deskwork.grading.verdict import Kind, Verdict

RewardName = Literal["partial", "strict", "unclipped"]


def unclipped(verdict: Verdict) -> float:
    """The score without its floor. A failed gate costs 1, so that wrecking the work never beats a slip."""

    def weight(kind: Kind, *outcomes: bool) -> int:
        return sum(check.weight for check in verdict.checks if check.kind == kind and check.ok in outcomes)

    possible = weight("requirement", True, False) or 1
    gated = any(check.kind == "gate" and not check.ok for check in verdict.checks)
    earned = -possible if gated else weight("requirement", True)
    return (earned - weight("penalty", False)) / possible


REWARDS: dict[RewardName, Callable[[Verdict], float]] = {
    "partial": lambda verdict: verdict.score,
    "strict": lambda verdict: float(verdict.passed),
    "unclipped": unclipped,
}
