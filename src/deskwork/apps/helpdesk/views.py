from datetime import datetime
from typing import Literal

from pydantic import BaseModel

Priority = Literal["low", "normal", "high", "urgent"]
Status = Literal["open", "pending", "solved", "closed"]
QueueKey = Literal["orders", "delivery", "returns", "products", "billing"]


class Queue(BaseModel):
    key: str
    name: str
    description: str
    unsolved: int


class SlaPolicy(BaseModel):
    priority: Priority
    first_response_hours: int
    resolution_hours: int


class Ticket(BaseModel):
    id: int
    subject: str
    customer: str
    order_id: int | None
    queue: QueueKey
    priority: Priority
    status: Status
    assignee: str | None
    tags: list[str]
    created_at: datetime
    first_response_at: datetime | None
    solved_at: datetime | None


class Message(BaseModel):
    id: int
    ticket_id: int
    time: datetime
    kind: Literal["customer", "reply", "note"]
    author: str
    body: str


class Escalation(BaseModel):
    time: datetime
    escalated_by: str
    escalated_to: str
    reason: str


class Rating(BaseModel):
    ticket_id: int
    time: datetime
    assignee: str | None
    score: int
    comment: str


class WholeTicket(Ticket):
    customer_name: str
    channel: str
    description: str
    first_response_due: datetime
    resolution_due: datetime
    breached: list[Literal["first_response", "resolution"]]
    merged_into: int | None
    merged_tickets: list[int]
    messages: list[Message]
    escalations: list[Escalation]
    rating: Rating | None


class CannedReply(BaseModel):
    id: int
    title: str
    body: str


class Performance(BaseModel):
    group: str
    tickets: int
    solved: int
    first_response_breaches: int
    resolution_breaches: int
    mean_first_response_hours: float | None
    mean_resolution_hours: float | None
    ratings: int
    mean_score: float | None
