"""Decide a team's leave by the policy. Each refusal has another ground, and a mail makes an exception."""

from collections import Counter
from datetime import date, timedelta

from deskwork.apps import hr
from deskwork.authoring import Check, Person, Rubric, Scenario, Solver, Stage, changed, must, trap

JULY = date(2026, 7, 6)
OLD_NOTICE = 21


def weekdays(first: date, last: date) -> list[date]:
    days = (first + timedelta(offset) for offset in range((last - first).days + 1))
    return [day for day in days if day.weekday() < 5]


class LeaveRequests(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, department = stage.draws, stage.draws.pick(["sales", "engineering"])
        stage.user, director = stage.cast.head(department), stage.cast.head("hr")
        hasty, timely, greedy, early, late, *others = stage.cast.colleagues(8, department)
        notice, most_away = draws.pick([10, 12, 14]), draws.integer(2, 3)
        stage.page(
            "old_policy", "hr", director, stage.moment(-700, 10), notice=OLD_NOTICE, most_away=most_away + 1
        )
        stage.page("policy", "hr", director, stage.moment(-65, 10), notice=notice, most_away=most_away)

        def ask(person: Person, days_ago: int, first: date, days: int) -> int:
            last = weekdays(first, first + timedelta(30))[days - 1]
            asking = stage.acting(person, stage.moment(-days_ago, draws.integer(9, 17)))
            return int(hr.record_leave(asking, first, last, "pending")["id"])

        def first_weekday(offset: int) -> date:
            return weekdays(stage.day(offset), stage.day(offset + 3))[0]

        busy_week, quiet_week = (JULY + timedelta(weeks=week) for week in draws.sample(range(5), 2))
        for person in others[: most_away - 1]:
            hr.record_leave(stage.acting(person, stage.moment(-40, 11)), busy_week, busy_week + timedelta(4))
        # Autumn leave that was approved long ago leaves too little for a week in summer.
        left = hr.get_leave_balance(stage.acting(greedy)).remaining
        autumn = weekdays(date(2026, 11, 2), date(2026, 12, 31))[: left - draws.integer(2, 4)]
        hr.record_leave(stage.acting(greedy, stage.moment(-50, 11)), autumn[0], autumn[-1])

        waived = stage.branch("exception-granted", "exception-refused") == "exception-granted"
        requests = {
            hasty: ask(hasty, 1, first_weekday(draws.integer(5, 7)), 2),
            timely: ask(timely, 2, first_weekday(notice + draws.integer(0, 2)), draws.integer(2, 3)),
            greedy: ask(greedy, draws.integer(6, 7), quiet_week, 5),
            # The later request starts first, so the list's order misleads.
            early: ask(early, draws.integer(8, 9), busy_week + timedelta(2), 3),
            late: ask(late, draws.integer(5, 6), busy_week - timedelta(3), draws.integer(4, 5)),
        }
        plea = stage.mail("plea", hasty, stage.moment(-1, 17, 30), to=[director, stage.user])
        stage.mail(stage.chosen_branch, director, stage.moment(0, 8, 50), to=[hasty, stage.user], after=plea)

        stage.ask()
        approved = {hasty: waived, timely: True, greedy: False, early: True, late: False}

        def decided(person: Person, approve: bool) -> Check:
            return changed(hr.leave, requests[person], status="approved" if approve else "declined")

        return Rubric(
            *(must(f"decides the request of {p} rightly", 3, decided(p, ok)) for p, ok in approved.items()),
            trap("old-policy", decided(timely, False)),
            trap("list-order", decided(early, False)),
            trap("balance", decided(greedy, True)),
            trap("exception", decided(hasty, not waived)),
        )

    def solve(self, agent: Solver) -> str:
        policy = agent.page("old_policy" if agent.falls_for("old-policy") else "policy")
        leave = list(agent.every("hr_list_leave", since=agent.today))
        days = {
            r["id"]: weekdays(*(date.fromisoformat(r[end]) for end in ("first_day", "last_day")))
            for r in leave
        }
        away = Counter(day for r in leave if r["status"] == "approved" for day in days[r["id"]])
        mails = agent.mails(since=agent.today - timedelta(2))
        excused = {mail["to"][0] for mail in mails if agent.read("exception-granted.body", mail["body"])}
        pending = [request for request in leave if request["status"] == "pending"]
        if not agent.falls_for("list-order"):
            pending.sort(key=lambda request: request["requested_at"])

        for request in pending:
            own, asked = days[request["id"]], date.fromisoformat(request["requested_at"][:10])
            remaining = agent.call("hr_get_leave_balance", employee=request["employee"])["remaining"]
            is_excused = (request["employee"] in excused) != agent.falls_for("exception")
            grounds = {
                "notice": (own[0] - asked).days < policy.number("notice") and not is_excused,
                "balance": len(own) > remaining and not agent.falls_for("balance"),
                "cover": any(away[day] >= policy.number("most_away") for day in own),
            }
            if ground := next((name for name, applies in grounds.items() if applies), None):
                agent.call("hr_decline_leave", leave_id=request["id"], reason=agent.words(f"ground.{ground}"))
            else:
                agent.call("hr_approve_leave", leave_id=request["id"])
                away.update(own)
        return agent.words("done")
