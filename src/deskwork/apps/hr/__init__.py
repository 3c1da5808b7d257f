"""Personnel records: the org chart, employment, pay, ratings, leave and business trips."""

from deskwork.apps.hr import history as history
from deskwork.apps.hr import records as records
from deskwork.apps.hr.absences import working_days
from deskwork.apps.hr.leave_balances import get_leave_balance
from deskwork.apps.hr.leave_requests import (
    approve_leave,
    cancel_leave,
    decline_leave,
    record_leave,
    request_leave,
)
from deskwork.apps.hr.reviews import record_rating
from deskwork.apps.hr.salaries import change_salary, salary_on
from deskwork.apps.hr.staffing import hire, terminate, transfer, update_employee
from deskwork.apps.hr.tables import app, employees, leave, ratings, salary_changes, trips
from deskwork.apps.hr.travel import approve_trip, cancel_trip, decline_trip, request_trip

__all__ = [
    "app", "approve_leave", "approve_trip", "cancel_leave", "cancel_trip", "change_salary", "decline_leave",
    "decline_trip", "employees", "get_leave_balance", "hire", "leave", "ratings", "record_leave",
    "record_rating", "request_leave", "request_trip", "salary_changes", "salary_on", "terminate", "transfer",
    "trips", "update_employee", "working_days",
]  # fmt: skip
