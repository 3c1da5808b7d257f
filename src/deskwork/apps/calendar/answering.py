"""A guest's answer to an invitation."""

from deskwork.apps.calendar.notices import tell
from deskwork.apps.calendar.occurrences import meant, visible_event
from deskwork.apps.calendar.reading import get
from deskwork.apps.calendar.tables import app, responses
from deskwork.apps.calendar.views import Answer, Event
from deskwork.world import Context, Day, Id, Line, ToolError


@app.tool(writes=True)
def respond(
    ctx: Context, event_id: Id, answer: Answer, occurrence: Day | None = None, comment: Line = ""
) -> Event:
    """Answer an invitation, or change your answer. The organiser is told by mail.

    Args:
        occurrence: Answer only for this occurrence, as calendar_search names it. An answer for a whole
            series replaces your answers for its occurrences.
        comment: A note that the organiser and the other guests can see.
    """
    event = visible_event(ctx, event_id)
    if event["organiser"] == ctx.user:
        raise ToolError("You organise this event. Change it with calendar_update or calendar_cancel.")
    invitation = meant(ctx, event, occurrence)
    if invitation["cancelled"]:
        raise ToolError("It has been cancelled, and needs no answer.")
    mine = responses.where("event_id = ? AND guest = ?", event_id, ctx.user)
    earlier = ctx.db.first(mine.where("occurrence IS ?", occurrence))
    replaced = [] if occurrence else ctx.db.all(mine.where("occurrence IS NOT NULL"))
    if earlier is None:
        ctx.db.insert(
            responses,
            event_id=event_id,
            guest=ctx.user,
            occurrence=occurrence,
            answer=answer,
            comment=comment,
        )
    elif replaced or (earlier["answer"], earlier["comment"]) != (answer, comment):
        ctx.db.update(responses, earlier["id"], answer=answer, comment=comment)
    else:
        return get(ctx, event_id, occurrence)
    # These are the user's own answers, so dropping them is the user's act and no side effect.
    for row in replaced:
        ctx.db.delete(responses, row["id"])
    tell(ctx, [event["organiser"]], answer, invitation, comment)
    return get(ctx, event_id, occurrence)
