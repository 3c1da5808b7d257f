"""A personal wallet: payments and requests between people, and cards."""

from deskwork.apps.pay import history as history
from deskwork.apps.pay.funding import add_card, list_cards, remove_card, set_balance, top_up, withdraw
from deskwork.apps.pay.ledger import balance_of
from deskwork.apps.pay.paying import refund, send
from deskwork.apps.pay.requesting import (
    accept_request,
    cancel_request,
    create_request,
    decline_request,
    remind,
)
from deskwork.apps.pay.tables import app, card_transfers, cards, payments, reminders, requests, wallets

__all__ = [
    "accept_request", "add_card", "app", "balance_of", "cancel_request", "card_transfers", "cards",
    "create_request", "decline_request", "list_cards", "payments", "refund", "remind", "reminders",
    "remove_card", "requests", "send", "set_balance", "top_up", "wallets", "withdraw",
]  # fmt: skip
