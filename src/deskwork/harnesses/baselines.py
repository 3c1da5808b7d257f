"""Scripts that stand in for an agent. They alone are handed a scenario's own solution."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from deskwork.config.errors import AuthoringError, ToolError
from deskwork.models.messages import Message, Reply, ToolCall, Usage
from deskwork.tasks.desk import Desk
from deskwork.tasks.faults import Fault
from deskwork.tasks.protocols import Task
from deskwork.tasks.seeded import SeededTask
from deskwork.tasks.solver import Performance


@dataclass(frozen=True)
class Baseline:
    name: str
    works: bool = True
    careless: bool = False
    version: str = "1"
    configuration: Mapping[str, Any] = field(default_factory=dict)

    def play(self, desk: Desk, task: Task, repeat: int) -> "Player":
        """One agent for the whole episode: a script has no memory to lose between conversations."""
        if not self.works:
            return Player(desk, None, None)
        assert isinstance(task, SeededTask)
        traps = task.plan.rubric.traps
        if self.careless and not traps:
            raise AuthoringError(f"{task.id} has no trap to fall for.")
        trap = traps[(task.seed + repeat) % len(traps)] if self.careless else None
        return Player(desk, task, trap)


BASELINES = (Baseline("reference"), Baseline("careless", careless=True), Baseline("idle", works=False))


class Player:
    def __init__(self, desk: Desk, task: SeededTask | None, trap: str | None) -> None:
        self._desk = desk
        self._performance = task and Performance(task, self._call, trap)

    async def send(self, message: str) -> str:
        answer = await asyncio.to_thread(self._performance.next_answer) if self._performance else ""
        self._desk.take_step(Reply(Message("assistant", (answer,)), Usage()))
        return answer

    def _call(self, tool: str, arguments: dict[str, Any]) -> Any:
        call = ToolCall(f"call_{self._desk.steps + 1}", tool, arguments)
        self._desk.take_step(Reply(Message("assistant", calls=(call,)), Usage()))
        _, result = self._desk.carry_out_blocking(call)
        if isinstance(result, Fault) and result.is_drawn:  # A script is told whether its write took effect.
            return result.lost.data if result.lost else self._call(tool, arguments)
        if isinstance(result, ToolError):
            raise result
        return result.data
