"""Tools for multiple-choice quizzes, which mark themselves."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated, get_args

from pydantic import Field

from deskwork.apps.lms.access import (
    WORDS,
    known_assignment,
    known_course,
    own_or_all,
    refresh_activity,
    taught_assignment,
    tell,
    working_student,
)
from deskwork.apps.lms.coursework import get_assignment, set_work
from deskwork.apps.lms.marks import deadline
from deskwork.apps.lms.tables import answers, app, assignments, attempts, questions
from deskwork.apps.lms.views import (
    Assignment,
    Attempt,
    Count,
    Key,
    Letter,
    NewQuestion,
    Percent,
    Question,
    QuestionFigures,
    Remarking,
)
from deskwork.world import Context, Email, Id, Moment, Page, PageNumber, PageSize, Row, Text, Title, ToolError

MAX_QUESTIONS = 100


@app.tool(writes=True, group="quizzes")
def create_quiz(
    ctx: Context,
    course_id: Id,
    title: Title,
    due_at: Moment,
    weight: Percent,
    items: Annotated[list[NewQuestion], Field(min_length=1, max_length=MAX_QUESTIONS)],
    max_attempts: Count = 1,
    instructions: Text = "",
) -> Assignment:
    """Set a quiz in a course that you run. Each question is worth a point, and the best attempt counts.

    Args:
        due_at: A date and time within the course's dates, when the quiz closes.
        weight: Its share of the total, against the other assignments' weights.
        items: The questions, in order.
    """
    details = {"title": title, "instructions": instructions, "weight": weight, "max_attempts": max_attempts}
    asked = [
        {"text": item.text, "options": options, "key": _among(options, item.key, number)}
        for number, item in enumerate(items, 1)
        for options in [lettered(item.options)]
    ]
    quiz = set_work(ctx, course_id, due_at, kind="quiz", points=len(items), items=asked, **details)
    add_questions(ctx, quiz)
    return get_assignment(ctx, quiz["id"])


@app.tool(writes=True, group="quizzes")
def take_quiz(
    ctx: Context, assignment_id: Id, choices: Annotated[list[Letter], Field(max_length=MAX_QUESTIONS)]
) -> Attempt:
    """Use up one attempt at a quiz, before its deadline. You learn your score, but not what was right.

    Args:
        choices: A letter for each question of lms_get_assignment, in order.
    """
    quiz = known_assignment(ctx, assignment_id, "quiz")
    enrolment = working_student(ctx, known_course(ctx, quiz["course_id"]))
    if ctx.now > deadline(ctx, quiz, ctx.user):
        raise ToolError("This quiz has closed. Ask the teacher for an extension, with lms_send_message.")
    number = len(ctx.db.all(attempts.where("assignment_id = ? AND student = ?", assignment_id, ctx.user))) + 1
    if number > quiz["max_attempts"]:
        raise ToolError("You have no attempts left at this quiz.")
    asked = _questions(ctx, assignment_id)
    if len(choices) != len(asked):
        raise ToolError(f"Give {len(asked)} letters, one for each question.")
    for question, choice in zip(asked, choices, strict=True):
        _among(question["options"], [choice], question["number"])
    marked = mark_answers(asked, choices)
    who = {"student": ctx.user, "student_name": enrolment["student_name"], "number": number}
    score = sum(answer["is_correct"] for answer in marked)
    attempt = ctx.db.insert(
        attempts, assignment_id=assignment_id, **who, choices=choices, score=score, submitted_at=ctx.now
    )
    with ctx.side_effect():
        for answer in marked:
            ctx.db.insert(answers, attempt_id=attempt["id"], **answer)
    refresh_activity(ctx, enrolment)
    return Attempt.model_validate(attempt)


@app.tool(group="quizzes")
def list_attempts(
    ctx: Context,
    assignment_id: Id,
    student: Email | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 50,
) -> Page[Attempt]:
    """List the attempts at a quiz with the letters chosen, earliest first. A student sees only their own."""
    course_id = known_assignment(ctx, assignment_id, "quiz")["course_id"]
    found = own_or_all(ctx, course_id, attempts.where("assignment_id = ?", assignment_id), student)
    return ctx.db.page(Attempt, found.order_by("submitted_at"), page, page_size)


@app.tool(group="quizzes")
def get_quiz_statistics(
    ctx: Context, assignment_id: Id, first_attempts_only: bool = False
) -> list[QuestionFigures]:
    """Get how often each option of a quiz was chosen, also by students who have since dropped out."""
    taught_assignment(ctx, assignment_id, "quiz")
    counted = (
        "attempt_id IN (SELECT id FROM lms_attempts WHERE number = 1)" if first_attempts_only else "true"
    )
    figures = []
    for question in _questions(ctx, assignment_id):
        given = ctx.db.all(answers.where("question_id = ?", question["id"]).where(counted))
        chosen = Counter(answer["choice"] for answer in given)
        figures.append(
            QuestionFigures(
                **question,
                answered=len(given),
                correct=sum(answer["is_correct"] for answer in given),
                chosen={letter: chosen[letter] for letter in question["options"]},
            )
        )
    return figures


@app.tool(writes=True, group="quizzes")
def correct_key(ctx: Context, question_id: Id, key: Key) -> Remarking:
    """Change which answers to a question are right. Every attempt is marked again, so scores may also fall.

    Args:
        key: All the letters that earn the point from now on.
    """
    question = ctx.db.get(questions, question_id, find_with="lms_get_assignment")
    quiz = taught_assignment(ctx, question["assignment_id"])
    question = ctx.db.update(questions, question_id, key=_among(question["options"], key, question["number"]))
    changed = []
    with ctx.side_effect():
        quiz["items"][question["number"] - 1]["key"] = question["key"]
        ctx.db.update(assignments, quiz["id"], items=quiz["items"])
        for answer in ctx.db.all(answers.where("question_id = ?", question_id)):
            if (right := answer["choice"] in key) != answer["is_correct"]:
                ctx.db.update(answers, answer["id"], is_correct=right)
                attempt = ctx.db.get(attempts, answer["attempt_id"])
                ctx.db.update(attempts, attempt["id"], score=attempt["score"] + (1 if right else -1))
                changed.append(attempt["student"])
    tell(
        ctx,
        quiz["course_id"],
        dict.fromkeys(changed),
        WORDS(ctx.language)("notices.graded", title=quiz["title"]),
    )
    return Remarking(question=Question.model_validate(question), attempts_changed=len(changed))


def add_questions(ctx: Context, quiz: Row) -> None:
    with ctx.side_effect():
        for number, item in enumerate(quiz["items"], 1):
            ctx.db.insert(questions, assignment_id=quiz["id"], number=number, **item)


def lettered(options: Sequence[str]) -> dict[str, str]:
    return dict(zip(get_args(Letter), options, strict=False))


def mark_answers(asked: Sequence[Row], choices: Sequence[str]) -> list[Row]:
    return [
        {"question_id": question["id"], "choice": choice, "is_correct": choice in question["key"]}
        for question, choice in zip(asked, choices, strict=True)
    ]


def _questions(ctx: Context, assignment_id: int) -> list[Row]:
    return ctx.db.all(questions.where("assignment_id = ?", assignment_id).order_by("number"))


def _among(options: Mapping[str, str], letters: Sequence[str], number: int) -> list[str]:
    if not set(letters) <= set(options):
        raise ToolError(f"Question {number} has only the options {', '.join(options)}.")
    return sorted(set(letters))
