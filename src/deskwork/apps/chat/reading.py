"""Tools that read messages, and mark how far one has read."""

from datetime import timedelta

from deskwork.apps.chat.access import own_membership, visible_channel, visible_channels, visible_message
from deskwork.apps.chat.tables import app, members, messages, reactions
from deskwork.apps.chat.views import Message
from deskwork.world import Context, Day, Email, Id, Line, Page, PageNumber, PageSize, Query, Row

_NEWEST_FIRST = "time DESC, rowid DESC"
_UNREAD = """author != ? AND time > (
    SELECT read_until FROM chat_members WHERE person = ? AND channel_id = chat_messages.channel_id
)"""
_HAS_REPLIES = """EXISTS (
    SELECT 1 FROM chat_messages reply
    WHERE channel_id = chat_messages.channel_id AND thread_id = chat_messages.id AND NOT is_deleted
)"""


@app.tool()
def list_messages(
    ctx: Context,
    channel_id: Id,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Message]:
    """Read a channel or a direct conversation, newest first. You need not join a public channel to read it.

    Replies in threads are only counted: read them with chat_get_thread. `since` and `until` are both
    included.
    """
    found = (
        messages.where("channel_id = ? AND thread_id IS NULL", visible_channel(ctx, channel_id)["id"])
        .where(f"NOT is_deleted OR {_HAS_REPLIES}")
        .within_days("time", since, until, ctx.language.zone)
    )
    return _page(ctx, found.order_by(_NEWEST_FIRST), page, page_size)


@app.tool()
def get_thread(ctx: Context, message_id: Id, page: PageNumber = 1, page_size: PageSize = 50) -> Page[Message]:
    """Read the thread that a message starts or is in: its first message, then the replies, oldest first."""
    message = visible_message(ctx, message_id)
    thread = messages.where("channel_id = ?", message["channel_id"]).where_given(
        "id = ? OR (thread_id = ? AND NOT is_deleted)", message["thread_id"] or message_id
    )
    return _page(ctx, thread.order_by("thread_id IS NOT NULL, time"), page, page_size)


@app.tool()
def search(
    ctx: Context,
    query: Line | None = None,
    channel_id: Id | None = None,
    author: Email | None = None,
    mentions_me: bool = False,
    unread: bool = False,
    pinned: bool = False,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Message]:
    """Search the messages and replies in all public channels and your own conversations, newest first.

    `since` and `until` are both included.

    Args:
        query: Words that must all occur in the text.
        unread: Only those that you have not marked as read, where you are a member.
        pinned: Only pinned ones.
    """
    visible = visible_channels(ctx)
    if channel_id is not None:
        visible = visible.where("id = ?", visible_channel(ctx, channel_id)["id"])
    found = (
        messages.where(f"NOT is_deleted AND channel_id IN (SELECT id {visible.source})", *visible.values)
        .where_given("author = ?", author)
        .where_given("instr(mentions, json_quote(?))", ctx.user if mentions_me else None)
        .where_given(_UNREAD, ctx.user if unread else None)
        .where_given("is_pinned = ?", pinned or None)
        .within_days("time", since, until, ctx.language.zone)
        .matching(query)
    )
    return _page(ctx, found.order_by(_NEWEST_FIRST), page, page_size)


@app.tool(writes=True, group="messages")
def mark_read(ctx: Context, channel_id: Id) -> str:
    """Mark all that is now in a channel or conversation as read. Reading alone marks nothing."""
    ctx.db.update(members, own_membership(ctx, visible_channel(ctx, channel_id))["id"], read_until=ctx.now)
    return "Marked as read."


@app.tool(writes=True, group="messages")
def mark_unread(ctx: Context, message_id: Id) -> str:
    """Mark a message and all later ones in its channel as unread, and all earlier ones as read."""
    message = visible_message(ctx, message_id)
    mine = own_membership(ctx, visible_channel(ctx, message["channel_id"]))
    ctx.db.update(members, mine["id"], read_until=message["time"] - timedelta(seconds=1))
    return "Marked as unread."


def shown(ctx: Context, message: Row) -> Message:
    replies = messages.where(
        "channel_id = ? AND time >= ? AND thread_id = ? AND NOT is_deleted",
        *(message[column] for column in ("channel_id", "time", "id")),
    )
    reacted: dict[str, list[str]] = {}
    for reaction in ctx.db.all(reactions.where("message_id = ?", message["id"])):
        reacted.setdefault(reaction["emoji"], []).append(reaction["person"])
    more = {
        "replies": ctx.db.value(f"SELECT count(*) {replies.source}", *replies.values),
        "reactions": [{"emoji": emoji, "people": who} for emoji, who in reacted.items()],
    }
    erased = {"text": "(deleted)", "is_pinned": False, "reactions": []} if message["is_deleted"] else {}
    return Message.model_validate(message | more | erased)


def _page(ctx: Context, found: Query, page: int, page_size: int) -> Page[Message]:
    return ctx.db.page_shown(lambda row: shown(ctx, row), found, page, page_size)
