"""How each MCP server is started, from `configs/mcp_servers`."""

import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from deskwork.config.text_files import read_text
from deskwork.originals.interpreter import Interpreter, installation_of
from deskwork.originals.shapes import from_yaml
from deskwork.sandbox import Enclosure, PrivateNetwork, Service
from deskwork.sandbox.access import entries

_SERVERS, _WORKSPACE, _TASK = "${local_servers_paths}", "${agent_workspace}", "${task_dir}"


class _Parameters(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    command: str
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str = _WORKSPACE


class _File(BaseModel):
    name: str = ""
    params: _Parameters


@dataclass(frozen=True)
class _Start:
    command: list[str]
    folder: str
    installation: Sequence[Path]
    programs: Sequence[Path]


@dataclass(frozen=True)
class Server:
    name: str
    parameters: _Parameters
    checkout: Path
    python: Interpreter

    @property
    def task_files(self) -> list[str]:
        """All that it may see of a task's folder, which also holds the answers."""
        words = [*self.parameters.args, *self.parameters.env.values()]
        return [word.partition(f"{_TASK}/")[2] for word in words if f"{_TASK}/" in word]

    @cached_property
    def obstacle(self) -> str | None:
        program, *arguments = self._start.command
        if "/" not in program and program != self.python.command:
            return f"The server {self.name} needs `{program}` on PATH."
        needed = [word for word in (program, *arguments) if word.startswith(str(self.checkout))]
        built = all(Path(word).exists() for word in needed)
        for home in self._homes:
            if (home / "package.json").exists() and not (built and (home / "node_modules").exists()):
                return f"The server {self.name} is not built: `npm install && npm run build` in {home}."
            if not built:
                return f"The server {self.name} is not built: `uv sync` in {home}."
        return None

    def start(
        self, network: PrivateNetwork, workspace: Path, folder: Path, variables: Mapping[str, str]
    ) -> Service:
        """It sees the workspace, its own code, and `folder/task`, which the caller may fill."""

        def filled(text: str) -> str:
            return text.replace(_WORKSPACE, str(workspace)).replace(_TASK, str(folder / "task"))

        start, homes = self._start, [home.resolve() for home in self._homes]
        (folder / "task").mkdir(parents=True, exist_ok=True)
        # Some servers keep a log beside their code.
        code = [entry for home in homes for entry in entries(home) if entry.suffix != ".log"]
        own = {name: filled(self._placed(value)) for name, value in self.parameters.env.items()}
        return Enclosure(
            network.backend(blank=homes),
            workspace,
            folder / "scratch",
            readable=[*code, *start.installation, *self._browsers],
            writable=[folder / "task"],
            hidden=[self.checkout],
            environment={**own, **variables, "PLAYWRIGHT_BROWSERS_PATH": str(self._browsers[0])},
            programs=start.programs,
        ).start(
            [
                "sh",
                "-c",
                'mkdir -p "$0" && cd "$0" && exec "$@"',
                *map(filled, [start.folder, *start.command]),
            ]
        )

    @property
    def _browsers(self) -> list[Path]:
        return [Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or Path.home() / ".cache" / "ms-playwright")]

    @cached_property
    def _homes(self) -> list[Path]:
        words = [self.parameters.command, *self.parameters.args, self.parameters.cwd]
        names = (word.split("/")[1] for word in words if word.startswith(f"{_SERVERS}/"))
        return [self.checkout / "local_servers" / name for name in dict.fromkeys(names)]

    @cached_property
    def _start(self) -> _Start:
        given = self.parameters
        program, folder, *arguments = map(self._placed, [given.command, given.cwd, *given.args])
        if program == "uv" and "run" in arguments[:-1]:
            return self._without_uv(arguments, folder)
        if program in ("python", "python3"):
            return _Start(
                [str(self.python.command), *arguments], folder, self.python.readable, self.python.programs
            )
        if found := shutil.which(program):
            real = Path(found) if "/" in program else Path(found).resolve()
            return _Start([str(real), *arguments], folder, installation_of(real), [real.parent])
        return _Start([program, *arguments], folder, [], [])

    def _without_uv(self, arguments: list[str], folder: str) -> _Start:
        """`uv run` only starts a program in a project's `.venv`, which needs neither uv nor its cache."""
        words = [*arguments]
        words.remove("run")
        options = {}
        while words[0] in ("--directory", "--project") and len(words) > 2:
            options[words[0]], words = words[1], words[2:]
        project = options.get("--project") or options.get("--directory") or Path(words[0]).parent
        programs = Path(project, ".venv", "bin")
        words = ["python", *words] if words[0].endswith(".py") else words
        command = [str(programs / words[0]), *words[1:]]
        return _Start(
            command, options.get("--directory", folder), installation_of(programs / "python"), [programs]
        )

    def _placed(self, text: str) -> str:
        return text.replace(_SERVERS, str(self.checkout / "local_servers"))


def servers_in(checkout: Path, python: Interpreter) -> dict[str, Server]:
    files = {
        path: from_yaml(_File, read_text(path), path) for path in checkout.glob("configs/mcp_servers/*.yaml")
    }
    servers = (Server(file.name or path.stem, file.params, checkout, python) for path, file in files.items())
    return {server.name: server for server in servers}
