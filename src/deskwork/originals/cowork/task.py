"""A Cowork Bench task: its words, its tools, and what it needs to run."""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel

from deskwork.config.errors import UsageError
from deskwork.config.text_files import read_text
from deskwork.language.codes import Lang
from deskwork.originals.cowork.bench import LITTER, CoworkBench
from deskwork.originals.cowork.checkout import Checkout
from deskwork.originals.interpreter import imported_by
from deskwork.originals.shapes import from_json
from deskwork.originals.task import Original, files_under, flattened, info_of
from deskwork.originals.tools import PYTHON
from deskwork.tasks.protocols import WORKSPACE, Confinement, Preview, ToolSpec

ALONE = "Work on your own. The user will give no confirmation and no further information."
_PLACEHOLDER = "!!<<<<||||workspace_dir||||>>>>!!"


class _Needs(BaseModel):
    needed_mcp_servers: list[str] | None = None
    needed_local_tools: list[str] | None = None


class CoworkTask(Original):
    def __init__(self, checkout: Checkout, folder: Path) -> None:
        needs = from_json(_Needs, folder / "task_config.json")
        self._checkout, self._folder = checkout, folder
        self._servers = list(dict.fromkeys(needs.needed_mcp_servers or ()))
        self._has_python = "python_execute" in (needs.needed_local_tools or ())
        request, own = read_text(folder / "docs" / "task.md"), folder / "docs" / "agent_system_prompt.md"
        prompt = read_text(own).strip() if own.is_file() else f"The workspace is {_PLACEHOLDER}."
        lang: Lang = "ru" if re.search("[а-я]{4}", request) else "en"
        super().__init__(
            checkout.origin,
            info_of(checkout.origin, folder.name, lang, {"environment": "closed"}, apps=self._servers),
            f"{prompt}\n{ALONE}".replace(_PLACEHOLDER, WORKSPACE),
            request.replace(_PLACEHOLDER, WORKSPACE),
        )

    @cached_property
    def tools(self) -> tuple[ToolSpec, ...]:
        if reasons := self._checkout.obstacles(self._servers):
            raise UsageError(f"{self.id} cannot run. {' '.join(reasons)}")
        listings = map(self._checkout.listed, self._servers)
        served = [tool for listed in listings if not isinstance(listed, str) for tool in listed]
        return (*served, *([PYTHON] if self._has_python else []))

    @property
    def preview(self) -> Preview:
        return Preview(files_under(self._folder / "initial_workspace"), f"See {self._folder / 'evaluation'}.")

    @property
    def world(self) -> str:
        return self._checkout.postgres.version

    def contents(self) -> Iterable[bytes]:
        files = files_under(self._folder)
        return flattened({name: data for name, data in files.items() if not name.startswith(f"{LITTER}/")})

    def obstacles(self) -> list[str]:
        if not (self._folder / "evaluation" / "main.py").is_file():
            return ["It has no evaluation/main.py."]
        return [*self._checkout.python.lacking(self._libraries), *self._checkout.obstacles(self._servers)]

    def set_up(self, confinement: Confinement) -> CoworkBench:
        bench = CoworkBench(self, confinement, self._checkout)
        try:
            bench.prepare(self._folder, self._servers)
        except BaseException:
            bench.close()
            raise
        return bench

    @cached_property
    def _libraries(self) -> set[str]:
        root, folder = self.origin.path, self._folder
        scripts = [folder / "preprocess" / "main.py", *folder.glob("evaluation/*.py")]
        own = {path.stem for path in (*folder.rglob("*.py"), *root.glob("*"), *root.glob("scripts/*.py"))}
        return {name for path in scripts if path.is_file() for name in imported_by(read_text(path))} - own
