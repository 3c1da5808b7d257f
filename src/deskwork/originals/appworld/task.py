"""An AppWorld task. A scenario's three variants are its seeds, so that the rate for all three is SGC."""

import re
from collections.abc import Iterable
from dataclasses import replace

from pydantic import AliasChoices, BaseModel, Field

from deskwork.config.errors import UsageError
from deskwork.originals.appworld.bench import SHELL, AppWorldBench
from deskwork.originals.appworld.installation import ANSWERS, Installation
from deskwork.originals.shapes import from_json
from deskwork.originals.task import Original, files_under, flattened, info_of
from deskwork.tasks.info import Split
from deskwork.tasks.protocols import Confinement, Preview, ToolSpec

SYSTEM_PROMPT = """\
You are the assistant of {first_name} {last_name} ({email}, phone {phone_number}), your supervisor, and \
work in their apps through `apis` in python_run. Print what you want to see.
Look things up before you use them: apis.api_docs.show_app_descriptions(), \
apis.api_docs.show_api_descriptions(app_name=...) and \
apis.api_docs.show_api_doc(app_name=..., api_name=...). \
The supervisor app has their passwords and personal details.
Decide everything yourself, and change nothing that the request does not call for. End by calling \
apis.supervisor.complete_task(). Give it answer=... only if the request asks a question, and then only the \
bare value."""


class _Supervisor(BaseModel):
    first_name: str
    last_name: str
    email: str
    phone_number: str


class _Specs(BaseModel):
    instruction: str
    supervisor: _Supervisor = Field(validation_alias=AliasChoices("supervisor", "main_user"))
    db_version: str


class _Metadata(BaseModel):
    difficulty: int | None = None


class AppWorldTask(Original):
    def __init__(self, installation: Installation, name: str, split: Split) -> None:
        if not (parts := re.fullmatch(r"([A-Za-z0-9-]+)_([1-9][0-9]*)", name)):
            raise UsageError(f"{installation.data / 'datasets'} lists {name!r}, which is no task's id.")
        self._installation, self._name = installation, name
        self._folder = installation.data / "tasks" / name
        self._specs = from_json(_Specs, self._folder / "specs.json")
        metadata = self._folder / ANSWERS / "metadata.json"
        difficulty = from_json(_Metadata, metadata).difficulty if metadata.is_file() else None
        labels = {"environment": "closed"} | ({"complexity": f"L{difficulty}"} if difficulty else {})
        info = info_of(installation.origin, name, "en", labels, split=split)
        super().__init__(
            installation.origin,
            replace(info, scenario=parts[1], seed=int(parts[2]) - 1),
            SYSTEM_PROMPT.format_map(self._specs.supervisor.model_dump()),
            self._specs.instruction,
        )

    @property
    def tools(self) -> tuple[ToolSpec, ...]:
        return (SHELL,)

    @property
    def preview(self) -> Preview:
        return Preview({}, f"See {self._folder / ANSWERS}.")

    @property
    def world(self) -> str:
        return self._specs.db_version

    def contents(self) -> Iterable[bytes]:
        return flattened(files_under(self._folder))

    def obstacles(self) -> list[str]:
        graded = (self._folder / ANSWERS / "evaluation.py").is_file()
        return [*self._installation.obstacles, *([] if graded else [f"It has no {ANSWERS}/evaluation.py."])]

    def set_up(self, confinement: Confinement) -> AppWorldBench:
        return AppWorldBench(self, confinement, self._installation, self._name)
