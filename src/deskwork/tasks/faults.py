"""Rate limits and time-outs, as real services have them."""

from typing import Literal

from deskwork.config.errors import ToolError
from deskwork.world import Draws, Result, Tool

Kind = Literal["rate-limit", "time-out", "time-out-after"]
"""The last takes effect, and reads just like the one that does not."""


class Fault(ToolError):
    def __init__(self, tool: Tool, kind: Kind, *, is_drawn: bool) -> None:
        doubt = " It may or may not have taken effect." if tool.writes else " Try again."
        limited = f"Too many requests: {tool.name} was not carried out. Try again."
        super().__init__(limited if kind == "rate-limit" else f"{tool.name} timed out.{doubt}")
        self.takes_effect = kind == "time-out-after"
        self.is_drawn = is_drawn
        """It comes from `--faults`, and is no part of the scenario."""
        self.lost: Result | None = None
        """What the tool gave. Only a scripted baseline looks at it."""


def drawn_fault(rate: float, task_digest: str, tool: Tool, nth: int) -> Fault | None:
    """Whether a tool's nth call fails is fixed by the task, so calls to other tools shift nothing."""
    if not rate:
        return None
    draws = Draws("faults", task_digest, tool.name, nth)
    kinds: list[Kind] = ["rate-limit", "time-out", "time-out-after" if tool.writes else "rate-limit"]
    return Fault(tool, draws.pick(kinds), is_drawn=True) if draws.chance(rate) else None
