"""Tools that set assignments and their deadlines."""

from datetime import datetime

from deskwork.apps.lms.access import (
    WORDS,
    active_student,
    is_student,
    known_assignment,
    own_or_all,
    taught_assignment,
    taught_course,
    tell,
    tell_class,
)
from deskwork.apps.lms.marks import deadline
from deskwork.apps.lms.tables import app, assignments, attempts, extensions, questions, submissions
from deskwork.apps.lms.views import Assignment, AssignmentSummary, Count, Extension, Percent, Question
from deskwork.world import Context, Email, Id, Line, Moment, Row, Text, Title, ToolError, given


@app.tool()
def list_assignments(ctx: Context, course_id: Id) -> list[AssignmentSummary]:
    """List a course's written work and quizzes by deadline. A student's `due_at` includes their extension."""
    own = is_student(ctx, course_id)
    rows = ctx.db.all(assignments.where("course_id = ?", course_id))
    found = [AssignmentSummary(**_as_seen(ctx, row, own)) for row in rows]
    return sorted(found, key=lambda assignment: assignment.due_at)


@app.tool()
def get_assignment(ctx: Context, assignment_id: Id) -> Assignment:
    """Get an assignment with its extensions and a quiz's questions. A student sees no key."""
    assignment = known_assignment(ctx, assignment_id)
    own = is_student(ctx, assignment["course_id"])
    granted = own_or_all(ctx, assignment["course_id"], extensions.where("assignment_id = ?", assignment_id))
    asked = ctx.db.all(questions.where("assignment_id = ?", assignment_id))
    return Assignment(
        **_as_seen(ctx, assignment, own),
        extensions=[Extension.model_validate(row) for row in ctx.db.all(granted)],
        questions=[Question.model_validate(row | {"key": None} if own else row) for row in asked],
    )


@app.tool(writes=True, group="coursework")
def create_assignment(
    ctx: Context,
    course_id: Id,
    title: Title,
    due_at: Moment,
    points: Count,
    weight: Percent,
    instructions: Text = "",
    late_penalty: Percent = 0,
) -> Assignment:
    """Set written work in a course that you run.

    Args:
        due_at: A date and time within the course's dates.
        weight: Its share of the total, against the other assignments' weights.
        late_penalty: Per cent of the score lost for each started 24 hours of lateness.
    """
    details = {"title": title, "instructions": instructions, "points": points, "late_penalty": late_penalty}
    return get_assignment(
        ctx, set_work(ctx, course_id, due_at, kind="written", weight=weight, **details)["id"]
    )


@app.tool(writes=True, group="coursework")
def update_assignment(
    ctx: Context,
    assignment_id: Id,
    title: Title | None = None,
    instructions: Text | None = None,
    due_at: Moment | None = None,
    weight: Percent | None = None,
    points: Count | None = None,
    late_penalty: Percent | None = None,
    max_attempts: Count | None = None,
) -> Assignment:
    """Change an assignment or a quiz. Penalties and totals follow, and students hear of a new deadline.

    Args:
        points: Only for written work. Scores are not rescaled.
        late_penalty: Only for written work.
        max_attempts: Only for a quiz.
    """
    old = taught_assignment(ctx, assignment_id)
    if (
        foreign := given(points=points, late_penalty=late_penalty)
        if old["kind"] == "quiz"
        else given(max_attempts=max_attempts)
    ):
        raise ToolError(f"`{next(iter(foreign))}` cannot be set on a {old['kind']} assignment. Leave it out.")
    best = ctx.db.value("SELECT max(score) FROM lms_submissions WHERE assignment_id = ?", assignment_id)
    if points and best and points < best:
        raise ToolError(f"Someone has scored {best:g}, so `points` cannot be lower. Regrade them first.")
    changes = given(title=title, instructions=instructions, weight=weight, points=points)
    changes |= given(late_penalty=late_penalty, max_attempts=max_attempts)
    changes |= given(due_at=due_at and _within_course(ctx, old["course_id"], due_at))
    new = ctx.db.update(assignments, assignment_id, **changes)
    if new["due_at"] != old["due_at"]:
        tell_class(ctx, new["course_id"], _deadline_notice(ctx, new, new["due_at"]))
    return get_assignment(ctx, assignment_id)


