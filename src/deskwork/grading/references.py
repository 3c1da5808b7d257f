"""Checks on rows that point at another row, whose id nobody knows yet."""

from collections.abc import Callable

from deskwork.grading.check import Check, Finding
from deskwork.grading.work import Work

_UNKNOWN = "the id of that row"


def pointing_at(target: Check, then: Callable[[object], Check]) -> Check:
    """The check that `then` makes of the id of the one row that `target` finds, such as a new card."""

    def test(work: Work) -> Finding:
        finding = target(work)
        keys = [key for _, key in finding.claims] if finding.ok else []
        return then(keys[0] if keys else _UNKNOWN)(work)

    return Check(f"given {target.expected}: {then(_UNKNOWN).expected}", test)
