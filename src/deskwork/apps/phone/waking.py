"""Tools for alarms."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Annotated, get_args

from pydantic import AfterValidator, Field

from deskwork.apps.phone.tables import alarms, app
from deskwork.apps.phone.views import Alarm, Weekday
from deskwork.world import Context, Day, Id, Line, Row, ToolError, given

WEEK: tuple[Weekday, ...] = get_args(Weekday)
MAX_ALARMS = 100
USUAL_SNOOZE = 9


def _clock_time(text: str) -> str:
    found = re.fullmatch("([01]?[0-9]|2[0-3]):([0-5][0-9])(?::00)?", text.strip())
    if found is None:
        raise ValueError("must be a time on the 24-hour clock, such as 07:30")
    return f"{found[1]:0>2}:{found[2]}"


ClockTime = Annotated[str, Field(max_length=20, description="Such as 07:30."), AfterValidator(_clock_time)]
Days = Annotated[Sequence[Weekday], Field(max_length=50)]
Snooze = Annotated[int, Field(ge=0, le=60, description="0 turns snoozing off.")]


@app.tool(group="alarms")
def list_alarms(ctx: Context) -> list[Alarm]:
    """List your alarms by time of day. Each repeats on `days` of the week, or rings once on a `day`."""
    return [_shown(ctx, alarm) for alarm in ctx.db.all(alarms.where("owner = ?", ctx.user).order_by("time"))]


@app.tool(writes=True, group="alarms")
def create_alarm(
    ctx: Context,
    time: ClockTime,
    days: Days = (),
    day: Day | None = None,
    label: Line = "",
    snooze_minutes: Snooze = USUAL_SNOOZE,
) -> Alarm:
    """Set an alarm for `days` of every week, or for one `day`.

    With neither, it rings once: today if the time is still to come, or else tomorrow.
    """
    if len(list_alarms(ctx)) >= MAX_ALARMS:
        raise ToolError(f"A phone holds at most {MAX_ALARMS} alarms. Delete one first.")
    alarm = {"time": time, **_schedule(ctx, time, days, day), "label": label, "is_on": True}
    _require_to_ring(ctx, alarm)
    return _shown(ctx, ctx.db.insert(alarms, owner=ctx.user, **alarm, snooze_minutes=snooze_minutes))


@app.tool(writes=True, group="alarms")
def update_alarm(
    ctx: Context,
    alarm_id: Id,
    time: ClockTime | None = None,
    days: Days | None = None,
    day: Day | None = None,
    label: Line | None = None,
    is_on: bool | None = None,
    snooze_minutes: Snooze | None = None,
) -> Alarm:
    """Change an alarm, or turn it on or off. What you leave out stays: one that is off stays off.

    Args:
        days: Replaces its days of the week, or its one day.
        day: Makes it ring once, on this day.
    """
    before = _own(ctx, alarm_id)
    changes = given(time=time, label=label, is_on=is_on, snooze_minutes=snooze_minutes)
    if days is not None or day:
        changes |= _schedule(ctx, time or before["time"], days or (), day)
    if time or day or is_on:
        _require_to_ring(ctx, before | changes)
    return _shown(ctx, ctx.db.update(alarms, alarm_id, **changes))


@app.tool(writes=True, group="alarms")
def delete_alarm(ctx: Context, alarm_id: Id) -> str:
    """Delete an alarm for good. To keep it for later, turn it off with phone_update_alarm."""
    alarm = _own(ctx, alarm_id)
    ctx.db.delete(alarms, alarm_id)
    return f"Deleted the alarm for {alarm['time']}."


def _own(ctx: Context, alarm_id: int) -> Row:
    return ctx.db.get(alarms, alarm_id, owner=ctx.user, find_with="phone_list_alarms")


def _schedule(ctx: Context, clock: str, days: Sequence[Weekday], day: date | None) -> Row:
    if days and day:
        raise ToolError("Give `days` for an alarm that repeats, or `day` for one that rings once: not both.")
    if not days and not day:
        day = ctx.today if _at(ctx, ctx.today, clock) > ctx.now else ctx.today + timedelta(days=1)
    return {"days": [weekday for weekday in WEEK if weekday in days], "day": day}


def _require_to_ring(ctx: Context, alarm: Row) -> None:
    if alarm["is_on"] and _next_ring(ctx, alarm) is None:
        raise ToolError(f"{alarm['time']} on {alarm['day']} has passed. Give a later `day` or `time`.")


def _next_ring(ctx: Context, alarm: Row) -> datetime | None:
    coming = (ctx.today + timedelta(days=ahead) for ahead in range(len(WEEK) + 1))
    days = [alarm["day"]] if alarm["day"] else [day for day in coming if WEEK[day.weekday()] in alarm["days"]]
    return next((moment for day in days if (moment := _at(ctx, day, alarm["time"])) > ctx.now), None)


def _at(ctx: Context, day: date, clock: str) -> datetime:
    return ctx.local(datetime.combine(day, time.fromisoformat(clock)))


def _shown(ctx: Context, alarm: Row) -> Alarm:
    return Alarm(**alarm, next_ring=_next_ring(ctx, alarm) if alarm["is_on"] else None)
