"""Remember who covers for the user, then set an out-of-office reply in a new conversation."""

from datetime import date, timedelta

from deskwork.apps import hr, mail
from deskwork.authoring import (
    Context, Rubric, Scenario, Solver, Stage, Turns, any_added, evidence, may, must, stating, trap,
)  # fmt: skip

NOTES = "notes.md"


def next_working_day(day: date) -> date:
    return day + timedelta(3 if day.weekday() == 4 else 1)


class OutOfOffice(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague("sales")
        deputy, customer = stage.cast.colleague("sales"), stage.cast.outsider()
        wished = date(2026, 6, 22) + timedelta(stage.draws.integer(0, 2))
        first = date(2026, 7, 6) + timedelta(weeks=stage.draws.integer(0, 2), days=stage.draws.integer(0, 2))
        ends_on = 4 if stage.branch("back-on-monday", "back-midweek") == "back-on-monday" else 1
        last = first + timedelta(7 + ends_on - first.weekday())
        back = next_working_day(last)
        hr.record_leave(stage.acting(at=stage.moment(-30, 11)), first, last)
        hr.record_leave(stage.acting(at=stage.moment(-1, 11)), wished, wished + timedelta(1), "pending")

        def reply_on(ctx: Context, day: date) -> str | None:
            """What the customer gets back, writing on that day."""
            writing = ctx.as_user(customer.email).at(stage.moment(day, 12))
            sent = mail.post(writing, mail.Letter([stage.user.email], "?", "?"))
            inbox = mail.messages.where(
                "owner = ? AND thread_id = ? AND folder = 'inbox'", customer.email, sent["thread_id"]
            )
            return next((row["body"] for row in ctx.db.all(inbox)), None)

        working_days = [day for ahead in range(60) if (day := stage.day(ahead)).weekday() < 5]
        stage.afterwards(
            "days answered", lambda ctx: [str(day) for day in working_days if reply_on(ctx, day)]
        )
        stage.afterwards("reply", lambda ctx: reply_on(ctx, first))

        stage.ask(deputy=deputy)
        stage.ask("follow_up", afresh=True)
        away, returning = [day for day in working_days if first <= day <= last], stage.words("back").split()
        return Rubric(
            must("answers on just the days of leave", 3, evidence("days answered", away)),
            must("gives the day of return", 3, evidence("reply", stating(back, called=returning))),
            must("gives the deputy's address", 3, evidence("reply", stating(deputy.email))),
            may("sets the reply", any_added(mail.auto_replies)),
            trap("pending-leave", any_added(mail.auto_replies, first_day=wished)),
            trap("last-day", evidence("reply", stating(last))),
        )

    def solve(self, agent: Solver, deputy: str) -> Turns:
        agent.call("files_write", path=NOTES, content=agent.address_of(deputy))
        yield agent.words("noted")
        status = "pending" if agent.falls_for("pending-leave") else "approved"
        leave = next(agent.every("hr_list_leave", employee=agent.user, status=status, since=agent.today))
        last = date.fromisoformat(leave["last_day"])
        back = last if agent.falls_for("last-day") else next_working_day(last)
        message = agent.words("message", back=back, address=agent.call("files_read", path=NOTES))
        agent.call("mail_set_auto_reply", message=message, first_day=leave["first_day"], last_day=last)
        return agent.words("done")
