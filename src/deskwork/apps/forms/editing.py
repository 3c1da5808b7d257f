"""Tools that make a form and change it."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated

from pydantic import Field

from deskwork.apps import people
from deskwork.apps.forms.access import managed_form, responses_to, shown
from deskwork.apps.forms.questions import MAX_QUESTIONS, Number, Question, accepted
from deskwork.apps.forms.tables import app, forms
from deskwork.apps.forms.views import Form
from deskwork.world import Context, Day, Email, Id, Line, Row, Text, ToolError, given


@app.tool(writes=True, group="asking")
def create_form(
    ctx: Context,
    title: Line,
    questions: Annotated[Sequence[Question], Field(max_length=MAX_QUESTIONS)] = (),
    description: Text = "",
    anonymous: bool = False,
) -> Form:
    """Make a draft form with up to 25 questions. Nobody is asked until you call forms_publish.

    Args:
        anonymous: Nobody will see who answered what, or who has not answered.
    """
    form = ctx.db.insert(
        forms,
        owner=ctx.user,
        title=_title(title),
        description=description,
        questions=[question.stored() for question in questions],
        is_anonymous=anonymous,
        created_at=ctx.now,
    )
    return shown(ctx, form)


@app.tool(writes=True, group="asking")
def update_form(
    ctx: Context,
    form_id: Id,
    title: Line | None = None,
    description: Text | None = None,
    anonymous: bool | None = None,
    closes_on: Day | None = None,
    editors: Annotated[Sequence[Email], Field(max_length=20)] | None = None,
) -> Form:
    """Change a form's settings.

    Args:
        anonymous: It can be changed only in a draft.
        closes_on: The last day on which it takes answers.
        editors: All who may edit it and read its responses, besides its owner.
    """
    form = managed_form(ctx, form_id)
    if anonymous not in (None, form["is_anonymous"]) and form["status"] != "draft":
        raise ToolError("People were told whether this form is anonymous, so that cannot change any more.")
    changes = given(
        title=None if title is None else _title(title),
        description=description,
        is_anonymous=anonymous,
        closes_on=still_to_come(ctx, closes_on),
        editors=None if editors is None else [people.by_email(ctx, e).email for e in dict.fromkeys(editors)],
    )
    return shown(ctx, ctx.db.update(forms, form_id, **changes))


@app.tool(writes=True, group="asking")
def add_question(ctx: Context, form_id: Id, question: Question, position: Number | None = None) -> Form:
    """Add a question to a form.

    Args:
        position: The number that it gets. By default it comes last, as it must once there are responses.
    """
    form = managed_form(ctx, form_id)
    questions = form["questions"]
    if len(questions) >= MAX_QUESTIONS:
        raise ToolError(f"A form has at most {MAX_QUESTIONS} questions.")
    if position and position <= len(questions):
        _require_unanswered(ctx, form, "a new question can only come last")
    questions.insert(position - 1 if position else len(questions), question.stored())
    return shown(ctx, ctx.db.update(forms, form_id, questions=questions))


@app.tool(writes=True, group="asking")
def replace_question(ctx: Context, form_id: Id, number: Number, question: Question) -> Form:
    """Put a whole new wording of a question in its place. All the answers given so far must still fit it."""
    form, new = _with_question(ctx, form_id, number), question.stored()
    for response in responses_to(ctx, form):
        if (answer := response["answers"].get(str(number))) is not None and not _fits(new, answer):
            raise ToolError(f"Someone has answered {str(answer)[:200]!r}, which the new question must allow.")
    form["questions"][number - 1] = new
    return shown(ctx, ctx.db.update(forms, form_id, questions=form["questions"]))


@app.tool(writes=True, group="asking")
def remove_question(ctx: Context, form_id: Id, number: Number) -> Form:
    """Remove a question from a form that has no responses yet. Those after it are numbered anew."""
    form = _with_question(ctx, form_id, number)
    _require_unanswered(ctx, form, "its questions stay")
    if form["status"] != "draft" and len(form["questions"]) == 1:
        raise ToolError("A published form needs at least one question.")
    del form["questions"][number - 1]
    return shown(ctx, ctx.db.update(forms, form_id, questions=form["questions"]))


@app.tool(writes=True, group="asking")
def delete_draft(ctx: Context, form_id: Id) -> str:
    """Delete a form that was never published."""
    if managed_form(ctx, form_id)["status"] != "draft":
        raise ToolError("This form has been published. It can only be closed, with forms_close.")
    ctx.db.delete(forms, form_id)
    return "Deleted the draft."


def still_to_come(ctx: Context, closes_on: date | None) -> date | None:
    if closes_on and closes_on < ctx.today:
        raise ToolError(f"The closing day, {closes_on}, has passed. Give `closes_on` from {ctx.today} on.")
    return closes_on


def _title(title: str) -> str:
    if not title.strip():
        raise ToolError("A form needs a title.")
    return title.strip()


def _with_question(ctx: Context, form_id: int, number: int) -> Row:
    form = managed_form(ctx, form_id)
    if number > len(form["questions"]):
        raise ToolError(f"This form has no question {number}. See forms_get_form.")
    return form


def _require_unanswered(ctx: Context, form: Row, consequence: str) -> None:
    if responses_to(ctx, form):
        raise ToolError(f"This form has responses already, so {consequence}.")


def _fits(question: Row, answer: object) -> bool:
    try:
        kept = accepted(question, 0, answer)
    except ToolError:
        return False
    return set(kept) == set(answer) if isinstance(kept, list) and isinstance(answer, list) else kept == answer
