"""An OfficeVal task: its request, its worth, and the user's copy of its inputs."""

import copy
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, NonNegativeFloat

from deskwork.apps import files
from deskwork.language.codes import Lang
from deskwork.originals.officeval.bench import OfficeBench
from deskwork.originals.officeval.verifiers import Verifiers
from deskwork.originals.shapes import from_json
from deskwork.originals.task import Original, info_of
from deskwork.originals.tools import PYTHON, SHELL
from deskwork.tasks.origins import Origin
from deskwork.tasks.protocols import Confinement, Preview
from deskwork.world import Tool

FOLDERS: dict[Lang, tuple[str, str]] = {
    "en": ("data/task-en", "data/rubrics-en"),
    "zh": ("data/tasks", "data/rubrics"),
}
"""Of the tasks and of the rubrics."""
YUAN_A_DOLLAR = 7
"""Fixed, so that a task is worth the same in every run. Shares of the price do not depend on it."""
INPUTS = "input"
_SYSTEM_PROMPTS = {
    "en": f"You do Office work on the user's computer. The user's files are in the folder {INPUTS}/ of the "
    "workspace. Save the finished files (.docx, .xlsx, .xlsm, .pptx or .pdf) directly in the workspace, "
    "outside any folder, and leave no drafts or copies there: only those files are handed in. Do the whole "
    "job without asking for confirmation.",
    "zh": f"你在用户的电脑上处理办公文档。用户的文件在工作区的 {INPUTS}/ 文件夹中。"
    "请把最终文件（.docx、.xlsx、.xlsm、.pptx 或 .pdf）直接保存在工作区根目录，不要放进子文件夹，"
    "也不要在根目录留下草稿或副本：只有根目录中的文件会被提交。请独立完成全部工作，无需确认。",
}
_TOOLS = (*files.app.tools, PYTHON, SHELL)


class _Input(BaseModel):
    dest: str = Field(pattern=r"^[^/\\\x00]*[^/\\\x00.][^/\\\x00]*$")
    """A bare name, since a path could hand one of the user's own files to the model."""


class _Card(BaseModel):
    id: str = Field(pattern=r"^officeval_[0-9]+$")
    instruction: str
    operation_intent: str = "Other"
    domain: str = "Other"
    human_labor_time: NonNegativeFloat
    task_price_proxy: NonNegativeFloat
    price_source: str = "not stated"
    origin_files: list[_Input] = []


class _Rubric(BaseModel):
    rubrics: dict[str, list[str]]


class OfficeTask(Original):
    def __init__(self, origin: Origin, path: Path, lang: Lang, verifiers: Verifiers) -> None:
        card = from_json(_Card, path)
        labels = {"domain": card.domain, "intent": card.operation_intent, "price_source": card.price_source}
        info = info_of(origin, card.id, lang, labels)
        info = replace(
            info,
            id=f"{info.id}/{lang}",
            minutes=card.human_labor_time,
            price_usd=round(card.task_price_proxy / YUAN_A_DOLLAR, 4),
            value_basis="measured",
        )
        super().__init__(origin, info, _SYSTEM_PROMPTS[lang], card.instruction)
        self.submission_folder = card.id
        self._card, self._verifiers = card, verifiers
        self._inputs = [origin.path / "task_files" / card.id / file.dest for file in card.origin_files]

    @property
    def tools(self) -> tuple[Tool, ...]:
        return _TOOLS

    @property
    def preview(self) -> Preview:
        path = self.origin.path / FOLDERS[self.info.lang][1] / f"{self._card.id}.json"
        parts = from_json(_Rubric, path).rubrics.values() if path.is_file() else ()
        inputs = {f"{INPUTS}/{file.name}": file.read_bytes() for file in self._inputs if file.is_file()}
        return Preview(inputs, "\n".join(line for part in parts for line in part))

    def without_inputs(self) -> Self:
        bare = copy.copy(self)
        bare._inputs = []
        return bare

    def contents(self) -> Iterable[bytes]:
        """Inputs count by name, so that a submission graded without them can be compared with a run."""
        names = (file.dest.encode() for file in self._card.origin_files)
        return [*names, *(path.read_bytes() for path in self._verifiers.files(self._card.id))]

    def obstacles(self) -> list[str]:
        reasons = self._verifiers.obstacles(self._card.id)
        if not (store := self.origin.path / "task_files").is_dir() and self._inputs:
            return [*reasons, f"Its inputs are missing: put the data set's task_files folder at {store}."]
        return [*reasons, *(f"Its input {file} is missing." for file in self._inputs if not file.is_file())]

    def set_up(self, confinement: Confinement) -> OfficeBench:
        bench = OfficeBench(self, confinement, self._card.id, self._verifiers)
        (bench.workspace / INPUTS).mkdir()
        for file in self._inputs:
            shutil.copyfile(file, bench.workspace / INPUTS / file.name)
        return bench
