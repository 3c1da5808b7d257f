"""What one episode may use."""

from dataclasses import dataclass
from typing import Literal

from deskwork.config.errors import DeskworkError, UsageError

MAX_FAULT_RATE = 0.9


@dataclass(frozen=True)
class Limits:
    max_steps: int = 100
    """Replies from the model."""
    timeout: float = 1800
    """Seconds, not counting the provider's back-off."""
    max_tokens: int | None = None
    """In and out, summed over all steps."""
    max_cost: float | None = None


class LimitReached(DeskworkError):
    """The episode ends here, and is graded as it stands."""

    def __init__(self, reason: Literal["steps", "time", "tokens", "cost", "context"]) -> None:
        super().__init__(f"The limit on {reason} was reached.")
        self.reason = reason


def checked_rate(faults: float) -> float:
    if not (isinstance(faults, int | float) and 0 <= faults <= MAX_FAULT_RATE):
        raise UsageError(f"--faults is a share of calls, from 0 to {MAX_FAULT_RATE}, and not {faults!r}.")
    return faults
