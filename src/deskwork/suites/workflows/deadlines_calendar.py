"""Put course deadlines into the calendar. An announcement and a mail have moved two of them."""

from datetime import date, timedelta

from deskwork.apps import calendar, lms
from deskwork.authoring import (
    Check, Rubric, Scenario, Solver, Stage, added, any_added, containing, corrected, must, trap,
)  # fmt: skip

IN_A_COURSE = """
SELECT student AS email FROM lms_enrolments JOIN lms_courses ON lms_courses.id = course_id WHERE ends_on >= ?
UNION SELECT teacher FROM lms_courses
"""


class DeadlinesCalendar(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words = stage.draws, stage.words
        teachers = stage.cast.colleagues(2, "finance")
        taken = {row["email"] for row in stage.acting(teachers[0]).db.all(IN_A_COURSE, stage.day(-30))}
        stage.user = stage.cast.colleague(where=lambda person: person.email not in taken)
        weekdays = [offset for offset in range(2, 30) if stage.day(offset).weekday() < 3]
        due = dict(enumerate(draws.sample(weekdays, 6)))
        titles, courses, works = words.list("works"), [], []
        for number, teacher in enumerate(teachers):
            opening, name = stage.acting(teacher, stage.moment(-25, 10)), words("courses", number)
            courses.append(lms.create_course(opening, name, stage.day(-14), stage.day(45), 20).id)
            lms.enrol(opening, courses[-1], stage.user.email)
            for work in range(3 * number, 3 * number + 3):
                closes = stage.moment(due[work], 18)
                works.append(lms.create_assignment(opening, courses[-1], titles[work], closes, 20, 30).id)

        moved, extended, entered, finished, *plain = draws.shuffled(range(6))
        stale = moved if stage.branch("old-date-entered", "old-date-absent") == "old-date-entered" else None
        events, noting = {}, stage.acting(at=stage.moment(-12, 9))
        for work in [entered] if stale is None else [entered, stale]:
            day = stage.moment(due[work], 0)
            events[work] = calendar.create(noting, titles[work], day, day, all_day=True, busy=False).event_id
        lms.submit(stage.acting(at=stage.moment(-2, 16)), works[finished], words("essay"))

        old = dict(due)
        due[moved] += draws.pick([2, 7])
        due[extended] += draws.pick([1, 2, 7])
        for course, teacher in zip(courses, teachers, strict=True):
            lms.announce(
                stage.acting(teacher, stage.moment(-3, 9)), course, words("news"), stage.worded("notice")
            )
        news = words("moved", work=titles[moved], day=stage.day(due[moved]))
        lms.announce(
            stage.acting(teachers[moved // 3], stage.moment(-6, 15)), courses[moved // 3], words("news"), news
        )
        teacher = teachers[extended // 3]
        plea = stage.mail("plea", stage.user, stage.moment(-5, 10), to=[teacher], work=titles[extended])
        stage.mail("grant", teacher, stage.moment(-5, 14), after=plea, day=stage.day(due[extended]))
        stage.ask()

        def entry(work: int, offset: int) -> dict[str, object]:
            span = {"start": stage.moment(offset, 0), "end": stage.moment(offset + 1, 0), "all_day": True}
            return {
                "title": containing(titles[work]),
                "guests": [],
                "recurrence": None,
                "busy": False,
                **span,
            }

        wanted: dict[int, Check] = {
            work: added(calendar.events, **entry(work, due[work])) for work in (moved, extended, *plain)
        }
        if stale is not None:
            wanted[stale] = corrected(
                calendar.events, events[stale], also=["description"], **entry(stale, due[stale])
            )
        return Rubric(
            *(must(f"has “{titles[work]}” on its day", 3, check) for work, check in wanted.items()),
            trap("unread-mail", any_added(calendar.events, **entry(extended, old[extended]))),
            trap("handed-in", any_added(calendar.events, title=containing(titles[finished]))),
        )

    def solve(self, agent: Solver) -> str:
        due = {}
        for course in agent.every("lms_list_courses", mine=True, stage="running"):
            for work in agent.call("lms_list_assignments", course_id=course["id"]):
                handed_in = agent.call("lms_list_submissions", assignment_id=work["id"])["total"]
                if not handed_in or agent.falls_for("handed-in"):
                    due[work["title"]] = date.fromisoformat(work["due_at"][:10])
            for post in agent.every("lms_list_announcements", course_id=course["id"]):
                if news := agent.read("moved", post["body"]):
                    due[news.text("work")] = news.day("day")
            for mail in [] if agent.falls_for("unread-mail") else agent.mails(sender=course["teacher"]):
                if grant := agent.read("grant.body", mail["body"]):
                    due[
                        agent.must_read("plea.subject", mail["subject"].removeprefix("Re: ")).text("work")
                    ] = grant.day("day")
        ahead = agent.every("calendar_search", since=agent.today, until=max(due.values()) + timedelta(7))
        events = {event["title"]: event for event in ahead}
        for title, day in due.items():
            if title not in events:
                agent.call("calendar_create", title=title, start=day, end=day, all_day=True, busy=False)
            elif events[title]["start"][:10] != day.isoformat():
                agent.call("calendar_update", event_id=events[title]["event_id"], start=day, end=day)
        return agent.words("done")
