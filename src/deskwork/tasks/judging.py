"""What a task offers a judge. Its marks stand beside the verdict, and never change it."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import Field

from deskwork.config.toml_files import TomlTable

if TYPE_CHECKING:
    from deskwork.grading.outcome import Outcome


class Criterion(TomlTable):
    name: str = Field(min_length=1)
    text: str = Field(min_length=1)
    """What earns 1, and what earns 0."""
    weight: float = Field(default=1, gt=0)


@dataclass(frozen=True, slots=True)
class JudgeMark:
    name: str
    weight: float
    score: float | None
    """None when it was not judged, and `reason` then says why."""
    reason: str


@dataclass(frozen=True)
class Judging:
    criteria: tuple[Criterion, ...]
    share: float = 0.5
    """The judge's part of the hybrid score."""
    floor: float = 0.75
    """Below this score the judge's part is 0, so good prose never lifts work that failed."""
    alone: bool = False
    """No code checks the task, so the judge's score is its only one."""
    background: str = ""
    """What the task's author tells the judge, and not the agent."""
    account: "Callable[[Outcome], str] | None" = None
    """How the agent worked, where the criteria ask about that."""

    @property
    def digest(self) -> str:
        terms = [(each.name, each.text, each.weight) for each in self.criteria], self.share, self.floor
        return hashlib.blake2b(
            ascii((terms, self.alone, self.background)).encode(), digest_size=8
        ).hexdigest()

    def hybrid(self, score: float, judged: float | None) -> float | None:
        if self.alone or judged is None:
            return judged
        return (1 - self.share) * score + self.share * (judged if score >= self.floor else 0)
