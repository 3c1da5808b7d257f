"""Match a bank statement to the sales ledger. Payments are split, combined, misquoted and returned."""

import re
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from itertools import combinations
from operator import itemgetter
from typing import Any

from deskwork.authoring import (
    Deliverable, Listing, Rubric, Scenario, Solver, Stage, all_of, build, gate, minor, money, must, trap,
)  # fmt: skip
from deskwork.props.sheet_dumps import sheets_of

LEDGER, BANK, RESULT = "ledger.xlsx", "bank.csv", "reconciliation.xlsx"
BANK_HEADS = ["Line", "Date", "Payer", "Reference", "Amount"]
HEADS = ["Invoice", "Received", "Owed", "Last paid"]
CASES = {
    "quoted": "payments that quote their invoice",
    "mangled": "references that were typed loosely",
    "bare": "payments with no reference",
    "split": "invoices paid in instalments",
    "split bare": "instalments with no reference",
    "combined": "one payment for several invoices",
    "combined bare": "a lump sum with no reference",
    "agent": "a payment made through another firm",
    "misquoted": "a payment that quotes another customer's invoice",
    "twins": "the older of two equal invoices",
    "short": "a payment less the bank's charge",
    "part": "a part payment",
    "returned": "a payment that was returned",
    "repeated": "an invoice that was paid twice",
}


@dataclass(eq=False)
class Invoice:
    customer: str
    day: date
    amount: int
    number: str
    received: int = 0
    last_paid: date | None = None

    def owed(self, slack: int) -> int:
        return self.amount - self.received if self.amount - self.received > slack else 0


@dataclass
class Statement:
    stage: Stage
    lines: list[tuple[date, str, str, int, bool]] = field(default_factory=list)
    """The day, payer, reference and amount, and whether it stays unmatched."""

    def pay(self, shares: dict[Invoice, int], reference: str = "", payer: str = "") -> None:
        first = next(iter(shares))
        day = (first.last_paid or date(2026, 5, 1)) + timedelta(self.stage.draws.integer(1, 9))
        for invoice, share in shares.items():
            invoice.received, invoice.last_paid = invoice.received + share, day
        self.lines.append((day, payer or first.customer, reference, sum(shares.values()), False))

    def enact(self, case: str, own: list[Invoice], foreign: str, agent: str) -> None:
        stage, (first, second, third) = self.stage, own
        whole, cited = {second: second.amount}, stage.worded("cited", number=second.number)
        part = stage.money(60, 140, 0.01)
        match case:
            case "quoted" | "repeated":
                self.pay(whole, cited)
                if case == "repeated":
                    self.lines.append((stage.day(-14), second.customer, cited, second.amount, True))
            case "mangled":
                self.pay(whole, stage.worded("mangled", digits=second.number[4:]))
            case "bare" | "twins":
                self.pay({first: first.amount}, stage.worded("vague"))
            case "split" | "split bare":
                for share in (part, second.amount - part):
                    self.pay({second: share}, cited if case == "split" else stage.worded("vague"))
            case "combined" | "combined bare":
                both = f"{first.number}, {third.number[4:]}" if case == "combined" else stage.worded("vague")
                self.pay({first: first.amount, third: third.amount}, both)
            case "agent":
                self.pay(whole, stage.worded("vague"), agent)
            case "misquoted":
                self.pay(whole, stage.worded("cited", number=foreign))
            case "short" | "part":
                self.pay({second: second.amount - (part if case == "part" else stage.money(6, 12))}, cited)
            case "returned":
                back = stage.words("returned", number=second.number)
                self.lines.append((stage.day(-30), second.customer, cited, second.amount, False))
                self.lines.append((stage.day(-27), second.customer, back, -second.amount, False))


