"""What an outside harness has for one episode: a gateway, a `HOME`, and one running program at a time."""

import asyncio
import os
import re
import secrets
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from deskwork.config.errors import DeskworkError
from deskwork.config.jsontext import dumps
from deskwork.harnesses.outside.installation import Installation
from deskwork.harnesses.outside.recipe import Recipe, filled
from deskwork.models.messages import Message, Reply, Usage
from deskwork.sandbox import Program, choose_backend, start_program
from deskwork.server.gateway.service import Gateway, open_gateway
from deskwork.tasks.desk import Desk
from deskwork.tasks.folders import remove_tree
from deskwork.tasks.protocols import SKILLS

MAX_OUTPUT_BYTES = 64 * 2**20
LAST_WORDS_BYTES = 1500
READ_BYTES = 2**16
_LACKS_A_FILE = re.compile("No such file|Permission denied|No module named|Cannot find module")
_WHERE_FILES_ARE = (
    " It starts in the workspace, and sees only those of your files that are in `readable`,"
    " as {{folder}}/PATH."
)


class HarnessFailure(DeskworkError):
    """The harness died or broke its protocol."""


class Seat:
    gateway: Gateway

    def __init__(self, desk: Desk, recipe: Recipe, installation: Installation) -> None:
        self.desk = desk
        self.recipe = recipe
        self._installation = installation
        self._values: dict[str, str | int] = {}
        self._program: Program | None = None
        self._listening: asyncio.Task[None] | None = None
        self._printed = 0
        self._last_words = b""

    async def prepare(self) -> None:
        """Only once, so that nothing is ever written through a link that the agent left in `HOME`."""
        if self._values:
            return
        cleanups = self.desk.cleanups
        self._scratch = Path(tempfile.mkdtemp(prefix="desk-")).resolve()  # noqa: ASYNC240
        cleanups.push_async_callback(asyncio.to_thread, remove_tree, self._scratch)
        self.gateway = await cleanups.enter_async_context(open_gateway(self.desk, self.recipe.omit))
        cleanups.push_async_callback(self.stop)
        cleanups.push_async_callback(self.gateway.halt)
        home, skills = self._scratch / "home", self.desk.environment.workspace / SKILLS
        self._values = {
            "base_url": self.gateway.base_url,
            "origin_url": self.gateway.base_url.removesuffix("/v1"),
            "api_key": self.gateway.key,
            "model": self.desk.model_name,
            "context_tokens": self.recipe.context_tokens,
            "mcp_url": self.gateway.mcp_url,
            "workspace": str(self.desk.environment.workspace),
            "skills": str(skills),
            "home": str(home),
            "folder": str(self._installation.folder),
        }
        self._furnish(home, skills)

    def _furnish(self, home: Path, skills: Path) -> None:
        files = filled(self.recipe.files, self._values)
        names = sorted(path.parent.name for path in skills.glob("*/SKILL.md"))
        if names and (manifest := self.recipe.skills_manifest):
            files[manifest] = {"skills": {name: {"enabled": True} for name in names}}
        for name, content in files.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_bytes(content.encode() if isinstance(content, str) else dumps(content))
        # Not a copy, so that a skill that the agent mends is mended in the workspace.
        if names and (link := self.recipe.skills_link):
            (home / link).parent.mkdir(parents=True, exist_ok=True)
            (home / link).symlink_to(skills)

    async def launch(self, command: Sequence[str], **values: str) -> Program:
        await self.stop()
        found, confinement = self._installation, self.desk.confinement
        words = [str(word) for word in filled(list(command), self._values | values)]
        variables = {
            name: str(value) for name, value in filled(self.recipe.environment, self._values).items()
        }
        self._program = await start_program(
            choose_backend(confinement.sandbox),
            [found.program, *words[1:]] if command[0] == self.recipe.command[0] else words,
            workspace=self.desk.environment.workspace,
            scratch=self._scratch,
            now=self.desk.began,
            environment={"PATH": os.pathsep.join(map(str, found.search_path))} | variables,
            readable=found.readable,
            ports=[self.gateway.port],
            hidden=confinement.hidden,
            allow_network=confinement.allow_network,
        )
        self._last_words = b""
        self._listening = self.gateway.start(self._listen(self._program))
        return self._program

    async def stop(self) -> None:
        if self._program:
            await self._program.stop()
            self._program = None

    def count(self, output: bytes) -> None:
        self._printed += len(output)
        if self._printed > MAX_OUTPUT_BYTES:
            raise HarnessFailure(f"The harness printed more than {MAX_OUTPUT_BYTES // 2**20} MB.")

    async def failure(self, what: str) -> HarnessFailure:
        await self.stop()
        if self._listening:
            await asyncio.wait([self._listening])
        said = " ".join(self._last_words.decode(errors="replace").replace("\0", " ").split())
        hint = _WHERE_FILES_ARE if _LACKS_A_FILE.search(said) else ""
        return HarnessFailure(f"The harness {what}.{hint}{said and ' Its last output: '}{said}")

    async def _listen(self, program: Program) -> None:
        while chunk := await program.stderr.read(READ_BYTES):
            self.count(chunk)
            self._last_words = (self._last_words + chunk)[-LAST_WORDS_BYTES:]


class Conversation(ABC):
    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.id = secrets.token_hex(8)

    async def send(self, message: str) -> str:
        await self.seat.prepare()
        desk, steps = self.seat.desk, self.seat.desk.steps
        answer = (await self.seat.gateway.watch(self.work_on(message))).strip()
        if desk.steps == steps:  # A harness that is set up wrongly must not pass for a bad model.
            raise await self.seat.failure(f"answered {answer[:300]!r} without asking the model")
        last = desk.trajectory.steps[-1]
        if last["message"].strip() != answer or "tool_calls" in last:
            desk.trajectory.say(Reply(Message("assistant", (answer,)), Usage()))
        return answer

    @abstractmethod
    async def work_on(self, message: str) -> str: ...
