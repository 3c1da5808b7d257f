"""Tools for channels and who is in them."""

import re
from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps import people
from deskwork.apps.chat.access import (
    JOINED,
    colleagues,
    live_channel,
    membership,
    own_membership,
    require_staff,
    visible_channel,
    visible_channels,
)
from deskwork.apps.chat.tables import app, channels, members, messages
from deskwork.apps.chat.views import Channel, Kind
from deskwork.language.folding import fold
from deskwork.world import Context, Email, Id, Line, Page, PageNumber, PageSize, Row, ToolError, given

Colleagues = Annotated[list[Email], Field(max_length=500)]

_LAST_MESSAGE = (
    "SELECT time FROM chat_messages WHERE channel_id = {} AND NOT is_deleted ORDER BY time DESC LIMIT 1"
)


@app.tool()
def list_channels(
    ctx: Context,
    query: Line | None = None,
    kind: Kind | None = None,
    member: Email | None = None,
    archived: bool = False,
    page: PageNumber = 1,
    page_size: PageSize = 30,
) -> Page[Channel]:
    """List all public channels, and your private ones and direct conversations, latest message first.

    A direct conversation has `people` and no name. chat_list_people gives a channel's members.

    Args:
        query: Part of a channel's name or topic.
        member: Only those that this person is in, who may be you.
        archived: List the archived ones instead.
    """
    found = (
        visible_channels(ctx)
        .where("is_archived = ?", archived)
        .where_given("kind = ?", kind)
        .where_given(f"id IN ({JOINED})", member)
        .order_by(f"({_LAST_MESSAGE.format('chat_channels.id')}) DESC")
    )
    part = fold(_slug(query or ""))
    rows = [row for row in ctx.db.all(found) if part in fold(_slug(f"{row['name'] or ''} {row['topic']}"))]
    return Page.cut_from(rows, page, page_size, lambda row: _shown(ctx, row))


@app.tool(writes=True, group="channels")
def create_channel(
    ctx: Context,
    name: Line,
    kind: Literal["public", "private"] = "public",
    topic: Line = "",
    members: Colleagues | None = None,
) -> Channel:
    """Create a channel that you own and are in. Only its members can see a private one.

    Args:
        name: It is put in small letters, with hyphens for spaces.
    """
    require_staff(ctx)
    details = {"kind": kind, "name": _free_name(ctx, name, None), "topic": topic, "owner": ctx.user}
    channel = ctx.db.insert(channels, **details, people=[], created_at=ctx.now)
    with ctx.side_effect():
        enrol(ctx, channel, ctx.user)
    return add_members(ctx, channel["id"], members or [ctx.user])


@app.tool(writes=True, group="channels")
def update_channel(
    ctx: Context,
    channel_id: Id,
    topic: Line | None = None,
    name: Line | None = None,
    owner: Email | None = None,
    is_archived: bool | None = None,
) -> Channel:
    """Set the topic of a channel that you are in. Its owner may rename, hand over, archive or restore it.

    Args:
        owner: The member who takes it over.
        is_archived: An archived channel can be read and searched, and nothing more.
    """
    channel = _named(
        live_channel(ctx, channel_id) if is_archived is None else visible_channel(ctx, channel_id)
    )
    own_membership(ctx, channel)
    name = name if name is None else _free_name(ctx, name, channel_id)
    reserved = given(name=name, owner=owner, is_archived=is_archived)
    if reserved and channel["owner"] != ctx.user:
        raise ToolError(f"Only the channel's owner, {channel['owner']}, may change more than its topic.")
    if owner and not membership(ctx, channel_id, owner):
        raise ToolError(f"{owner} is not in this channel. Add them first with chat_add_members.")
    with ctx.side_effect():
        for table in (members, messages) if name else ():
            ctx.db.all(f"UPDATE {table.name} SET channel = ? WHERE channel_id = ?", name, channel_id)
    return _shown(ctx, ctx.db.update(channels, channel_id, **given(topic=topic), **reserved))


@app.tool(writes=True, group="channels")
def add_members(ctx: Context, channel_id: Id, members: Annotated[Colleagues, Field(min_length=1)]) -> Channel:
    """Add colleagues to any public channel, or to a private one of yours. Give your own address to join.

    They can read all its past messages. Those who are in it already are passed over.
    """
    channel = _named(live_channel(ctx, channel_id))
    for person in colleagues(ctx, members):
        if not membership(ctx, channel_id, person):
            enrol(ctx, channel, person)
    return _shown(ctx, channel)


@app.tool(writes=True, group="channels")
def remove_member(ctx: Context, channel_id: Id, member: Email) -> str:
    """Remove someone from a channel, as its owner or as one of HR. Give your own address to leave."""
    channel = _named(visible_channel(ctx, channel_id))
    if ctx.user not in (member, channel["owner"]) and people.by_email(ctx, ctx.user).department != "hr":
        raise ToolError(f"Only the channel's owner, {channel['owner']}, and HR may remove other people.")
    if member == channel["owner"]:
        raise ToolError(
            "The owner cannot go. They must first hand the channel over with chat_update_channel."
        )
    found = membership(ctx, channel_id, member)
    if found is None:
        raise ToolError(f"{member} is not in #{channel['name']}. See chat_list_people.")
    ctx.db.delete(members, found["id"])
    return f"{member} is no longer in #{channel['name']}."


def enrol(ctx: Context, channel: Row, person: str) -> None:
    where = {"channel_id": channel["id"], "channel": channel["name"]}
    ctx.db.insert(members, **where, person=person, added_by=ctx.user, read_until=ctx.now)


def _shown(ctx: Context, channel: Row) -> Channel:
    key, mine = channel["id"], membership(ctx, channel["id"], ctx.user)
    unread = """
        SELECT count(*) FROM chat_messages
        WHERE channel_id = ? AND time > ? AND author != ? AND NOT is_deleted
    """
    return Channel(
        **channel,
        is_member=mine is not None,
        member_count=ctx.db.value("SELECT count(*) FROM chat_members WHERE channel_id = ?", key),
        unread=ctx.db.value(unread, key, mine["read_until"], ctx.user) if mine else 0,
        last_message_at=ctx.db.value(_LAST_MESSAGE.format("?"), key),
    )


def _named(channel: Row) -> Row:
    if channel["kind"] == "direct":
        raise ToolError("A direct conversation cannot be changed. Start another with chat_send_direct.")
    return channel


def _slug(text: str) -> str:
    return "-".join(text.lower().strip().removeprefix("#").split())


def _free_name(ctx: Context, text: str, channel_id: int | None) -> str:
    name = _slug(text)
    if not re.fullmatch(r"\w[\w-]{0,79}", name):
        raise ToolError("A channel's name is up to 80 letters, digits, hyphens and underscores.")
    if ctx.db.first(channels.where("name = ? AND id IS NOT ?", name, channel_id)):
        raise ToolError(
            f"There is a channel #{name} already, perhaps a private or archived one. Choose another name."
        )
    return name
