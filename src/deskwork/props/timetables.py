"""Trains that a scenario adds to the timetable."""

from datetime import datetime

from deskwork.apps import rail
from deskwork.world import Context


def add_train(
    ctx: Context, number: str, ends: tuple[str, str], departs: datetime, minutes: int, saver: int
) -> rail.Leg:
    """A weekday train between two stations. Peak hour or not, its saver fare is `saver`, or a step below."""
    start = 60 * departs.hour + departs.minute
    stops: list[list[object]] = [
        [ends[0], start, start, 0],
        [ends[1], start + minutes, start + minutes, saver],
    ]
    position = ctx.db.value("SELECT max(position) + 1 FROM rail_trains")
    running = {"position": position, "is_express": False, "weekdays": [*range(5)]}
    ctx.db.insert(rail.trains, number=number, stops=stops, **running)
    leg = rail.find_leg(ctx, number, *ends, departs.date())
    stops[1][3] = saver * saver // rail.price_of(ctx, leg, "standard", "saver")
    ctx.db.update(rail.trains, number, stops=stops)
    return rail.find_leg(ctx, number, *ends, departs.date())
