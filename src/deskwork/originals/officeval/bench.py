"""One attempt at an OfficeVal task, and its grading."""

import shutil
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

from pydantic import BaseModel, FiniteFloat, StrictBool, ValidationError

from deskwork.config.errors import ToolError
from deskwork.grading.outcome import Outcome
from deskwork.grading.verdict import Mark
from deskwork.originals.officeval.verifiers import PACKAGE, Verifiers
from deskwork.originals.task import GRADER_SECONDS, MAX_DETAIL, Findings, Original
from deskwork.originals.workbench import Workbench
from deskwork.sandbox import Enclosure
from deskwork.tasks.protocols import Confinement
from deskwork.world.workspace import Workspace

MAX_FILE_BYTES = 500 * 2**20
MAX_DELIVERED_BYTES = 2 * 2**30
_DOCUMENTS = (".docx", ".xlsx", ".xlsm", ".pptx", ".pdf")
_USABLE, _SOUND = "the deliverable is usable", "its verifier gives a result"


class _Item(BaseModel):
    rule: Any
    max_delta: FiniteFloat
    delta: FiniteFloat
    hit: StrictBool
    detail: Any

    def mark(self) -> Mark:
        weight, detail = round(abs(self.max_delta)), str(self.detail or "")[:MAX_DETAIL]
        if self.max_delta < 0:
            return Mark(str(self.rule), "penalty", weight, not self.delta, detail)
        return Mark(str(self.rule), "requirement", weight, self.delta == self.max_delta, detail)


class _Answer(BaseModel):
    status: str
    error: Any = None
    dim1_pass: bool
    dim1_reason: Any = None
    dim2_items: list[_Item]
    total_score: FiniteFloat
    max_score: FiniteFloat

    def findings(self) -> Findings:
        """OfficeVal's own tool also gives no points for an answer that breaks its contract."""
        if self.status != "ok":
            return Findings.failed_gate(_SOUND, str(self.error))
        if not self.dim1_pass:
            return Findings.failed_gate(_USABLE, str(self.dim1_reason or ""))
        if self.max_score <= 0 or any(item.delta not in (0, item.max_delta) for item in self.dim2_items):
            return Findings.failed_gate(_SOUND, "It gave no maximum, or only a part of a rule's points.")
        score = max(0, self.total_score) / self.max_score
        checks = Mark(_USABLE, "gate", 0, True, ""), *(item.mark() for item in self.dim2_items)
        return Findings(passed=score >= 1, score=score, checks=checks)


class OfficeBench(Workbench):
    def __init__(self, task: Original, confinement: Confinement, name: str, verifiers: Verifiers) -> None:
        super().__init__(task, confinement)
        self._name, self._verifiers = name, verifiers

    def examine(self, outcome: Outcome, room: Path) -> Findings:
        desk = room / "grader"
        (desk / PACKAGE).mkdir(parents=True)
        if not self._deliver(desk / self._name):
            return Findings.failed_gate(
                _USABLE, f"No {', '.join(_DOCUMENTS)} file lies directly in the task's folder."
            )
        for path in self._verifiers.files(self._name):
            shutil.copyfile(path, desk / PACKAGE / path.name)
        python = self._verifiers.python
        ran = Enclosure(
            self.backend,
            desk,
            room / "scratch",
            readable=python.readable,
            hidden=self.confinement.hidden,
            environment={"OFFICEVAL_COM_ENABLED": "0", "PYTHONIOENCODING": "utf-8"},
            programs=python.programs,
        ).run([*python.script(Path(__file__).with_name("grade_script.py")), self._name], GRADER_SECONDS)
        try:
            return _Answer.model_validate_json(Workspace(desk).read("answer.json")).findings()
        except ToolError:
            return Findings.no_result(ran)
        except ValidationError as error:
            return Findings.failed_gate(_SOUND, str(error))

    def _deliver(self, target: Path) -> bool:
        """Whether a document is handed in. Inputs stay out: verifiers take the first file they find."""
        target.mkdir()
        try:
            top = takewhile(lambda entry: "/" not in entry.path, self.files.walk())
            files = [entry for entry in top if entry.kind == "file"]
        except ToolError:
            return False
        room = MAX_DELIVERED_BYTES
        for entry in sorted(files, key=lambda entry: not _is_document(entry.path)):
            if not entry.path.startswith("~$") and 0 < entry.size <= min(room, MAX_FILE_BYTES):
                with suppress(ToolError):
                    (target / entry.path).write_bytes(self.files.read(entry.path, MAX_FILE_BYTES))
                    room -= entry.size
        return any(_is_document(path.name) for path in target.iterdir())


def _is_document(name: str) -> bool:
    return name.lower().endswith(_DOCUMENTS)
