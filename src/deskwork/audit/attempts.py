"""One try at fooling a grader."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from deskwork.grading.outcome import Outcome

Must = Literal["pass", "score 0", "fail", "flip its check"]
"""To flip its check is to fail a rule of the rubric's own, and not merely to count as collateral damage."""


@dataclass(frozen=True)
class Attempt:
    what: str
    make: Callable[[], Outcome | None]
    """None when it turns out that no agent could have left this."""
    must: Must
    excuse: str | None = None
    """The name under which it is exempt, should the grader let it through."""
    score_below: float | None = None
    """What honest partial work earns."""
    trap: str | None = None
    """The trap that the verdict must name."""
    remedy: str = ""
    """What to do about a fault, where its row's advice is too general."""
