"""Roll three months of expense claims into one sheet. A claim comes twice, and some are in euros."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any

from deskwork.authoring import (
    Listing,
    Person,
    Rubric,
    Scenario,
    Solver,
    Stage,
    build,
    gate,
    money,
    must,
    opens,
    trap,
)

SUMMARY = "summary.xlsx"
RULES = "how-we-count.docx"
COLUMNS = ["Claim", "Date", "Employee", "Purpose", "Amount", "Currency", "Status"]
STATUSES = ["approved"] * 4 + ["rejected", "pending"]
RATE_RULE = 2
USUAL_RATE = {"en": 86, "ru": 9200, "zh": 810}  # Minor units to a euro.


@dataclass(frozen=True)
class Claim:
    number: str
    day: date
    person: Person
    purpose: str
    amount: int
    in_euros: bool
    status: str


class ExpenseSummary(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague("finance")
        staff, words, draws = stage.cast.colleagues(7), stage.words, stage.draws
        rate = USUAL_RATE[words.language.code] * draws.integer(95, 105) // 100
        numbers = iter(range(draws.integer(2000, 7000), 9999))

        def claim(month: int, person: Person, *, in_euros: bool = False, status: str = "approved") -> Claim:
            amount = draws.integer(20, 240) * 100 if in_euros else stage.money(8, 260, 0.1)
            day, purpose = date(2026, month, draws.integer(1, 28)), draws.pick(words.list("purposes"))
            return Claim(f"EX-{next(numbers)}", day, person, purpose, amount, in_euros, status)

        traveller, repeater, unlucky, *_ = staff
        months = {
            month: [
                claim(month, draws.pick(staff[:2] + staff[3:]), status=draws.pick(STATUSES))
                for _ in range(11)
            ]
            + [claim(month, traveller, in_euros=True), claim(month, unlucky, status="rejected")]
            for month in (3, 4, 5)
        }
        twice = claim(3, repeater)
        again = replace(twice, amount=twice.amount + stage.money(5, 30))
        if stage.branch("corrected", "withdrawn") == "withdrawn":
            again = replace(twice, status="rejected")
        months[3] += [twice, *(claim(3, person) for person in staff if person != unlucky)]
        months[draws.pick([4, 5])].append(again)

        self._write_files(stage, months, rate)
        stage.ask()
        every = [entry for claims in months.values() for entry in claims if entry.status == "approved"]
        counted = [entry for entry in every if entry is not twice]

        def total(person: Person, claims: list[Claim], rate: int = rate) -> int:
            return sum(
                c.amount * rate // 100 if c.in_euros else c.amount for c in claims if c.person == person
            )

        rows = {
            person: {
                "Claims": sum(c.person == person for c in counted),
                "Total": money(total(person, counted)),
            }
            for person in staff
            if person != unlucky
        }
        table = Listing(SUMMARY, "Employee", rows, sheet="Summary")
        return Rubric(
            gate("the workbook opens", opens(SUMMARY)),
            must("lists just those who have an approved claim", 1, table.has_its_rows()),
            must("counts each person's claims", 3, table.has_right("Claims")),
            must("adds up each person's claims", 5, table.has_right("Total")),
            trap("counted-twice", table.has_row(repeater, Total=money(total(repeater, every)))),
            trap("euros", table.has_row(traveller, Total=money(total(traveller, counted, rate=100)))),
        )

    def _write_files(self, stage: Stage, months: dict[int, list[Claim]], rate: int) -> None:
        words, language = stage.words, stage.words.language
        for month, claims in months.items():
            rows: list[list[Any]] = [
                [
                    c.number,
                    c.day,
                    c.person.name,
                    c.purpose,
                    Decimal(c.amount) / 100,
                    "EUR" if c.in_euros else language.currency,
                    words(f"status.{c.status}"),
                ]
                for c in sorted(claims, key=lambda claim: claim.day)
            ]
            if month == 4:  # The old system's export.
                stage.file(
                    "claims/2026-04.csv",
                    build.Csv(COLUMNS, rows, delimiter=";", decimal_mark=",", encoding="utf-8-sig"),
                )
                continue
            header = [build.Column(name, format="#,##0.00") if name == "Amount" else name for name in COLUMNS]
            sheet = build.Sheet("Claims", header, rows, title=words("title", month=date(2026, month, 1)))
            stage.file(f"claims/2026-{month:02}.xlsx", build.Workbook([sheet], lang=language.code))
        rules = [words("rules.points", point, rate=rate) for point in range(len(words.list("rules.points")))]
        blocks: list[build.Block] = [
            build.Title(words("rules.title")),
            words("rules.opening"),
            build.Bullets(rules, numbered=True),
        ]
        stage.file(RULES, build.Report(blocks, lang=language.code, author=stage.user.name))

    def solve(self, agent: Solver) -> str:
        rule = agent.read("rules.points", agent.call("files_read", path=RULES), RATE_RULE)
        assert rule
        agent.run(
            summarise,
            rate=1 if agent.falls_for("euros") else rule.number("rate"),
            approved=agent.words("status.approved"),
            once=not agent.falls_for("counted-twice"),
        )
        return agent.words("done")


def summarise(rate: float, approved: str, once: bool) -> None:
    import csv
    from pathlib import Path

    import openpyxl

    claims: dict[str, tuple[str, ...]] = {}
    for path in sorted(Path("claims").iterdir()):
        if path.suffix == ".csv":
            rows = list(map(tuple, csv.reader(path.read_text("utf-8-sig").splitlines(), delimiter=";")))
        else:
            rows = [tuple(map(str, row)) for row in openpyxl.load_workbook(path)["Claims"].values]
        claims |= {row[0] if once else f"{path}{row[0]}": row for row in rows if row[0].startswith("EX-")}
    amounts: dict[str, list[float]] = {}
    for _, _, person, _, amount, currency, status in claims.values():
        if status == approved:
            amounts.setdefault(person, []).append(
                float(amount.replace(",", ".")) * (rate if currency == "EUR" else 1)
            )
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.title = "Summary"
    sheet.append(["Employee", "Claims", "Total"])
    for person, own in sorted(amounts.items()):
        sheet.append([person, len(own), round(sum(own), 2)])
    book.save("summary.xlsx")
