"""How a run is to be made. docs/running.md explains each option."""

from dataclasses import dataclass

from deskwork.config.errors import UsageError
from deskwork.tasks.limits import Limits, checked_rate

MAX_CONCURRENCY = 1024
_COUNTS = ("repeats", "concurrency", "workers", "max_steps", "max_tokens")
_AMOUNTS = ("timeout", "max_cost", "budget", "stall_timeout")


@dataclass(frozen=True, kw_only=True)
class Options:
    repeats: int = 1
    concurrency: int = 8
    workers: int | None = None
    """Processes. None chooses by the size of the run."""
    ray: str | None = None
    """The address of a cluster for the workers."""
    max_steps: int = Limits.max_steps
    timeout: float = Limits.timeout
    max_tokens: int | None = None
    max_cost: float | None = None
    budget: float | None = None
    stall_timeout: float = 300
    sandbox: str = "auto"
    allow_network: bool = False
    system_prompt: str | None = None
    """Text that is added after each task's own system prompt."""
    all_apps: bool = False
    faults: float = 0
    judge: str | None = None
    """The model that marks the tasks' criteria."""
    probe: bool = True

    def __post_init__(self) -> None:
        for name in (*_COUNTS, *_AMOUNTS):
            value, kind = getattr(self, name), int if name in _COUNTS else int | float
            if value is not None and not (isinstance(value, kind) and 0 < value < float("inf")):
                number = "a whole number" if name in _COUNTS else "a number"
                raise UsageError(f"--{name.replace('_', '-')} must be {number} above 0, and not {value!r}.")
        checked_rate(self.faults)
        if self.concurrency > MAX_CONCURRENCY:
            raise UsageError(f"--concurrency can be {MAX_CONCURRENCY} at most.")

    @property
    def limits(self) -> Limits:
        return Limits(self.max_steps, self.timeout, self.max_tokens, self.max_cost)
