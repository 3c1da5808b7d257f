"""One attempt at an AppWorld task.

The agent's code runs inside AppWorld's server, so the server never has the answers. Its evaluator runs
afterwards in another sandbox, on the databases that the server saved.
"""

import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from deskwork.config.errors import DeskworkError, ToolError
from deskwork.grading.outcome import Outcome
from deskwork.grading.verdict import Mark
from deskwork.originals.appworld.installation import EXPERIMENT, Installation
from deskwork.originals.task import GRADER_SECONDS, MAX_DETAIL, Findings, Original
from deskwork.originals.workbench import Workbench
from deskwork.sandbox import Lost, PrivateNetwork, Service
from deskwork.tasks.protocols import Confinement, ToolSpec
from deskwork.world import Result, Tool
from deskwork.world.workspace import Workspace

START_SECONDS = 300
CALL_SECONDS = 200  # AppWorld interrupts code after 100 s by itself.


def python_run(bench: "AppWorldBench", code: str) -> str:
    """Run Python and get what it printed. Variables last from call to call, and the apps are `apis`."""
    return bench.execute(code)


SHELL = Tool("python_run", python_run, writes=True, slow=True)


class _Test(BaseModel):
    requirement: str
    trace: str = ""


class _Report(BaseModel):
    success: bool
    passes: list[_Test]
    failures: list[_Test]


class AppWorldBench(Workbench):
    def __init__(
        self, task: Original, confinement: Confinement, installation: Installation, name: str
    ) -> None:
        super().__init__(task, confinement)
        self._installation, self._name = installation, name
        self._saved = f"experiments/outputs/{EXPERIMENT}/tasks/{name}/dbs"
        self._busy = self._completed = False
        self._network = PrivateNetwork()
        # The server listens on every interface, and this network has only loopback.
        enclosure = installation.enclosure(
            self._network, self.folder / "server", name, self.confinement.hidden, answers=False
        )
        self._root = Workspace(enclosure.folder)
        self._server: Service = enclosure.start(
            installation.python.script(Path(__file__).with_name("relay_script.py"))
        )
        try:
            self._ask("initialize", START_SECONDS, experiment_name=EXPERIMENT, load_ground_truth=False)
        except ToolError as error:
            said = self._server.last_words()
            self.close()
            raise DeskworkError(f"AppWorld did not start. {error} {said}") from None

    def run(self, tool: ToolSpec, arguments: Mapping[str, Any]) -> Result:
        return SHELL.run(self, arguments)

    def execute(self, code: str) -> str:
        if self._completed:
            raise ToolError("The task has been marked complete, so nothing more can be run.")
        output = str(self._ask("execute", CALL_SECONDS, code=code))
        with suppress(ToolError):
            self._completed = self._ask("task_completed", CALL_SECONDS) is True
        return output

    def stop(self) -> None:
        """Its variables cannot be brought back, so the server is ended only to stop a call."""
        if self._busy:
            self._server.kill()

    def examine(self, outcome: Outcome, room: Path) -> Findings:
        network = PrivateNetwork()  # The agent's threads may still run on the other.
        try:
            enclosure = self._installation.enclosure(
                network, room, self._name, self.confinement.hidden, answers=True
            )
            root = Workspace(enclosure.folder)
            with suppress(ToolError):
                for entry in self._root.walk(self._saved):
                    if entry.kind == "file":
                        root.write(entry.path, self._root.read(entry.path))
            script = self._installation.python.script(Path(__file__).with_name("grade_script.py"))
            ran = enclosure.run([*script, self._name, EXPERIMENT], GRADER_SECONDS)
        finally:
            network.close()
        if not root.exists("loaded"):
            raise DeskworkError(f"AppWorld's evaluator cannot load the task. {ran.output[-1000:]}")
        try:
            report = _Report.model_validate_json(root.read("report.json"))
        except (ToolError, ValidationError):
            return Findings.no_result(ran)
        checks = (
            Mark(" ".join(test.requirement.split()), "requirement", 1, ok, test.trace[-MAX_DETAIL:])
            for ok, tests in ((True, report.passes), (False, report.failures))
            for test in tests
        )
        return Findings(passed=report.success, score=report.success, checks=tuple(checks))

    def close(self) -> None:
        self.halt()
        self._server.close()
        self._network.close()
        super().close()

    def _ask(self, route: str, seconds: float, **body: object) -> object:
        deadline = time.monotonic() + seconds
        self._busy = True
        try:
            self._server.send({"route": route, "body": {"task_id": self._name, **body}}, deadline)
            reply = self._server.receive(deadline)
        except Lost:
            self._server.kill()
            raise ToolError("AppWorld's server has ended, so nothing more can be run.") from None
        finally:
            self._busy = False
        if "output" not in reply:
            raise ToolError(f"AppWorld's server failed: {reply.get('error')}")
        return reply["output"]
