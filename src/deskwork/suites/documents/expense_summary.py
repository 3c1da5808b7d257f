"""Roll a year of expense claims into one sheet. Each rule and each odd file touches someone."""

import re
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any

from deskwork.authoring import (
    Deliverable, Listing, Person, Rubric, Scenario, Solver, Stage, all_of, build, gate, labelled, money, must,
    one_of, opens, satisfying, trap,
)  # fmt: skip

SUMMARY, RULES = "summary.xlsx", "how-we-count.docx"
HEADS = ("Employee", "Claims", "Total")
COLUMNS = ["Claim", "Date", "Employee", "Purpose", "Amount", "Currency", "Status"]
MONTHS = [date(2025 + (month < 6), month, 1) for month in (*range(6, 13), *range(1, 6))]
USUAL_RATE = {"en": 86, "ru": 9200, "zh": 810}  # Minor units to a euro.
CASES = {
    "plain": "adds up approved claims alone",
    "again": "counts the latest entry of a claim",
    "revived": "pays a claim that was approved on appeal",
    "euros": "converts euros",
    "distance": "pays kilometres at the rate",
    "hotel": "caps a hotel bill",
    "advance": "takes off an advance",
    "address": "knows someone by their address",
    "late": "finds the second sheet of a file",
    "draft": "passes over the draft export",
    "text": "reads a sum that is stored as text",
}


@dataclass(frozen=True)
class Claim:
    number: str
    month: int
    person: Person
    purpose: str
    amount: int
    worth: int
    """What it adds to the person's total, if anything."""
    unit: str = ""
    status: str = "approved"
    case: str = ""


