"""One attempt at a Cowork Bench task.

The database, the set-up, each server, the agent's Python and the evaluator each have a sandbox of their own,
on one private network. Only the set-up and the evaluator see the task's folder.
"""

import shutil
import time
from collections.abc import Mapping
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from deskwork.config.errors import DeskworkError
from deskwork.grading.outcome import Outcome
from deskwork.grading.verdict import Mark
from deskwork.originals.cowork.checkout import POOL, Checkout
from deskwork.originals.task import GRADER_SECONDS, MAX_DETAIL, Findings, Original, files_under
from deskwork.originals.workbench import Workbench
from deskwork.sandbox import Backend, Enclosure, Lost, PrivateNetwork
from deskwork.tasks.mcp_client import Connection, ServerTool
from deskwork.tasks.protocols import Confinement, ToolSpec
from deskwork.world import Result

SET_UP_SECONDS = 600
LITTER = "tmp"
"""The folder in which a set-up script unpacks its site."""

_FOLDERS = {
    "arxiv_local": "arxiv_local_storage",
    "memory": "memory",
    "playwright_with_chunk": ".playwright_output",
}
# A set-up script may leave a site running, which lasts as long as its sandbox.
_STAYING = '"$@" >"$TMPDIR/set-up.log" 2>&1; echo "{\\"code\\": $?}"; exec sleep infinity'


class CoworkBench(Workbench):
    def __init__(self, task: Original, confinement: Confinement, checkout: Checkout) -> None:
        super().__init__(task, confinement)
        self._checkout = checkout
        self._own = f"{POOL}/{task.info.scenario}"
        self._root = self.folder / "checkout"
        self._launch_time = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}"
        self._connections: dict[str, Connection] = {}
        self._held = ExitStack()
        self._network = PrivateNetwork()
        self._held.callback(self._network.close)

    @property
    def backend(self) -> Backend:
        return self._network.backend()

    def prepare(self, source: Path, servers: list[str]) -> None:
        postgres = self._checkout.postgres
        copy = shutil.copytree(source, self._root / self._own, copy_function=shutil.copyfile)
        for shared in self._checkout.shared:
            (self._root / shared.name).symlink_to(shared)
        for path, data in files_under(source / "initial_workspace").items():
            self.files.write(path, data)
        for name in _FOLDERS.keys() & servers:
            (self.workspace / _FOLDERS[name]).mkdir(exist_ok=True)
        self._held.callback(postgres.start(self._network, self.folder / "postgres").close)
        if (copy / "preprocess" / "main.py").is_file():
            self._set_up()
        for number, server in enumerate(self._checkout.servers[name] for name in servers):
            folder = self.folder / f"server-{number}"
            for name in (name for name in server.task_files if (copy / name).is_file()):
                (folder / "task" / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(copy / name, folder / "task" / name)
            start = partial(server.start, self._network, self.workspace, folder, postgres.variables)
            self._connections[server.name] = connection = Connection(server.name, start)
            self._held.callback(connection.close)

    def run(self, tool: ToolSpec, arguments: Mapping[str, Any]) -> Result:
        if isinstance(tool, ServerTool):
            return self._connections[tool.server].call(tool, arguments)
        return super().run(tool, arguments)

    def stop(self) -> None:
        super().stop()
        for connection in self._connections.values():
            connection.stop()

    def examine(self, outcome: Outcome, room: Path) -> Findings:
        copy = self.lay_out(outcome, room / "files" / "workspace").root
        (log := copy.with_name("traj_log.json")).write_text('{"config": {}, "status": "success"}')
        answers = f"{self._own}/groundtruth_workspace"
        # Where there are no answer files, its own runner passes this word.
        more = "--groundtruth_workspace", answers if (self._root / answers).exists() else "None"
        command = [*self._command("evaluation", copy), *more, "--res_log_file", log]
        ran = self._enclosure(copy.parent, room / "scratch").run(command, GRADER_SECONDS)
        if ran.code is None:
            return Findings.no_result(ran)
        passed = ran.code == 0
        check = Mark("its evaluator passes", "requirement", 1, passed, ran.output[-MAX_DETAIL:].strip())
        return Findings(passed=passed, score=passed, checks=(check,))

    def close(self) -> None:
        self.halt()
        self._held.close()
        super().close()

    def _set_up(self) -> None:
        scratch = self.folder / "set-up"
        command = ["sh", "-c", _STAYING, "sh", *self._command("preprocess", self.workspace)]
        script = self._enclosure(self.workspace, scratch).start(command)
        self._held.callback(script.close)
        try:
            code = script.receive(time.monotonic() + SET_UP_SECONDS)["code"]
        except Lost:
            raise DeskworkError(f"Its set-up script did not finish. {script.last_words()}") from None
        if code:
            said = (scratch / "tmp" / "set-up.log").read_text(errors="replace")[-1000:].strip()
            raise DeskworkError(f"Its set-up script ended with exit code {code}: {said}")

    def _command(self, part: str, workspace: Path) -> list[str | Path]:
        module = f"{self._own}/{part}/main".replace("/", ".")
        arguments = "--agent_workspace", str(workspace), "--launch_time", self._launch_time
        return [self._checkout.python.command, "-m", module, *arguments]

    def _enclosure(self, files: Path, scratch: Path) -> Enclosure:
        checkout = self._checkout
        return Enclosure(
            self.backend,
            self._root,
            scratch,
            readable=[*checkout.python.readable, *checkout.shared],
            writable=[files],
            hidden=self.confinement.hidden,
            environment=checkout.postgres.variables,
            programs=checkout.python.programs,
        )
