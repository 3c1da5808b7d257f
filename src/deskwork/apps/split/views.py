from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

from deskwork.world import Amount, Email, Money

GroupKind = Literal["home", "trip", "other"]
Split = Literal["equally", "amounts", "shares", "percent"]
Method = Literal["pay", "cash"]
Category = Literal[
    "groceries", "dining", "rent", "utilities", "household", "transport", "lodging", "fun", "other"
]
Action = Literal[
    "created_group", "changed_group", "added_member", "removed_member", "added_expense", "changed_expense",
    "deleted_expense", "restored_expense", "commented", "recorded_settlement", "deleted_settlement",
]  # fmt: skip


class Sharer(BaseModel, extra="forbid"):
    person: Email
    value: Amount | None = None


class PersonBalance(BaseModel):
    person: str
    name: str
    balance: Money


class Debt(BaseModel):
    payer: str
    payee: str
    amount: Money


class GroupSummary(BaseModel):
    id: int
    name: str
    kind: GroupKind
    members: list[str]
    your_balance: Money


class Group(BaseModel):
    id: int
    name: str
    kind: GroupKind
    total_spent: Money
    members: list[PersonBalance]
    payments_to_settle: list[Debt]


class GroupBalance(BaseModel):
    group_id: int | None
    group: str | None
    balance: Money


class Standing(PersonBalance):
    by_group: list[GroupBalance]


class Balances(BaseModel):
    total: Money
    currency: str
    people: list[Standing]


class Part(BaseModel):
    person: str
    amount: Money


class Comment(BaseModel):
    time: datetime
    author: str
    text: str


class ExpenseSummary(BaseModel):
    id: int
    group_id: int | None
    day: date
    description: str
    category: Category
    amount: Money
    paid_by: str
    your_part: Money
    receipt: str | None


class Expense(ExpenseSummary):
    split: Split
    parts: list[Part]
    added_by: str
    is_deleted: bool
    comments: list[Comment]


class Settlement(BaseModel):
    id: int
    time: datetime
    group_id: int | None
    payer: str
    payee: str
    amount: Money
    method: Method


class Activity(BaseModel):
    time: datetime
    group_id: int | None
    actor: str
    action: Action
    subject: str
    expense_id: int | None
    amount: Money | None
