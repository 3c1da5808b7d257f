"""Running the agent's code on unseen inputs, in a fresh sandbox with a copy of its files."""

import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from deskwork.config.errors import ToolError
from deskwork.config.jsontext import dumps
from deskwork.sandbox import Limits, Sandbox, choose_backend
from deskwork.tasks.folders import remove_tree
from deskwork.tasks.protocols import Confinement
from deskwork.world.workspace import Workspace

EVIDENCE = "hidden tests"
UNSEEN = "unseen"
"""The folder of a case's files, in the copy of the workspace."""

# For each case. The processor's time is what binds, so that a busy machine fails no honest code.
CASE_LIMITS = {"cpu_seconds": 10, "seconds": 60, "bytes": 50_000, "file_bytes": 16 * 2**20}
_LIMITS = Limits(seconds=300, output_bytes=32 * 2**20)


@dataclass
class Case:
    """All of a test that enters the sandbox."""

    command: list[str]
    files: Mapping[str, bytes | None]
    """None removes a file that the case before left."""
    goes_on: bool
    outputs: list[str] = field(default_factory=list)


class Report(BaseModel):
    code: int | None
    """None when it was killed."""
    printed: str
    errors: str
    files: dict[str, str]


def run_cases(
    cases: Sequence[Case], files: Mapping[str, bytes], confinement: Confinement, now: datetime
) -> list[dict[str, Any]]:
    """A report on each case, as far as the code let them be run."""
    if not any(case.command[0] in files for case in cases):
        return []
    folder = Path(tempfile.mkdtemp(prefix="desk-")).resolve()
    try:
        copy, job = Workspace(folder / "workspace"), folder / "scratch" / "tmp" / "job.json"
        copy.root.mkdir()
        for path, data in files.items():
            if path.partition("/")[0] != UNSEEN:
                with suppress(ToolError):
                    copy.write(path, data)
        job.parent.mkdir(parents=True)
        job.write_bytes(dumps({**CASE_LIMITS, "folder": UNSEEN, "cases": list(map(_plain, cases))}))
        sandbox = Sandbox(
            choose_backend(confinement.sandbox),
            copy.root,
            folder / "scratch",
            now=lambda: now,
            tools=(),
            call_tool=lambda name, arguments: None,
            hidden=confinement.hidden,
            limits=_LIMITS,
        )
        try:
            output = sandbox.shell(
                """exec python -P -c "__import__('_guest.cases').cases.main()" "$TMPDIR/job.json" """
            )
        finally:
            sandbox.stop()
    finally:
        remove_tree(folder)
    reports = []
    with suppress(ValidationError):
        for line in output.text.split("\n")[: len(cases)]:
            reports.append(Report.model_validate_json(line).model_dump())
    return reports


def _plain(case: Case) -> dict[str, Any]:
    files = {name: None if data is None else data.hex() for name, data in case.files.items()}
    return {**vars(case), "files": files}
