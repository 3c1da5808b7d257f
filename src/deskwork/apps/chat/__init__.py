"""The staff's chat: channels, direct conversations, threads, reactions and statuses."""

from deskwork.apps.chat import history as history
from deskwork.apps.chat.access import membership
from deskwork.apps.chat.gathering import add_members, create_channel, remove_member, update_channel
from deskwork.apps.chat.history import standing_channel
from deskwork.apps.chat.presence import set_status
from deskwork.apps.chat.reading import mark_read, mark_unread
from deskwork.apps.chat.tables import app, channels, members, messages, reactions, statuses
from deskwork.apps.chat.writing import delete_message, edit_message, pin, post, react, reply, send_direct

__all__ = [
    "add_members", "app", "channels", "create_channel", "delete_message", "edit_message", "mark_read",
    "mark_unread", "members", "membership", "messages", "pin", "post", "react", "reactions", "remove_member",
    "reply", "send_direct", "set_status", "standing_channel", "statuses", "update_channel",
]  # fmt: skip
