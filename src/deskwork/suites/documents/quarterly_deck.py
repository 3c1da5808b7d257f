"""Refresh last quarter's deck from a workbook. A budget happens to equal the old total, and must stay."""

import re
from dataclasses import dataclass
from typing import Any

from deskwork.authoring import (
    Deliverable,
    Rubric,
    Scenario,
    Solver,
    Stage,
    all_of,
    build,
    gate,
    money,
    must,
    never,
    stating,
    trap,
)

DECK, BOOK = "review.pptx", "sales.xlsx"
SUMMARY, CHART, TABLE, SHOWROOM = 2, 3, 4, 5
OTHER_BASIS = {"Net": "Gross", "Gross": "Net"}

Rows = dict[str, dict[str, int]]
"""Figures by name and by the workbook's column. Sums are in whole units of the currency."""


@dataclass(frozen=True)
class Quarter:
    name: str
    regions: Rows
    products: Rows
    leader: str

    def total(self, column: str) -> int:
        return sum(row[column] for row in self.products.values())

    def by_region(self, column: str) -> list[int]:
        return [row[column] for row in self.regions.values()]

    def table(self, basis: str, total_label: str) -> list[tuple[str, int, int]]:
        rows = [(name, row["Orders"], row[basis]) for name, row in self.products.items()]
        return [*rows, (total_label, self.total("Orders"), self.total(basis))]


class QuarterlyDeck(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.head("sales")
        words, draws = stage.words, stage.draws
        branch = stage.branch("after-returns", "before-returns", "new-region")
        basis = "Gross" if branch == "before-returns" else "Net"
        regions, products = draws.shuffled(words.list("regions")), draws.shuffled(words.list("products"))
        old_leader, leader = draws.sample(regions[:4], 2)
        winter = _draw_quarter(stage, "Winter", regions[:4], products, old_leader)
        regions = regions if branch == "new-region" else regions[:4]
        spring = _draw_quarter(stage, "Spring", regions, products[1:] + products[:1], leader)
        _write_book(stage, winter, spring)
        _write_deck(stage, winter, basis)
        stage.ask(subtitle=words("subtitle.Spring"))

        deck = Deliverable(DECK, made_from=DECK)
        subtitle = deck.select(slide=1, role="subtitle")
        points = deck.select(slide=SUMMARY, kind="shape", role="body").select(kind="paragraph")
        headline, best = points.nth(1), points.nth(2)
        notes = deck.select(slide=SUMMARY, kind="note").select(kind="paragraph").nth(1)
        chart, table = deck.select(slide=CHART, kind="chart"), deck.select(slide=TABLE, kind="table")
        old, new = money(100 * winter.total(basis)), money(100 * spring.total(basis))
        (sales, target), columns = words.list("chart.series"), words.list("table.columns")
        series = {sales: spring.by_region(basis), target: spring.by_region("Target")}
        cells = [
            table.figure(name, under=column).shows(fact)
            for name, orders, amount in spring.table(basis, words("total"))
            for column, fact in zip(columns[1:], (orders, money(100 * amount)), strict=True)
        ]
        allowed = (
            *(text.may_change("text") for text in (subtitle, headline, best, notes)),
            chart.may_change("values", "categories"),
            table.select(range=f"B2:C{len(products) + 2}").may_change("text"),
            table.select(range=f"A2:A{len(products) + 1}").may_change("order"),
        )
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            must("names the new quarter", 1, subtitle.reads(words("subtitle.Spring"))),
            must("gives the quarter's sales", 3, headline.says(stating(new, rivals=[old]))),
            must("names the region that sold most", 1, best.says(stating(leader, rivals=regions))),
            must("gives the quarter's sales in the notes", 3, notes.says(stating(new, rivals=[old]))),
            must("plots each region's sales and target", 5, chart.plots(series, by=regions)),
            must("fills in the table of products", 5, all_of(*cells)),
            never("leaves the rest alone", 5, deck.changed_outside(*allowed)),
            trap("wrong-basis", headline.says(money(100 * spring.total(OTHER_BASIS[basis])))),
            trap("totals-row", chart.says(words("total"))),
            trap("look-alike", deck.select(slide=SHOWROOM).says(new)),
            trap("notes", all_of(headline.says(new), notes.says(old))),
            trap("row-order", table.cell("B2").shows(spring.products[products[1]]["Orders"])),
        )

    def solve(self, agent: Solver, subtitle: str) -> str:
        words, language = agent.words, agent.words.language
        outline = agent.call("slides_read", path=DECK)
        lines = re.sub(r"(?m)^ *(- )?", "", outline)
        basis = "Net" if words("summary.basis.Net") in lines else "Gross"
        basis = OTHER_BASIS[basis] if agent.falls_for("wrong-basis") else basis
        regions, products = (_read_sheet(agent, f"Spring {what}") for what in ("regions", "products"))
        totals = regions.pop(words("total"))

        def replace(old: str, new: str, slides: object) -> None:
            agent.call(
                "slides_replace", path=DECK, replacements=[{"old": old, "new": new}], slides=str(slides)
            )

        def shape(kind: str) -> int:
            return int(re.findall(rf"\[(\d+)\] {kind} ", outline)[0])

        replace(words("subtitle.Winter"), subtitle, 1)
        leader = max(regions, key=lambda name: regions[name][basis])
        replace(agent.must_read("summary.leader", lines).text("region"), leader, SUMMARY)
        old, new = agent.must_read("summary.sales", lines).text("total"), language.money(100 * totals[basis])
        if agent.falls_for("notes"):
            sentence = next(line for line in lines.splitlines() if old in line)
            old, new = sentence, sentence.replace(old, new)
        replace(old, new, "all" if agent.falls_for("look-alike") else SUMMARY)

        regions |= {words("total"): totals} if agent.falls_for("totals-row") else {}
        series = [
            {"name": name, "values": [row[column] for row in regions.values()]}
            for name, column in zip(words.list("chart.series"), (basis, "Target"), strict=True)
        ]
        agent.call(
            "slides_chart", path=DECK, slide=CHART, shape=shape("chart"), categories=[*regions], series=series
        )
        names = list(products) if agent.falls_for("row-order") else re.findall(r"A\d: (.+?) \|", outline)[1:]
        cells = [
            {"cells": f"{column}{row}", "text": text}
            for row, figures in enumerate((products[name] for name in names), 2)
            for column, text in (("B", str(figures["Orders"])), ("C", language.money(100 * figures[basis])))
        ]
        agent.call("slides_table", path=DECK, slide=TABLE, shape=shape("table"), cells=cells)
        return words("done")


