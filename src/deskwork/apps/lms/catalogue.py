"""Tools for courses and their modules."""

from deskwork.apps import people
from deskwork.apps.lms.access import known_course, role_in, roll, taught_course
from deskwork.apps.lms.tables import app, courses, modules
from deskwork.apps.lms.views import Body, Count, Course, CourseSummary, Module, Percent, Stage
from deskwork.language.folding import fold
from deskwork.world import (
    Context,
    Day,
    Email,
    Id,
    Line,
    Page,
    PageNumber,
    PageSize,
    Row,
    Text,
    Title,
    ToolError,
    given,
)


@app.tool()
def list_courses(
    ctx: Context,
    query: Line = "",
    stage: Stage | None = None,
    mine: bool = False,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[CourseSummary]:
    """List the academy's courses, latest first. A course is run by its teacher and by HR.

    Args:
        query: Text that must occur in the title, the description or the teacher's name.
        mine: Only those that you teach or take.
    """
    found = [
        CourseSummary(**_shown(ctx, row))
        for row in ctx.db.all(courses.where().order_by("starts_on DESC"))
        if fold(query) in fold(f"{row['title']} {row['description']} {row['teacher_name']}")
    ]
    found = [course for course in found if stage in (None, course.stage)]
    return Page.cut_from(
        [c for c in found if not mine or c.your_role in ("teacher", "student")], page, page_size
    )


@app.tool()
def get_course(ctx: Context, course_id: Id) -> Course:
    """Get a course, whose classes are weekly from its first day. Only those in it see the modules' texts."""
    course = _shown(ctx, known_course(ctx, course_id))
    hidden = {} if course["your_role"] else {"text": None}
    parts = [Module(**row | hidden) for row in ctx.db.all(modules.where("course_id = ?", course_id))]
    return Course(**course, modules=parts)


@app.tool(writes=True, group="courses")
def create_course(
    ctx: Context,
    title: Title,
    starts_on: Day,
    ends_on: Day,
    capacity: Count,
    description: Text = "",
    pass_mark: Percent = 60,
) -> Course:
    """Open a course that you will teach. Any employee may. lms_update_course hands it to another teacher."""
    if starts_on < ctx.today:
        raise ToolError(f"A new course starts on {ctx.today} or later.")
    details = {"title": title, "description": description, "capacity": capacity, "pass_mark": pass_mark}
    course = ctx.db.insert(
        courses, **details, **_teacher(ctx, ctx.user), starts_on=starts_on, ends_on=ends_on
    )
    return _checked(ctx, course)


@app.tool(writes=True, group="courses")
def update_course(
    ctx: Context,
    course_id: Id,
    title: Title | None = None,
    description: Text | None = None,
    teacher: Email | None = None,
    starts_on: Day | None = None,
    ends_on: Day | None = None,
    capacity: Count | None = None,
    pass_mark: Percent | None = None,
) -> Course:
    """Change a course that you run. New dates move no deadline, and must not be in the past."""
    course = taught_course(ctx, course_id)
    for column, day in given(starts_on=starts_on, ends_on=ends_on).items():
        if day != course[column] and min(day, course[column]) < ctx.today:
            raise ToolError(f"`{column}` cannot be moved from or to a day that is past.")
    changes = given(title=title, description=description, starts_on=starts_on, ends_on=ends_on)
    changes |= given(capacity=capacity, pass_mark=pass_mark) | (_teacher(ctx, teacher) if teacher else {})
    return _checked(ctx, ctx.db.update(courses, course_id, **changes))


@app.tool(writes=True, group="courses")
def add_module(ctx: Context, course_id: Id, title: Title, text: Body) -> Module:
    """Add a module of reading to the end of a course that you run."""
    taught_course(ctx, course_id)
    return Module.model_validate(ctx.db.insert(modules, course_id=course_id, title=title, text=text))


@app.tool(writes=True, group="courses")
def update_module(
    ctx: Context, module_id: Id, title: Title | None = None, text: Body | None = None
) -> Module:
    """Change a module of a course that you run."""
    taught_course(ctx, ctx.db.get(modules, module_id, find_with="lms_get_course")["course_id"])
    return Module.model_validate(ctx.db.update(modules, module_id, **given(title=title, text=text)))


def head_count(ctx: Context, course_id: int) -> int:
    students = roll(course_id)
    return int(ctx.db.value(f"SELECT count(*) {students.source}", *students.values))


def _shown(ctx: Context, course: Row) -> Row:
    stage = (
        "coming"
        if ctx.today < course["starts_on"]
        else "past"
        if ctx.today > course["ends_on"]
        else "running"
    )
    return course | {
        "stage": stage,
        "students": head_count(ctx, course["id"]),
        "your_role": role_in(ctx, course),
    }


def _teacher(ctx: Context, email: str) -> Row:
    person = people.by_email(ctx, email)
    if person.department is None:
        raise ToolError("Only the company's employees may teach.")
    return {"teacher": email, "teacher_name": person.name}


def _checked(ctx: Context, course: Row) -> Course:
    if course["ends_on"] < course["starts_on"]:
        raise ToolError("The course would end before it starts.")
    if (students := head_count(ctx, course["id"])) > course["capacity"]:
        raise ToolError(f"The course has {students} students, so its capacity cannot be lower.")
    if ctx.db.first(roll(course["id"]).where("student = ?", course["teacher"])):
        raise ToolError("A student cannot teach their own course. Take them off it first, with lms_drop.")
    return get_course(ctx, course["id"])
