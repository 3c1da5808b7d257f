"""Replace a fixed monthly reminder with ones counted back from a bureau's cut-offs, around its closures."""

from collections.abc import Collection
from datetime import date, datetime, time, timedelta

from deskwork.apps import scheduler
from deskwork.authoring import Rubric, Scenario, Solver, Stage, must, stating, trap
from deskwork.props.automation import Future

CUT_OFFS = 6
NOTICE = 2


def open_days(until: date, closed: Collection[date]) -> list[date]:
    """The bureau's working days, backwards from a day."""
    days = (until - timedelta(back) for back in range(14))
    return [day for day in days if day.weekday() < 5 and day not in closed]


class PayrollCutoffs(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, clerk = stage.cast.colleague("finance"), stage.cast.colleague("hr")
        draws, bureau = stage.draws, stage.cast.firm(stage.words("bureau"), "service@tallyhouse.example")
        rule = stage.branch("month_end", "early_month")
        nth = 0 if rule == "month_end" else draws.integer(2, 4)
        nominal = [date(2026, 7 + month, 1) + timedelta(nth - 1) for month in range(CUT_OFFS)]
        # A closure falls on a cut-off, between it and the reminder, or on the reminder's day.
        hit = draws.sample(nominal, 5)
        on_cut_off, added, withdrawn = (open_days(day, ())[0] for day in hit[:3])
        before = [open_days(day, ())[back] for back, day in enumerate(hit[3:], 1)]
        idle = open_days(draws.pick(nominal) - timedelta(12), ())[0]
        listed = sorted([on_cut_off, withdrawn, *before, idle])
        closed = {*listed, added} - {withdrawn}

        lines = "\n".join(stage.words("closure", day=day) for day in listed)
        stage.mail("terms", bureau, stage.moment(-27, 10), rule=stage.words(rule, nth=nth), closures=lines)
        stage.mail("amendment", bureau, stage.moment(-5, 14), added=added, withdrawn=withdrawn)
        subject, at = stage.words("old_subject"), time(draws.integer(10, 11), draws.pick([0, 15, 30]))
        letter = {"to": [clerk.email], "subject": subject, "body": stage.words("body")}
        monthly = scheduler.Schedule(cron=f"{at.minute} {at.hour} 27 * *")
        old = scheduler.create_job(
            stage.acting(at=stage.moment(-60, 9)), subject, monthly, "mail_send", letter
        )
        scheduler.run_due(stage.acting())

        stage.ask(clerk=clerk, bureau=bureau.name, at=at)
        future = Future(stage)

        def reminder(day: date, closures: Collection[date]) -> tuple[date, datetime]:
            days = open_days(day, closures)
            return days[0], stage.moment(days[NOTICE], at.hour, at.minute)

        right = [reminder(day, closed) for day in nominal]
        careless = {"no-closures": hit[0], "first-list": hit[1]}
        return Rubric(
            *(
                must(f"reminds of cut-off {n}", 3, future.mail(clerk, subject=stating(day)).just_at([moment]))
                for n, (day, moment) in enumerate(right, 1)
            ),
            must("stops the old reminder", 3, future.mail(clerk, subject=subject).just_at([], old=[old.id])),
            *(trap(name, future.mail(clerk).ever_at(reminder(day, ())[1])) for name, day in careless.items()),
        )

    def solve(self, agent: Solver, clerk: str, bureau: str, at: time) -> str:
        letters = [mail["body"] for mail in agent.mails(query=f'"{bureau}"')]
        news, lines = agent.must_read("amendment.body", *letters), "\n".join(letters).splitlines()
        closed = {closure.day("day") for line in lines if (closure := agent.read("closure", line))}
        if not agent.falls_for("first-list"):
            closed = (closed | {news.day("added")}) - {news.day("withdrawn")}
        if agent.falls_for("no-closures"):
            closed = set()
        early = agent.read_any("early_month", letters)
        ahead = (agent.today + timedelta(days) for days in range(1, 365))
        due = [d for d in ahead if (d.day == early.number("nth") if early else (d + timedelta(1)).day == 1)]

        [old] = agent.every("scheduler_list_jobs")
        to, name = [agent.address_of(clerk)], agent.words("old_subject")
        for day in due[:CUT_OFFS]:
            cut_off, *earlier = open_days(day, closed)
            letter = {"to": to, "subject": agent.words("subject", day=cut_off), "body": agent.words("body")}
            schedule = {"at": datetime.combine(earlier[NOTICE - 1], at)}
            agent.call(
                "scheduler_create_job", name=name, schedule=schedule, tool="mail_send", arguments=letter
            )
        agent.call("scheduler_delete_job", job_id=old["id"])
        return agent.words("done")
