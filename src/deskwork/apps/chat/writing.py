"""Tools that send, change, pin and react to messages."""

import re
from datetime import timedelta
from typing import Annotated

from pydantic import Field

from deskwork.apps import people
from deskwork.apps.chat.access import colleagues, live_channel, live_message, own_membership, visible_message
from deskwork.apps.chat.gathering import enrol
from deskwork.apps.chat.reading import shown
from deskwork.apps.chat.tables import app, channels, members, messages, reactions
from deskwork.apps.chat.views import Emoji, Message
from deskwork.world import Context, Email, Id, Row, ToolError

MAX_GROUP = 12

MessageText = Annotated[str, Field(max_length=20_000)]

# An @ that does not stand inside an address, then an address or its first part.
_MENTION = re.compile(r"(?<![a-z0-9._-])@([a-z0-9._-]*[a-z0-9])(@[a-z0-9.-]*[a-z0-9])?")


@app.tool(writes=True, group="messages")
def post(ctx: Context, channel_id: Id, text: MessageText) -> Message:
    """Post in a channel or a direct conversation. You need not join a public channel to post there.

    To mention someone, write @ and the first part of their address, like @ann.lee.
    @channel mentions all members.
    """
    return _write(ctx, live_channel(ctx, channel_id), text, None)


@app.tool(writes=True, group="messages")
def send_direct(
    ctx: Context, to: Annotated[list[Email], Field(max_length=MAX_GROUP)], text: MessageText
) -> Message:
    """Send a direct message to a colleague. Several of them get it in one group conversation."""
    group = colleagues(ctx, [ctx.user, *to])
    if len(group) < 2:
        raise ToolError("Give at least one address other than your own.")
    channel = ctx.db.first(channels.where("people = ?", group))
    if channel is None:
        with ctx.side_effect():
            channel = ctx.db.insert(channels, kind="direct", topic="", people=group, created_at=ctx.now)
            for person in group:
                enrol(ctx.at(ctx.now - timedelta(seconds=1)), channel, person)
    return _write(ctx, channel, text, None)


@app.tool(writes=True, group="messages")
def reply(ctx: Context, message_id: Id, text: MessageText) -> Message:
    """Reply in the thread that a message starts or is in. Mentions are written as for chat_post."""
    message = visible_message(ctx, message_id)
    return _write(ctx, live_channel(ctx, message["channel_id"]), text, message["thread_id"] or message_id)


@app.tool(writes=True, group="messages")
def edit_message(ctx: Context, message_id: Id, text: MessageText) -> Message:
    """Replace the text of a message of your own. It is marked as edited."""
    channel = live_channel(ctx, _own(ctx, message_id)["channel_id"])
    return shown(ctx, ctx.db.update(messages, message_id, **_content(ctx, channel, text), edited_at=ctx.now))


@app.tool(writes=True, group="messages")
def delete_message(ctx: Context, message_id: Id) -> str:
    """Delete a message of your own for good. Replies to it stay, and others may have read it already."""
    ctx.db.update(messages, _own(ctx, message_id)["id"], is_deleted=True)
    return "Deleted the message."


@app.tool(writes=True, group="messages")
def react(ctx: Context, message_id: Id, emoji: Emoji, remove: bool = False) -> Message:
    """Put a reaction on a message.

    Args:
        remove: Take your reaction back instead.
    """
    message = live_message(ctx, message_id)
    mine = ctx.db.first(
        reactions.where("message_id = ? AND person = ? AND emoji = ?", message_id, ctx.user, emoji)
    )
    if mine and remove:
        ctx.db.delete(reactions, mine["id"])
    elif not mine and not remove:
        ctx.db.insert(reactions, message_id=message_id, person=ctx.user, emoji=emoji)
    return shown(ctx, message)


@app.tool(writes=True, group="messages")
def pin(ctx: Context, message_id: Id, pinned: bool = True) -> Message:
    """Pin a message for everyone in a channel that you are in, or unpin it. chat_search lists the pins."""
    own_membership(ctx, live_channel(ctx, live_message(ctx, message_id)["channel_id"]))
    return shown(ctx, ctx.db.update(messages, message_id, is_pinned=pinned))


def _write(ctx: Context, channel: Row, text: str, thread_id: int | None) -> Message:
    message = ctx.db.insert(
        messages,
        channel_id=channel["id"],
        channel=channel["name"],
        to=[person for person in channel["people"] if person != ctx.user],
        thread_id=thread_id,
        author=ctx.user,
        author_name=people.by_email(ctx, ctx.user).name,
        **_content(ctx, channel, text),
        time=ctx.now,
    )
    return shown(ctx, message)


def _content(ctx: Context, channel: Row, text: str) -> Row:
    """The text, and those whom it mentions and who can see it."""
    if not text.strip():
        raise ToolError("`text` cannot be empty.")
    domain = f"@{people.company_domain(ctx)}"
    named = {local + (host or domain) for local, host in _MENTION.findall(text.lower())}
    if not named:
        return {"text": text.strip(), "mentions": []}
    inside = {member["person"] for member in ctx.db.all(members.where("channel_id = ?", channel["id"]))}
    if f"channel{domain}" in named:
        named |= inside
    if channel["kind"] != "public":
        named &= inside
    mentions = [person.email for person in people.employees(ctx) if person.email in named - {ctx.user}]
    return {"text": text.strip(), "mentions": mentions}


def _own(ctx: Context, message_id: int) -> Row:
    message = live_message(ctx, message_id)
    if message["author"] != ctx.user:
        raise ToolError(f"Only its author, {message['author']}, may edit or delete this message.")
    return message
