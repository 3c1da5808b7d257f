"""Tools for announcements to a class, and messages between a student and those who run the course."""

from deskwork.apps.lms.access import enrolment_of, is_student, known_course, taught_course, tell, tell_class
from deskwork.apps.lms.tables import announcements, app, messages
from deskwork.apps.lms.views import Announcement, Body, Message
from deskwork.world import Context, Day, Email, Id, Page, PageNumber, PageSize, Title, ToolError

NEWEST = "time DESC, rowid DESC"


@app.tool(group="messages")
def list_announcements(
    ctx: Context, course_id: Id, page: PageNumber = 1, page_size: PageSize = 20
) -> Page[Announcement]:
    """List the announcements of a course that you run or take, newest first."""
    is_student(ctx, course_id)
    return ctx.db.page(
        Announcement, announcements.where("course_id = ?", course_id).order_by(NEWEST), page, page_size
    )


@app.tool(writes=True, group="messages")
def announce(ctx: Context, course_id: Id, subject: Title, body: Body) -> Announcement:
    """Post to all the students of a course that you run. They get it by mail, and it cannot be taken back."""
    taught_course(ctx, course_id)
    row = ctx.db.insert(
        announcements, course_id=course_id, sender=ctx.user, subject=subject, body=body, time=ctx.now
    )
    tell_class(ctx, course_id, subject, body)
    return Announcement.model_validate(row)


@app.tool(group="messages")
def list_messages(
    ctx: Context,
    course_id: Id | None = None,
    person: Email | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Message]:
    """List the messages that you sent or received, newest first. `since` and `until` are both included."""
    found = (
        messages.where("? IN (sender, recipient)", ctx.user)
        .where_given("? IN (sender, recipient)", person)
        .where_given("course_id = ?", course_id and known_course(ctx, course_id)["id"])
        .within_days("time", since, until, ctx.language.zone)
    )
    return ctx.db.page(Message, found.order_by(NEWEST), page, page_size)


@app.tool(writes=True, group="messages")
def send_message(ctx: Context, course_id: Id, to: Email, subject: Title, body: Body) -> Message:
    """Write privately to a present or former student of a course that you run, or to your teacher."""
    if is_student(ctx, course_id):
        if to != (teacher := known_course(ctx, course_id)["teacher"]):
            raise ToolError(f"A student can write only to the teacher, {teacher}.")
    elif enrolment_of(ctx, course_id, to) is None:
        raise ToolError(f"{to} has never been on this course. See lms_list_students.")
    letter = {"sender": ctx.user, "recipient": to, "subject": subject, "body": body}
    row = ctx.db.insert(messages, course_id=course_id, **letter, time=ctx.now)
    tell(ctx, course_id, [to], subject, body)
    return Message.model_validate(row)