@app.tool(writes=True, group="coursework")
def delete_assignment(ctx: Context, assignment_id: Id) -> str:
    """Delete an assignment or a quiz for good, if nobody has handed it in."""
    assignment = taught_assignment(ctx, assignment_id)
    if any(
        ctx.db.first(table.where("assignment_id = ?", assignment_id)) for table in (submissions, attempts)
    ):
        raise ToolError("Students have handed this in. To stop it counting, set its weight to 0.")
    with ctx.side_effect():
        for table in (questions, extensions):
            ctx.db.all(f"DELETE FROM {table.name} WHERE assignment_id = ?", assignment_id)
    ctx.db.delete(assignments, assignment_id)
    return f"Deleted {assignment['title']}."


@app.tool(writes=True, group="coursework")
def grant_extension(
    ctx: Context, assignment_id: Id, student: Email, due_at: Moment, reason: Line = ""
) -> Extension:
    """Give a student a later deadline, in place of any earlier extension. It also lifts a late penalty."""
    assignment, due_at = taught_assignment(ctx, assignment_id), ctx.local(due_at)
    active_student(ctx, assignment["course_id"], student)
    if due_at <= assignment["due_at"]:
        raise ToolError(
            f"An extension must be later than the deadline, {assignment['due_at']:%Y-%m-%dT%H:%M}."
        )
    if old := _extension(ctx, assignment_id, student):
        row = ctx.db.update(extensions, old["id"], due_at=due_at, reason=reason or old["reason"])
    else:
        row = ctx.db.insert(
            extensions, assignment_id=assignment_id, student=student, due_at=due_at, reason=reason
        )
    tell(ctx, assignment["course_id"], [student], _deadline_notice(ctx, assignment, due_at))
    return Extension.model_validate(row)


@app.tool(writes=True, group="coursework")
def withdraw_extension(ctx: Context, assignment_id: Id, student: Email) -> str:
    """Put a student back on the class's deadline."""
    assignment = taught_assignment(ctx, assignment_id)
    extension = _extension(ctx, assignment_id, student)
    if extension is None:
        raise ToolError(f"{student} has no extension here. See lms_get_assignment.")
    ctx.db.delete(extensions, extension["id"])
    tell(ctx, assignment["course_id"], [student], _deadline_notice(ctx, assignment, assignment["due_at"]))
    return f"Withdrew the extension of {student}."


def set_work(ctx: Context, course_id: int, due_at: datetime, **columns: object) -> Row:
    return ctx.db.insert(
        assignments, course_id=course_id, due_at=_within_course(ctx, course_id, due_at), **columns
    )


def _within_course(ctx: Context, course_id: int, due_at: datetime) -> datetime:
    course, due_at = taught_course(ctx, course_id), ctx.local(due_at)
    if not course["starts_on"] <= due_at.date() <= course["ends_on"]:
        raise ToolError(
            f"A deadline must fall within the course, {course['starts_on']} to {course['ends_on']}."
        )
    return due_at


def _as_seen(ctx: Context, assignment: Row, by_student: bool) -> Row:
    return assignment | {"due_at": deadline(ctx, assignment, ctx.user)} if by_student else assignment


def _extension(ctx: Context, assignment_id: int, student: str) -> Row | None:
    return ctx.db.first(extensions.where("assignment_id = ? AND student = ?", assignment_id, student))


def _deadline_notice(ctx: Context, assignment: Row, due_at: datetime) -> str:
    return WORDS(ctx.language)("notices.deadline", title=assignment["title"], due=due_at)
