"""How a message gets from one mailbox into others."""

import hashlib
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from deskwork.apps import people
from deskwork.apps.mail.tables import auto_replies, contents, messages
from deskwork.world import Context, Row, ToolError

MAX_RECIPIENTS = 200
MAX_ATTACHED_BYTES = 10 * 2**20
AUTOMATIC = "Auto: "
"""How the subject of an automatic reply starts."""


@dataclass(frozen=True)
class Letter:
    to: Sequence[str]
    subject: str
    body: str
    cc: Sequence[str] = ()
    bcc: Sequence[str] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)
    thread_id: int | None = None


def own_mail(ctx: Context, mail_id: int) -> Row:
    return ctx.db.get(messages, mail_id, owner=ctx.user, find_with="mail_search")


def attached_files(ctx: Context, mail: Row) -> dict[str, bytes]:
    return {item["name"]: ctx.db.get(contents, item["digest"])["data"] for item in mail["attachments"]}


def recipients(mail: Row) -> list[str]:
    return list(dict.fromkeys([*mail["to"], *mail["cc"], *mail["bcc"]]))


def post(ctx: Context, letter: Letter) -> Row:
    """Send a letter from `ctx.user`, and return the sender's copy."""
    return deliver(ctx, ctx.db.insert(messages, **columns(ctx, letter), folder="sent", is_draft=False))


def columns(ctx: Context, letter: Letter) -> Row:
    """The sender's copy of a letter, sent or not."""
    if sum(map(len, letter.files.values())) > MAX_ATTACHED_BYTES:
        raise ToolError(f"Attachments may come to {MAX_ATTACHED_BYTES // 2**20} MB at most.")
    opening = f"{ctx.user} {letter.to} {letter.subject} {ctx.now.isoformat()}"
    return {
        "owner": ctx.user,
        "thread_id": letter.thread_id or zlib.crc32(opening.encode()),
        "sender": ctx.user,
        "sender_name": people.by_email(ctx, ctx.user).name,
        "to": list(dict.fromkeys(letter.to)),
        "cc": list(dict.fromkeys(letter.cc)),
        "bcc": list(dict.fromkeys(letter.bcc)),
        "subject": letter.subject,
        "body": letter.body,
        "attachments": [attachment_of(ctx, name, data) for name, data in letter.files.items()],
        "time": ctx.now,
        "is_read": True,
    }


def deliver(ctx: Context, sent: Row) -> Row:
    addresses = recipients(sent)
    if not 0 < len(addresses) <= MAX_RECIPIENTS:
        raise ToolError(f"A mail needs from 1 to {MAX_RECIPIENTS} recipients.")
    with ctx.side_effect():
        for address in addresses:
            # Mail to an unknown address elsewhere just leaves. The company's own server knows better.
            inside = address.endswith(f"@{people.company_domain(ctx)}")
            if people.by_email(ctx, address) if inside else people.find(ctx, address):
                _receive(ctx, address, sent)
                _answer_automatically(ctx, address, sent)
    return sent


def notify(ctx: Context, to: str, subject: str, body: str, *, app: str) -> None:
    """A notice from an app, such as a receipt. It is the app's doing, whoever caused it."""
    if people.find(ctx, to):
        notice = columns(ctx.as_user(to), Letter([to], subject, body))
        sender = f"{app}@notices.{people.company_domain(ctx)}"
        with ctx.side_effect():
            _receive(ctx, to, notice | {"sender": sender, "sender_name": app.capitalize()})


def _receive(ctx: Context, owner: str, sent: Row) -> None:
    copy = {column: value for column, value in sent.items() if column != "id"}
    arrived = {"owner": owner, "folder": "inbox", "bcc": [], "is_draft": False}
    ctx.db.insert(messages, **copy | arrived | {"is_read": False, "is_starred": False})


def _answer_automatically(ctx: Context, address: str, sent: Row) -> None:
    away = ctx.db.first(
        auto_replies.where("owner = ? AND ? BETWEEN first_day AND last_day", address, ctx.today)
    )
    if away and address != ctx.user:
        letter = Letter([ctx.user], AUTOMATIC + sent["subject"], away["message"], thread_id=sent["thread_id"])
        _receive(ctx, ctx.user, columns(ctx.as_user(address), letter))


def content_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def attachment_of(ctx: Context, name: str, data: bytes) -> Row:
    """Keep a file's bytes, and give what a message holds of it."""
    digest = content_digest(data)
    if not ctx.db.value("SELECT 1 FROM mail_contents WHERE digest = ?", digest):
        with ctx.side_effect():
            ctx.db.insert(contents, digest=digest, data=data)
    return {"name": name, "size": len(data), "digest": digest}
