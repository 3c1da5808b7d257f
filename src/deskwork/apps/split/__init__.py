"""Shared expenses: who paid for whom, and who owes what."""

from deskwork.apps.split import history as history
from deskwork.apps.split.arithmetic import divide, fewest_payments
from deskwork.apps.split.attaching import record_receipt
from deskwork.apps.split.grouping import get_group, home_group, record_group
from deskwork.apps.split.settling import get_balances, record_settlement
from deskwork.apps.split.spending import add_comment, delete_expense, record_expense
from deskwork.apps.split.tables import activity, app, comments, expenses, groups, reminders, settlements

__all__ = [
    "activity", "add_comment", "app", "comments", "delete_expense", "divide", "expenses", "fewest_payments",
    "get_balances", "get_group", "groups", "home_group", "record_expense", "record_group", "record_receipt",
    "record_settlement", "reminders", "settlements",
]  # fmt: skip
