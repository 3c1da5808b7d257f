"""Checks on the files that the agent put in the drive."""

import base64
from collections.abc import Callable
from dataclasses import replace

from deskwork.apps import drive
from deskwork.grading.check import Check, Finding
from deskwork.grading.records import added, changed
from deskwork.grading.work import Work


def uploaded(check: Check, folder_id: int | None) -> Check:
    """A new file in that folder, named like the file that `check` judges, passes it."""
    name = check.paths[0].rpartition("/")[2]
    addition = added(drive.items, kind="file", name=name, folder_id=folder_id)
    return Check(f"{addition.expected}, holding {check.expected}", _opening(addition, check), check.paths)


def new_version(file_id: int, check: Check) -> Check:
    """A file that was in the drive has new content, which passes `check`."""
    change = changed(drive.items, file_id, kind="file", also=["digest"])
    return Check(f"the drive file {file_id} holding {check.expected}", _opening(change, check), check.paths)


def _opening(record: Check, check: Check) -> Callable[[Work], Finding]:
    def test(work: Work) -> Finding:
        finding = record(work)
        if not finding.ok:
            return finding
        ((_, key),) = finding.claims
        file = work.last_change(drive.items, key)
        content = file and work.last_change(drive.contents, file.row["digest"])
        if content is None:
            return Finding(False, "its content was left as it was", finding.claims)
        files = {**work.outcome.files, check.paths[0]: base64.b64decode(content.row["data"])}
        inside = check(Work(replace(work.outcome, files=files), work.setting))
        return Finding(inside.ok, f"in the drive, {inside.found}", finding.claims)

    return test
