"""Tools for who is on a course, and who comes to class."""

from typing import Annotated

from pydantic import Field

from deskwork.apps import people
from deskwork.apps.lms.access import (
    WORDS,
    active_student,
    enrolment_of,
    known_course,
    own_or_all,
    refresh_activity,
    taught_course,
    tell,
)
from deskwork.apps.lms.catalogue import head_count
from deskwork.apps.lms.tables import app, attendance, enrolments
from deskwork.apps.lms.views import Attendance, Enrolment, EnrolmentStatus, Presence
from deskwork.language.folding import fold
from deskwork.world import Context, Day, Email, Id, Line, Page, PageNumber, PageSize, Row, Title, ToolError


@app.tool()
def list_students(
    ctx: Context,
    course_id: Id,
    query: Line = "",
    status: EnrolmentStatus = "active",
    page: PageNumber = 1,
    page_size: PageSize = 50,
) -> Page[Enrolment]:
    """List the students of a course that you run. `last_active_on` is when they last came or handed work in.

    Args:
        query: Text that must occur in the name, the address or the organisation.
    """
    found = enrolments.where("course_id = ? AND status = ?", taught_course(ctx, course_id)["id"], status)
    matching = [
        Enrolment.model_validate(row)
        for row in ctx.db.all(found)
        if fold(query) in fold(f"{row['student_name']} {row['student']} {row['organisation']}")
    ]
    return Page.cut_from(matching, page, page_size)


@app.tool(writes=True, group="courses")
def enrol(
    ctx: Context,
    course_id: Id,
    student: Email | None = None,
    name: Title | None = None,
    organisation: Line = "",
) -> Enrolment:
    """Join a course that has room and has not ended. Someone who had dropped it gets their work back.

    Args:
        student: Someone else, if you run the course.
        name: Needed for an outsider whom the academy does not know yet.
        organisation: Where such an outsider works.
    """
    student = student or ctx.user
    course = _open_course(ctx, course_id, student)
    earlier = enrolment_of(ctx, course_id, student)
    if earlier and earlier["status"] == "active":
        raise ToolError(f"{student} is on this course already.")
    if student == course["teacher"]:
        raise ToolError("A teacher cannot take their own course.")
    if head_count(ctx, course_id) >= course["capacity"]:
        raise ToolError("The course is full. Its teacher can raise the capacity with lms_update_course.")
    if earlier:
        enrolment = ctx.db.update(enrolments, earlier["id"], status="active")
    else:
        who = _identity(ctx, student, name, organisation)
        enrolment = ctx.db.insert(
            enrolments, course_id=course_id, **who, status="active", enrolled_on=ctx.today
        )
    tell(ctx, course_id, [student], WORDS(ctx.language)("notices.enrolled", course=course["title"]))
    return Enrolment.model_validate(enrolment)


@app.tool(writes=True, group="courses")
def drop(ctx: Context, course_id: Id, student: Email | None = None) -> Enrolment:
    """Leave a course that has not ended. The work is kept, but is no longer in the gradebook.

    Args:
        student: Someone else, if you run the course.
    """
    student = student or ctx.user
    course = _open_course(ctx, course_id, student)
    enrolment = ctx.db.update(enrolments, active_student(ctx, course_id, student)["id"], status="dropped")
    tell(ctx, course_id, [student], WORDS(ctx.language)("notices.dropped", course=course["title"]))
    return Enrolment.model_validate(enrolment)


@app.tool(group="courses")
def list_attendance(
    ctx: Context,
    course_id: Id,
    student: Email | None = None,
    day: Day | None = None,
    status: Presence | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 50,
) -> Page[Attendance]:
    """List who came to each weekly class, latest first. A student sees only their own marks."""
    found = own_or_all(ctx, course_id, attendance.where("course_id = ?", course_id), student)
    found = found.where_given("day = ?", day).where_given("status = ?", status)
    return ctx.db.page(Attendance, found.order_by("day DESC"), page, page_size)


@app.tool(writes=True, group="courses")
def record_attendance(
    ctx: Context,
    course_id: Id,
    day: Day,
    students: Annotated[list[Email], Field(min_length=1, max_length=1000)],
    status: Presence,
) -> list[Attendance]:
    """Mark students at a class of a course that you run, replacing any earlier marks for that day."""
    course = taught_course(ctx, course_id)
    first, last = course["starts_on"], min(course["ends_on"], ctx.today)
    if not first <= day <= last or (day - first).days % 7:
        raise ToolError(f"No class has been held on {day}. Classes are weekly from {first}.")
    marks = []
    for student in dict.fromkeys(students):
        enrolment = active_student(ctx, course_id, student)
        old = ctx.db.first(
            attendance.where("course_id = ? AND day = ? AND student = ?", course_id, day, student)
        )
        if old:
            marks.append(ctx.db.update(attendance, old["id"], status=status))
        else:
            marks.append(
                ctx.db.insert(attendance, course_id=course_id, day=day, student=student, status=status)
            )
        refresh_activity(ctx, enrolment)
    return [Attendance.model_validate(mark) for mark in marks]


def _open_course(ctx: Context, course_id: int, student: str) -> Row:
    course = known_course(ctx, course_id) if student == ctx.user else taught_course(ctx, course_id)
    if course["ends_on"] < ctx.today:
        raise ToolError("This course has ended. Find a later one with lms_list_courses.")
    return course


def _identity(ctx: Context, student: str, name: str | None, organisation: str) -> Row:
    if student.endswith(f"@{people.company_domain(ctx)}") or people.find(ctx, student):
        person = people.by_email(ctx, student)
        name, organisation = person.name, person.organisation
    elif known := ctx.db.first(enrolments.where("student = ?", student)):
        name, organisation = known["student_name"], organisation or known["organisation"]
    elif name is None:
        raise ToolError(f"The academy does not know {student} yet. Give their `name` too.")
    return {"student": student, "student_name": name, "organisation": organisation}
