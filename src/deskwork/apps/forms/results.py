"""Tools that show a form's owner and editors what was answered."""

from collections import Counter
from math import fsum

from deskwork.apps import people
from deskwork.apps.forms.access import managed_form, responses_to, silent
from deskwork.apps.forms.publishing import WORDS
from deskwork.apps.forms.questions import Value
from deskwork.apps.forms.tables import app
from deskwork.apps.forms.views import Invitee, Response, Results, Tally
from deskwork.apps.sheets.cells import Line as SheetLine
from deskwork.apps.sheets.cells import Stored
from deskwork.apps.sheets.exchange import save_as
from deskwork.apps.sheets.tab import Tab
from deskwork.world import Context, Email, Id, Line, Page, PageNumber, PageSize, Row, ToolError


@app.tool(group="results")
def list_responses(
    ctx: Context, form_id: Id, respondent: Email | None = None, page: PageNumber = 1, page_size: PageSize = 50
) -> Page[Response]:
    """Read the responses to a form of yours, oldest first, with answers by question number.

    An anonymous form gives no names or times.
    """
    form = managed_form(ctx, form_id)
    if respondent:
        _require_named(form)
    found = [
        _response(ctx, form, r) for r in responses_to(ctx, form) if respondent in (None, r["respondent"])
    ]
    return Page.cut_from(found, page, page_size)


@app.tool(group="results")
def get_summary(ctx: Context, form_id: Id) -> Results:
    """Sum up a form of yours: how often each option, mark or date was given, and means and totals.

    For text answers, see forms_list_responses.
    """
    form = managed_form(ctx, form_id)
    answers = [response["answers"] for response in responses_to(ctx, form)]
    tallies = [
        _tally(number, question, [each[str(number)] for each in answers if str(number) in each])
        for number, question in enumerate(form["questions"], 1)
    ]
    return Results(invited=len(form["audience"]), responses=len(answers), questions=tallies)


@app.tool(group="results")
def list_unanswered(
    ctx: Context, form_id: Id, page: PageNumber = 1, page_size: PageSize = 50
) -> Page[Invitee]:
    """List the people who are invited to a form of yours and have not answered. Not for anonymous forms."""
    form = _require_named(managed_form(ctx, form_id))
    waiting = (people.by_email(ctx, email) for email in silent(ctx, form))
    found = [Invitee.model_validate(person, from_attributes=True) for person in waiting]
    return Page.cut_from(found, page, page_size)


@app.tool(writes=True, slow=True, group="results")
def export_responses(ctx: Context, form_id: Id, path: Line, overwrite: bool = False) -> str:
    """Save the responses to a form of yours in the workspace, as .xlsx or .csv, with a row for each.

    Several options share a cell, with semicolons between them.
    """
    form, words = managed_form(ctx, form_id), WORDS(ctx.language)
    header: list[Stored] = [] if form["is_anonymous"] else [*words.list("export.header")]
    table = [header + [question["text"] for question in form["questions"]]]
    for row in responses_to(ctx, form):
        seen = _response(ctx, form, row)
        cells: list[Stored] = [str(seen.name), str(seen.respondent), f"{row['time']:%Y-%m-%d %H:%M}"]
        answers = (seen.answers.get(str(number), "") for number in range(1, len(form["questions"]) + 1))
        table.append(cells[: len(header)] + ["; ".join(a) if isinstance(a, list) else a for a in answers])
    lines = {number: SheetLine(values=dict(enumerate(cells, 1))) for number, cells in enumerate(table, 1)}
    return save_as(ctx, path, [Tab(0, words("export.tab"), lines)], overwrite=overwrite)


def _require_named(form: Row) -> Row:
    if form["is_anonymous"]:
        raise ToolError("This form is anonymous. forms_get_summary counts, and forms_remind still works.")
    return form


def _response(ctx: Context, form: Row, row: Row) -> Response:
    if form["is_anonymous"]:
        return Response(answers=row["answers"])
    return Response(**row, name=people.by_email(ctx, row["respondent"]).name)


def _tally(number: int, question: Row, answers: list[Value]) -> Tally:
    tally, kind = Tally(number=number, text=question["text"], answered=len(answers)), question["kind"]
    counts = Counter(
        str(each) for answer in answers for each in (answer if isinstance(answer, list) else [answer])
    )
    if kind not in ("text", "number"):
        marks = map(str, range(question["low"], question["high"] + 1)) if kind == "scale" else sorted(counts)
        tally.counts = {key: counts[key] for key in question.get("options", marks)}
    if numbers := [answer for answer in answers if isinstance(answer, int | float)]:
        tally.mean = round(fsum(numbers) / len(numbers), 2)
        tally.total = round(fsum(numbers), 6) if kind == "number" else None
    return tally
