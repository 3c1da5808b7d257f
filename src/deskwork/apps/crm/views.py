from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

from deskwork.world import Money

Industry = Literal["hotel", "clinic", "office", "retail", "restaurant", "other"]
Source = Literal["website", "trade_fair", "referral", "phone", "other"]
LeadStatus = Literal["new", "contacted", "qualified", "disqualified", "converted"]
Stage = Literal["prospecting", "qualification", "proposal", "negotiation", "won", "lost"]
ActivityKind = Literal["call", "meeting", "email", "note", "follow_up"]


class Account(BaseModel):
    id: int
    name: str
    industry: Industry
    city: str
    website: str
    tax_number: str
    owner: str
    on_hold: bool
    created_at: datetime


class Contact(BaseModel):
    id: int
    name: str
    account_id: int
    account: str
    title: str
    email: str
    phone: str
    gets_invoices: bool
    has_left: bool
    created_at: datetime


class WholeAccount(Account):
    owner_name: str
    payment_days: int
    contacts: list[Contact]
    open_deals: int
    won_amount: Money
    unpaid_amount: Money
    overdue_amount: Money
    last_activity_on: date | None


class Lead(BaseModel):
    id: int
    name: str
    company: str
    email: str
    phone: str
    industry: Industry
    city: str
    source: Source
    notes: str
    owner: str | None
    status: LeadStatus
    account_id: int | None
    contact_id: int | None
    created_at: datetime


class Deal(BaseModel):
    id: int
    name: str
    account_id: int
    account: str
    owner: str
    stage: Stage
    stage_since: datetime
    amount: Money
    probability: int
    close_date: date
    lost_reason: str | None


class StageChange(BaseModel):
    stage: Stage
    changed_by: str
    time: datetime


class WholeDeal(Deal):
    contact: Contact | None
    created_at: datetime
    last_activity_on: date | None
    stages: list[StageChange]


class PipelineRow(BaseModel):
    group: str
    deals: int
    amount: Money
    weighted_amount: Money


class Activity(BaseModel):
    id: int
    kind: ActivityKind
    day: date
    is_done: bool
    text: str
    owner: str
    account_id: int | None
    account: str | None
    deal_id: int | None
    contact_id: int | None
    lead_id: int | None


class Invoice(BaseModel):
    id: int
    number: str
    account_id: int
    account: str
    deal_id: int | None
    description: str
    amount: Money
    paid: Money
    issued_on: date
    due_on: date
    status: Literal["open", "paid", "void"]
    void_reason: str | None


class Payment(BaseModel):
    id: int
    invoice_id: int
    invoice: str
    account_id: int
    account: str
    amount: Money
    paid_on: date
    reference: str
    recorded_by: str
