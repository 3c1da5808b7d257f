"""The railway: timetables, live running, seats and tickets."""

from deskwork.apps.rail import history as history
from deskwork.apps.rail.altering import cancel_ticket, change_seat, change_ticket, claim_compensation
from deskwork.apps.rail.booking import book, issue_ticket
from deskwork.apps.rail.fares import price_of, refund_due
from deskwork.apps.rail.planning import search_connections, search_trains
from deskwork.apps.rail.running import cancel_train, delay_train, leave_seats
from deskwork.apps.rail.seating import free_seats, seats_of
from deskwork.apps.rail.tables import app, runs, stations, tickets, trains
from deskwork.apps.rail.timetable import Leg, direct_legs, find_leg

__all__ = [
    "Leg", "app", "book", "cancel_ticket", "cancel_train", "change_seat", "change_ticket",
    "claim_compensation", "delay_train", "direct_legs", "find_leg", "free_seats", "issue_ticket",
    "leave_seats", "price_of", "refund_due", "runs", "search_connections", "search_trains", "seats_of",
    "stations", "tickets", "trains",
]  # fmt: skip
