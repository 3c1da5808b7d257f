"""Tools that send a form out, chase answers and close it."""

from collections.abc import Sequence
from pathlib import Path

from deskwork.apps import drive, hr, mail, people
from deskwork.apps.drive.sharing import Addresses, Departments
from deskwork.apps.forms.access import managed_form, require_open, shown, silent
from deskwork.apps.forms.editing import still_to_come
from deskwork.apps.forms.tables import app, forms, reminders
from deskwork.apps.forms.views import Form
from deskwork.apps.people.access import department_key
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Day, Id, Line, Row, ToolError

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))


@app.tool(writes=True, group="asking")
def publish(
    ctx: Context,
    form_id: Id,
    emails: Addresses = (),
    departments: Departments = (),
    closes_on: Day | None = None,
    message: Line = "",
) -> Form:
    """Open a form and invite people to it by mail. An invitation cannot be taken back.

    Call it again to invite more people, or to reopen a closed form. Only those invited can answer.

    Args:
        closes_on: The last day on which it takes answers.
    """
    before = managed_form(ctx, form_id)["audience"]
    form = open_form(ctx, form_id, [*emails, *_members(ctx, departments)], closes_on)
    _announce(ctx, form, [email for email in form["audience"] if email not in before], "invited", message)
    return shown(ctx, form)


@app.tool(writes=True, group="asking")
def close(ctx: Context, form_id: Id) -> Form:
    """Stop taking answers. The responses stay, and nobody is told."""
    require_open(ctx, managed_form(ctx, form_id))
    return shown(ctx, ctx.db.update(forms, form_id, status="closed"))


@app.tool(writes=True, group="asking")
def remind(ctx: Context, form_id: Id, emails: Addresses = (), message: Line = "") -> str:
    """Mail a reminder to those who have not answered an open form. Each gets at most one a day.

    Args:
        emails: Only these people, if the form is not anonymous. By default, all but you.
    """
    form = require_open(ctx, managed_form(ctx, form_id))
    if emails and form["is_anonymous"]:
        raise ToolError("This form is anonymous, so a reminder goes to all who have not answered.")
    today = reminders.where("form_id = ?", form_id).within_days("time", ctx.today, None, ctx.language.zone)
    spared = {ctx.user, *(email for reminder in ctx.db.all(today) for email in reminder["recipients"])}
    due = [email for email in silent(ctx, form) if email not in spared]
    if others := [email for email in emails if email not in due]:
        raise ToolError(f"{others[0]} was not invited, has answered, or was reminded today.")
    if not due:
        raise ToolError("All the others have answered, or were reminded today.")
    due = [email for email in due if email in emails or not emails]
    ctx.db.insert(reminders, form_id=form_id, sender=ctx.user, recipients=due, message=message, time=ctx.now)
    _announce(ctx, form, due, "reminded", message)
    return f"People reminded: {len(due)}."


def open_form(ctx: Context, form_id: int, emails: Sequence[str], closes_on: Day | None = None) -> Row:
    """Publish as `ctx.user`, with no notice."""
    form = managed_form(ctx, form_id)
    audience = [people.by_email(ctx, email).email for email in dict.fromkeys([*form["audience"], *emails])]
    if not form["questions"]:
        raise ToolError("This form has no questions yet. Add one with forms_add_question.")
    if not audience:
        raise ToolError("Say whom to ask, in `emails` or `departments`.")
    closes_on = still_to_come(ctx, closes_on or form["closes_on"])
    return ctx.db.update(forms, form_id, status="open", audience=audience, closes_on=closes_on)


def _members(ctx: Context, departments: Sequence[str]) -> list[str]:
    """Without those who have left."""
    keys = [None if name.lower() == drive.ALL_STAFF else department_key(ctx, name) for name in departments]
    gone = {row["email"] for row in ctx.db.all(hr.employees.where("leaving_on < ?", ctx.today))}
    return [person.email for key in keys for person in people.employees(ctx, key) if person.email not in gone]


def _announce(ctx: Context, form: Row, emails: Sequence[str], event: str, message: str) -> None:
    words = WORDS(ctx.language)
    subject = words(event, who=people.by_email(ctx, ctx.user), title=form["title"])
    lines = [
        message,
        form["description"][:1000],
        form["closes_on"] and words("deadline", day=form["closes_on"]),
        form["is_anonymous"] and words("anonymous"),
        words("where", id=str(form["id"])),
    ]
    for email in emails:
        if email != ctx.user:
            mail.notify(ctx, email, subject, "\n\n".join(filter(None, lines)), app="forms")