def _read_sheet(agent: Solver, name: str) -> Rows:
    _, header, *rows = (list(row.values()) for row in agent.call("excel_read", path=BOOK, sheet=name)["rows"])
    return {label: dict(zip(header[1:], figures, strict=True)) for label, *figures in rows}


def _draw_quarter(stage: Stage, name: str, regions: list[str], products: list[str], leader: str) -> Quarter:
    """Both breakdowns are sums of one grid of sales, so that their totals agree."""
    gross = {
        (region, product): stage.money(*((15000, 19000) if region == leader else (5000, 13000)), 1) // 100
        for region in regions
        for product in products
    }
    returns = {pair: amount * stage.draws.integer(2, 9) // 100 for pair, amount in gross.items()}

    def sums(label: str) -> dict[str, int]:
        sold, returned = (sum(n for pair, n in grid.items() if label in pair) for grid in (gross, returns))
        return {"Gross": sold, "Returns": returned, "Net": sold - returned}

    orders = stage.draws.sample(range(120, 240), len(products))
    return Quarter(
        name,
        {region: sums(region) | {"Target": stage.money(30000, 60000, 500) // 100} for region in regions},
        {product: {"Orders": n} | sums(product) for product, n in zip(products, orders, strict=True)},
        leader,
    )


def _write_book(stage: Stage, *quarters: Quarter) -> None:
    sheets = []
    for quarter in quarters:
        for label, rows in (("Region", quarter.regions), ("Product", quarter.products)):
            columns = [build.Column(name, format="#,##0", total=True) for name in next(iter(rows.values()))]
            body: list[list[Any]] = [[name, *row.values()] for name, row in rows.items()]
            sheets.append(
                build.Sheet(
                    f"{quarter.name} {label.lower()}s",
                    [label, *columns],
                    body,
                    title=stage.words(f"book.{quarter.name}"),
                    total_label=stage.words("total"),
                )
            )
    stage.file(BOOK, build.Workbook(sheets, lang=stage.words.language.code))


def _write_deck(stage: Stage, quarter: Quarter, basis: str) -> None:
    words, language, total = stage.words, stage.words.language, 100 * quarter.total(basis)
    points = [
        words("summary.sales", total=total),
        words("summary.leader", region=quarter.leader),
        words(f"summary.basis.{basis}"),
    ]
    series = [
        build.Series(name, quarter.by_region(column))
        for name, column in zip(words.list("chart.series"), (basis, "Target"), strict=True)
    ]
    rows = [
        [name, str(orders), language.money(100 * amount)]
        for name, orders, amount in quarter.table(basis, words("total"))
    ]
    visits = build.Series(words("showroom.visits"), [stage.draws.integer(900, 1600) for _ in range(3)])
    showroom: list[build.Bullets | build.Chart] = [
        build.Bullets([words("showroom.points", index, budget=total) for index in range(2)]),
        build.Chart("column", visits.name, ["2023", "2024", "2025"], [visits]),
    ]
    slides: list[build.Slide | build.TitleSlide] = [
        build.TitleSlide(words("title"), words(f"subtitle.{quarter.name}")),
        build.Slide(
            words("summary.title"), [build.Bullets(points)], notes=words("summary.notes", total=total)
        ),
        build.Slide(words("chart.title"), [build.Chart("column", "", list(quarter.regions), series)]),
        build.Slide(words("table.title"), [build.Table(words.list("table.columns"), rows, total=True)]),
        build.Slide(words("showroom.title"), showroom),
    ]
    theme = stage.draws.pick(build.THEMES)
    stage.file(DECK, build.Deck(slides, lang=language.code, theme=theme, author=stage.user.name))
