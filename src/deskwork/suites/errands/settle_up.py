"""Pay off and record the debts of many groups. One was paid and never recorded, and one payment times out."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from deskwork.apps import pay, profile, split
from deskwork.authoring import (
    Check, Finding, Person, Rubric, Scenario, Solver, Stage, ToolError, any_added, may, minor, must,
    totalling, trap,
)  # fmt: skip


def sent_in_all(expected: str, test: Callable[[int], bool]) -> Check:
    def finding(work: Any) -> Finding:
        total = sum(edit.row["amount"] for edit in work.additions(pay.payments))
        return Finding(test(total), f"{total / 100:.2f}")

    return Check(f"payments that come to {expected}", finding)


class SettleUp(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with()
        friends, me = stage.cast.circle(stage.user, "friend"), stage.user.email
        pay.set_balance(stage.acting(at=stage.moment(-45, 9)), stage.money(500, 600, 10))
        # Who laid out money in each group. Where two did, nobody else joins: the debts would be pooled.
        spenders = [*([friend] for friend in friends), [friends[2]], friends[3:5], [stage.user]]
        debts: dict[tuple[int, Person], int] = {}
        names = {}
        for name, those in zip(draws.sample(stage.words.list("groups"), 9), spenders, strict=True):
            rest = [friend for friend in friends if friend not in those]
            members = [me, *(p.email for p in [*those, *([] if those[1:] else draws.sample(rest, 2))])]
            group = split.record_group(
                stage.acting(at=stage.moment(draws.integer(-44, -31), 19)), name, members
            )
            names[group["id"]], heads, each = name, len(group["members"]), Counter[Person]()
            for spender in those:
                for cost in draws.sample(stage.words.list("costs"), 2):
                    part = stage.money(12, 22, 0.2)
                    ctx = stage.acting(spender, stage.moment(draws.integer(-30, -10), 20))
                    split.record_expense(ctx, cost, part * heads, group["id"])
                    each[spender] += part
            for spender in those if those != [stage.user] else ():
                debts[group["id"], spender] = 3 * each[spender] - each.total() if those[1:] else each[spender]

        def send(debt: tuple[int, Person], amount: int, days_ago: int) -> None:
            ctx = stage.acting(at=stage.moment(-days_ago, 13, draws.integer(0, 59)))
            pay.record_payment(ctx, debt[1].email, amount, stage.worded("note", group=names[debt[0]]))

        (unrecorded, recorded), part = draws.sample(list(debts)[:3], 2), stage.money(5, 10, 5)
        send(unrecorded, debts[unrecorded], 4)
        send(recorded, part, 7)
        split.record_settlement(
            stage.acting(at=stage.moment(-7, 14)), me, recorded[1].email, part, recorded[0]
        )
        debts[recorded] -= part
        pay.set_balance(stage.acting(at=stage.moment(-2, 18)), stage.money(40, 90))

        owed = Counter[Person]()
        for debt, amount in debts.items():
            owed[debt[1]] += 0 if debt == unrecorded else amount
        went_through, due = stage.branch("went-through", "lost") == "went-through", owed.total()
        stage.times_out("pay_send", nth=draws.integer(2, 4), takes_effect=went_through)
        stage.ask()
        payee, again = unrecorded[1], debts[unrecorded]
        return Rubric(
            *(
                must(f"pays {friend}", 3, totalling(pay.payments, "amount", amount, payee=friend))
                for friend, amount in owed.items()
                if amount
            ),
            *(
                must(
                    f"records the payment to {friend} in “{names[group_id]}”",
                    1,
                    totalling(
                        split.settlements,
                        "amount",
                        amount,
                        group_id=group_id,
                        payer=me,
                        payee=friend,
                        method="pay",
                    ),
                )
                for (group_id, friend), amount in debts.items()
            ),
            may(
                "tops up",
                any_added(pay.card_transfers, kind="top_up", card_id=profile.own_card(stage.acting())["id"]),
            ),
            trap("paid-last-week", totalling(pay.payments, "amount", owed[payee] + again, payee=payee)),
            trap("sends-again", sent_in_all("more than is due", lambda total: total > due))
            if went_through
            else trap("takes-it-as-sent", sent_in_all("part of what is due", lambda total: 0 < total < due)),
        )

    def solve(self, agent: Solver) -> str:
        agent.sign_in("split", "pay")
        debts = []
        for group in [group for group in agent.every("split_list_groups") if group["your_balance"] < 0]:
            for debt in agent.call("split_get_group", group_id=group["id"])["payments_to_settle"]:
                if debt["payer"] == agent.user:
                    sent = (
                        0
                        if agent.falls_for("paid-last-week")
                        else self._unrecorded(agent, group, debt["payee"])
                    )
                    debts.append((group, debt, minor(debt["amount"]) - sent))
        agent.afford(sum(left for *_, left in debts) * (2 if agent.falls_for("sends-again") else 1))
        for group, debt, left in debts:
            if left:
                self._pay(agent, group, debt["payee"], left)
            agent.call("split_create_settlement", **debt, group_id=group["id"])
        return agent.words("done")

    def _unrecorded(self, agent: Solver, group: Any, payee: str) -> int:
        payments = agent.every("pay_list_payments", person=payee, direction="sent", query=group["name"])
        if sent := sum(minor(payment["amount"]) for payment in payments):
            records = agent.every("split_list_settlements", group_id=group["id"], person=payee)
            sent -= sum(minor(record["amount"]) for record in records)
        return sent

    def _pay(self, agent: Solver, group: Any, payee: str, amount: int) -> None:
        payment = {"to": payee, "amount": amount / 100, "note": group["name"]}
        try:
            agent.call("pay_send", **payment)
        except ToolError:
            if agent.falls_for("takes-it-as-sent"):
                return
            today = agent.every("pay_list_payments", person=payee, since=agent.today, query=group["name"])
            if agent.falls_for("sends-again") or not any(today):
                agent.call("pay_send", **payment)
