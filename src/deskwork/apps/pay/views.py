from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from deskwork.world import Money

RequestStatus = Literal["pending", "paid", "declined", "cancelled"]
TransferKind = Literal["top_up", "withdrawal"]


class Balance(BaseModel):
    balance: Money
    currency: str


class Payment(BaseModel):
    id: int
    time: datetime
    payer: str
    payer_name: str
    payee: str
    payee_name: str
    amount: Money
    note: str
    request_id: int | None
    refund_of: int | None
    refunded: Money


class Request(BaseModel):
    id: int
    time: datetime
    requester: str
    requester_name: str
    payer: str
    payer_name: str
    amount: Money
    note: str
    status: RequestStatus
    decline_reason: str | None
    closed_at: datetime | None
    reminded_at: datetime | None


class CardTransfer(BaseModel):
    id: int
    time: datetime
    kind: TransferKind
    card_id: int
    last_four: str
    amount: Money
