"""Runs pypdf and reportlab in the document worker, where time and memory are bounded."""

from typing import Any

from deskwork.documents.errors import Flaw
from deskwork.documents.native.pool import run_confined
from deskwork.world import ToolError

# CPU time: enough for any short document, and more for a larger one.
BASE_SECONDS, SECONDS_PER_MEGABYTE, MAX_SECONDS = 4, 20, 120


def run_job(job: str, subject: str, size: int, *arguments: object) -> Any:
    """Calls `module:function` of the jobs package on `size` bytes of input. Errors start with `subject`."""
    seconds = min(BASE_SECONDS + SECONDS_PER_MEGABYTE * size / 2**20, MAX_SECONDS)
    try:
        refusal, answer = run_confined(
            f"deskwork.apps.pdf.jobs.{job}", *arguments, seconds=seconds, doing="work on"
        )
    except Flaw as flaw:
        raise ToolError(f"{subject} {flaw}.") from None
    if refusal:
        raise ToolError(refusal)
    return answer
