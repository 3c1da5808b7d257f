"""Tools that hand in written work, grade it, and add up the marks."""

from typing import Annotated

from pydantic import Field

from deskwork.apps.lms.access import (
    WORDS,
    active_student,
    known_assignment,
    known_course,
    own_or_all,
    refresh_activity,
    roll,
    taught_course,
    tell,
    working_student,
)
from deskwork.apps.lms.marks import deadline, deadlines, penalised, standings
from deskwork.apps.lms.tables import app, submissions
from deskwork.apps.lms.views import Body, Standing, Submission, SubmissionSummary
from deskwork.world import Context, Email, Id, Page, PageNumber, PageSize, Row, Text, ToolError, given


@app.tool(writes=True, group="coursework")
def submit(ctx: Context, assignment_id: Id, text: Body) -> Submission:
    """Hand in written work, even late, until the course or your extension ends.

    Until it is graded you can hand it in again, which replaces both the text and the time.
    """
    assignment = known_assignment(ctx, assignment_id, "written")
    course = known_course(ctx, assignment["course_id"])
    enrolment = working_student(ctx, course)
    if ctx.today > course["ends_on"] and ctx.now > deadline(ctx, assignment, ctx.user):
        raise ToolError("The course has ended. Ask its teacher for an extension, with lms_send_message.")
    old = ctx.db.first(submissions.where("assignment_id = ? AND student = ?", assignment_id, ctx.user))
    if old and old["score"] is not None:
        raise ToolError("Your work has been graded, and cannot be replaced.")
    if old:
        row = ctx.db.update(submissions, old["id"], text=text, submitted_at=ctx.now)
    else:
        who = {"student": ctx.user, "student_name": enrolment["student_name"]}
        row = ctx.db.insert(submissions, assignment_id=assignment_id, **who, text=text, submitted_at=ctx.now)
    refresh_activity(ctx, enrolment)
    return get_submission(ctx, row["id"])


@app.tool(group="coursework")
def list_submissions(
    ctx: Context,
    assignment_id: Id,
    student: Email | None = None,
    graded: bool | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 50,
) -> Page[SubmissionSummary]:
    """List the written work handed in, earliest first, with that of students who have since dropped out.

    `final_score` is the score less the late penalty. A student sees only their own work.
    """
    assignment = known_assignment(ctx, assignment_id, "written")
    found = own_or_all(
        ctx, assignment["course_id"], submissions.where("assignment_id = ?", assignment_id), student
    )
    rows = ctx.db.all(found.where_given("(score IS NOT NULL) = ?", graded).order_by("submitted_at"))
    due = deadlines(ctx, assignment)
    shown = [SubmissionSummary(**penalised(assignment, row, due[row["student"]])) for row in rows]
    return Page.cut_from(shown, page, page_size)


@app.tool(group="coursework")
def get_submission(ctx: Context, submission_id: Id) -> Submission:
    """Get a piece of written work with its text and feedback."""
    submission, assignment = _submission(ctx, submission_id)
    if submission["student"] != ctx.user:
        taught_course(ctx, assignment["course_id"])
    return Submission(**penalised(assignment, submission, deadline(ctx, assignment, submission["student"])))


@app.tool(writes=True, group="coursework")
def grade(
    ctx: Context, submission_id: Id, score: Annotated[float, Field(ge=0)], feedback: Text | None = None
) -> Submission:
    """Grade or regrade written work in a course that you run. The student is told.

    Args:
        score: Points before any late penalty, which is taken off for you.
        feedback: Replaces the old feedback, which otherwise stays.
    """
    submission, assignment = _submission(ctx, submission_id)
    taught_course(ctx, assignment["course_id"])
    if submission["student"] == ctx.user:
        raise ToolError("Nobody grades their own work. Ask the teacher or someone else in HR.")
    if score > assignment["points"] or abs(score - round(score, 2)) > 1e-9:
        raise ToolError(f"A score is from 0 to {assignment['points']}, with at most two decimals.")
    marked = given(score=round(score, 2), feedback=feedback)
    ctx.db.update(submissions, submission_id, **marked, graded_by=ctx.user, graded_at=ctx.now)
    subject = WORDS(ctx.language)("notices.graded", title=assignment["title"])
    tell(ctx, assignment["course_id"], [submission["student"]], subject, feedback or "")
    return get_submission(ctx, submission_id)


@app.tool()
def get_gradebook(
    ctx: Context, course_id: Id, student: Email | None = None, page: PageNumber = 1, page_size: PageSize = 50
) -> Page[Standing]:
    """Get each active student's marks by assignment id, total and attendance. A student sees only their own.

    A mark is the points after any late penalty, or a quiz's best attempt. `total` is the weighted mean of the
    marks in per cent: `missing` work counts as 0, and `ungraded` and `not_due` work is left out. An excused
    class is neither attended nor missed.
    """
    students = ctx.db.all(own_or_all(ctx, course_id, roll(course_id), student))
    if student:
        active_student(ctx, course_id, student)
    shown = standings(ctx, course_id, Page.cut_from(students, page, page_size).items)
    return Page.holding(shown, len(students), page, page_size)


def _submission(ctx: Context, submission_id: int) -> tuple[Row, Row]:
    submission = ctx.db.get(submissions, submission_id, find_with="lms_list_submissions")
    return submission, known_assignment(ctx, submission["assignment_id"])