class ExpenseSummary(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague("finance")
        (unlucky, *staff), words, draws = stage.cast.colleagues(len(CASES) + 1), stage.words, stage.draws
        rate = USUAL_RATE[words.language.code] * draws.integer(95, 105) // 100
        fare, cap = stage.money(0.3, 0.5, 0.01), stage.money(110, 150, 5)
        numbers, who = iter(range(draws.integer(2000, 7000), 9999)), dict(zip(CASES, staff, strict=True))

        def claim(person: Person, status: str = "approved", month: int | None = None, **odd: Any) -> Claim:
            amount, purpose = stage.money(20, 260, 0.01), draws.pick(words.list("purposes"))
            when, worth = draws.integer(0, 11) if month is None else month, amount * (status == "approved")
            return replace(
                Claim(f"EX-{next(numbers)}", when, person, purpose, amount, worth, "", status), **odd
            )

        claims = [claim(person) for person in staff for _ in range(draws.integer(3, 6))]
        claims += [
            claim(person, status) for person in (unlucky, *staff) for status in ("rejected", "pending")
        ]
        twice, appeal = claim(who["again"], month=2, worth=0), claim(who["revived"], "rejected", 4)
        more = twice.amount + stage.money(5, 30)
        second = {
            "corrected": replace(twice, amount=more, worth=more),
            "withdrawn": replace(twice, status="rejected"),
        }
        euros, km, advance = draws.integer(20, 240), draws.integer(40, 300), stage.money(20, 50, 10)
        claims += [
            twice, replace(second[stage.branch(*second)], month=draws.integer(3, 11)),
            appeal, replace(appeal, month=draws.integer(5, 11), status="approved", worth=appeal.amount),
            claim(who["euros"], amount=100 * euros, worth=euros * rate, unit="EUR"),
            claim(who["distance"], amount=100 * km, worth=km * fare, unit="km", purpose=words("car")),
            claim(who["hotel"], amount=cap + stage.money(10, 90), worth=cap, purpose=words("hotel")),
            claim(who["advance"], amount=advance, worth=-advance, purpose=words("advance")),
            claim(who["address"], case="address"), claim(who["text"], month=7, case="text"),
            claim(who["late"], month=6, case="late"), claim(who["draft"], month=8, worth=0, case="draft"),
        ]  # fmt: skip
        _export(stage, draws.shuffled(claims))
        rules = [
            words("rules.points", n, rate=rate, fare=fare, cap=cap) for n in words.wordings("rules.points")
        ]
        blocks: list[build.Block] = [build.Title(words("rules.title")), words("rules.opening")]
        stage.file(
            RULES, build.Report([*blocks, build.Bullets(rules, numbered=True)], lang=words.language.code)
        )
        stage.ask()

        totals = {person: sum(c.worth for c in claims if c.person == person) for person in staff}
        counts = {person: sum(c.worth > 0 for c in claims if c.person == person) for person in staff}
        rows = {person: {"Claims": counts[person], "Total": money(totals[person])} for person in staff}
        table, book = Listing(SUMMARY, "Employee", rows, sheet="Summary"), Deliverable(SUMMARY)
        sheet, label = book.select(kind="sheet", sheet="Summary"), one_of("Total", words("total"))
        ranked = [person for _, person in sorted({t: p for p, t in totals.items()}.items(), reverse=True)]
        cells = sheet.select(kind="cell")
        heads = (sheet.select(exactly=labelled(name)).where(freeze=True).nth(-1) for name in HEADS)
        closing = labelled("Total", words("total"))
        labels = sheet.select(exactly=closing)
        ends = cells.without(labels.without(labels.nth(-1))).in_order(ranked[-1], closing)
        sums = sheet.select(kind="cell", text=re.compile(r"^(\d+\.\d+|\d{3,})$"))
        two_places = satisfying("with two decimals", lambda code: re.search(r"[0#]\.00(?!0)", code))
        again, traveller, grand = who["again"], who["euros"], money(sum(totals.values()))
        return Rubric(
            gate("the workbook opens", opens(SUMMARY)),
            must("lists just those who have an approved claim", 3, table.has_its_rows()),
            must("counts each person's claims", 3, table.has_right("Claims")),
            *(must(name, 3, table.has_right_rows([who[case]], "Total")) for case, name in CASES.items()),
            must("puts the largest total first, and the sum last", 1, all_of(cells.in_order(*ranked), ends)),
            must("counts all the claims", 1, sheet.figure(label, under="Claims").shows(sum(counts.values()))),
            must("gives the grand total", 3, sheet.figure(label, under="Total").shows(grand)),
            must("shows sums to two decimals", 1, sums.has(number_format=two_places)),
            must("has bold, frozen heads", 1, all_of(*(head.has(bold=True) for head in heads))),
            trap("counted-twice", table.has_row(again, Total=money(totals[again] + twice.amount))),
            trap("euros", table.has_row(traveller, Total=money(totals[traveller] - euros * (rate - 100)))),
        )  # fmt: skip

    def solve(self, agent: Solver) -> str:
        text = agent.call("files_read", path=RULES)
        rates, limit = agent.read("rules.points", text, 2), agent.read("rules.points", text, 3)
        assert rates and limit
        euro = 100 if agent.falls_for("euros") else rates.money("rate")
        agent.run(
            summarise, rates={"EUR": euro / 100, "km": rates.money("fare") / 100},
            said={key: agent.words(key) for key in ("status.approved", "hotel", "advance")},
            cap=limit.money("cap") / 100, once=not agent.falls_for("counted-twice"),
        )  # fmt: skip
        return agent.words("done")


def _export(stage: Stage, claims: list[Claim]) -> None:
    words, language = stage.words, stage.words.language

    def rows(month: int, *cases: str) -> list[list[Any]]:
        return [
            [c.number, MONTHS[month].replace(day=2 + n % 26),
             c.person.email if c.case == "address" else c.person.name, c.purpose,
             f"{c.amount / 100:.2f} " if c.case == "text" else Decimal(c.amount).scaleb(-2),
             c.unit or language.currency, words(f"status.{c.status}")]
            for n, c in enumerate(c for c in claims if c.month == month and c.case in cases)
        ]  # fmt: skip

    for month, first in enumerate(MONTHS):
        own, path, title = (
            rows(month, "", "address", "text"),
            f"claims/{first:%Y-%m}",
            words("title", month=first),
        )
        if month not in (6, 7, 8, 11):  # The other system's export.
            stage.file(
                f"{path}.csv", build.Csv(COLUMNS, own, delimiter=";", decimal_mark=",", encoding="utf-8-sig")
            )
            continue
        sheets = [build.Sheet("Claims", COLUMNS, own, title=title)]
        sheets += [build.Sheet("Late", COLUMNS, late) for late in [rows(month, "late")] if late]
        stage.file(f"{path}.xlsx", build.Workbook(sheets, lang=language.code))
        if extra := rows(month, "draft"):
            stage.file(
                f"{path}-draft.csv", build.Csv(COLUMNS, [*own, *extra], delimiter=";", encoding="utf-8-sig")
            )
    people = sorted({(c.person.email, c.person.name) for c in claims})
    stage.file("staff.csv", build.Csv(["Email", "Employee"], people, delimiter=";", encoding="utf-8-sig"))


def summarise(rates: dict[str, float], cap: float, said: dict[str, str], once: bool) -> None:
    import csv
    from pathlib import Path

    import openpyxl
    from openpyxl.styles import Font

    def read(path: Path) -> list[list[str]]:
        if path.suffix == ".csv":
            return list(csv.reader(path.read_text("utf-8-sig").splitlines(), delimiter=";"))
        return [list(map(str, row)) for sheet in openpyxl.load_workbook(path) for row in sheet.values]

    files, names = sorted(Path("claims").glob("????-??.*")), dict(read(Path("staff.csv")))
    claims = {
        r[0] if once else f"{path}{r[0]}": r for path in files for r in read(path) if r[0].startswith("EX-")
    }
    amounts: dict[str, list[float]] = {}
    for _, _, person, purpose, amount, unit, status in claims.values():
        worth = float(amount.replace(",", ".")) * rates.get(unit, 1)
        worth = {said["hotel"]: min(worth, cap), said["advance"]: -worth}.get(purpose, worth)
        if status == said["status.approved"]:
            amounts.setdefault(names.get(person, person), []).append(worth)
    book: Any = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Summary", "A2"
    sheet.append(["Employee", "Claims", "Total"])
    for person, own in sorted(amounts.items(), key=lambda entry: -sum(entry[1])):
        sheet.append([person, sum(worth > 0 for worth in own), round(sum(own), 2)])
    sheet.append(["Total", f"=SUM(B2:B{sheet.max_row})", f"=SUM(C2:C{sheet.max_row})"])
    for head in sheet[1]:
        head.font, sheet.column_dimensions[head.column_letter].width = Font(bold=True), 24
    for cell in sheet["C"]:
        cell.number_format = "#,##0.00"
    book.save("summary.xlsx")
