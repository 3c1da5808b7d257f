"""The grade, and how it follows from the checks."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["gate", "requirement", "penalty"]


@dataclass(frozen=True, slots=True)
class Mark:
    name: str
    kind: Kind
    weight: int
    ok: bool
    """True is always the good outcome."""
    detail: str


@dataclass(frozen=True)
class Verdict:
    checks: tuple[Mark, ...]
    trap: str | None = None
    """The named trap that the work fell for."""

    @property
    def passed(self) -> bool:
        return all(check.ok for check in self.checks)

    @property
    def score(self) -> float:
        if any(check.kind == "gate" and not check.ok for check in self.checks):
            return 0.0
        met, unmet = self._weight("requirement", ok=True), self._weight("requirement", ok=False)
        return max(0, met - self._weight("penalty", ok=False)) / (met + unmet)

    def _weight(self, kind: Kind, *, ok: bool) -> int:
        return sum(check.weight for check in self.checks if check.kind == kind and check.ok == ok)
