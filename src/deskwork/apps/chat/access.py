"""Who may see which channels and messages."""

from collections.abc import Iterable

from deskwork.apps import people
from deskwork.apps.chat.tables import channels, members, messages
from deskwork.world import Context, Query, Row, ToolError

JOINED = "SELECT channel_id FROM chat_members WHERE person = ?"


def require_staff(ctx: Context) -> None:
    colleagues(ctx, [ctx.user])


def colleagues(ctx: Context, emails: Iterable[str]) -> list[str]:
    """Each once and in the directory's order, so that the order in which they were given leaves no trace."""
    wanted = list(emails)
    for email in wanted:
        if people.by_email(ctx, email).department is None:
            raise ToolError(f"The chat is only for the company's staff, and {email} is not on it.")
    found = people.directory.where("email IN (SELECT value FROM json_each(?))", wanted)
    return [person["email"] for person in ctx.db.all(found.order_by("position"))]


def visible_channels(ctx: Context) -> Query:
    require_staff(ctx)
    return channels.where(f"kind = 'public' OR id IN ({JOINED})", ctx.user)


def visible_channel(ctx: Context, channel_id: int) -> Row:
    channel = ctx.db.first(visible_channels(ctx).where("id = ?", channel_id))
    if channel is None:
        raise ToolError(f"You can see no channel with id {channel_id}. Find it with chat_list_channels.")
    return channel


def live_channel(ctx: Context, channel_id: int) -> Row:
    channel = visible_channel(ctx, channel_id)
    if channel["is_archived"]:
        raise ToolError(f"#{channel['name']} is archived. Its owner can restore it with chat_update_channel.")
    return channel


def visible_message(ctx: Context, message_id: int) -> Row:
    """It may be deleted, since its thread lives on."""
    visible = visible_channels(ctx)
    message = ctx.db.first(messages.where("id = ?", message_id))
    if message is None or not ctx.db.first(visible.where("id = ?", message["channel_id"])):
        raise ToolError(f"You can see no message with id {message_id}. Find it with chat_search.")
    return message


def live_message(ctx: Context, message_id: int) -> Row:
    message = visible_message(ctx, message_id)
    live_channel(ctx, message["channel_id"])
    if message["is_deleted"]:
        raise ToolError("This message has been deleted.")
    return message


def membership(ctx: Context, channel_id: int, person: str) -> Row | None:
    return ctx.db.first(members.where("channel_id = ? AND person = ?", channel_id, person))


def own_membership(ctx: Context, channel: Row) -> Row:
    found = membership(ctx, channel["id"], ctx.user)
    if found is None:
        raise ToolError(f"You are not in #{channel['name']}. To join it, add yourself with chat_add_members.")
    return found
