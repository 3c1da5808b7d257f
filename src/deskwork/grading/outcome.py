"""What an episode left behind. Grading reads this and nothing else."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from deskwork.world.changes import Change


@dataclass(frozen=True, slots=True)
class Call:
    number: int
    tool: str
    arguments: Mapping[str, Any]
    error: str | None = None
    inside: int | None = None
    """The call whose code made this one."""
    turn: int = 1
    """Which of the user's messages the agent was working on."""


@dataclass(frozen=True)
class Outcome:
    changes: tuple[Change, ...] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)
    calls: tuple[Call, ...] = ()
    answers: tuple[str, ...] = ()
    """The agent's last words to each of the user's messages."""
    evidence: Mapping[str, Any] = field(default_factory=dict)
    """What the scenario found out while the episode still lived, by name."""
