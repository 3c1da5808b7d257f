"""Post a reminder before each call of a series that keeps to America's clocks and has exceptions."""

from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from deskwork.apps import calendar, chat
from deskwork.authoring import Rubric, Scenario, Solver, Stage, any_of, containing, must, trap
from deskwork.props.automation import Future

STARTS = {"America/New_York": (time(8), time(8, 30)), "America/Chicago": (time(7), time(7, 30))}
LENGTH = timedelta(minutes=30)
FIRST_MONDAY = date(2026, 5, 18)
HANDOVER_WEEK = 17


class CallReminders(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, department = stage.draws, stage.draws.pick(["sales", "marketing", "operations"])
        stage.user, organiser = stage.cast.colleagues(2, department)
        guests, title = [stage.user.email, stage.cast.outsider().email], stage.worded("titles")
        zone = calendar.zone_named(stage.acting(), draws.pick(list(STARTS)))
        at, lead = draws.pick(STARTS[zone.key]), draws.pick([10, 15, 20, 45])
        weekdays, weeks = draws.sample([0, 1, 3], 2), draws.integer(26, 28)
        links = [f"https://meet.example/j/{code}" for code in draws.sample(range(1000, 10000), 2)]
        lately = stage.acting(organiser, stage.moment(-8, 11))

        def series(link: str, weekday: int, span: range) -> tuple[int, dict[date, datetime]]:
            days = [FIRST_MONDAY + timedelta(weeks=week, days=weekday) for week in span]
            first = datetime.combine(days[0], at, zone)
            event = calendar.create(
                stage.acting(organiser, stage.moment(-30 if span.start == 0 else -9, 10)),
                title, first, first + LENGTH, guests, stage.words("joining", link=link),
                recurrence=f"FREQ=WEEKLY;UNTIL={days[-1]:%Y%m%d}", zone=zone.key,
            )  # fmt: skip
            return event.event_id, {d: datetime.combine(d, at, zone) for d in days if d > stage.today}

        is_split = stage.branch("one-moved", "second-series") == "second-series"
        event_id, calls = series(links[0], weekdays[0], range(HANDOVER_WEEK if is_split else weeks))
        by_link = {links[0]: calls}
        *called_off, odd = draws.sample(list(calls)[3:12], 3)
        dropped = [calls.pop(day) for day in called_off]
        for day in called_off:
            calendar.cancel(lately, event_id, day)
        if is_split:
            by_link[links[1]] = series(links[1], weekdays[1], range(HANDOVER_WEEK, weeks))[1]
        else:
            calls[odd] += timedelta(days=1, hours=1)
            calendar.update(lately, event_id, odd, start=calls[odd])

        channel = chat.standing_channel(stage.acting(), department)
        stage.ask(title=title, channel=channel["name"], lead=lead)
        future, early = Future(stage), timedelta(minutes=lead)
        due = {link: [start - early for start in own.values()] for link, own in by_link.items()}
        summer = stage.acting().local(dropped[0] - early)
        unmoved = [stage.moment(m.date(), summer.hour, summer.minute) for m in due[links[is_split]][-7:]]
        adrift = [moment for moment in unmoved if moment not in due[links[is_split]]]
        return Rubric(
            *(
                must(
                    f"reminds of each call at {link}",
                    5,
                    future.post(channel["id"], text=containing(link)).just_at(times),
                )
                for link, times in due.items()
            ),
            trap("cancelled-call", future.post(channel["id"]).ever_at(dropped[0] - early)),
            trap("own-clock", any_of(*map(future.post(channel["id"]).ever_at, adrift))),
        )

    def solve(self, agent: Solver, title: str, channel: str, lead: int) -> str:
        place = next(c for c in agent.every("chat_list_channels", query=channel) if c["name"] == channel)
        calls = list(agent.every("calendar_search", query=f'"{title}"', until=agent.today + timedelta(365)))
        for event_id in dict.fromkeys(call["event_id"] for call in calls):
            event = agent.call("calendar_get", event_id=event_id)
            link = agent.must_read("joining", event["description"]).text("link")
            post = {"channel_id": place["id"], "text": agent.words("post", title=title, link=link)}
            last = max(call["occurrence"] for call in calls if call["event_id"] == event_id)
            for schedule in self._schedules(agent, event, last, timedelta(minutes=lead)):
                agent.call(
                    "scheduler_create_job", name=title, schedule=schedule, tool="chat_post", arguments=post
                )
        return agent.words("done")

    def _schedules(self, agent: Solver, event: Any, last: str, early: timedelta) -> list[dict[str, Any]]:
        zone = agent.call("clock_now")["zone"] if agent.falls_for("own-clock") else event["zone"]
        first = datetime.fromisoformat(event["start"]).astimezone(ZoneInfo(zone)) - early
        odd = event["changed_occurrences"]
        if agent.falls_for("cancelled-call"):
            odd = [call for call in odd if not call["cancelled"]]
        weekly = {
            "cron": f"{first.minute} {first.hour} * * {first.isoweekday()}",
            "zone": zone,
            "first_day": first.date(),
            "last_day": last,
            "skip_days": [call["occurrence"] for call in odd],
        }
        moved = [datetime.fromisoformat(call["start"]) for call in odd if not call["cancelled"]]
        return [weekly, *({"at": start - early} for start in moved)]
