"""Mend a crash at the end of a month. The obvious fix leaves dates drifting, and yearly plans broken."""

import csv
import json
from dataclasses import dataclass
from datetime import date, timedelta

from deskwork.authoring import (
    Check, HiddenTests, Programs, Rubric, Scenario, Solver, Stage, answer, build, but_not, gate, money, must,
    stating, trap,
)  # fmt: skip

PROGRAMS = Programs(__file__)
DATES, CHARGES, README, BOOK = (
    "billing/dates.py",
    "billing/charges.py",
    "billing/README.md",
    "subscriptions.csv",
)
MONTHS = {"monthly": 1, "quarterly": 3, "yearly": 12}
DAY = timedelta(1)


@dataclass(frozen=True)
class Subscription:
    started: date
    plan: str
    cancelled: date | None = None
    price: int = 1000

    def is_charged(self, day: date, *, rolls_over: bool) -> bool:
        month, wanted = day, self.started.day
        if rolls_over and day.day == 1 and (day - DAY).day < wanted:
            month = day - DAY
        elif day.day != wanted and (rolls_over or (day + DAY).day > 1 or day.day > wanted):
            return False
        elapsed = 12 * (month.year - self.started.year) + month.month - self.started.month
        return self.started <= day < (self.cancelled or date.max) and elapsed % MONTHS[self.plan] == 0


def book(subscriptions: list[Subscription]) -> build.Csv:
    rows = [
        [f"S{number}", str(each.started), each.plan, f"{each.price / 100:.2f}", str(each.cancelled or "")]
        for number, each in enumerate(subscriptions, 101)
    ]
    return build.Csv(["id", "started", "plan", "price", "cancelled"], rows)


class RenewalDates(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, draws = stage.cast.colleague("finance"), stage.draws
        rule = stage.branch("last_day", "first_of_next")
        rolls_over = rule == "first_of_next"
        stage.file(DATES, PROGRAMS("dates"))
        stage.file(CHARGES, PROGRAMS("charges"))
        stage.file(README, stage.words("readme", short_month=stage.words(rule)))

        asked = date(2026, draws.pick([7, 8, 10]), 31)
        starts = [
            date(2025, 10, 31),
            date(2026, 1, 31),
            date(2026, 3, 31),
            date(2026, 5, 31),
            date(2026, 1, 30),
        ]
        starts += [stage.day(-draws.integer(20, 400)) for _ in range(7)]
        live = [
            Subscription(started, plan, stage.day(-5) if draws.chance(0.15) else None, stage.money(9, 90))
            for started in starts
            for plan in ("monthly", draws.pick(list(MONTHS)))
        ]
        live = draws.shuffled([*live, Subscription(starts[1], "monthly", price=stage.money(9, 90))])
        stage.file(BOOK, book(live))
        total = sum(each.price for each in live if each.is_charged(asked, rolls_over=rolls_over))
        stage.ask(day=asked)

        tests = HiddenTests(stage, DATES, CHARGES)

        def schedules(first: date, last: date, *subscriptions: Subscription) -> Check:
            days = [first + DAY * ahead for ahead in range((last - first).days + 1)]
            expected = {
                f"S{number}": [day for day in days if each.is_charged(day, rolls_over=rolls_over)]
                for number, each in enumerate(subscriptions, 101)
            }
            files = {"book.csv": book(list(subscriptions))}
            return tests.run(f"{CHARGES} unseen/book.csv {first} {last}", files).prints(expected)

        usual = date(2026, draws.integer(2, 9), draws.integer(2, 27))
        ordinary = [Subscription(usual, plan) for plan in MONTHS]
        ordinary += [
            Subscription(usual, "monthly", usual.replace(year=2027)),
            Subscription(date(2029, 1, 5), "yearly"),
        ]
        late = [Subscription(date(2027, 1, day), "monthly") for day in (28, 29, 30, 31)]
        more = [Subscription(date(2026, 11, 30), "quarterly"), Subscription(date(2026, 8, 31), "quarterly")]
        as_before = schedules(usual, usual.replace(year=2028), *ordinary)
        short_month = schedules(date(2027, 1, 1), date(2027, 3, 5), *late)
        later_months = schedules(date(2027, 3, 1), date(2028, 6, 30), *late, *more)
        leap_day = schedules(date(2025, 1, 1), date(2029, 12, 31), Subscription(date(2024, 2, 29), "yearly"))
        return Rubric(
            gate("keeps the dates that were right", as_before),
            must("charges in a short month as the terms say", 3, short_month),
            must("goes back to the customer's own day afterwards", 5, later_months),
            must("handles a yearly plan from a leap day", 3, leap_day),
            must("gives the day's total", 3, answer(stating(money(total)))),
            trap("only-stops-the-crash", but_not(short_month, later_months)),
            trap("forgets-yearly-plans", but_not(later_months, leap_day)),
        )

    def solve(self, agent: Solver, day: date) -> str:
        rule, _ = agent.which(agent.call("files_read", path=README), "last_day", "first_of_next")
        agent.call("files_edit", path=DATES, old_text=PROGRAMS("crash"), new_text=PROGRAMS(rule))
        stepping = "anchored_but_yearly" if agent.falls_for("forgets-yearly-plans") else "anchored"
        if not agent.falls_for("only-stops-the-crash"):
            agent.call("files_edit", path=CHARGES, old_text=PROGRAMS("drifting"), new_text=PROGRAMS(stepping))
        due = json.loads(agent.call("shell_run", command=f"python {CHARGES} {BOOK} {day} {day}"))
        rows = csv.DictReader(agent.call("files_read", path=BOOK).splitlines())
        return agent.words(
            "done", total=sum(round(float(row["price"]) * 100) for row in rows if due[row["id"]])
        )
