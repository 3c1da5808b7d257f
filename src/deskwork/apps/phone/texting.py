"""Tools for texts and their pictures."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Annotated

from pydantic import Field

from deskwork.apps import files, mail
from deskwork.apps.files.opening import picture_from
from deskwork.apps.phone.grouping import own_group, own_groups
from deskwork.apps.phone.network import transmit
from deskwork.apps.phone.numbers import (
    has_blocked,
    is_service,
    own_number,
    saved_names,
    sender,
    with_names,
)
from deskwork.apps.phone.tables import app, groups, texts
from deskwork.apps.phone.views import Conversation, Direction, Message
from deskwork.world import Context, Day, Id, Line, Page, PageNumber, PageSize, Query, Result, Row, ToolError

MAX_PICTURE_BYTES = 5 * 2**20
PREVIEW_CHARACTERS = 80

Ids = Annotated[Sequence[Id], Field(min_length=1, max_length=500)]


@app.tool(group="texts")
def list_conversations(ctx: Context, page: PageNumber = 1, page_size: PageSize = 20) -> Page[Conversation]:
    """List your conversations, latest first. Each is with one `number`, or has a `group_id`.

    Here and everywhere, a number's `name` is the one in your address book, if any.
    """
    mine = {group["id"]: group for group in ctx.db.all(own_groups(ctx))}
    latest: dict[int | str, Row] = {
        key: {"last_time": group["created_at"], "last_text": "", "unread": 0} for key, group in mine.items()
    }
    for text in ctx.db.all(texts.where("owner = ?", ctx.user).order_by("time")):
        entry = latest.setdefault(text["group_id"] or text["number"], {"unread": 0})
        entry["unread"] += not text["is_read"]
        entry |= {"last_time": text["time"], "last_text": text["body"][:PREVIEW_CHARACTERS]}
    names = saved_names(ctx)
    found = [
        Conversation(number=key, group_id=None, name=names.get(key), **entry)
        if isinstance(key, str)
        else Conversation(number=None, group_id=key, name=ctx.db.get(groups, key)["name"], **entry)
        for key, entry in latest.items()
    ]
    return Page.cut_from(sorted(found, key=lambda item: item.last_time, reverse=True), page, page_size)


@app.tool(group="texts")
def read_conversation(
    ctx: Context,
    number: Line | None = None,
    group_id: Id | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Message]:
    """Read your texts with one number, or in one group chat, newest first. It marks nothing as read."""
    _require_one(number, group_id)
    found = texts.where("owner = ? AND group_id IS ?", ctx.user, group_id)
    if number is not None:
        found = found.where("number = ?", sender(ctx, number))
    elif not ctx.db.first(found):
        own_group(ctx, group_id)
    return _newest(ctx, found, page, page_size)


@app.tool(group="texts")
def search_texts(
    ctx: Context,
    query: Line | None = None,
    number: Line | None = None,
    direction: Direction | None = None,
    unread: bool | None = None,
    has_pictures: bool | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Message]:
    """Search all your texts, newest first. `since` and `until` are both included.

    Args:
        query: Words that must all occur in the text.
        number: Texts to and from this number, and those that it wrote in group chats.
    """
    found = (
        texts.where("owner = ?", ctx.user)
        .matching(query)
        .where_given("number = ?", sender(ctx, number) if number else None)
        .where_given("direction = ?", direction)
        .where_given("is_read != ?", unread)
        .where_given("(attachments != '[]') = ?", has_pictures)
        .within_days("time", since, until, ctx.language.zone)
    )
    return _newest(ctx, found, page, page_size)


@app.tool(writes=True, group="texts")
def send_text(
    ctx: Context,
    body: Annotated[str, Field(max_length=5000)],
    number: Line | None = None,
    group_id: Id | None = None,
    pictures: Annotated[Sequence[Line], Field(max_length=10)] = (),
) -> Message:
    """Text one phone number, or a group chat. It cannot be called back.

    Args:
        number: In any usual spelling, with or without the country's code.
        pictures: Paths of pictures in the workspace.
    """
    _require_one(number, group_id)
    if not body.strip() and not pictures:
        raise ToolError("A text needs a body or a picture.")
    to = own_group(ctx, group_id)["id"] if number is None else _recipient(ctx, number)
    sent = transmit(ctx, own_number(ctx), to, body, _pictures(ctx, pictures))[ctx.user]
    return Message(**sent, name=saved_names(ctx).get(sent["number"]))


@app.tool(writes=True, group="texts")
def mark_texts(ctx: Context, text_ids: Ids, read: bool = True) -> str:
    """Mark texts as read or unread."""
    for text_id in text_ids:
        ctx.db.update(texts, _own_text(ctx, text_id)["id"], is_read=read)
    return f"Marked {len(set(text_ids))} as {'read' if read else 'unread'}."


@app.tool(writes=True, group="texts")
def delete_texts(ctx: Context, text_ids: Ids) -> str:
    """Delete texts from your phone for good. Other people keep their copies."""
    for text_id in dict.fromkeys(text_ids):
        ctx.db.delete(texts, _own_text(ctx, text_id)["id"])
    return f"Deleted {len(set(text_ids))}."


@app.tool(slow=True, group="texts")
def view_picture(ctx: Context, text_id: Id, name: Line) -> Result:
    """Look at a picture that is attached to a text."""
    return files.view(ctx, name, _attachment(ctx, text_id, name), 0)


@app.tool(writes=True, slow=True, group="texts")
def save_picture(ctx: Context, text_id: Id, name: Line, path: Line) -> str:
    """Save a text's picture as a new file in the workspace."""
    return files.save_copy(ctx, path, _attachment(ctx, text_id, name))


def _require_one(number: str | None, group_id: int | None) -> None:
    if (number is None) == (group_id is None):
        raise ToolError("Give either `number` or `group_id`.")


def _newest(ctx: Context, found: Query, page: int, page_size: int) -> Page[Message]:
    return with_names(ctx, ctx.db.page(Message, found.order_by("time DESC, rowid DESC"), page, page_size))


def _recipient(ctx: Context, text: str) -> str:
    number = sender(ctx, text)
    if is_service(number):
        raise ToolError(f"{number} sends from no number, and takes no replies.")
    if number == own_number(ctx):
        raise ToolError("That is your own number. Give the other person's.")
    if has_blocked(ctx, ctx.user, number):
        raise ToolError("You have blocked this number. To text it, use phone_unblock_number first.")
    return number


def _pictures(ctx: Context, paths: Sequence[str]) -> dict[str, bytes]:
    pictures = {PurePosixPath(path).name: ctx.computer.workspace.read(path) for path in paths}
    if len(pictures) < len(paths):
        raise ToolError("Two pictures have the same name. Rename one, or leave it out.")
    if sum(map(len, pictures.values())) > MAX_PICTURE_BYTES:
        raise ToolError(f"A text's pictures may come to {MAX_PICTURE_BYTES // 2**20} MB at most.")
    for name, data in pictures.items():
        picture_from(name, data)
    return pictures


def _own_text(ctx: Context, text_id: int) -> Row:
    return ctx.db.get(texts, text_id, owner=ctx.user, find_with="phone_search_texts")


def _attachment(ctx: Context, text_id: int, name: str) -> bytes:
    digests = {item["name"]: item["digest"] for item in _own_text(ctx, text_id)["attachments"]}
    if name not in digests:
        raise ToolError(f"This text has no picture {name!r}. It has: {', '.join(digests) or 'none'}.")
    return bytes(ctx.db.get(mail.contents, digests[name])["data"])
