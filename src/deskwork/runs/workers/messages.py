"""What a run and its workers say to each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from deskwork.config.errors import DeskworkError
from deskwork.models.messages import Usage
from deskwork.models.spec import ModelSpec
from deskwork.runs.options import Options
from deskwork.runs.results import Job
from deskwork.runs.station import Done
from deskwork.tasks.origins import Origin


class Lost(Exception):
    """The other end has died."""


class Line(Protocol):
    """To one worker. What the worker sends arrives in order."""

    def send(self, message: "ToWorker") -> None: ...

    async def receive(self) -> "Sequence[ToRun]":
        """Raises `Lost`."""

    async def close(self) -> None: ...


@dataclass(frozen=True)
class Briefing:
    """The first message. Tasks and harnesses go by name, since the worker may be on another machine."""

    release: str
    options: Options
    models: Mapping[str, ModelSpec]
    vision: Mapping[str, bool | None]
    """What the probe found."""
    harnesses: Mapping[str, Mapping[str, Any]]
    """The version and configuration that each must have."""
    recipes: Mapping[str, Mapping[str, Any]]
    origins: Sequence[Origin]
    out: Path
    episodes: int
    """The most that it will have at once."""


@dataclass(frozen=True)
class Answer:
    number: int
    yes: bool


@dataclass(frozen=True)
class Ready:
    problem: DeskworkError | None = None


@dataclass(frozen=True)
class Question:
    """May the model be asked? With `refusal`: it has refused for good, and is this the first to tell?"""

    number: int
    model: str
    refusal: str | None = None


@dataclass(frozen=True)
class Payment:
    job: Job
    usage: Usage


@dataclass(frozen=True)
class Finished:
    job: Job
    done: Done | None
    """None when it was cut off."""
    problem: DeskworkError | None = None


ToWorker = Briefing | Job | Answer
ToRun = Ready | Question | Payment | Finished
