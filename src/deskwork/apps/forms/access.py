"""Who sees which form, and what they see of it."""

from deskwork.apps.forms.tables import forms, responses
from deskwork.apps.forms.views import Asked, Form
from deskwork.world import Context, Query, Row, ToolError

MANAGES = "owner = ? OR ? IN (SELECT value FROM json_each(editors))"
INVITED = "? IN (SELECT value FROM json_each(audience))"


def visible(ctx: Context) -> Query:
    return forms.where().where_given(f"{MANAGES} OR {INVITED}", ctx.user)


def visible_form(ctx: Context, form_id: int) -> Row:
    form = ctx.db.first(visible(ctx).where("id = ?", form_id))
    if form is None:
        raise ToolError(f"You have no form with id {form_id}. Find it with forms_list_forms.")
    return form


def managed_form(ctx: Context, form_id: int) -> Row:
    form = visible_form(ctx, form_id)
    if ctx.user not in (form["owner"], *form["editors"]):
        raise ToolError(f"Only the form's owner, {form['owner']}, and its editors may do this.")
    return form


def status_of(ctx: Context, form: Row) -> str:
    expired = form["status"] == "open" and form["closes_on"] and form["closes_on"] < ctx.today
    return "closed" if expired else str(form["status"])


def require_open(ctx: Context, form: Row) -> Row:
    if (status := status_of(ctx, form)) != "open":
        state = "a draft" if status == "draft" else status
        raise ToolError(f"This form is {state}. Its owner or an editor can open it with forms_publish.")
    return form


def own_response(ctx: Context, form: Row) -> Row | None:
    return ctx.db.first(responses.where("form_id = ? AND respondent = ?", form["id"], ctx.user))


def responses_to(ctx: Context, form: Row) -> list[Row]:
    return ctx.db.all(responses.where("form_id = ?", form["id"]).order_by("time"))


def silent(ctx: Context, form: Row) -> list[str]:
    """Those invited who have not answered."""
    answered = {response["respondent"] for response in responses_to(ctx, form)}
    return [email for email in form["audience"] if email not in answered]


def shown(ctx: Context, form: Row) -> Form:
    own = own_response(ctx, form)
    questions = [Asked(number=number, **question) for number, question in enumerate(form["questions"], 1)]
    return Form(
        **form | {"status": status_of(ctx, form), "questions": questions},
        invited=len(form["audience"]),
        you_answered=own is not None,
        your_answers=own["answers"] if own else None,
    )
