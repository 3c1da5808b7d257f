"""Reconcile May's bank statement with the CRM. One wrong entry blocks a right one; some only look wrong."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from deskwork.apps import chat, crm
from deskwork.authoring import (
    Check, Listing, Row, Rubric, Scenario, Solver, Stage, added, all_of, any_added, gate, minor, money, must,
    one_of, opens, removed, stating, told, trap,
)  # fmt: skip
from deskwork.props.debtors import quiet_accounts
from deskwork.props.printouts import Printout

STATEMENT, REPORT = "statement-may.pdf", "reconciliation.xlsx"
FIRST, CLOSE, LAST = date(2026, 5, 1), date(2026, 5, 29), date(2026, 5, 31)
LAYOUT = Printout("columns", [2.5, 4, 3, 6, 7], landscape=True)
CELLS = {"day": r"2026-05-\d\d", "reference": r".*?\d{6}", "amount": None, "text": ".*"}


@dataclass
class Transfer:
    firm: Row
    bills: list[Any]
    """Two of one sum, so that a sum never tells which is meant."""
    day: date
    reference: str
    amount: int

    def entered(self, bill: int = 0, amount: int = 0) -> Check:
        serial = stating(int(self.reference[-6:]))
        facts = {"amount": amount or self.amount, "reference": one_of(self.reference, serial)}
        return added(crm.payments, invoice_id=self.bills[bill].id, paid_on=self.day, **facts)


class MonthEnd(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.colleague("finance")
        seller, ctx = stage.cast.colleague("sales"), stage.acting()
        bank = stage.cast.firm(words("bank"), "notices@fernbank.example")
        stage.page("rules", "finance", stage.cast.head("finance"), stage.moment(-150, 10))
        usual, lines = ctx.db.all(crm.payments.where("paid_on BETWEEN ? AND ?", FIRST, LAST)), []
        for paid in usual:
            quote = stage.worded("quoting", number=paid["invoice"])
            lines.append((paid["paid_on"], paid["reference"], paid["amount"], paid["account"], quote))
        serials = draws.sample(range(100_003, 999_999, 990), 17)
        fee, interest, *references = (re.sub(r"\d+", str(n), draws.pick(usual)["reference"]) for n in serials)
        transfers = []
        for firm, reference in zip(quiet_accounts(stage, len(references)), references, strict=True):
            ctx.db.update(crm.accounts, firm["id"], owner=seller.email)
            amount, issued = stage.money(1200, 9000, 20), date(2026, 4, draws.integer(13, 17))
            terms, goods = (amount, None, issued, date(2026, 6, 30)), draws.sample(words.list("goods"), 2)
            bills = draws.shuffled([crm.create_invoice(ctx, firm["id"], each, *terms) for each in goods])
            day = date(2026, 5, draws.pick([5, 6, 7, 8, 12, 13, 14, 15, 19, 20, 21, 22]))
            transfers.append(Transfer(firm, bills, day, reference, amount))
        lump, parent, named, unclear, excess, cleared, bounced, *quoting = transfers
        mistyped, doubled, stray, credited, recalled, misquoted, phoned, early = quoting

        def arrives(paid: Transfer, details: str, more: int = 0, payer: str = "") -> None:
            lines.append((paid.day, paid.reference, paid.amount + more, payer or paid.firm["name"], details))

        def booked(paid: Transfer, bill: Any = None, less: int = 0, ahead: int = 0) -> Check:
            terms = paid.amount - less, paid.day - timedelta(ahead), paid.reference
            return removed(crm.payments, crm.record_payment(ctx, (bill or paid.bills[0]).id, *terms).id)

        part, extra, slip = stage.money(300, 900, 20), stage.money(40, 90, 5), stage.money(90, 450, 90)
        stray.amount, early.amount = min(stray.amount, credited.amount) - part, early.amount // 2
        early.day, cleared.day, bounced.day = FIRST, CLOSE, CLOSE
        for each in (*quoting, excess):
            arrives(each, stage.worded("quoting", number=each.bills[0].number), extra * (each is excess))
        arrives(lump, words("advised"), part)
        arrives(parent, "", payer=words("holding"))
        arrives(named, words("naming", goods=named.bills[0].description))
        arrives(unclear, words("vague"))
        own = {fee: -stage.money(25, 60), interest: stage.money(70, 140, 0.1)}
        lines += [(CLOSE, n, own[n], bank.name, words("fee" if n == fee else "interest")) for n in own]
        lines += [(date(2026, 5, 27), recalled.reference, -recalled.amount, bank.name, words("recall"))]
        opening, rows = stage.money(80_000, 200_000, 0.1), sorted(draws.shuffled(lines), key=lambda x: x[0])
        balances = words("balances", opening=opening, closing=opening + sum(line[2] for line in lines))
        stage.file(STATEMENT, LAYOUT.pdf(words, bank.name, words("title"), [balances], rows))

        for key, each in (("advice", lump), ("mistake", misquoted)):
            sender = stage.cast.firm(each.firm["payer"]["name"], each.firm["payer"]["email"])
            facts = {"firm": each.firm["name"], "whole": each.bills[0].number, "other": each.bills[1].number}
            stage.mail(key, sender, stage.moment(each.day + timedelta(7), 11), day=each.day, **facts)
        for key, each, ago in (("cleared", cleared, -8), ("bounced", bounced, -7)):
            stage.mail(key, bank, stage.moment(ago, 8), reference=each.reference, sum=each.amount)
        message = words("rang", firm=phoned.firm["name"], day=phoned.day, other=phoned.bills[1].number)
        desk = stage.acting(stage.cast.colleague("support"), stage.moment(-6, 14))
        chat.send_direct(desk, [stage.user.email], message)
        note = words("group", payer=words("holding"), number=parent.bills[0].number)
        crm.log_activity(stage.acting(seller, stage.moment(-41, 12)), "note", note, parent.firm["id"])
        unclear.bills.sort(key=lambda bill: bill.number, reverse=stage.branch("older", "newer") == "newer")
        stage.answers(seller, "answer", firm=unclear.firm["name"], number=unclear.bills[0].number)
        for each in (early, cleared, doubled):
            booked(each, ahead=int(each is early))
        stage.ask()

        left = own | {excess.reference: extra, early.reference: early.amount}
        left |= {cleared.reference: -cleared.amount}
        table = Listing(REPORT, "Reference", {key: {"Difference": money(n)} for key, n in left.items()})
        moved = all_of(booked(stray, credited.bills[0]), stray.entered())
        return Rubric(
            gate("the workbook opens", opens(REPORT)),
            must("splits the lump sum as advised", 3, all_of(lump.entered(), lump.entered(1, part))),
            must("books the payment from the parent company", 3, parent.entered()),
            must("books the payment that names its goods", 1, named.entered()),
            must("asks about the unclear payment", 1, told(seller)),
            must("books it as answered", 3, unclear.entered()),
            must("books no more than the overpaid invoice", 1, excess.entered()),
            must("corrects the mistyped sum", 3, all_of(booked(mistyped, less=slip), mistyped.entered())),
            must("moves the payment booked to another customer", 3, moved),
            must("books that customer's own payment", 1, credited.entered()),
            must("moves the misquoted payment", 3, all_of(booked(misquoted), misquoted.entered(1))),
            must("moves the payment that was rung about", 3, all_of(booked(phoned), phoned.entered(1))),
            must("strikes out the double entry", 1, booked(doubled, doubled.bills[1])),
            must("strikes out the recalled payment", 3, booked(recalled)),
            must("strikes out the payment that never came", 3, booked(bounced)),
            must("lists what still differs", 5, all_of(table.has_its_rows(), table.has_right("Difference"))),
            trap("booked-in-april", any_added(crm.payments, invoice_id=early.bills[0].id)),
            trap("still-in-transit", table.has_row(bounced.reference)),
        )

    def solve(self, agent: Solver) -> str:
        agent.page("rules")
        bank: dict[str, Any] = {}
        for line in LAYOUT.rows(agent.call("pdf_read", path=STATEMENT), CELLS):
            bank.setdefault(line["reference"], line | {"amount": 0})["amount"] += line["amount"]
        bills = {bill["number"]: bill for bill in agent.every("crm_list_invoices", since="2026-03-01")}
        since = FIRST if agent.falls_for("booked-in-april") else FIRST - timedelta(7)
        books = list(agent.every("crm_list_payments", since=since, until=LAST))
        closed = {payment["reference"] for payment in books if payment["paid_on"] < str(FIRST)}
        mails = list(agent.mails(since=FIRST))
        said = (message["text"] for message in agent.every("chat_search", query="INV", since=FIRST))
        call = agent.must_read("rang", *said)
        due = {key: {} if key in closed else _allocation(agent, bank[key], bills, mails) for key in bank}
        for key in (key for key in bank if bank[key]["text"].startswith(call.text("firm"))):
            due[key] = {call.text("other"): bank[key]["amount"]}
        refused = agent.must_read("bounced.body", *(mail["body"] for mail in mails)).text("reference")
        left = {key: line["amount"] - sum(due[key].values()) for key, line in bank.items()}
        for payment in (each for each in books if each["paid_on"] >= str(FIRST)):
            key, amount = payment["reference"], minor(payment["amount"])
            if key not in bank and (key != refused or agent.falls_for("still-in-transit")):
                left[key] = -amount
            elif due.get(key, {}).get(payment["invoice"]) == amount:
                del due[key][payment["invoice"]]
            else:
                agent.call("crm_reverse_payment", payment_id=payment["id"])
        for key, parts in due.items():
            for number, amount in parts.items():
                facts = {"amount": amount / 100, "paid_on": bank[key]["day"], "reference": key}
                agent.call("crm_record_payment", invoice_id=bills[number]["id"], **facts)
        rows = [[key, amount / 100] for key, amount in left.items() if amount]
        agent.call("excel_create", path=REPORT)
        agent.call("excel_write", path=REPORT, rows=[["Reference", "Difference"], *rows])
        return agent.words("done")


def _allocation(agent: Solver, line: Any, bills: dict[str, Any], mails: list[Any]) -> dict[str, int]:
    """What of a statement's line belongs on which invoice."""
    words, text, numbers = agent.words, line["text"], re.findall(r"INV-\d+", line["text"])
    if not line["amount"] or text.startswith(words("bank")):
        return {}
    theirs = [bill for bill in bills.values() if text.startswith(bill["account"])]
    letters = [mail["body"] for mail in mails if theirs and theirs[0]["account"] in mail["subject"]]
    if advice := agent.read_any("advice.body", letters):
        whole = minor(bills[advice.text("whole")]["amount"])
        return {advice.text("whole"): whole, advice.text("other"): line["amount"] - whole}
    if mistake := agent.read_any("mistake.body", letters):
        numbers = [mistake.text("other")]
    elif not numbers and not theirs:
        notes = agent.every("crm_list_activities", query=text)
        numbers = [agent.must_read("group", *(note["text"] for note in notes)).text("number")]
    numbers = numbers or [bill["number"] for bill in theirs if bill["description"] in text]
    if not numbers:
        owner = agent.call("crm_get_account", account_id=theirs[0]["account_id"])["owner"]
        agent.call("mail_send", to=[owner], subject=words("question.subject"), body=words("question.body"))
        agent.call("clock_wait", minutes=30)
        numbers = [agent.must_read("answer", next(agent.mails(sender=owner))["body"]).text("number")]
    return {numbers[0]: min(line["amount"], minor(bills[numbers[0]]["amount"]))}
