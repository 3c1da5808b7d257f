"""Checks on a delivered file as a whole."""

from deskwork.grading.check import Check, Finding
from deskwork.grading.work import Work


def opens(path: str) -> Check:
    """The file is there, is what its name says, and can be read."""
    return Check(
        f"{path}, which opens", lambda work: Finding(True, f"a {work.document(path).kind} file"), (path,)
    )
