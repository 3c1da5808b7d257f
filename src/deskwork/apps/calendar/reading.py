"""Tools that find and read the events in one's own calendar."""

from datetime import date

from deskwork.apps.calendar.occurrences import (
    calendar_of,
    exceptions_of,
    laid_out,
    meant,
    response_of,
    visible_event,
    within,
)
from deskwork.apps.calendar.tables import app, exceptions
from deskwork.apps.calendar.timing import days_of, whole_days
from deskwork.apps.calendar.views import Event, Summary
from deskwork.world import Context, Day, Email, Id, Line, Page, PageNumber, PageSize, Row

_FAR_FUTURE = date(2300, 1, 1)


@app.tool()
def search(
    ctx: Context,
    since: Day | None = None,
    until: Day | None = None,
    query: Line | None = None,
    with_person: Email | None = None,
    unanswered: bool = False,
    include_cancelled: bool = False,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Summary]:
    """List or search your calendar, earliest first, with times in the company's zone.

    Each occurrence of a series is an item, named by `event_id` and `occurrence`. Events that you declined
    are listed too: see `my_answer`.

    Args:
        since: The first day to include. By default, today.
        until: The last day to include.
        query: Words that must all occur in the title, place, description or people's addresses.
        with_person: Only events that this person organises or is invited to.
        unanswered: Only invitations that you have not answered.
    """
    span = whole_days(since or ctx.today, until or _FAR_FUTURE, ctx.language.zone)
    mine = calendar_of(ctx.user)
    found = [
        each
        for each in within(ctx, mine, span)
        if (include_cancelled or not each["cancelled"])
        and (with_person is None or with_person in (each["organiser"], *each["guests"]))
        and (not unanswered or response_of(ctx, each, ctx.user)["answer"] == "unanswered")
    ]
    if query:
        series = {event["id"] for event in ctx.db.all(mine.matching(query))}
        single = {
            (row["event_id"], row["occurrence"]) for row in ctx.db.all(exceptions.where().matching(query))
        }
        found = [each for each in found if each["id"] in series or (each["id"], each["occurrence"]) in single]
    # Unlike a name, a position in the directory sorts alike in every language.
    positions = {
        row["email"]: row["position"] for row in ctx.db.all("SELECT email, position FROM people_directory")
    }
    found.sort(key=lambda each: (each["start"], each["end"], positions[each["organiser"]], each["title"]))
    return Page.cut_from(
        found, page, page_size, lambda each: Summary(**_shown(ctx, each), guest_count=len(each["guests"]))
    )


@app.tool()
def get(ctx: Context, event_id: Id, occurrence: Day | None = None) -> Event:
    """Get an event or a series in full, with each guest's answer. Times are in the company's zone.

    Args:
        occurrence: Get only this occurrence of a series, as calendar_search names it.
    """
    event = visible_event(ctx, event_id)
    chosen = meant(ctx, event, occurrence)
    guests = [response_of(ctx, chosen, email) | {"email": email} for email in event["guests"]]
    own = [] if occurrence else exceptions_of(ctx, event)
    days = {exception["occurrence"] for exception in own}
    changed = [_shown(ctx, each) for each in laid_out(event, own) if each["occurrence"] in days]
    return Event.model_validate(_shown(ctx, chosen) | {"guests": guests, "changed_occurrences": changed})


def _shown(ctx: Context, each: Row) -> Row:
    start, end = days_of(each) if each["all_day"] else (ctx.local(each["start"]), ctx.local(each["end"]))
    answer = response_of(ctx, each, ctx.user)["answer"]
    return each | {"event_id": each["id"], "start": start, "end": end, "my_answer": answer}
