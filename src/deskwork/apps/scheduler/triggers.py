"""What sets a job off: a schedule, or a mail."""

from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from functools import lru_cache
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field

from deskwork.apps import calendar, mail
from deskwork.apps.scheduler.tables import runs
from deskwork.language.folding import fold
from deskwork.language.zones import zone as known_zone
from deskwork.world import Context, Day, Line, Moment, Row, Title, ToolError

MAX_AN_HOUR = 4

_SECOND = timedelta(seconds=1)
_CRON = (
    "Minute, hour, day of month, month and day of week, such as `30 9 * * 1-5`. If both days are given, "
    "either will do. `L` is a month's last day, `LW` its last weekday, `5L` its last Friday and `1#2` its "
    f"second Monday. At most {MAX_AN_HOUR} times an hour."
)


class Schedule(BaseModel):
    model_config = ConfigDict(extra="forbid")

    at: Moment | None = Field(None, description="For one run. In `zone`, unless it has an offset.")
    cron: Line | None = Field(None, description=_CRON)
    zone: Line | None = Field(
        None, description="An IANA zone, whose clock it follows. By default, the company's."
    )
    first_day: Day | None = Field(None, description="No cron run before this day, in `zone`.")
    last_day: Day | None = Field(None, description="No cron run after this day.")
    skip_days: Annotated[list[Day], Field(max_length=100)] = Field([], description="Nor on these days.")

    def settled(self, ctx: Context) -> Self:
        """Checked, and with its zone spelt out."""
        if (self.at is None) == (self.cron is None):
            raise ToolError("A schedule takes either `at` or `cron`.")
        if self.at and (self.first_day or self.last_day or self.skip_days):
            raise ToolError("`first_day`, `last_day` and `skip_days` go only with `cron`.")
        if self.cron is not None:
            _check_cron(self.cron)
        zone = calendar.zone_named(ctx, self.zone)
        at = self.at and self.at.replace(tzinfo=self.at.tzinfo or zone, microsecond=0).astimezone(zone)
        settled = self.model_copy(update={"at": at, "zone": zone.key})
        if not any(settled.times_after(ctx.now)):
            raise ToolError(
                f"This would never run. It is now {ctx.now.astimezone(zone):%Y-%m-%d %H:%M} in {zone}."
            )
        return settled

    def times_after(self, moment: datetime) -> Iterator[datetime]:
        """In UTC, where no hour comes twice."""
        moment = moment.astimezone(UTC)
        if self.at:
            yield from [self.at.astimezone(UTC)] if self.at > moment else []
            return
        zone = known_zone(str(self.zone))
        if self.first_day:
            moment = max(moment, datetime.combine(self.first_day, time.min, zone).astimezone(UTC) - _SECOND)
        while following := _next_tick(str(self.cron), zone, moment):
            moment, day = following, following.astimezone(zone).date()
            if self.last_day and day > self.last_day:
                return
            if day in self.skip_days:
                moment = datetime.combine(day, time.max, zone).astimezone(UTC)
            else:
                yield moment


class MailFilter(BaseModel):
    model_config = ConfigDict(extra="forbid")

    sender: Title | None = Field(
        None, description="A whole address, or a whole domain such as @firm.example."
    )
    subject_has: Title | None = Field(None, description="Text that is in the subject, in any letter case.")
    subject_lacks: Title | None = Field(None, description="Text that is not in the subject.")
    has_attachments: bool | None = None

    def settled(self) -> Self:
        if not self.model_dump(exclude_none=True):
            raise ToolError("Give at least one condition in `on_mail`.")
        if self.sender and ("@" not in self.sender or set(self.sender.strip()) & set("*<, ")):
            raise ToolError("`sender` is one address, or one domain such as @firm.example.")
        return self

    def admits(self, message: Row) -> bool:
        sender, subject = message["sender"], fold(message["subject"])
        return (
            (not self.sender or self.sender.strip().lower() in (sender, sender[sender.find("@") :]))
            and (not self.subject_has or fold(self.subject_has) in subject)
            and (not self.subject_lacks or fold(self.subject_lacks) not in subject)
            and self.has_attachments in (None, bool(message["attachments"]))
        )


def next_occasion(ctx: Context, job: Row) -> tuple[datetime, int | None] | None:
    """When a job is next due, in UTC, and the mail that sets it off."""
    if job["schedule"]:
        moment = next(Schedule(**job["schedule"]).times_after(job["since"]), None)
        return (moment, None) if moment else None
    # Without the owner's own mail and automatic replies, no rule can set itself off.
    arrived = mail.messages.where(
        "owner = ? AND time > ? AND sender != owner AND subject NOT LIKE ?",
        job["owner"],
        job["since"],
        f"{mail.AUTOMATIC}%",
    ).where(f"id NOT IN (SELECT mail_id FROM {runs.name} WHERE job_id = ? AND mail_id)", job["id"])
    message = next(filter(MailFilter(**job["on_mail"]).admits, ctx.db.all(arrived.order_by("time"))), None)
    return (message["time"].astimezone(UTC), message["id"]) if message else None


def _check_cron(cron: str) -> None:
    from cronsim import CronSim, CronSimError

    if len(cron.split()) != 5:
        raise ToolError("`cron` has five fields: minute, hour, day of month, month and day of week.")
    try:
        minutes = CronSim(cron, datetime.min).minutes
    except (CronSimError, ValueError) as error:
        raise ToolError(f"`cron` cannot be read: {error}.") from None
    if len(minutes) > MAX_AN_HOUR:
        raise ToolError(f"A job runs at most {MAX_AN_HOUR} times an hour.")


@lru_cache(maxsize=4096)
def _next_tick(cron: str, zone: ZoneInfo, after: datetime) -> datetime | None:
    from cronsim import CronSim

    ticks = (tick.astimezone(UTC) for tick in CronSim(cron, after.astimezone(zone)))
    return next((tick for tick in ticks if tick > after), None)
