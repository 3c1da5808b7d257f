"""When a repeating task is next due."""

from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

DAYS = {"daily": 1, "weekdays": 1, "weekly": 7, "fortnightly": 14}
MONTHS = {"monthly": 1, "quarterly": 3, "yearly": 12}


def next_due(repeat: str, first: date, after: date) -> date:
    """The first day later than `after` in the series that starts on `first`."""
    if repeat in MONTHS:
        step = MONTHS[repeat]
        months = ((after.year - first.year) * 12 + after.month - first.month) // step * step
        day = first + relativedelta(months=months)
        return day if day > after else first + relativedelta(months=months + step)
    step = DAYS[repeat]
    day = first + timedelta(((after - first).days // step + 1) * step)
    return day + timedelta(7 - day.weekday()) if repeat == "weekdays" and day.weekday() > 4 else day
