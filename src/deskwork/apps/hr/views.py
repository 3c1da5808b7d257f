from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

from deskwork.world import Money

Contract = Literal["permanent", "fixed_term"]
LeaveKind = Literal["annual", "sick", "unpaid"]
Status = Literal["pending", "approved", "declined", "cancelled"]


class Department(BaseModel):
    key: str
    name: str
    head: str
    head_name: str
    headcount: int


class Post(BaseModel):
    email: str
    name: str
    title: str
    department: str
    office: str
    manager: str | None


class Employee(Post):
    personnel_number: int
    hired_on: date
    salary: Money
    salary_since: date
    grade: int
    contract: Contract
    fraction: float
    leave_allowance: int
    status: Literal["active", "terminated"]
    leaving_on: date | None
    leaving_reason: str | None


class _Personal(BaseModel):
    employee: str
    name: str


class SalaryChange(_Personal):
    id: int
    effective_on: date
    previous_salary: Money
    salary: Money
    reason: str


class Rating(_Personal):
    year: int
    rating: int
    comment: str


class Away(_Personal):
    first_day: date
    last_day: date


class _Absence(Away):
    id: int
    days: int
    requested_at: datetime
    status: Status
    decided_by: str | None
    reason: str | None


class Leave(_Absence):
    kind: LeaveKind
    note: str


class Trip(_Absence):
    destination: str
    purpose: str


class LeaveBalance(_Personal):
    year: int
    allowance: int
    approved: int
    pending: int
    remaining: int
