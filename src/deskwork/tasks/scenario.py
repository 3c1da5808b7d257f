"""One kind of job: a class with `arrange` and `solve`, and a TOML file beside it."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field, PositiveFloat

from deskwork.config.errors import AuthoringError
from deskwork.config.toml_files import TomlTable, read_toml, validated
from deskwork.language.codes import LANGS, Lang
from deskwork.language.phrases import Phrasebook
from deskwork.tasks.info import Labels, Split
from deskwork.tasks.judging import Criterion
from deskwork.tasks.origins import Origin

if TYPE_CHECKING:
    from deskwork.grading.rubric import Rubric
    from deskwork.tasks.plan import Plan
    from deskwork.tasks.protocols import Confinement
    from deskwork.tasks.simulation import Simulation
    from deskwork.tasks.stage import Stage
    from deskwork.world import App, Context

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


class Card(TomlTable):
    """A scenario's TOML file."""

    split: Split
    apps: list[str]
    crowded: bool = False
    """Whether tools that the job does not need are shown too, as they are on a real desk."""
    smoke: bool = False
    minutes: PositiveFloat
    price_usd: PositiveFloat
    value_basis: str = "model-estimated"
    labels: Labels
    free: dict[str, str] = Field(default={})
    """Wording that the reference writes and no check pins, each with the reason. The audit exempts it."""
    refusals: list[str] = Field(default=[])
    """Tools that the reference expects to refuse it, such as a payment by an expired card."""
    criteria: list[Criterion] = Field(default=[])
    """What a judge marks, beside the rubric."""
    programs: dict[str, str] = Field(default={})
    """Code to plant, or for the solution to write. `Programs` reads it."""
    words: dict[str, Any]


@dataclass(frozen=True)
class Source:
    """Where a scenario is written. Listing reads its card and imports no code. A pack's are subclasses."""

    suite: str
    path: Path
    module: str = ""
    origin: Origin | None = None

    is_fixed: ClassVar[bool] = False
    """Whether every seed would give the same task."""

    def __getstate__(self) -> dict[str, Any]:
        # What was cached may hold code that another process has yet to import.
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def name(self) -> str:
        return self.path.stem.replace("_", "-")

    @property
    def languages(self) -> Sequence[Lang]:
        return LANGS

    @property
    def own_apps(self) -> "tuple[App, ...]":
        """Those of its apps that the base world lacks."""
        return ()

    @cached_property
    def card(self) -> Card:
        return validated(Card, read_toml(self.path), self.path)

    @cached_property
    def phrasebook(self) -> Phrasebook:
        return Phrasebook(self.path, "words", self.languages)

    @cached_property
    def scenario(self) -> Scenario:
        code = self._code()
        classes = [
            member
            for _, member in inspect.getmembers(code, inspect.isclass)
            if issubclass(member, Scenario) and member.__module__ == code.__name__
        ]
        if len(classes) != 1:
            raise AuthoringError(f"{code.__file__} must define one Scenario, and defines {len(classes)}.")
        return classes[0]()

    def task_id(self, seed: int, lang: Lang) -> str:
        return f"{self.suite}/{self.name}/{seed}/{lang}"

    def install_apps(self, ctx: "Context", task_id: str) -> None:
        """Write its own apps into the task's fork, so that all packs share one base world."""

    def arrange(self, stage: "Stage") -> "Rubric":
        return self.scenario.arrange(stage)

    def simulation(self, plan: "Plan", confinement: "Confinement") -> "Simulation":
        from deskwork.tasks.simulation import Simulation

        return Simulation(plan, confinement)

    def _code(self) -> ModuleType:
        return import_module(self.module)
