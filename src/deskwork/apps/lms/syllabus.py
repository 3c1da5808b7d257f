"""A course as its teacher sets it up: modules, assignments, quizzes and reminders."""

from datetime import date, datetime, time, timedelta
from pathlib import Path

from deskwork.apps import people
from deskwork.apps.lms.access import WORDS
from deskwork.apps.lms.quizzes import add_questions, lettered
from deskwork.apps.lms.tables import announcements, assignments, courses, modules
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row

SUBJECTS = Phrasebook(Path(__file__).with_name("subjects.toml"))
TAUGHT_BY = {
    "display": "marketing", "selling": "sales", "complaints": "support", "stock": "operations",
    "sheets": "finance", "security": "engineering", "money": "finance", "leading": "hr",
}  # fmt: skip
WEEKS = 8
# The day of the course on which each is due, its points and its weight.
WRITTEN = ((11, 20, 15), (32, 50, 20), (53, 100, 30))
QUIZZES = ((25, 4, 15), (50, 8, 20))


def open_course(ctx: Context, subject: str, teacher: people.Person, starts_on: date, capacity: int) -> Row:
    """Eight weeks of one of the subjects in `TAUGHT_BY`, with no students yet."""
    words, material = WORDS(ctx.language), SUBJECTS(ctx.language)
    name, description = material(f"{subject}.about").split(" | ")
    course = ctx.db.insert(
        courses,
        title=words("course", subject=name, start=starts_on),
        description=description,
        teacher=teacher.email,
        teacher_name=teacher.name,
        starts_on=starts_on,
        ends_on=starts_on + timedelta(weeks=WEEKS, days=-1),
        capacity=capacity,
        pass_mark=ctx.draws.pick([50, 60, 60, 70]),
    )
    for entry in material.list(f"{subject}.modules"):
        title, text = entry.split(" | ")
        ctx.db.insert(modules, course_id=course["id"], title=title, text=text)

    penalty = ctx.draws.pick([5, 10, 10, 20])
    _announce(ctx, course, starts_on - timedelta(5), words("posts.welcome", day=starts_on, penalty=penalty))
    for entry, terms in zip(material.list(f"{subject}.tasks"), WRITTEN, strict=True):
        title, instructions = entry.split(" | ")
        _set(ctx, course, title, terms, kind="written", instructions=instructions, late_penalty=penalty)
    for title, terms in zip(words.list("quizzes"), QUIZZES, strict=True):
        items = [_question(ctx, entry) for entry in material.list(f"{subject}.questions")[: terms[1]]]
        add_questions(
            ctx, _set(ctx, course, title, terms, kind="quiz", instructions="", max_attempts=2, items=items)
        )
    return course


def _question(ctx: Context, entry: str) -> Row:
    text, right, *wrong = entry.split(" | ")
    options = lettered(ctx.draws.shuffled([right, *wrong]))
    return {
        "text": text,
        "options": options,
        "key": [letter for letter in options if options[letter] == right],
    }


def _set(ctx: Context, course: Row, title: str, terms: tuple[int, int, int], **more: object) -> Row:
    day, points, weight = terms
    due_at = ctx.local(datetime.combine(course["starts_on"] + timedelta(day), time(23, 59)))
    _announce(
        ctx,
        course,
        due_at.date() - timedelta(4),
        WORDS(ctx.language)("posts.reminder", title=title, day=due_at),
    )
    return ctx.db.insert(
        assignments, course_id=course["id"], title=title, due_at=due_at, points=points, weight=weight, **more
    )


def _announce(ctx: Context, course: Row, day: date, post: str) -> None:
    if day < ctx.today:
        subject, body = post.split(" | ")
        sent = {"sender": course["teacher"], "time": ctx.local(datetime.combine(day, time(10)))}
        ctx.db.insert(announcements, course_id=course["id"], subject=subject, body=body, **sent)
