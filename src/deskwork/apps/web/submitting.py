"""Sending a page's form."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from deskwork.apps import mail
from deskwork.apps.web.addresses import page_at
from deskwork.apps.web.tables import app, forms, submissions
from deskwork.apps.web.views import FormField, Receipt
from deskwork.language.folding import fold
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Day, Email, Id, Line, Row, ToolError

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))

_KINDS: dict[str, tuple[Any, str]] = {
    "text": (str, "a text"),
    "email": (Email, "one e-mail address"),
    "number": (Annotated[int, Field(ge=0, lt=10**12)], "a whole number, from 0"),
    "date": (Day, "a date written like 2026-06-15"),
    "checkbox": (bool, "true or false"),
}


class Answer(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    name: Line
    value: Annotated[str, Field(max_length=10_000)] | bool


@app.tool(writes=True)
def submit_form(
    ctx: Context, form_id: Id, answers: Annotated[Sequence[Answer], Field(max_length=100)]
) -> Receipt:
    """Send a form from a page. It cannot be called back, and you get a copy by mail.

    Fields go by `name`, as web_open shows them. A date is written like 2026-06-15, a number is whole, a
    choice is one of its options, and a checkbox is true or false.
    """
    form = ctx.db.get(forms, form_id, find_with="web_open")
    if (page := page_at(ctx, form["url"]))["url"] != form["url"]:
        raise ToolError(f"This form's page has moved to {page['url']}. Open that for its form.")
    if form["closes_on"] and form["closes_on"] < ctx.today:
        raise ToolError(f"This form closed on {form['closes_on']}.")
    fields = {field["name"]: FormField(**field) for field in form["fields"]}
    accepted = _validated(fields, answers)
    place = {"form_id": form_id, "url": form["url"], "title": form["title"]}
    reference = ctx.db.insert(submissions, sender=ctx.user, **place, answers=accepted, time=ctx.now)["id"]
    words = WORDS(ctx.language)
    copy = "\n".join(
        words(
            "copy.line", label=fields[name].label, value=words("copy.ticked") if value is True else str(value)
        )
        for name, value in accepted.items()
    )
    subject = words("copy.subject", title=form["title"], reference=reference)
    mail.notify(ctx, ctx.user, subject, f"{form['confirmation']}\n\n{form['url']}\n{copy}", app="web")
    return Receipt(reference=reference, message=form["confirmation"])


def _validated(fields: dict[str, FormField], answers: Sequence[Answer]) -> Row:
    typed = {answer.name: str(answer.value).strip() for answer in answers}
    problems = [
        f"There is no field `{name}`; there are {', '.join(fields)}." for name in typed if name not in fields
    ]
    if len(typed) < len(answers):
        problems.append("A field is given twice.")
    accepted: Row = {}
    for name, field in fields.items():
        try:
            # An unticked box is sent as a blank is: not at all.
            if typed.get(name) and (value := _value(field, typed[name])) is not False:
                accepted[name] = value
            elif field.required:
                problems.append(
                    f"`{name}` {'must be ticked' if field.kind == 'checkbox' else 'is required'}."
                )
        except ValueError as error:
            problems.append(f"`{name}` must be {error}.")
    if problems:
        raise ToolError(f"The form was not sent. {' '.join(problems)}")
    return accepted


def _value(field: FormField, text: str) -> object:
    if field.kind == "choice":
        if (option := next((option for option in field.options if fold(option) == fold(text)), None)) is None:
            raise ValueError(f"one of: {'; '.join(field.options)}")
        return option
    kind, expected = _KINDS[field.kind]
    try:
        value = TypeAdapter(kind).validate_python(text)
    except ValidationError:
        raise ValueError(expected) from None
    if field.kind == "number" and field.minimum is not None and value < field.minimum:
        raise ValueError(f"at least {field.minimum}")
    if field.kind == "number" and field.maximum is not None and value > field.maximum:
        raise ValueError(f"at most {field.maximum}")
    return value.isoformat() if field.kind == "date" else value
