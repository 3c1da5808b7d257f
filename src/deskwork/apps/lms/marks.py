"""Deadlines, late penalties and totals. None is stored, so none can go stale."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from typing import Literal

from deskwork.apps.lms.tables import assignments, attempts, attendance, extensions, submissions
from deskwork.apps.lms.views import Standing
from deskwork.world import Context, Row

Mark = float | Literal["missing", "ungraded", "not_due"]


def deadlines(ctx: Context, assignment: Row) -> dict[str, datetime]:
    """By student. An extension that the class's deadline has overtaken no longer matters."""
    granted = ctx.db.all(extensions.where("assignment_id = ?", assignment["id"]))
    later = {row["student"]: max(row["due_at"], assignment["due_at"]) for row in granted}
    return defaultdict(lambda: assignment["due_at"], later)


def deadline(ctx: Context, assignment: Row, student: str) -> datetime:
    return deadlines(ctx, assignment)[student]


def penalised(assignment: Row, submission: Row, due_at: datetime) -> Row:
    """The submission with its `days_late` and `final_score`."""
    days_late = max(0, -((due_at - submission["submitted_at"]) // timedelta(days=1)))
    kept, score = max(0, 100 - days_late * assignment["late_penalty"]), submission["score"]
    final = None if score is None else _rounded(Fraction(str(score)) * kept / 100, "0.01")
    return submission | {"days_late": days_late, "final_score": final}


def standings(ctx: Context, course_id: int, students: Sequence[Row]) -> list[Standing]:
    """`students` are enrolments."""
    work = ctx.db.all(assignments.where("course_id = ?", course_id).order_by("due_at"))
    columns = [_marks(ctx, assignment, [row["student"] for row in students]) for assignment in work]
    came = Counter(
        (row["student"], row["status"]) for row in ctx.db.all(attendance.where("course_id = ?", course_id))
    )
    return [
        Standing(
            **row,
            marks={str(assignment["id"]): mark for assignment, mark in zip(work, marks, strict=True)},
            total=_total(work, marks),
            classes_attended=came[row["student"], "present"],
            classes_missed=came[row["student"], "absent"],
        )
        for place, row in enumerate(students)
        for marks in [[column[place] for column in columns]]
    ]


def _marks(ctx: Context, assignment: Row, students: Sequence[str]) -> list[Mark]:
    due, earned = deadlines(ctx, assignment), dict[str, Mark]()
    for attempt in ctx.db.all(attempts.where("assignment_id = ?", assignment["id"]).order_by("score")):
        earned[attempt["student"]] = attempt["score"]
    for submission in ctx.db.all(submissions.where("assignment_id = ?", assignment["id"])):
        final = penalised(assignment, submission, due[submission["student"]])["final_score"]
        earned[submission["student"]] = "ungraded" if final is None else final
    return [earned.get(student, "missing" if due[student] < ctx.now else "not_due") for student in students]


def _total(work: Sequence[Row], marks: Sequence[Mark]) -> float | None:
    earned, weights = Fraction(0), 0
    for assignment, mark in zip(work, marks, strict=True):
        if mark not in ("ungraded", "not_due"):
            weights += assignment["weight"]
            if mark != "missing":
                earned += Fraction(str(mark)) * assignment["weight"] / assignment["points"]
    return _rounded(earned * 100 / weights, "0.1") if weights else None


def _rounded(number: Fraction, step: str) -> float:
    return float((Decimal(number.numerator) / number.denominator).quantize(Decimal(step), ROUND_HALF_UP))
