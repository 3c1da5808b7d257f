"""What the originals' tasks share. A grader runs in `collect`, and `grade` only reads its findings."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from deskwork.config.errors import UsageError
from deskwork.grading.outcome import Outcome
from deskwork.grading.verdict import Mark, Verdict
from deskwork.language.codes import Lang
from deskwork.sandbox import Ran
from deskwork.tasks.info import Split, TaskInfo
from deskwork.tasks.judging import Judging
from deskwork.tasks.origins import Origin
from deskwork.tasks.protocols import Confinement, Environment, Preview, Provenance, ToolSpec

REVISION = "1"
"""Of the way in which findings become a verdict."""
FINDINGS = "findings"
"""The name of the evidence."""
GRADER_SECONDS = 900
MAX_DETAIL = 4000


class Findings(BaseModel):
    """What an original's own grader said, by its own rules."""

    passed: bool
    score: float
    checks: tuple[Mark, ...]

    @classmethod
    def failed_gate(cls, name: str, detail: str) -> Self:
        return cls(passed=False, score=0, checks=(Mark(name, "gate", 0, False, detail[-MAX_DETAIL:]),))

    @classmethod
    def no_result(cls, ran: Ran) -> Self:
        """The agent's work may be what broke the grader, so this is a failure, as in the originals."""
        ending = "ran out of time" if ran.code is None else f"ended with exit code {ran.code}"
        return cls.failed_gate("its grader gives a result", f"{ran.output}\nThe grader {ending}.".strip())


@dataclass(frozen=True)
class OwnVerdict(Verdict):
    """Its checks show what the grader found, and need not add up to its score."""

    own_passed: bool = False
    own_score: float = 0.0

    @property
    def passed(self) -> bool:
        return self.own_passed

    @property
    def score(self) -> float:
        return self.own_score


class Original(ABC):
    judging: Judging | None = None

    def __init__(self, origin: Origin, info: TaskInfo, system_prompt: str, instruction: str) -> None:
        self.origin = origin
        self.info = info
        self.id = info.id
        self.system_prompt = system_prompt
        self.instruction = instruction

    def __repr__(self) -> str:
        return f"<Task {self.id}>"

    @property
    @abstractmethod
    def tools(self) -> Sequence[ToolSpec]: ...

    @property
    @abstractmethod
    def preview(self) -> Preview: ...

    @abstractmethod
    def obstacles(self) -> list[str]: ...

    @abstractmethod
    def contents(self) -> Iterable[bytes]:
        """The inputs and the grader. Findings cannot be made again, so another grader is another task."""

    @abstractmethod
    def set_up(self, confinement: Confinement) -> Environment: ...

    @property
    def world(self) -> str:
        """The version of the data that its tasks share."""
        return self.origin.kind

    @property
    def began(self) -> datetime:
        return datetime.now(UTC)

    @cached_property
    def provenance(self) -> Provenance:
        words = self.system_prompt.encode(), self.instruction.encode()
        return Provenance(self.world, digest_of([*words, *self.contents()]), REVISION)

    def with_all_apps(self) -> Self:
        return self

    def open(self, confinement: Confinement) -> Environment:
        if confinement.faults:
            raise UsageError(f"--faults is for the simulated apps, and {self.id} has none.")
        if reasons := self.obstacles():
            raise UsageError(f"{self.id} cannot run. {' '.join(reasons)}")
        return self.set_up(confinement)

    def grade(self, outcome: Outcome) -> Verdict:
        found = Findings.model_validate(outcome.evidence[FINDINGS])
        return OwnVerdict(found.checks, own_passed=found.passed, own_score=found.score)


def info_of(
    origin: Origin,
    name: str,
    lang: Lang,
    labels: Mapping[str, Any],
    *,
    apps: Sequence[str] = (),
    split: Split = "test",
) -> TaskInfo:
    """For a task that is a scenario of its own, with no stated value."""
    kind = origin.kind
    return TaskInfo(f"{kind}/{name}", kind, name, 0, lang, split, list(apps), labels, 0, 0, "not stated")


def files_under(folder: Path) -> dict[str, bytes]:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(_files(folder))}


def flattened(files: Mapping[str, bytes]) -> Iterator[bytes]:
    for name, data in files.items():
        yield from (name.encode(errors="replace"), data)


def digest_of(parts: Iterable[bytes]) -> str:
    return hashlib.blake2b(
        b"".join(hashlib.sha256(part).digest() for part in parts), digest_size=8
    ).hexdigest()


def _files(folder: Path) -> Iterator[Path]:
    return (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
