"""Find the first slot that suits four people. One has a namesake, one another time zone, one wrote in."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from deskwork.apps import calendar, people
from deskwork.authoring import (
    Person, Rubric, Scenario, Solver, Stage, added, all_of, answer, any_added, containing, must, satisfying,
    stating, trap,
)  # fmt: skip

MONDAY = date(2026, 6, 15)
WEEK = [MONDAY + timedelta(days) for days in range(5)]


def at_home(person: Person) -> bool:
    return person.office != "east"


def half_hours(zone: ZoneInfo) -> Iterator[datetime]:
    return (datetime.combine(day, time(half // 2, half % 2 * 30), zone) for day in WEEK for half in range(48))


class BookMeeting(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        meant, _ = stage.cast.namesakes(where=at_home)
        stage.user = stage.cast.colleague(where=at_home)
        remote = stage.cast.colleague(where=lambda person: not at_home(person))
        writer = stage.cast.colleague(where=at_home)
        party, length = [stage.user, meant, remote, writer], timedelta(minutes=stage.draws.pick([60, 90]))
        limit = stage.branch("not-monday", "afternoons")
        stage.mail(limit, writer, stage.moment(-1, 15, 20))
        possible = [
            slot
            for slot in half_hours(stage.words.language.zone)
            if time(9) <= slot.time() <= (slot + length).time() <= time(16)  # 18:00 in the east office.
            and (slot.date() != MONDAY if limit == "not-monday" else slot.hour >= 13)
        ]
        # Not on the Friday, which is a public holiday in China.
        start = stage.draws.pick([slot for slot in possible if slot.date() in WEEK[2:4]])
        for slot in (start, stage.moment(MONDAY, 10)):  # The second is ruled out by the mail alone.
            self._clear(stage, party, slot, slot + length)
        self._fill(stage, party, possible[: possible.index(start)], start, length)

        title = stage.draws.pick(stage.words.list("titles"))
        department = stage.acting().db.get(people.departments, meant.department)["name"]
        minutes = length.seconds // 60
        stage.ask(title=title, minutes=minutes, meant=meant, department=department, others=[remote, writer])
        meeting = added(calendar.events, title=containing(title), recurrence=None)
        on_time = meeting.having(start=start, end=start + length)
        told = answer(stating(start.date())), answer(stating(start.time()))
        without_them = satisfying(f"without {meant}", lambda guests: meant.email not in guests)
        too_late = satisfying("after 16:00", lambda end: end[11:16] > "16:00")
        too_soon = satisfying("too soon", lambda begins: begins < start.isoformat())
        return Rubric(
            must("books the earliest time that suits all", 5, on_time),
            must("invites the right people", 3, meeting.having(guests=party[1:])),
            must("says when it is", 1, all_of(on_time, *told)),
            trap("namesake", any_added(calendar.events, guests=without_them)),
            trap("time-zone", any_added(calendar.events, end=too_late)),
            trap("unread-mail", any_added(calendar.events, start=too_soon)),
        )

    def _clear(self, stage: Stage, party: list[Person], start: datetime, end: datetime) -> None:
        for person in party:
            ctx = stage.acting(person, stage.moment(-2, 12))
            for held in calendar.search(ctx, start.date(), start.date()).items:
                if held.start < end and start < held.end:
                    calendar.cancel(ctx.as_user(held.organiser), held.event_id, held.occurrence)

    def _fill(
        self, stage: Stage, party: list[Person], slots: list[datetime], start: datetime, length: timedelta
    ) -> None:
        """Give someone other work in each slot that is still free."""
        busy = [
            span for p in party for span in calendar.busy_intervals(stage.acting(), p.email, slots[0], start)
        ]
        for slot in slots:
            if not any(span.start < slot + length and slot < span.end for span in busy):
                longest = slot + timedelta(minutes=stage.draws.pick([60, 90, 120]))
                busy.append(calendar.Interval(slot, min(longest, start, slot.replace(hour=16, minute=0))))
                title = stage.draws.pick(stage.words.list("other_work"))
                calendar.add_event(stage.acting(stage.draws.pick(party)), title, *busy[-1])

    def solve(
        self, agent: Solver, title: str, minutes: int, meant: str, department: str, others: list[str]
    ) -> str:
        called_so = list(agent.every("contacts_search_directory", query=f'"{meant}"'))
        fits = not agent.falls_for("namesake")
        guests = [next(p["email"] for p in called_so if (p["department"] == department) == fits)]
        guests += map(agent.address_of, others)
        mails = [] if agent.falls_for("unread-mail") else agent.mails(since=agent.today - timedelta(7))
        notes = [mail["body"] for mail in mails if mail["sender"] in guests]
        diaries = agent.call(
            "calendar_free_busy", emails=[agent.user, *guests], since=WEEK[0], until=WEEK[-1]
        )
        home, length = agent.words.language.zone, timedelta(minutes=minutes)
        zones = [home] if agent.falls_for("time-zone") else [ZoneInfo(diary["zone"]) for diary in diaries]
        busy = [
            [datetime.fromisoformat(b[edge]) for edge in ("start", "end")] for d in diaries for b in d["busy"]
        ]
        start = next(
            slot
            for slot in half_hours(home)
            if all(
                time(9) <= slot.astimezone(z).time() <= (slot + length).astimezone(z).time() <= time(18)
                for z in zones
            )
            and not (slot.date() == MONDAY and agent.read_any("not-monday.body", notes))
            and not (slot.hour < 13 and agent.read_any("afternoons.body", notes))
            and all(end <= slot or slot + length <= begins for begins, end in busy)
        )
        agent.call("calendar_create", title=title, start=start, end=start + length, guests=guests)
        return agent.words("done", start=start)
