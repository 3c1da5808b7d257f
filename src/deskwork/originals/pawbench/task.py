"""A PawBench task: its inputs, and what it needs to run."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from deskwork.apps import files
from deskwork.originals.interpreter import Interpreter, imported_by
from deskwork.originals.pawbench.bench import PawBench
from deskwork.originals.pawbench.sheet import Copied, Sheet, Written
from deskwork.originals.pawbench.transcript import account_of
from deskwork.originals.task import Original, files_under, flattened, info_of
from deskwork.originals.tools import PYTHON, SHELL
from deskwork.tasks.origins import Origin
from deskwork.tasks.protocols import Confinement, Preview
from deskwork.world import Tool

SYSTEM_PROMPT = (
    "You are an assistant who works on the user's computer. Relative paths start from the workspace folder. "
    "Do the whole job with your tools, without asking for confirmation, and then give your answer."
)
_TOOLS = (*files.app.tools, PYTHON, SHELL)
_CHINESE = re.compile("[一-鿿]")


class PawTask(Original):
    def __init__(self, origin: Origin, sheet: Sheet, assets: Path, python: Interpreter) -> None:
        prompt = sheet.sections["Prompt"]
        chinese = len(_CHINESE.findall(prompt)) > len(prompt) / 10
        info = info_of(origin, sheet.name, "zh" if chinese else "en", sheet.labels)
        super().__init__(origin, info, SYSTEM_PROMPT, prompt)
        self.judging = sheet.judging and replace(sheet.judging, account=account_of)
        self._sheet, self._assets, self._python = sheet, assets, python

    @property
    def tools(self) -> tuple[Tool, ...]:
        return _TOOLS

    @property
    def preview(self) -> Preview:
        return Preview(dict(self._inputs()), self._sheet.sections.get("Grading Criteria", ""))

    def contents(self) -> Iterable[bytes]:
        return [self._sheet.grader.encode(), *flattened(dict(self._inputs()))]

    def obstacles(self) -> list[str]:
        sheet, reasons = self._sheet, []
        for file in sheet.front.workspace_files or ():
            target = file.path if isinstance(file, Written) else file.dest
            if os.path.normpath(target).partition("/")[0] in ("", ".."):
                reasons.append(f"Its input {target} would lie outside the workspace.")
            if isinstance(file, Copied) and not self._asset(file):
                reasons.append(f"Its asset {file.source} is missing from {self._assets}.")
        if not sheet.grader and sheet.front.grading_type != "llm_judge":
            reasons.append("Its file has no Python under `## Automated Checks`.")
        libraries = imported_by(sheet.grader)
        if "openai" in libraries:
            return [*reasons, "Its grader asks a model of its own, and graders are given no keys."]
        return [*reasons, *self._python.lacking(libraries)]

    def set_up(self, confinement: Confinement) -> PawBench:
        bench = PawBench(self, confinement, self._sheet.grader, self._python)
        for folder in ("output", "sessions"):
            (bench.workspace / folder).mkdir()
        for path, data in self._inputs():
            bench.files.write(path, data)
            if data.startswith(b"#!"):
                (bench.workspace / path).chmod(0o755)
        return bench

    def _inputs(self) -> Iterator[tuple[str, bytes]]:
        for file in self._sheet.front.workspace_files or ():
            if isinstance(file, Written):
                yield os.path.normpath(file.path), file.content.encode()
            elif source := self._asset(file):
                found = files_under(source) if source.is_dir() else {".": source.read_bytes()}
                yield from ((os.path.normpath(f"{file.dest}/{name}"), data) for name, data in found.items())

    def _asset(self, file: Copied) -> Path | None:
        """A path that leads out of the folder would hand one of the user's own files to the model."""
        names = file.source.removeprefix("assets/"), file.source
        places = (
            folder / name for name in names for folder in (self._assets / self._sheet.front.id, self._assets)
        )
        inside = self._assets.resolve()
        return next(
            (path for path in places if path.exists() and path.resolve().is_relative_to(inside)), None
        )
