"""E-mail: threads, attachments, drafts, folders and search."""

from deskwork.apps.mail import reading as reading
from deskwork.apps.mail.delivery import (
    AUTOMATIC,
    Letter,
    attachment_of,
    content_digest,
    notify,
    post,
    recipients,
)
from deskwork.apps.mail.filing import create_folder
from deskwork.apps.mail.history import mark_old_as_read
from deskwork.apps.mail.tables import app, auto_replies, contents, folders, messages
from deskwork.apps.mail.writing import FORWARDED, reply, set_auto_reply

__all__ = [
    "AUTOMATIC", "FORWARDED", "Letter", "app", "attachment_of", "auto_replies", "content_digest", "contents",
    "create_folder", "folders", "mark_old_as_read", "messages", "notify", "post", "recipients", "reply",
    "set_auto_reply",
]  # fmt: skip
