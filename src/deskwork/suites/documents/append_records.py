"""Clean three sources of fuel receipts into a register, whose totals stop at the old last row."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from deskwork.authoring import (
    Deliverable, Listing, Rubric, Scenario, Solver, Stage, all_of, build, but_not, gate, money, must, never,
    satisfying, trap,
)  # fmt: skip
from deskwork.props.sheet_dumps import sheets_of

BOOK, CARD, DEPOT, LOG = "fuel.xlsx", "card.csv", "depot.xlsx", "logbook.png"
HEADS = ["Receipt", "Date", "Vehicle", "Litres", "Price", "Cost"]
VANS, OLD, NEW = [f"VAN-{letter}" for letter in "ABCDEF"], 30, 24
LAST = OLD + NEW + 1


@dataclass(frozen=True)
class Fill:
    receipt: str
    day: date
    van: str
    litres: int
    price: int

    @property
    def cells(self) -> list[Any]:
        return [self.receipt, self.day, self.van, self.litres, Decimal(self.price).scaleb(-2)]


class AppendRecords(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague("finance")
        draws = stage.draws
        trusted, start = stage.branch("card", "depot"), draws.integer(2000, 8000, 100)
        fills = [
            Fill(f"FR{start + 2 * n}", date(2026, 4, 3) + timedelta(n), draws.pick(VANS),
                 draws.integer(25, 70), stage.money(1.3, 1.7, 0.01))
            for n in range(OLD + NEW)
        ]  # fmt: skip
        old, new = fills[:OLD], draws.shuffled(fills[OLD:])
        card, depot, paper, both, disputed = new[:9], new[9:15], new[15:20], new[20:22], new[22:]
        doubted = [replace(fill, litres=fill.litres + draws.integer(2, 9)) for fill in disputed]
        void = [replace(fill, receipt=f"FR{int(fill.receipt[2:]) + 1}") for fill in card[:2]]
        on_card = [*old[-3:], *card, card[2], *both, *void, *(disputed if trusted == "card" else doubted)]
        at_depot = [*depot, *both, *(disputed if trusted == "depot" else doubted)]
        _plant_sources(stage, on_card, void, at_depot, paper)
        _plant_register(stage, old)
        stage.ask(trusted=CARD if trusted == "card" else DEPOT)

        book = Deliverable(BOOK, made_from=BOOK)
        facts = {
            f.receipt: dict(zip(HEADS[1:], [*f.cells[1:], money(f.litres * f.price)], strict=True))
            for f in fills
        }
        table = Listing(BOOK, "Receipt", facts, sheet="Fuel")
        litres, cost = sum(f.litres for f in fills), sum(f.litres * f.price for f in fills)
        costs = {van: sum(f.litres * f.price for f in fills if f.van == van) for van in VANS}
        last, fuel = fills[-1], book.select(kind="sheet", sheet="Fuel")
        sums = all_of(
            *(
                fuel.figure("Total", under=head).shows(n)
                for head, n in (("Litres", litres), ("Cost", money(cost)))
            )
        )
        by_van = book.shows_from("Summary!B2", *([money(total)] for total in costs.values()))
        live = all_of(
            fuel.figure("Total", under="Litres").shows(litres + 10),
            fuel.figure("Total", under="Cost").shows(money(cost + 10 * last.price)),
            book.cell(f"Summary!B{VANS.index(last.van) + 2}").shows(money(costs[last.van] + 10 * last.price)),
        )
        below, summary = (
            book.select(sheet="Fuel", range=f"A{OLD + 2}:F{LAST + 9}"),
            book.select(sheet="Summary", range="B2:B7"),
        )

        def right(some: list[Fill], *columns: str) -> Any:
            return table.has_right_rows((fill.receipt for fill in some), *columns)

        def added(first: str, final: str) -> Any:
            return book.select(sheet="Fuel", range=f"{first}{OLD + 2}:{final}{LAST}")

        in_order = book.shows_from(f"Fuel!A{OLD + 2}", *([fill.receipt] for fill in fills[OLD:]))
        two_places = satisfying("with two decimals", lambda code: re.search(r"[0#]\.00(?!0)", code))
        return Rubric(
            gate("the workbook can be edited", book.is_editable()),
            must("has each valid receipt once, and no other", 5, table.has_its_rows()),
            must("adds them straight below, by number", 1, in_order),
            must("reads the card's dates, month first", 3, right(card, "Date")),
            must("spells the card's vehicles as the register does", 1, right(card, "Vehicle")),
            must("copies the card's figures", 1, right(card, "Litres", "Price")),
            must("reads the depot's slips", 3, right(depot, "Date", "Vehicle", "Litres")),
            must("turns the depot's sums into prices", 3, right(depot, "Price")),
            must("types up the logbook", 3, right(paper, *HEADS[1:5])),
            must("takes once what two sources agree on", 1, right(both, *HEADS[1:5])),
            must("believes the right source where they differ", 3, right(disputed, *HEADS[1:5])),
            must("works out each cost", 3, right(new, "Cost")),
            must("carries the formula down", 1, all_of(in_order, added("F", "F").has(formula=True))),
            must("stores dates and numbers as such", 3, all_of(
                in_order, added("B", "B").has(stored_as="date"), added("D", "F").has(stored_as="number"))),
            must("shows two decimals", 1, all_of(in_order, added("E", "F").has(number_format=two_places))),
            must("extends the total row", 3, all_of(sums, book.cell(f"Fuel!A{LAST + 1}").shows("Total"))),
            must("extends the summary", 3, by_van),
            must("keeps the totals live", 3, book.after({f"Fuel!D{LAST}": last.litres + 10}, live)),
            never("leaves the rest alone", 3, book.changed_outside(below, summary.may_change("value"))),
            trap("void", table.has_row(void[0].receipt)),
            trap("short-summary", but_not(sums, by_van)),
        )  # fmt: skip

    def solve(self, agent: Solver, trusted: str) -> str:
        words = agent.words
        register, _, depot, card = (rows[1:] for rows in sheets_of(agent, BOOK, DEPOT, CARD))
        sources: dict[str, list[list[Any]]] = {
            CARD: [
                [n, f"{day[6:]}-{day[:2]}-{day[3:5]}", van, int(litres), float(price)]
                for n, day, van, litres, price, status in card
                if status != words("void") or agent.falls_for("void")
            ],
            DEPOT: [
                [n, day, van, (litres := int(text.split()[0])), round(paid / litres, 2)]
                for van, n, day, text, paid in depot
            ],
            LOG: [],
        }
        for line in agent.look("files_read", path=LOG).splitlines()[1:]:
            entry = agent.must_read("entry", line)
            figures = [int(entry.number("litres")), entry.money("price") / 100]
            sources[LOG].append([entry.text("receipt"), str(entry.day("day")), entry.text("van"), *figures])
        known = {row[0] for row in register}
        new = {
            row[0]: row
            for name in sorted(sources, key=trusted.__eq__)
            for row in sources[name]
            if row[0] not in known
        }
        rows = [
            [n, day, f"VAN-{van.strip()[-1].upper()}", *rest] for n, day, van, *rest in sorted(new.values())
        ]
        agent.run(_append, path=BOOK, rows=rows, summary=not agent.falls_for("short-summary"))
        return words("done")


def _plant_sources(
    stage: Stage, card: list[Fill], void: list[Fill], depot: list[Fill], paper: list[Fill]
) -> None:
    words, draws = stage.words, stage.draws
    rows: list[Any] = [
        [f.receipt, f.day, draws.pick(["van {}", "Van{} ", "VAN_{}"]).format(f.van[-1].lower()), *f.cells[3:],
         words("void" if f in void else "settled")]
        for f in sorted(card, key=lambda fill: fill.day)
    ]  # fmt: skip
    stage.file(CARD, build.Csv(words.list("card"), rows, date_format="%m/%d/%Y", encoding="utf-8-sig"))
    rows = [
        [
            f.van[-1],
            f.receipt,
            f.day,
            words("litres", litres=f.litres),
            Decimal(f.litres * f.price).scaleb(-2),
        ]
        for f in sorted(depot, key=lambda fill: fill.van)
    ]
    stage.file(
        DEPOT, build.Workbook([build.Sheet("Pump", words.list("depot"), rows)], lang=words.language.code)
    )
    lines = [words("entry", **vars(fill)) for fill in sorted(paper, key=lambda fill: fill.day)]
    stage.file(LOG, build.Scan([words("logbook"), *lines], paper="note", seed=draws.integer(0, 99)))


def _plant_register(stage: Stage, old: list[Fill]) -> None:
    cost = build.Column("Cost", format="#,##0.00", total=True, width=14)
    header: list[str | build.Column] = [*HEADS[:3], build.Column("Litres", total=True), "Price", cost]
    rows = [[*fill.cells, build.Formula("=D{row}*E{row}")] for fill in old]
    share = build.Formula(f"=SUMIF(Fuel!$C$2:$C${OLD + 1},A{{row}},Fuel!$F$2:$F${OLD + 1})")
    sheets = [
        build.Sheet("Fuel", header, rows, total_label="Total"),
        build.Sheet("Summary", ["Vehicle", cost], [[van, share] for van in VANS], total_label="Total"),
    ]
    stage.file(BOOK, build.Workbook(sheets, lang=stage.words.language.code))


def _append(path: str, rows: list[list[Any]], summary: bool) -> None:
    from datetime import date

    import openpyxl

    book: Any = openpyxl.load_workbook(path)
    sheet, first = book["Fuel"], book["Fuel"].max_row
    sheet.insert_rows(first, len(rows))
    for row, (receipt, day, *rest) in enumerate(rows, first):
        for column, value in enumerate([receipt, date.fromisoformat(day), *rest, f"=D{row}*E{row}"], 1):
            sheet.cell(row, column, value)._style = sheet.cell(2, column)._style
    for cell in [*sheet[sheet.max_row][3::2], *book["Summary"]["B"][1:-1] * summary]:
        cell.value = cell.value.replace(str(first - 1), str(sheet.max_row - 1))
    book.save(path)
