"""Who may see and change what in a course, and how students hear of it."""

from collections.abc import Iterable
from pathlib import Path

from deskwork.apps import mail, people
from deskwork.apps.lms.tables import assignments, attempts, attendance, courses, enrolments, submissions
from deskwork.apps.lms.views import Role
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Query, Row, Table, ToolError

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))


def known_course(ctx: Context, course_id: int) -> Row:
    return ctx.db.get(courses, course_id, find_with="lms_list_courses")


def roll(course_id: int) -> Query:
    return enrolments.where("course_id = ? AND status = 'active'", course_id)


def enrolment_of(ctx: Context, course_id: int, student: str) -> Row | None:
    """Whether active or dropped."""
    return ctx.db.first(enrolments.where("course_id = ? AND student = ?", course_id, student))


def active_student(ctx: Context, course_id: int, student: str) -> Row:
    enrolment = ctx.db.first(roll(course_id).where("student = ?", student))
    if enrolment is None:
        raise ToolError(f"{student} is not a student on this course. See lms_list_students.")
    return enrolment


def role_in(ctx: Context, course: Row) -> Role | None:
    """HR runs the academy, but someone from HR who takes a course is only a student there."""
    if ctx.db.first(roll(course["id"]).where("student = ?", ctx.user)):
        return "student"
    if course["teacher"] == ctx.user:
        return "teacher"
    person = people.find(ctx, ctx.user)
    return "administrator" if person and person.department == "hr" else None


def taught_course(ctx: Context, course_id: int) -> Row:
    course = known_course(ctx, course_id)
    if role_in(ctx, course) in ("student", None):
        raise ToolError(f"Only the course's teacher, {course['teacher_name']}, or HR may do this.")
    return course


def is_student(ctx: Context, course_id: int) -> bool:
    """False for those who run the course. Anyone else is refused."""
    role = role_in(ctx, known_course(ctx, course_id))
    if role is None:
        raise ToolError("Only the course's students, its teacher and HR may see this. Join with lms_enrol.")
    return role == "student"


def own_or_all(ctx: Context, course_id: int, query: Query, student: str | None = None) -> Query:
    """Rows with a `student`, narrowed to those that the user may see."""
    if is_student(ctx, course_id):
        if student not in (None, ctx.user):
            raise ToolError("A student sees only their own work. Leave `student` out.")
        student = ctx.user
    return query.where_given("student = ?", student)


def known_assignment(ctx: Context, assignment_id: int, kind: str | None = None) -> Row:
    assignment = ctx.db.get(assignments, assignment_id, find_with="lms_list_assignments")
    if kind not in (None, assignment["kind"]):
        raise ToolError(
            "This is written work: use lms_submit and lms_list_submissions."
            if kind == "quiz"
            else "This is a quiz: use lms_take_quiz and lms_list_attempts."
        )
    return assignment


def taught_assignment(ctx: Context, assignment_id: int, kind: str | None = None) -> Row:
    assignment = known_assignment(ctx, assignment_id, kind)
    taught_course(ctx, assignment["course_id"])
    return assignment


def working_student(ctx: Context, course: Row) -> Row:
    """The user's enrolment, as they hand something in."""
    enrolment = active_student(ctx, course["id"], ctx.user)
    if ctx.today < course["starts_on"]:
        raise ToolError(f"The course starts on {course['starts_on']}. Wait until then.")
    return enrolment


def refresh_activity(ctx: Context, enrolment: Row) -> None:
    """Worked out afresh, so that a mark which is put right leaves no trace."""
    whose = enrolment["course_id"], enrolment["student"]
    came = attendance.where("course_id = ? AND student = ? AND status = 'present'", *whose)
    days = [mark["day"] for mark in ctx.db.all(came)]
    for table in (submissions, attempts):
        days += [
            row["submitted_at"].date()
            for row in ctx.db.all(in_course(table, whose[0]).where("student = ?", whose[1]))
        ]
    with ctx.side_effect():
        ctx.db.update(enrolments, enrolment["id"], last_active_on=max(days, default=None))


def in_course(table: Table, course_id: int) -> Query:
    return table.where("assignment_id IN (SELECT id FROM lms_assignments WHERE course_id = ?)", course_id)


def tell(ctx: Context, course_id: int, recipients: Iterable[str], subject: str, body: str = "") -> None:
    text = "\n\n".join(filter(None, [known_course(ctx, course_id)["title"], body or subject]))
    for recipient in recipients:
        mail.notify(ctx, recipient, subject, text, app="lms")


def tell_class(ctx: Context, course_id: int, subject: str, body: str = "") -> None:
    tell(ctx, course_id, [row["student"] for row in ctx.db.all(roll(course_id))], subject, body)
