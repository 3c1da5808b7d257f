"""Support tickets from the store's customers: replies, notes, SLAs, escalation and ratings."""

from deskwork.apps.helpdesk import history as history
from deskwork.apps.helpdesk.answering import add_note, create_canned_reply, reply
from deskwork.apps.helpdesk.desk import customer_writes, receive_ticket
from deskwork.apps.helpdesk.reports import get_performance
from deskwork.apps.helpdesk.tables import (
    app,
    canned_replies,
    escalations,
    messages,
    queues,
    ratings,
    sla_policies,
    tickets,
)
from deskwork.apps.helpdesk.triage import assign_ticket, escalate_ticket, merge_tickets, update_ticket

__all__ = [
    "add_note", "app", "assign_ticket", "canned_replies", "create_canned_reply",
    "customer_writes", "escalate_ticket", "escalations", "get_performance", "merge_tickets", "messages",
    "queues", "ratings", "receive_ticket", "reply", "sla_policies", "tickets", "update_ticket",
]  # fmt: skip
