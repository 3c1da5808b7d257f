"""A personal wallet: payments and requests between people."""

from deskwork.apps.pay import history as history
from deskwork.apps.pay.funding import set_balance, top_up, withdraw
from deskwork.apps.pay.ledger import balance_of, record_payment
from deskwork.apps.pay.paying import refund, send
from deskwork.apps.pay.requesting import (
    accept_request,
    cancel_request,
    create_request,
    decline_request,
    remind,
)
from deskwork.apps.pay.tables import app, card_transfers, payments, reminders, requests, wallets

__all__ = [
    "accept_request", "app", "balance_of", "cancel_request", "card_transfers", "create_request",
    "decline_request", "payments", "record_payment", "refund", "remind", "reminders", "requests", "send",
    "set_balance", "top_up", "wallets", "withdraw",
]  # fmt: skip
