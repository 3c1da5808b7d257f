"""The weekly run of demands. The last letter sets the next, and disputes and delays come out of the sum."""

from datetime import date, timedelta
from typing import Any

from deskwork.apps import crm
from deskwork.authoring import (
    Check, Deliverable, Row, Rubric, Scenario, Solver, Stage, all_of, any_of, changed, minor, money, must,
    never, trap,
)  # fmt: skip
from deskwork.props.debtors import quiet_accounts
from deskwork.props.templates import Template

STEPS = ("reminder", "demand", "final")
# For each customer: how many days its invoices are overdue, and how many days ago each letter went out.
DEBTORS = {
    "never-chased": ([52, -9], []),
    "disputing": ([41, 33], [25]),
    "stubborn": ([60], [45, 21]),
    "delaying": ([58], [44, 20]),
    "just-chased": ([47], [30, 6]),
    "barely-late": ([3], []),
}


def letter(step: int, account: int) -> Template:
    return Template(STEPS[step], f"templates/{STEPS[step]}.docx", f"letters/{account}.docx")


class ChaseDebts(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, director = stage.draws, stage.words, stage.cast.head("finance")
        stage.user, seller = stage.cast.colleague("finance"), stage.cast.colleague("sales")
        accounts = dict(zip(DEBTORS, quiet_accounts(stage, len(DEBTORS)), strict=True))
        grace = draws.pick([7, 9, 14])
        stage.page("rules", "finance", director, stage.moment(-170, 10), grace=grace)
        bills: dict[str, list[Any]] = {}
        for role, (overdue, letters) in DEBTORS.items():
            key, bills[role] = accounts[role]["id"], []
            for days in overdue:
                due = stage.day(-days - draws.integer(0, 2))
                terms = stage.worded("goods"), stage.money(900, 6000, 10), None, due - timedelta(30), due
                bills[role].append(crm.create_invoice(stage.acting(), key, *terms))
            for step, days in enumerate(letters):
                crm.log_activity(stage.acting(at=stage.moment(-days, 11)), "note", words("sent", step), key)
        part, promised = stage.money(200, 700, 10), stage.day(draws.integer(12, 16))
        crm.record_payment(stage.acting(), bills["stubborn"][0].id, part, stage.day(-12))

        is_granted = stage.branch("delay-granted", "delay-refused") == "delay-granted"
        is_settled = not is_granted
        for key, days in [("dispute", -19), ("settled" if is_settled else "unsettled", -5)]:
            note = stage.worded(key, number=bills["disputing"][1].number)
            crm.log_activity(
                stage.acting(seller, stage.moment(days, 15)), "note", note, accounts["disputing"]["id"]
            )
        delayed, to = bills["delaying"][0], [director, stage.user]
        facts = {"firm": accounts["delaying"]["name"], "number": delayed.number}
        thread = stage.mail(
            "plea", seller, stage.moment(-6, 10), to=to, day=promised + timedelta(21), **facts
        )
        answer = stage.chosen_branch
        stage.mail(
            answer, director, stage.moment(-5, 17), to=[seller, stage.user], after=thread, day=promised
        )
        for step in range(len(STEPS)):
            letter(step, 0).plant(stage)
        stage.ask()

        undisputed = bills["disputing"][: 2 if is_settled else 1]
        demands = {
            "never-chased": (0, bills["never-chased"][0].amount),
            "disputing": (1, sum(bill.amount for bill in undisputed)),
            "stubborn": (2, bills["stubborn"][0].amount - part),
        } | ({} if is_granted else {"delaying": (2, delayed.amount)})

        def written(account: Row, step: int, owed: int) -> Check:
            form, facts = letter(step, account["id"]), (account["name"], account["payer"]["name"])
            is_that_step = form.copy.select(text=words(f"{form.key}.text", 0)).exists()
            return all_of(is_that_step, *form.shows(stage, *facts, money(owed), stage.day(grace)))

        rules, spoilt = [], []
        for role, (step, owed) in demands.items():
            account = accounts[role]
            rules.append(
                must(f"writes the right letter to {account['name']}", 3, written(account, step, owed))
            )
            spoilt.append(letter(step, account["id"]).is_reworded())
            if STEPS[step] == "final":
                held = changed(crm.accounts, account["id"], on_hold=True)
                rules.append(must(f"puts {account['name']} on hold", 1, held))
        if is_granted:
            rules.append(must("enters the delay", 3, changed(crm.invoices, delayed.id, due_on=promised)))
        spared = [
            Deliverable(f"letters/{accounts[role]['id']}.docx").opens()
            for role in DEBTORS
            if role not in demands
        ]
        return Rubric(
            *rules,
            never("writes to nobody else", 3, any_of(*spared)),
            never("changes just the blanks", 1, any_of(*spoilt)),
            trap("too-soon", any_of(*spared)),
            trap("part-paid", written(accounts["stubborn"], 2, bills["stubborn"][0].amount)),
        )

    def solve(self, agent: Solver) -> str:
        words, pay_by = agent.words, agent.today + timedelta(int(agent.page("rules").number("grace")))
        debts: dict[int, list[Any]] = {}
        for bill in list(agent.every("crm_list_invoices", status="overdue")):
            bodies = [mail["body"] for mail in agent.mails(query=bill["number"])]
            if delay := agent.read_any("delay-granted.body", bodies):
                agent.call("crm_set_due_date", invoice_id=bill["id"], due_on=delay.day("day"))
            else:
                debts.setdefault(bill["account_id"], []).append(bill)
        for key, bills in debts.items():
            notes = list(agent.every("crm_list_activities", account_id=key))
            texts = [note["text"] for note in notes]
            if (dispute := agent.read_any("dispute", texts)) and not agent.read_any("settled", texts):
                bills = [bill for bill in bills if bill["number"] != dispute.text("number")]
            sent = [note["day"] for note in notes if note["text"] in words.list("sent")]
            since = date.fromisoformat(max(sent) if sent else min(bill["due_on"] for bill in bills))
            if (agent.today - since).days < 14 and not agent.falls_for("too-soon"):
                continue
            owed = sum(minor(b["amount"] - (0 if agent.falls_for("part-paid") else b["paid"])) for b in bills)
            account = agent.call("crm_get_account", account_id=key)
            payer = next(contact["name"] for contact in account["contacts"] if contact["gets_invoices"])
            letter(len(sent), key).fill(agent, account["name"], payer, words.language.money(owed), pay_by)
            if STEPS[len(sent)] == "final":
                agent.call("crm_update_account", account_id=key, on_hold=True)
        return words("done")
