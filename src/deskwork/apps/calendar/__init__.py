"""The calendar: events and series, invitations, busy times and meeting rooms."""

from deskwork.apps.calendar import history as history
from deskwork.apps.calendar.answering import respond
from deskwork.apps.calendar.availability import WORKING_HOURS, zone_of
from deskwork.apps.calendar.booking import room_intervals
from deskwork.apps.calendar.occurrences import busy_intervals
from deskwork.apps.calendar.organising import add_event, cancel, create, update
from deskwork.apps.calendar.reading import get, search
from deskwork.apps.calendar.recurrence import occurrence_starts
from deskwork.apps.calendar.tables import app, events, exceptions, responses, rooms
from deskwork.apps.calendar.timing import Interval, zone_named

__all__ = [
    "WORKING_HOURS", "Interval", "add_event", "app", "busy_intervals", "cancel", "create", "events",
    "exceptions", "get", "occurrence_starts", "respond", "responses", "room_intervals", "rooms", "search",
    "update", "zone_named", "zone_of",
]  # fmt: skip
