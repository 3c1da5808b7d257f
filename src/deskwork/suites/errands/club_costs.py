"""Add up what a hobby has cost. The payments run to a second page, and some came back."""

from datetime import date, timedelta
from itertools import islice

from deskwork.apps import pay
from deskwork.authoring import Rubric, Scenario, Solver, Stage, answer, answering, minor, money, must, trap

PAGE = 20


class ClubCosts(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague()
        organisers = stage.cast.colleagues(2)
        sport, other_sport = stage.draws.sample(stage.words.list("sports"), 2)
        since = date(2026, 3, 1) + timedelta(stage.draws.integer(0, 12))
        days = [day for back in range(120, 1, -1) if (day := stage.day(-back)).weekday() in (1, 3)]
        whole = stage.branch("cancelled-sessions", "overpaid") == "cancelled-sessions"
        given_back = stage.draws.sample([day for day in days if day >= since][:-1], 2)

        ledger = []  # What counts, oldest first. A refund is below zero.
        for day in days:
            organiser, fee = stage.draws.pick(organisers), stage.money(6, 14)
            ctx = stage.acting(at=stage.moment(day, 20, stage.draws.integer(0, 59)))
            pay.set_balance(ctx, max(pay.balance_of(ctx, stage.user.email), 3 * fee))
            if stage.draws.chance(0.15):
                pay.send(
                    ctx, organiser.email, fee + stage.money(1, 3), stage.words("fee", 0, sport=other_sport)
                )
            note = stage.words("fee", stage.draws.integer(0, 2), sport=sport)
            payment = pay.send(ctx, organiser.email, fee, note)
            ledger += [fee] if day >= since else []
            if day in given_back:
                back, why = (fee, "cancelled") if whole else (stage.money(2, 4), "overpaid")
                later = stage.acting(organiser, stage.moment(day, 21))
                pay.refund(later, payment.id, back, stage.words(why, sport=sport))
                ledger.append(-back)

        careless = {"first-page": sum(ledger[-PAGE:]), "refunds": sum(fee for fee in ledger if fee > 0)}
        stage.ask(sport=sport, since=since)
        cost = answering(money(sum(ledger)), rivals=[money(total) for total in careless.values()])
        return Rubric(
            must("gives what it cost", 5, answer(cost)),
            *(trap(name, answer(answering(money(total)))) for name, total in careless.items()),
        )

    def solve(self, agent: Solver, sport: str, since: date) -> str:
        agent.sign_in("pay")
        payments = agent.every("pay_list_payments", query=sport, since=since)
        total = 0
        for payment in islice(payments, PAGE if agent.falls_for("first-page") else None):
            if payment["payer"] == agent.user:
                total += minor(payment["amount"])
            elif not agent.falls_for("refunds"):
                total -= minor(payment["amount"])
        return agent.words("answer", total=total)
