"""Tools that find forms and answer them."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps.forms.access import (
    INVITED,
    MANAGES,
    own_response,
    require_open,
    shown,
    status_of,
    visible,
    visible_form,
)
from deskwork.apps.forms.questions import MAX_QUESTIONS, Answer, accepted
from deskwork.apps.forms.tables import app, responses
from deskwork.apps.forms.views import Form, Status, Summary
from deskwork.world import Context, Day, Id, Line, Page, PageNumber, PageSize, Row, ToolError


@app.tool()
def list_forms(
    ctx: Context,
    query: Line | None = None,
    role: Literal["editor", "invited"] | None = None,
    status: Status | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Summary]:
    """List the forms that you own, edit or are invited to, newest first.

    Args:
        query: Words that must all occur in the title or the description.
        role: `editor` includes those that you own.
        since: The first day on which it may have been made.
        until: The last such day.
    """
    found = visible(ctx).matching(query).within_days("created_at", since, until, ctx.language.zone)
    if role:
        found = found.where_given(MANAGES if role == "editor" else INVITED, ctx.user)
    listed = [f for f in ctx.db.all(found.order_by("created_at DESC")) if status in (None, status_of(ctx, f))]
    return Page.cut_from(listed, page, page_size, lambda form: Summary(**vars(shown(ctx, form))))


@app.tool()
def get_form(ctx: Context, form_id: Id) -> Form:
    """Read a form's questions, with your own answers by question number."""
    return shown(ctx, visible_form(ctx, form_id))


@app.tool(writes=True, group="answering")
def respond(
    ctx: Context, form_id: Id, answers: Annotated[Sequence[Answer], Field(max_length=MAX_QUESTIONS)]
) -> Form:
    """Answer an open form. You have one response: answering again changes only the questions given.

    Args:
        answers: A value is a text, an option, a list of options, a number, or a date like 2026-06-15.
            "" takes an answer back.
    """
    by_number = {answer.question: answer.value for answer in answers}
    if len(by_number) < len(answers):
        raise ToolError("Give each question once. Several options go in one list.")
    record_response(ctx, form_id, by_number)
    return get_form(ctx, form_id)


@app.tool(writes=True, group="answering")
def withdraw_response(ctx: Context, form_id: Id) -> str:
    """Take back your whole response to a form that is still open."""
    own = own_response(ctx, require_open(ctx, visible_form(ctx, form_id)))
    if own is None:
        raise ToolError("You have not answered this form.")
    ctx.db.delete(responses, own["id"])
    return "Your response is withdrawn."


def record_response(ctx: Context, form_id: int, given: Mapping[int, object]) -> Row:
    """Answer as `ctx.user`, by question number."""
    form = require_open(ctx, visible_form(ctx, form_id))
    if ctx.user not in form["audience"]:
        raise ToolError("You are not invited to this form. Invite yourself with forms_publish.")
    if unknown := [number for number in given if not 0 < number <= len(form["questions"])]:
        raise ToolError(f"There is no question {unknown[0]}. See forms_get_form.")
    own, answers = own_response(ctx, form), {}
    for number, question in enumerate(form["questions"], 1):
        value = given.get(number, own and own["answers"].get(str(number)))
        if value not in (None, [], ()) and str(value).strip():
            answers[str(number)] = accepted(question, number, value)
        elif question["required"]:
            raise ToolError(f"Question {number} ({question['text']}) needs an answer.")
    if not answers:
        raise ToolError("Answer at least one question, or use forms_withdraw_response.")
    if own:
        return ctx.db.update(responses, own["id"], answers=answers, time=ctx.now)
    return ctx.db.insert(responses, form_id=form_id, respondent=ctx.user, answers=answers, time=ctx.now)
