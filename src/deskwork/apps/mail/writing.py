"""Tools that write mail."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Annotated

from pydantic import Field

from deskwork.apps.mail.delivery import (
    MAX_RECIPIENTS,
    Letter,
    attached_files,
    columns,
    deliver,
    own_mail,
    post,
)
from deskwork.apps.mail.tables import app, auto_replies, messages
from deskwork.apps.mail.views import AutoReply, Mail, Summary
from deskwork.world import Context, Day, Email, Id, Line, Row, Text, ToolError

Addresses = Annotated[Sequence[Email], Field(max_length=MAX_RECIPIENTS)]
Paths = Annotated[Sequence[Line], Field(max_length=20, description="Paths of workspace files to attach.")]

FORWARDED = "\n\n---------- Forwarded message ----------\n"


@app.tool(writes=True)
def send(
    ctx: Context,
    to: Addresses,
    subject: Line,
    body: Text,
    cc: Addresses = (),
    bcc: Addresses = (),
    attachments: Paths = (),
) -> Summary:
    """Send a new mail in plain text. It cannot be called back."""
    return Summary.model_validate(post(ctx, Letter(to, subject, body, cc, bcc, _files(ctx, attachments))))


@app.tool(writes=True)
def reply(
    ctx: Context,
    mail_id: Id,
    body: Text,
    reply_all: bool = False,
    cc: Addresses = (),
    attachments: Paths = (),
) -> Summary:
    """Reply to a mail, in its thread.

    Args:
        reply_all: Also to everyone else who got it.
        cc: More people to copy.
    """
    original = _sent_mail(ctx, mail_id)
    to = original["to"] if original["sender"] == ctx.user else [original["sender"]]
    others = [*original["to"], *original["cc"]] if reply_all else []
    copied = [*(address for address in others if address not in (ctx.user, *to)), *cc]
    subject = _prefixed("Re: ", original["subject"])
    letter = Letter(to, subject, body, copied, (), _files(ctx, attachments), original["thread_id"])
    return Summary.model_validate(post(ctx, letter))


@app.tool(writes=True)
def forward(ctx: Context, mail_id: Id, to: Addresses, note: Text = "", cc: Addresses = ()) -> Summary:
    """Forward a mail with its attachments.

    Args:
        note: Your own words, above the forwarded text.
    """
    original = _sent_mail(ctx, mail_id)
    heading = (
        f"From: {original['sender_name']} <{original['sender']}>\nDate: {original['time']:%Y-%m-%d %H:%M}"
    )
    body = f"{note}{FORWARDED}{heading}\n\n{original['body']}"
    subject = _prefixed("Fwd: ", original["subject"])
    letter = Letter(to, subject, body, cc, (), attached_files(ctx, original), original["thread_id"])
    return Summary.model_validate(post(ctx, letter))


@app.tool(writes=True)
def create_draft(
    ctx: Context,
    to: Addresses = (),
    subject: Line = "",
    body: Text = "",
    cc: Addresses = (),
    bcc: Addresses = (),
    attachments: Paths = (),
    in_reply_to: Id | None = None,
) -> Mail:
    """Save a mail in drafts without sending it.

    Args:
        in_reply_to: The id of a mail whose thread the draft joins.
    """
    thread_id = None if in_reply_to is None else _sent_mail(ctx, in_reply_to)["thread_id"]
    letter = Letter(to, subject, body, cc, bcc, _files(ctx, attachments), thread_id)
    return Mail.model_validate(
        ctx.db.insert(messages, **columns(ctx, letter), folder="drafts", is_draft=True)
    )


@app.tool(writes=True)
def update_draft(
    ctx: Context,
    mail_id: Id,
    to: Addresses | None = None,
    subject: Line | None = None,
    body: Text | None = None,
    cc: Addresses | None = None,
    bcc: Addresses | None = None,
    attachments: Paths | None = None,
) -> Mail:
    """Change a draft. What you give replaces what was there, and the rest stays."""
    draft = _draft(ctx, mail_id)
    new: Row = {"to": to, "subject": subject, "body": body, "cc": cc, "bcc": bcc}
    kept = {name: draft[name] if value is None else value for name, value in new.items()}
    attached = attached_files(ctx, draft) if attachments is None else _files(ctx, attachments)
    letter = Letter(**kept, files=attached, thread_id=draft["thread_id"])
    return Mail.model_validate(ctx.db.update(messages, mail_id, **columns(ctx, letter)))


@app.tool(writes=True)
def send_draft(ctx: Context, mail_id: Id) -> Summary:
    """Send a draft as it stands."""
    _draft(ctx, mail_id)
    sent = ctx.db.update(messages, mail_id, folder="sent", is_draft=False, time=ctx.now)
    return Summary.model_validate(deliver(ctx, sent))


@app.tool()
def get_auto_reply(ctx: Context) -> AutoReply | None:
    """Get your out-of-office reply, or null if you have none."""
    row = ctx.db.first(auto_replies.where("owner = ?", ctx.user))
    return None if row is None else AutoReply.model_validate(row)


@app.tool(writes=True)
def set_auto_reply(ctx: Context, message: Text, first_day: Day, last_day: Day) -> AutoReply:
    """Answer all mail automatically from one day to another, both included. It replaces an earlier reply."""
    if last_day < max(first_day, ctx.today):
        raise ToolError("`last_day` must not be before `first_day`, or in the past.")
    reply = AutoReply(message=message, first_day=first_day, last_day=last_day)
    if get_auto_reply(ctx):
        ctx.db.update(auto_replies, ctx.user, **vars(reply))
    else:
        ctx.db.insert(auto_replies, owner=ctx.user, **vars(reply))
    return reply


@app.tool(writes=True)
def clear_auto_reply(ctx: Context) -> str:
    """Turn your out-of-office reply off."""
    if not get_auto_reply(ctx):
        raise ToolError("You have no out-of-office reply.")
    ctx.db.delete(auto_replies, ctx.user)
    return "The out-of-office reply is off."


def _files(ctx: Context, paths: Sequence[str]) -> dict[str, bytes]:
    files = {PurePosixPath(path).name: ctx.computer.workspace.read(path) for path in paths}
    if len(files) < len(paths):
        raise ToolError("Two attachments have the same name. Rename one, or leave it out.")
    return files


def _prefixed(prefix: str, subject: str) -> str:
    return prefix + subject.removeprefix(prefix)


def _draft(ctx: Context, mail_id: int) -> Row:
    mail = own_mail(ctx, mail_id)
    if not mail["is_draft"]:
        raise ToolError(f"Mail {mail_id} is not a draft. Find drafts with mail_search in the folder drafts.")
    return mail


def _sent_mail(ctx: Context, mail_id: int) -> Row:
    mail = own_mail(ctx, mail_id)
    if mail["is_draft"]:
        raise ToolError(f"Mail {mail_id} is a draft. Use mail_update_draft or mail_send_draft.")
    return mail
