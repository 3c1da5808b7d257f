"""The environment of an original's task: a workspace, a sandbox and the machine's clock."""

import os
import tempfile
from abc import abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from deskwork.config.errors import ToolError, UsageError
from deskwork.config.jsontext import valid_text
from deskwork.grading.outcome import Outcome
from deskwork.originals.task import FINDINGS, Findings, Original
from deskwork.sandbox import Limits
from deskwork.tasks.bare import bare_context
from deskwork.tasks.folders import MAX_ENTRIES_SEEN, files_in, remove_tree
from deskwork.tasks.mcp_client import CALL_SECONDS
from deskwork.tasks.protocols import Confinement, ToolSpec
from deskwork.tasks.workplace import Machine, Workplace, crash_as_refusal
from deskwork.world import Result, Tool
from deskwork.world.workspace import Workspace


class Workbench(Workplace[ToolSpec]):
    """A loader fills the workspace and writes `examine`. With its own servers, also `run` and `stop`."""

    code_limits = Limits(seconds=CALL_SECONDS)

    def __init__(self, task: Original, confinement: Confinement) -> None:
        super().__init__(task.tools, replace(confinement, hidden=(*confinement.hidden, task.origin.path)))
        self.workspace.mkdir()
        self._lang = task.info.lang
        self._answer: str | None = None

    @abstractmethod
    def examine(self, outcome: Outcome, room: Path) -> Findings:
        """Run the original's grader, confined. `room` is an empty folder that the agent never sees."""

    def evidence(self, outcome: Outcome) -> dict[str, Any]:
        """What else to keep, and to show `examine`."""
        return {}

    def run(self, tool: ToolSpec, arguments: Mapping[str, Any]) -> Result:
        assert isinstance(tool, Tool)
        return tool.run(bare_context(self._lang, self.now(), Machine(self)), arguments)

    def perform(self, tool: ToolSpec, arguments: Mapping[str, Any]) -> Result:
        with crash_as_refusal(tool.name):
            return self.run(tool, arguments)

    def now(self) -> datetime:
        return datetime.now(UTC)

    def wait(self, duration: timedelta) -> datetime:
        raise ToolError("Time here is the machine's, and cannot be skipped.")

    def keep(self, name: str, text: str) -> str:
        return f"All of it is in {self.files.write(f'.outputs/{name}.txt', text.encode(errors='replace'))}."

    def reply(self, answer: str) -> None:
        self._answer = answer

    def snapshot(self) -> object:
        raise UsageError("Another benchmark's task has no snapshots.")

    def restore(self, snapshot: object) -> None:
        self.snapshot()

    def collect(self, answer: str | None) -> Outcome:
        said = self._answer if answer is None else answer
        with self._stilled():
            answers = () if said is None else (valid_text(said),)
            outcome = Outcome(files=files_in(self.files, []), calls=tuple(self._calls), answers=answers)
            outcome = replace(outcome, evidence=self.evidence(outcome))
            room = Path(tempfile.mkdtemp(prefix="grading-", dir=self.folder))
            try:
                findings = self.examine(outcome, room).model_dump(mode="json")
            finally:
                remove_tree(room)
            return replace(outcome, evidence={**outcome.evidence, FINDINGS: findings})

    def lay_out(self, outcome: Outcome, target: Path) -> Workspace:
        """A copy for a grader. It has no links, since one could lead the grader to its own answers."""
        target.mkdir(parents=True)
        copy = Workspace(target)
        with suppress(ToolError):
            for entry in islice(self.files.walk(), MAX_ENTRIES_SEEN):
                with suppress(OSError):
                    if entry.kind == "folder":
                        (target / entry.path).mkdir()
        for path, data in outcome.files.items():
            with suppress(ToolError, OSError):
                copy.write(path, data)
                status = (self.workspace / path).lstat()
                (target / path).chmod(status.st_mode & 0o777 | 0o600)
                os.utime(target / path, ns=(status.st_atime_ns, status.st_mtime_ns))
        return copy