class LedgerMatch(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague("finance")
        draws, words = stage.draws, stage.words
        slack = stage.money(*{"forgiving": (15, 25), "strict": (1, 3)}[stage.branch("forgiving", "strict")])
        firms = draws.shuffled([words("firms", n, stem=s) for s in words.list("stems") for n in range(4)])
        cases = dict(zip(firms, [*CASES, *list(CASES)[:6]], strict=False))
        start, statement = draws.integer(3000, 8000), Statement(stage)
        invoices = [
            Invoice(firm, date(2026, 4, 1 + n // 3), stage.money(200, 2400, 0.01), f"INV-{start + n}")
            for n, firm in enumerate(draws.shuffled([*cases] * 2) + draws.shuffled([*cases]))
        ]
        owned = {firm: [invoice for invoice in invoices if invoice.customer == firm] for firm in cases}
        for firm, case in cases.items():
            if case == "twins":
                owned[firm][2].amount = owned[firm][0].amount
                owned[firm][2].day += timedelta(1)
            statement.enact(case, owned[firm], owned[firms[0]][0].number, firms[-1])
        for firm, day in zip(firms[-3:-1], draws.sample(range(-35, -11), 2), strict=True):
            statement.lines.append((stage.day(day), firm, words("vague", 0), stage.money(30, 190), True))
        lines = {f"TX-{n}": line for n, line in enumerate(sorted(statement.lines, key=itemgetter(0)), 501)}
        rows: list[Any] = [
            [key, x[0], x[1].upper(), x[2], Decimal(x[3]).scaleb(-2)] for key, x in lines.items()
        ]
        stage.file(BANK, build.Csv(BANK_HEADS, rows, encoding="utf-8-sig"))
        billed: list[Any] = [[i.number, i.day, i.customer, Decimal(i.amount).scaleb(-2)] for i in invoices]
        remarks = [[f, words("through", firm=firms[-1]) * (case == "agent")] for f, case in cases.items()]
        rules = [[words("rules", n, slack=slack)] for n in words.wordings("rules")]
        sheets = [
            build.Sheet("Invoices", ["Invoice", "Date", "Customer", "Amount"], billed, filter=True),
            build.Sheet("Customers", ["Customer", build.Column("Remark", width=60)], draws.shuffled(remarks)),
            build.Sheet("Rules", [build.Column("Rule", width=150)], rules),
        ]
        stage.file(LEDGER, build.Workbook(sheets, lang=words.language.code))
        stage.ask()

        facts = {i: (money(i.received), money(i.owed(slack)), i.last_paid) for i in invoices}
        wanted = {i.number: dict(zip(HEADS[1:], row, strict=True)) for i, row in facts.items()}
        table = Listing(RESULT, "Invoice", wanted, sheet="Invoices")
        left = {key: {"Amount": money(line[3])} for key, line in lines.items() if line[4]}
        rest = Listing(RESULT, "Line", left, sheet="Unmatched")
        having = {case: [i.number for i in invoices if cases[i.customer] == case] for case in CASES}
        bounced, lump = (owned[firms[list(CASES).index(c)]] for c in ("returned", "combined bare"))
        return Rubric(
            gate("the workbook can be edited", Deliverable(RESULT).is_editable()),
            must("lists each invoice once", 1, table.has_its_rows()),
            *(must(f"settles {CASES[c]}", 3, table.has_right_rows(having[c], *HEADS[1:3])) for c in CASES),
            must("dates each last payment", 3, table.has_right("Last paid")),
            must("gets every balance right", 5, table.has_right("Received", "Owed")),
            must("lists just the lines left over", 3, all_of(rest.has_its_rows(), rest.has_right("Amount"))),
            trap("ignores-return", table.has_row(bounced[1].number, Received=money(bounced[1].amount))),
            trap("one-to-one", table.has_row(lump[0].number, Received=0)),
        )

    def solve(self, agent: Solver) -> str:
        bank, billed, customers, rules = (rows[1:] for rows in sheets_of(agent, BANK, LEDGER))
        slack = agent.must_read("rules", rules[-1][0]).money("slack")
        invoices = [Invoice(firm, date.fromisoformat(day), minor(due), n) for n, day, firm, due in billed]
        lines: list[Any] = [(*line[:4], minor(float(line[4]))) for line in bank]
        undone = set() if agent.falls_for("ignores-return") else {(line[2], -line[4]) for line in lines}
        waiting = [line for line in lines if line[4] > 0 and (line[2], line[4]) not in undone]
        for firm, remark in customers:
            own = [invoice for invoice in invoices if invoice.customer == firm]
            theirs = [line for line in waiting if line[2] in f"{firm} {remark}".upper()]
            matched = _allocate(own, theirs, 1 if agent.falls_for("one-to-one") else 3)
            waiting = [line for line in waiting if line not in matched]
        table = [[i.number, i.received / 100, i.owed(slack) / 100, str(i.last_paid or "")] for i in invoices]
        left = [[line[0], line[4] / 100] for line in waiting]
        agent.call("excel_create", path=RESULT, sheets=["Invoices", "Unmatched"])
        agent.call("excel_write", path=RESULT, sheet="Invoices", rows=[HEADS, *table])
        agent.call("excel_write", path=RESULT, sheet="Unmatched", rows=[["Line", "Amount"], *left])
        return agent.words("done")


def _allocate(invoices: list[Invoice], lines: list[Any], most: int) -> list[Any]:
    """Returns the lines that found a place."""
    matched: list[Any] = []
    for group in (group for size in (1, 2) for group in combinations(lines, size)):
        unpaid = [invoice for invoice in invoices if invoice.received < invoice.amount]
        cited = [invoice for invoice in unpaid if invoice.number[4:] in re.findall(r"\d+", group[0][3])]
        paid = sum(line[4] for line in group)
        sets = (list(some) for size in range(most) for some in combinations(unpaid, size + 1))
        targets = cited or next((s for s in sets if sum(i.amount - i.received for i in s) == paid), [])
        if targets and not any(line in matched for line in group):
            matched += group
            for invoice in targets:
                share = min(paid, invoice.amount - invoice.received)
                paid, invoice.received = paid - share, invoice.received + share
                invoice.last_paid = date.fromisoformat(group[-1][1])
    return matched
