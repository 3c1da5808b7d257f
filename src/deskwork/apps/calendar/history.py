"""Rooms, standing meetings, and single ones from a month back to six weeks ahead. Nothing clashes."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from deskwork.apps import people
from deskwork.apps.calendar.notices import WORDS
from deskwork.apps.calendar.tables import app, events, responses, rooms
from deskwork.world import Context

# Office, seats and video, in the order of the names in words.toml.
ROOMS = (
    ("main", 4, False),
    ("main", 6, True),
    ("main", 10, True),
    ("main", 24, True),
    ("second", 4, False),
    ("second", 10, True),
    ("east", 4, False),
    ("east", 10, True),
)
DAYS_BACK, DAYS_AHEAD = 30, 42
SINGLE_MEETINGS = 900
PARTNER_MEETINGS = 100
SERIES_WEEKS = 20
"""They end before Sydney's clocks change, so that they keep to working hours in every language."""
FIRST_SLOT, LAST_SLOT = 18, 32
"""Half-hours since midnight: from 09:00 to 16:00, every office is at work."""
HALF_HOUR = timedelta(minutes=30)


@app.history
def meetings(ctx: Context) -> None:
    words, staff = WORDS(ctx.language), people.employees(ctx)
    for position, (name, room) in enumerate(zip(words.list("rooms"), ROOMS, strict=True)):
        ctx.db.insert(rooms, name=name, position=position, office=room[0], seats=room[1], has_video=room[2])
    teams: dict[str | None, list[people.Person]] = {}
    for person in staff:
        teams.setdefault(person.department, []).append(person)
    planner = _Planner(ctx)
    _standing_meetings(planner, list(teams.values()))

    for _ in range(SINGLE_MEETINGS):
        host = ctx.draws.pick(staff)
        own_team = ctx.draws.chance(0.6)
        others = [person for person in (teams[host.department] if own_team else staff) if person is not host]
        guests = ctx.draws.sample(others, min(len(others), ctx.draws.integer(1, 4)))
        topics = words.list(f"topics.{host.department if own_team else 'shared'}")
        planner.single(ctx.draws.pick(topics), [host, *guests])

    partners = people.outsiders(ctx)
    for _ in range(PARTNER_MEETINGS):
        host, partner = ctx.draws.pick(teams["sales"] + teams["operations"]), ctx.draws.pick(partners)
        title = ctx.draws.pick(words.list("topics.partner")).format(organisation=partner.organisation)
        planner.single(title, [host, partner])


def _standing_meetings(planner: "_Planner", teams: Sequence[Sequence[people.Person]]) -> None:
    ctx = planner.ctx
    heads = [team[0] for team in teams]
    planner.series("leadership", heads, slots=2, every_weeks=1)
    for team in teams[1:]:
        name = ctx.db.get(people.departments, team[0].department)["name"]
        planner.series("team", team, slots=2, every_weeks=1, department=name)
    for team in teams:
        for report in [*team[1:], *(heads[1:] if team is teams[0] else ())]:
            every_weeks = 4 if len(team) > 10 else 2
            planner.series("one_to_one", [team[0], report], 1, every_weeks, head=team[0], report=report)


class _Planner:
    """Finds each meeting a time when its people are free. The first of them organises it."""

    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        self._words = WORDS(ctx.language)
        self._rooms = list(zip(self._words.list("rooms"), ROOMS, strict=True))
        self._taken: set[tuple[str, date, int]] = set()
        days = (ctx.today + timedelta(days=offset) for offset in range(-DAYS_BACK, DAYS_AHEAD + 1))
        self._workdays = [day for day in days if day.weekday() < 5]

    def series(
        self, kind: str, among: Sequence[people.Person], slots: int, every_weeks: int, **facts: object
    ) -> None:
        title, description = (self._words(f"series.{kind}.{part}", **facts) for part in ("title", "about"))
        last = self._workdays[0] + timedelta(weeks=SERIES_WEEKS, days=-3)
        interval = f";INTERVAL={every_weeks}" if every_weeks > 1 else ""
        while True:
            first = self.ctx.draws.pick(self._workdays[: 5 * every_weeks])
            days = [first + timedelta(days=n) for n in range(0, (last - first).days + 1, 7 * every_weeks)]
            weekday = ("MO", "TU", "WE", "TH", "FR")[first.weekday()]
            rule = f"FREQ=WEEKLY{interval};BYDAY={weekday};UNTIL={last:%Y%m%d}"
            if event_id := self._place(
                among, days, slots, title=title, description=description, recurrence=rule
            ):
                break
        for guest in among[1:]:
            self.ctx.db.insert(responses, event_id=event_id, guest=guest.email, answer="accepted")

    def single(self, title: str, among: Sequence[people.Person]) -> None:
        """It is dropped if the time drawn for it is taken."""
        draws = self.ctx.draws
        day = draws.pick(self._workdays)
        if event_id := self._place(among, [day], draws.pick([1, 1, 2]), title=title):
            for guest in among[1:]:
                if day <= self.ctx.today or draws.chance(0.9):
                    answer = draws.pick(["accepted"] * 12 + ["tentative", "declined"])
                    self.ctx.db.insert(responses, event_id=event_id, guest=guest.email, answer=answer)

    def _place(
        self, among: Sequence[people.Person], days: Sequence[date], slots: int, **columns: str
    ) -> int | None:
        ctx, (host, *guests) = self.ctx, among
        first = ctx.draws.integer(FIRST_SLOT, LAST_SLOT - slots)
        times = [(day, first + offset) for day in days for offset in range(slots)]
        if not all(self._is_free(person.email, times) for person in among):
            return None
        present = sum(person.office == host.office for person in among)
        remote = present < len(among)
        fitting = (
            name
            for name, (office, seats, video) in self._rooms
            if office == host.office and seats >= present and video >= remote and self._is_free(name, times)
        )
        room = next(fitting, "") if present > 2 else ""
        holders = [person.email for person in among] + ([room] if room else [])
        self._taken.update((holder, *moment) for holder in holders for moment in times)
        start = ctx.local(datetime.combine(days[0], time.min) + first * HALF_HOUR)
        event = ctx.db.insert(
            events,
            organiser=host.email,
            start=start,
            end=start + slots * HALF_HOUR,
            zone=ctx.language.zone_name,
            room=room,
            location=self._words("video_call") if remote else "",
            guests=[guest.email for guest in guests],
            **columns,
        )
        return int(event["id"])

    def _is_free(self, holder: str, times: Sequence[tuple[date, int]]) -> bool:
        return self._taken.isdisjoint((holder, *moment) for moment in times)
