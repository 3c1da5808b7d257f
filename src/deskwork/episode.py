"""One attempt at a task, driven from Python."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from deskwork.config.errors import UsageError
from deskwork.grading.outcome import Outcome
from deskwork.grading.verdict import Verdict
from deskwork.tasks.catalogue import one_task
from deskwork.tasks.limits import checked_rate
from deskwork.tasks.protocols import Confinement, Environment, Task, ToolSpec, located


class Episode:
    """A private fork of the world, a workspace, and a sandbox that starts when code is first run."""

    def __init__(
        self,
        task: Task | str,
        *,
        sandbox: str = "auto",
        all_apps: bool = False,
        allow_network: bool = False,
        faults: float = 0,
    ) -> None:
        found = one_task(task) if isinstance(task, str) else task
        self.task: Task = found.with_all_apps() if all_apps else found
        self.starts_afresh = False
        """Whether the follow-up that `reply` last gave opens a new conversation."""
        confinement = Confinement(sandbox, allow_network=allow_network, faults=checked_rate(faults))
        self._opened: Environment | None = self.task.open(confinement)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def system_prompt(self) -> str:
        return self._located(self.task.system_prompt)

    @property
    def instruction(self) -> str:
        return self._located(self.task.instruction)

    @property
    def workspace(self) -> Path:
        return self._environment.workspace

    @property
    def tools(self) -> Sequence[ToolSpec]:
        return self.task.tools

    def call(self, tool: str, /, **arguments: Any) -> Any:
        """The result as JSON-ready data. A refused call raises `ToolError` and changes nothing."""
        return self._environment.call(tool, arguments).data

    def execute(self, code: str) -> str:
        """Run Python in the sandbox, where variables last and the tools are `apis.app.tool(...)`."""
        return str(self.call("python_run", code=code))

    def snapshot(self) -> object:
        """The apps, the clock and the files. Any episode of the same task can restore it, again and again."""
        return self._environment.snapshot()

    def restore(self, snapshot: object) -> None:
        """Python's variables start afresh."""
        self._environment.restore(snapshot)

    def reply(self, answer: str) -> str | None:
        """Give the user an answer, and get their follow-up if they have one."""
        message = self._environment.reply(answer)
        self.starts_afresh = message is not None and message.afresh
        return None if message is None else message.text

    def grade(self, answer: str | None = None) -> Verdict:
        """Grade the work as it stands. This stops the sandbox, but the episode can go on."""
        return self.task.grade(self.collect(answer))

    def collect(self, answer: str | None = None) -> Outcome:
        """Internal: all that grading reads."""
        return self._environment.collect(answer)

    def close(self) -> None:
        """Stop the sandbox and delete the workspace."""
        if self._opened is not None:
            self._opened.close()
            self._opened = None

    def _located(self, text: str) -> str:
        return located(text, self._opened) if self._opened else text

    @property
    def _environment(self) -> Environment:
        if self._opened is None:
            raise UsageError("This episode is closed.")
        return self._opened
