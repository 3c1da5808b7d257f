"""One kind of job: a class with `arrange` and `solve`, and a TOML file beside it."""

import inspect
import tomllib
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, PositiveFloat, ValidationError

from deskwork.config.errors import AuthoringError
from deskwork.language.phrases import Phrasebook
from deskwork.tasks.info import Labels, Split
from deskwork.tasks.judging import Criterion
from deskwork.tasks.origins import Origin

if TYPE_CHECKING:
    from deskwork.grading.rubric import Rubric
    from deskwork.tasks.stage import Stage

Turns = Generator[str, dict[str, Any], str]
"""A solution of several turns. It yields each answer, and gets back what the follow-up says."""


class Scenario(ABC):
    @abstractmethod
    def arrange(self, stage: "Stage") -> "Rubric":
        """Plant the facts and the traps, word the request, and say what counts as done."""

    solve: Callable[..., str | Turns]
    """`solve(self, agent: Solver, **said)` does the job through tools and returns the answer.

    It gets what `stage.ask` put into the request, and nothing else. Where `agent.falls_for(trap)` holds,
    it does what a careless person would.
    """


class Card(BaseModel):
    """A scenario's TOML file."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    split: Split
    apps: list[str]
    crowded: bool = False
    """Whether tools that the job does not need are shown too, as they are on a real desk."""
    smoke: bool = False
    minutes: PositiveFloat
    price_usd: PositiveFloat
    value_basis: str = "model-estimated"
    labels: Labels
    free: dict[str, str] = {}
    """Wording that the reference writes and no check pins, each with the reason. The audit exempts it."""
    refusals: list[str] = []
    """Tools that the reference expects to refuse it, such as a payment by an expired card."""
    criteria: list[Criterion] = []
    """What a judge marks, beside the rubric."""
    programs: dict[str, str] = {}
    """Code to plant, or for the solution to write. `Programs` reads it."""
    words: dict[str, Any]


@dataclass(frozen=True)
class Source:
    """Where a scenario is written. Listing reads its card and imports no code."""

    suite: str
    path: Path
    module: str
    origin: Origin | None = None

    @property
    def name(self) -> str:
        return self.path.stem.replace("_", "-")

    @cached_property
    def card(self) -> Card:
        try:
            return Card.model_validate(tomllib.loads(self.path.read_text(encoding="utf-8")))
        except tomllib.TOMLDecodeError as error:
            raise AuthoringError(f"{self.path}: {error}") from None
        except ValidationError as error:
            first = error.errors()[0]
            raise AuthoringError(
                f"{self.path}: {'.'.join(map(str, first['loc']))}: {first['msg']}."
            ) from None

    @cached_property
    def phrasebook(self) -> Phrasebook:
        return Phrasebook(self.path, "words")

    @cached_property
    def scenario(self) -> Scenario:
        classes = [
            member
            for _, member in inspect.getmembers(import_module(self.module), inspect.isclass)
            if issubclass(member, Scenario) and member.__module__ == self.module
        ]
        if len(classes) != 1:
            raise AuthoringError(f"{self.module} must define one Scenario, and defines {len(classes)}.")
        return classes[0]()
