"""Tools for who is in the chat, and what their status says."""

from deskwork.apps import people
from deskwork.apps.chat.access import require_staff, visible_channel
from deskwork.apps.chat.tables import app, statuses
from deskwork.apps.chat.views import Person
from deskwork.world import Context, Day, Id, Line, Page, PageNumber, PageSize, Row, ToolError


@app.tool()
def list_people(
    ctx: Context,
    query: Line | None = None,
    channel_id: Id | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Person]:
    """List colleagues with their statuses.

    Args:
        query: Words that must all occur in the name, address or job title.
        channel_id: Only this channel's members.
    """
    require_staff(ctx)
    found = people.directory.where("department IS NOT NULL").matching(query).order_by("position")
    if channel_id is not None:
        inside = "email IN (SELECT person FROM chat_members WHERE channel_id = ?)"
        found = found.where(inside, visible_channel(ctx, channel_id)["id"])
    return ctx.db.page_shown(lambda row: _shown(ctx, row), found, page, page_size)


@app.tool(writes=True)
def set_status(ctx: Context, text: Line, until: Day | None = None) -> Person:
    """Set the status that colleagues see beside your name. An empty text clears it.

    Args:
        until: The last day on which it shows. By default it stays.
    """
    require_staff(ctx)
    if until and until < ctx.today:
        raise ToolError("`until` cannot be before today.")
    with ctx.side_effect():
        ctx.db.all("INSERT OR IGNORE INTO chat_statuses VALUES (?, '', NULL)", ctx.user)
    ctx.db.update(statuses, ctx.user, text=text.strip(), until=until if text.strip() else None)
    return _shown(ctx, ctx.db.get(people.directory, ctx.user))


def _shown(ctx: Context, person: Row) -> Person:
    status = ctx.db.first(
        statuses.where("person = ? AND (until IS NULL OR until >= ?)", person["email"], ctx.today)
    )
    return Person(
        **person, status=status["text"] if status else "", status_until=status["until"] if status else None
    )
