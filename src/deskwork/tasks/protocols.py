"""The seams between a task and whatever runs it. Another benchmark's tasks plug in here."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from deskwork.grading.outcome import Outcome
from deskwork.grading.verdict import Verdict
from deskwork.models.messages import ToolSchema
from deskwork.tasks.info import TaskInfo
from deskwork.tasks.judging import Judging
from deskwork.tasks.origins import Origin
from deskwork.tasks.trajectory import Trajectory
from deskwork.world import Result

WORKSPACE = "${workspace}"
"""In a task's prompt or request, it stands for the path of each episode's own folder."""
SKILLS = "skills"
"""The workspace's folder of skills."""


class ToolSpec(ToolSchema, Hashable, Protocol):
    @property
    def returns(self) -> Mapping[str, Any]: ...
    @property
    def writes(self) -> bool: ...
    @property
    def slow(self) -> bool:
        """Whether a call may block, and so must stay off an event loop."""


@dataclass(frozen=True)
class UserMessage:
    text: str
    afresh: bool = False
    """It opens a new conversation, in which the agent remembers nothing of the earlier one."""


@dataclass(frozen=True)
class Confinement:
    sandbox: str = "auto"
    """The backend's name. It is looked for only when code is first run."""
    hidden: tuple[Path, ...] = ()
    allow_network: bool = False
    faults: float = 0
    """The share of calls to the simulated apps that meet a rate limit or a time-out."""


@dataclass(frozen=True)
class Provenance:
    """What made a result. Results are comparable only when all three agree."""

    world: str
    digest: str
    grader: str


@dataclass(frozen=True)
class Preview:
    """What a person may want to see of a task, beyond its request."""

    files: Mapping[str, bytes]
    rubric: str
    follow_ups: Sequence[UserMessage] = ()
    branch: str | None = None


class Environment(Protocol):
    """One attempt's private world. Calls come one at a time, from any thread."""

    @property
    def workspace(self) -> Path: ...

    def call(self, name: str, arguments: Mapping[str, Any]) -> Result:
        """Raises `ToolError` for whatever the agent gets wrong, and nothing else."""

    def keep(self, name: str, text: str) -> str:
        """Put a text where the agent can read it, and say how."""

    def reply(self, answer: str) -> UserMessage | None:
        """Take the agent's answer, and give the user's next message if there is one."""

    def snapshot(self) -> object: ...
    def restore(self, snapshot: object) -> None: ...

    def halt(self) -> None:
        """Stop a call that is running, from another thread, and refuse all later ones."""

    def collect(self, answer: str | None) -> Outcome:
        """Gather all that grading will need, while the environment still lives."""

    def close(self) -> None: ...


@runtime_checkable
class Follower(Protocol):
    """An environment whose grader reads the conversation, with a harness's own calls."""

    def follow(self, trajectory: Trajectory) -> None: ...


def located(text: str, environment: Environment) -> str:
    return text.replace(WORKSPACE, str(environment.workspace))


class Task(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def info(self) -> TaskInfo: ...
    @property
    def system_prompt(self) -> str: ...
    @property
    def instruction(self) -> str: ...
    @property
    def tools(self) -> Sequence[ToolSpec]: ...
    @property
    def provenance(self) -> Provenance: ...
    @property
    def preview(self) -> Preview: ...
    @property
    def began(self) -> datetime:
        """When an episode starts, by the task's own clock."""

    @property
    def origin(self) -> Origin | None:
        """The `KIND:PATH` that it came from, unless it is built in."""

    @property
    def judging(self) -> Judging | None: ...

    def obstacles(self) -> list[str]:
        """Why it cannot run on this machine, each with the remedy."""

    def with_all_apps(self) -> "Task":
        """The same task, with the same provenance, and every tool in its world in reach."""

    def open(self, confinement: Confinement) -> Environment: ...

    def grade(self, outcome: Outcome) -> Verdict:
        """A pure function of the task and the outcome."""
