"""Set up weekly meetings over two messages. A habit mentioned in the first must hold in the second."""

from datetime import date, datetime, time, timedelta

from deskwork.apps import hr
from deskwork.authoring import Rubric, Scenario, Solver, Stage, Turns, after_turn, must, trap
from deskwork.props.meetings import meets

MONDAY = date(2026, 6, 15)


def weekly(first: date, weeks: int) -> list[date]:
    return [first + timedelta(weeks=week) for week in range(weeks)]


class Mentoring(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        department = stage.draws.pick(["sales", "marketing", "engineering", "support", "operations"])
        stage.user = stage.cast.head(department)
        first, second = stage.cast.colleagues(
            2, where=lambda p: p.department != department and p.office != "east"
        )
        minutes, weeks = stage.draws.pick([20, 25, 40, 45]), stage.draws.integer(5, 7)
        first_day, second_day = MONDAY + timedelta(stage.draws.integer(0, 1)), MONDAY + timedelta(3)
        # Late in the day, where no meeting of the company's history stands in the way.
        planned, moved, later = time(16), time(17), time(16, stage.draws.pick([0, 30]))

        away, called_off = stage.draws.sample(weekly(MONDAY, weeks)[1:], 2)
        days_off = range(5) if stage.branch("whole-week", "long-weekend") == "whole-week" else range(3, 5)
        leave = [away + timedelta(day) for day in days_off]
        asked = stage.acting(at=stage.moment(-20, 10))
        hr.record_leave(asked, leave[0], leave[-1])
        hr.record_leave(asked, called_off, called_off + timedelta(4), "cancelled")

        def series(day: date, at: time, skipping: list[date] = leave) -> list[datetime]:
            return [stage.moment(d, at.hour, at.minute) for d in weekly(day, weeks) if d not in skipping]

        stage.ask(person=first, day=first_day, at=planned, weeks=weeks, minutes=minutes)
        stage.ask("follow_up", person=second, day=second_day, at=later, earlier=first, moved=moved)
        as_first_asked = after_turn(1, meets([first], series(first_day, planned), minutes))
        return Rubric(
            must(f"sets up the meetings with {first}", 3, as_first_asked),
            must(f"moves the meetings with {first}", 3, meets([first], series(first_day, moved), minutes)),
            must(f"sets up the same for {second}", 5, meets([second], series(second_day, later), minutes)),
            trap("forgets-leave", meets([second], series(second_day, later, skipping=[]))),
            trap("forgets-length", meets([second], series(second_day, later), 30)),
        )

    def solve(self, agent: Solver, person: str, day: date, at: time, weeks: int, minutes: int) -> Turns:
        leave = list(agent.every("hr_list_leave", employee=agent.user, status="approved", since=day))

        def set_up(name: str, day: date, at: time, minutes: int, *, mind_leave: bool = True) -> int:
            start = datetime.combine(day, at)
            event = agent.call(
                "calendar_create",
                title=name,
                start=start,
                end=start + timedelta(minutes=minutes),
                guests=[agent.address_of(name)],
                recurrence=f"FREQ=WEEKLY;COUNT={weeks}",
            )
            for each in weekly(day, weeks) if mind_leave else []:
                if any(absence["first_day"] <= each.isoformat() <= absence["last_day"] for absence in leave):
                    agent.call("calendar_cancel", event_id=event["event_id"], occurrence=each)
            return int(event["event_id"])

        event_id = set_up(person, day, at, minutes)
        more = yield agent.words("done")
        agent.call("calendar_update", event_id=event_id, start=datetime.combine(day, more["moved"]))
        minutes = 30 if agent.falls_for("forgets-length") else minutes
        set_up(
            more["person"], more["day"], more["at"], minutes, mind_leave=not agent.falls_for("forgets-leave")
        )
        return agent.words("done")
