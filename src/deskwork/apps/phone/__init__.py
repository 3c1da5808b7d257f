"""A mobile phone: texts and group chats, calls and voicemail, blocking, alarms and do-not-disturb."""

from deskwork.apps.phone import history as history
from deskwork.apps.phone import texting as texting
from deskwork.apps.phone.calling import block_number, set_do_not_disturb
from deskwork.apps.phone.network import (
    plant_call,
    plant_group,
    plant_text,
    plant_voicemail,
    reply_to_text,
    texted,
)
from deskwork.apps.phone.numbers import block_key, number_of
from deskwork.apps.phone.tables import alarms, app, blocks, calls, groups, quiet_modes, texts, voicemails
from deskwork.apps.phone.waking import WEEK, create_alarm, delete_alarm, list_alarms, update_alarm

__all__ = [
    "WEEK", "alarms", "app", "block_key", "block_number", "blocks", "calls", "create_alarm", "delete_alarm",
    "groups", "list_alarms", "number_of", "plant_call", "plant_group", "plant_text", "plant_voicemail",
    "quiet_modes", "reply_to_text", "set_do_not_disturb", "texted", "texts", "update_alarm", "voicemails",
]  # fmt: skip
