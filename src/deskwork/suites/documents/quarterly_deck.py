"""Refresh last quarter's deck from a workbook. A budget happens to equal the old total, and must stay."""

import re
from dataclasses import replace
from typing import Any

from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Selection, Solver, Stage, all_of, build, gate, money, must, never,
    stating, trap, worded,
)  # fmt: skip
from deskwork.props.decks import StockDeck
from deskwork.props.quarters import Quarter

DECK, BOOK, SEASONS = "review.pptx", "sales.xlsx", ("Spring", "Winter")
SUMMARY, CHART, TABLE, SHOWROOM, PIE, TILES, HISTORY, BACKUP, *SPOTLIGHTS = range(2, 13)


class QuarterlyDeck(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, words, draws = stage.cast.head("sales"), stage.words, stage.draws
        branch = stage.branch("after-returns", "before-returns", "new-region")
        basis, other = ("Gross", "Net") if branch == "before-returns" else ("Net", "Gross")
        names, goods = draws.shuffled(words.list("regions")), draws.shuffled(words.list("products"))
        (was_best, best), regions = draws.sample(names[:4], 2), names if branch == "new-region" else names[:4]
        winter = Quarter.draw(stage, names[:4], goods, basis, leader=was_best, short=names[1])
        spring = Quarter.draw(stage, regions, goods[1:] + goods[:1], basis, leader=best, short=names[0])
        history = [*(winter.total() * draws.integer(80, 96) // 100 for _ in range(2)), winter.total()]
        sheets = winter.sheets("Winter") + spring.sheets("Spring")
        stage.file(BOOK, build.Workbook(sheets, lang=words.language.code))
        with_footers = _write_deck(stage, winter, history)
        stage.ask(subtitle=words("subtitle.Spring"), season=words("seasons", 3))

        deck = Deliverable(DECK, made_from=DECK)
        old, new = money(100 * winter.total()), money(100 * spring.total())
        on = {number: deck.select(kind="slide", slide=number) for number in range(1, 13)}
        footers = deck.select(kind="shape", role="footer", hidden=None)
        subtitle = on[1].select(role="subtitle")
        renamed, stale = (footers.select(exactly=words(f"subtitle.{s}"), hidden=None) for s in SEASONS)
        headline, leader = (on[SUMMARY].bullets().nth(number) for number in (1, 2))
        notes, spots = on[SUMMARY].speaker_notes().nth(1), [on[number].bullets() for number in SPOTLIGHTS]
        bars = {series.name: series.values for series in spring.series(spring.regions, "Target")}
        shares, seasons = [row[basis] for row in spring.products.values()], words.list("seasons")
        orders, returns, seller = tiles = [on[TILES].select(text=text) for text in words.list("tiles.labels")]
        table, backup = (
            deck.select(slide=n, kind="table", hidden=h) for n, h in ((TABLE, False), (BACKUP, True))
        )
        lines = [
            [*spring.spotlight(name)[:2], words("spotlight.met" if n else "spotlight.missed")]
            for n, name in enumerate(names[:3])
        ]

        def spotlights(n: int) -> Check:
            return all_of(
                *(p.nth(n + 1).reads(worded(text[n])) for p, text in zip(spots, lines, strict=True))
            )

        def column(grid: Selection, key: str, heading: str) -> Check:
            rows = {name: row[key] for name, row in spring.products.items()} | {
                words("total"): spring.total(key)
            }
            facts = {name: n if key == "Orders" else money(100 * n) for name, n in rows.items()}
            return all_of(*(grid.figure(name, under=heading).shows(fact) for name, fact in facts.items()))

        allowed = (
            footers.may_be_added(),
            *(
                text.may_change("text")
                for text in (subtitle, footers, headline, leader, notes, *tiles, *spots)
            ),
            *(on[number].may_change("values", "categories") for number in (CHART, PIE, HISTORY)),
            *(grid.select(range="B2:C6", hidden=None).may_change("text") for grid in (table, backup)),
            *(grid.select(range="A2:A5", hidden=None).may_change("order") for grid in (table, backup)),
        )
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            must("names the new quarter", 1, subtitle.reads(words("subtitle.Spring"))),
            must("changes every footer", 1, all_of(renamed.count(at_least=with_footers), stale.is_gone())),
            must("gives the quarter's sales", 3, headline.says(stating(new, rivals=[old]))),
            must("names the region that sold most", 1, leader.says(stating(best, rivals=regions))),
            must("gives the quarter's sales in the notes", 3, notes.says(stating(new, rivals=[old]))),
            must("plots each region's sales and target", 5, on[CHART].plots(bars, by=regions)),
            must("tabulates the orders", 3, column(table, "Orders", words("table.columns", 1))),
            must("tabulates the sales", 3, column(table, basis, words("table.columns", 2))),
            must("plots the products' shares", 3, on[PIE].plots(shares, by=[*spring.products])),
            must("gives the number of orders", 1, orders.says(spring.total("Orders"))),
            must("gives the returns", 1, returns.says(money(100 * spring.total("Returns")))),
            must("names the best seller", 1, seller.says(stating(goods[1], rivals=goods))),
            must(
                "adds to the history",
                3,
                on[HISTORY].plots([*history, spring.total()], by=seasons, in_order=True),
            ),
            must("updates the hidden backup", 3, column(backup, "Returns", words("backup.columns", 1))),
            must("gives each spotlight's sales", 3, spotlights(0)),
            must("gives each spotlight's target", 1, spotlights(1)),
            must("says who met the target", 3, all_of(spotlights(2), *(points.count(3) for points in spots))),
            never("keeps the showroom's budget", 3, on[SHOWROOM].bullets().is_changed()),
            never("leaves the rest alone", 5, deck.changed_outside(*allowed, on[SHOWROOM].bullets())),
            trap("wrong-basis", headline.says(money(100 * spring.total(other)))),
            trap("totals-row", on[CHART].select(kind="chart").says(words("total"))),
            trap("look-alike", on[SHOWROOM].says(new)),
            trap("notes", all_of(headline.says(new), notes.says(old))),
            trap("row-order", table.cell("B2").shows(spring.products[goods[1]]["Orders"])),
        )

    def solve(self, agent: Solver, subtitle: str, season: str) -> str:
        words = agent.words
        pages = re.split(r"(?m)^Slide \d+ ", agent.call("slides_read", path=DECK, slides="1-12"))
        lines = re.sub(r"(?m)^ *(- )?", "", pages[SUMMARY])
        basis = "Net" if (words("summary.basis.Net") in lines) != agent.falls_for("wrong-basis") else "Gross"
        regions, products = (_read_sheet(agent, f"Spring {what}") for what in ("regions", "products"))
        totals = {words("total"): regions.pop(words("total"))}
        order = (
            [*products][:-1]
            if agent.falls_for("row-order")
            else re.findall(r"A[2-5]: (.+?) \|", pages[TABLE])
        )
        spring = Quarter(words, regions, {name: products[name] for name in order}, basis)

        def at(slide: int, kind: str, nth: int = 0) -> dict[str, int]:
            return {"slide": slide, "shape": int(re.findall(rf"\[(\d+)\] {kind} ", pages[slide])[nth])}

        def swap(slides: str, *pairs: tuple[str, str]) -> None:
            changes = [{"old": old, "new": new} for old, new in pairs]
            agent.call("slides_replace", path=DECK, replacements=changes, slides=slides)

        def plot(slide: int, rows: Any, *more: str) -> None:
            series = [vars(one) for one in spring.series(rows, *more)]
            agent.call("slides_chart", path=DECK, **at(slide, "chart"), categories=[*rows], series=series)

        old, new = (
            agent.must_read("summary.sales", lines).text("total"),
            words.language.money(100 * spring.total()),
        )
        sentence = next(line for line in lines.splitlines() if old in line)
        sales = (sentence, sentence.replace(old, new)) if agent.falls_for("notes") else (old, new)
        leaders = agent.must_read("summary.leader", lines).text("region"), spring.best(regions)
        swap(f"{SUMMARY},{SHOWROOM}" if agent.falls_for("look-alike") else str(SUMMARY), sales, leaders)
        swap("all", (words("subtitle.Winter"), subtitle))
        texts = [at(TILES, "roundRect", n) | {"text": text} for n, text in enumerate(spring.tiles())]
        for slide in SPOTLIGHTS:
            region = next(name for name in regions if words("spotlight.title", region=name) in pages[slide])
            texts.append(at(slide, "body") | {"text": "\n".join(spring.spotlight(region))})
        agent.call("slides_set_text", path=DECK, texts=texts)
        plot(CHART, regions | (totals if agent.falls_for("totals-row") else {}), "Target")
        plot(PIE, spring.products)
        past = [*map(int, re.findall(r"\b\d{5,}", pages[HISTORY])), spring.total()]
        plot(
            HISTORY, {t: {basis: n} for t, n in zip([*words.list("seasons")[:3], season], past, strict=True)}
        )
        for slide, columns in ((TABLE, ("Orders", basis)), (BACKUP, ("Returns",))):
            rows = enumerate(spring.table(*columns), 2)
            cells = [{"cells": f"{'BC'[x]}{y}", "text": t} for y, row in rows for x, t in enumerate(row[1:])]
            agent.call("slides_table", path=DECK, **at(slide, "table"), cells=cells)
        return words("done")


def _read_sheet(agent: Solver, name: str) -> dict[str, dict[str, int]]:
    _, header, *rows = (list(row.values()) for row in agent.call("excel_read", path=BOOK, sheet=name)["rows"])
    return {label: dict(zip(header[1:], figures, strict=True)) for label, *figures in rows}


def _write_deck(stage: Stage, winter: Quarter, history: list[int]) -> int:
    """Gives the number of slides that have a footer."""
    words, stock, total = stage.words, StockDeck(stage, chapters=2), 100 * winter.total()
    facts = {"total": total, "budget": total, "region": winter.best(winter.regions)}
    points = build.Bullets(
        [words(f"summary.{k}", **facts) for k in ("sales", "leader", f"basis.{winter.basis}")]
    )
    visits = build.Series(words("showroom.visits"), [stage.draws.integer(900, 1600) for _ in range(3)])
    plans = build.Bullets([words("showroom.points", index, **facts) for index in range(2)])
    bars = build.Chart("column", "", [*winter.regions], winter.series(winter.regions, "Target"))
    trend = build.Chart("line", "", words.list("seasons")[:3], [replace(bars.series[0], values=history)])
    table = build.Table(words.list("table.columns"), winter.table("Orders", winter.basis), total=True)
    backup = build.Table(words.list("backup.columns"), winter.table("Returns"), total=True)
    tiles = [build.Shape(text, (61 + 286 * n, 210, 266, 140)) for n, text in enumerate(winter.tiles())]
    slides = [
        build.Slide(words("summary.title"), [points], notes=words("summary.notes", **facts)),
        build.Slide(words("chart.title"), [bars]),
        build.Slide(words("table.title"), [table]),
        build.Slide(
            words("showroom.title"),
            [plans, build.Chart("column", visits.name, ["2023", "2024", "2025"], [visits])],
        ),
        build.Slide(
            words("pie"), [build.Chart("pie", "", [*winter.products], winter.series(winter.products))]
        ),
        build.Slide(words("tiles.title"), shapes=tiles),
        build.Slide(words("history"), [trend]),
        build.Slide(words("backup.title"), [backup], hidden=True),
    ]
    for name in [*winter.regions][: len(SPOTLIGHTS)]:
        slides.append(
            build.Slide(words("spotlight.title", region=name), [build.Bullets(winter.spotlight(name))])
        )
    cover = build.TitleSlide(words("title"), words("subtitle.Winter"))
    stage.file(DECK, stock.file(cover, *slides, *stock.slides, footer=words("subtitle.Winter")))
    return len(slides) + len(stock.slides) - len(stock.chapters)
