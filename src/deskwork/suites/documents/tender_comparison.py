"""Compare six bids, each priced on its own terms and some amended by letter, in a workbook and a report."""

import re
from decimal import Decimal

from deskwork.authoring import (
    Check, Deliverable, Listing, Rubric, Scenario, Solver, Stage, all_of, any_of, build, but_not, containing,
    gate, money, must, never, opens, trap,
)  # fmt: skip
from deskwork.props.paperwork import pdf_pages, write_report, write_sheet
from deskwork.props.tenders import Bid, Tender

BOOK, REPORT = "comparison.xlsx", "report.docx"
COLUMNS = ["Bidder", "Goods", "Extras", "Total", "Weeks", "Eligible"]


class TenderComparison(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, words = stage.cast.colleague("operations"), stage.words
        tender = Tender(stage, is_cut_in_time=stage.branch("cut-in-time", "cut-too-late") == "cut-in-time")
        bids, unamended = tender.bids, tender.bids["short"].goods - tender.addendum_costs["short"]
        stage.ask(
            afresh=False,
            **{
                key: words(f"report.{key}")
                for key in ("award", "ranking", "excluded", "winner", "value", "margin")
            },
        )

        ranked = sorted((bid for bid in bids.values() if bid.is_eligible), key=lambda bid: bid.total)
        facts = {
            b.name: (
                money(b.goods),
                money(b.extras),
                money(b.total),
                b.weeks,
                "yes" if b.is_eligible else "no",
            )
            for b in bids.values()
        }
        rows = {name: dict(zip(COLUMNS[1:], row, strict=True)) for name, row in facts.items()}
        table, report = Listing(BOOK, "Bidder", rows, sheet="Bids"), Deliverable(REPORT)
        places = {b.name: {"Rank": n, "Total": money(b.total)} for n, b in enumerate(ranked, 1)}
        ranking, book = Listing(REPORT, "Bidder", places), Deliverable(BOOK)
        award, order, excluded = (
            report.select(section=words(f"report.{k}")) for k in ("award", "ranking", "excluded")
        )
        out = (excluded.says(containing(bid.name)) for bid in bids.values() if not bid.is_eligible)

        def has(kind: str, column: str) -> Check:
            return table.has_row(bids[kind].name, **{column: rows[bids[kind].name][column]})

        best, cells = ranked[0], book.select(sheet="Bids", kind="cell")
        live = cells.where(formula=containing("=")).count(at_least=len(bids))
        return Rubric(
            gate("the workbook or the report opens", any_of(opens(BOOK), opens(REPORT))),
            must("has a row for each bidder", 1, table.has_its_rows()),
            must("takes the tax out", 3, all_of(has("vat", "Goods"), has("vat", "Extras"))),
            must("converts euros at the tender's rate", 3, has("euro", "Goods")),
            must("buys whole boxes", 3, has("boxes", "Goods")),
            must("counts just the discount that we would get", 3, has("volume", "Goods")),
            must("reads the scan, and its price cut if in time", 3, has("sites", "Goods")),
            must("prices a bid that is excluded", 1, has("short", "Goods")),
            must("charges delivery for each site", 1, has("sites", "Extras")),
            must("adds the longer warranty", 3, has("euro", "Extras")),
            must("gives all the extras", 1, table.has_right("Extras")),
            must("totals each bid by formula", 3, all_of(table.has_right("Total"), live)),
            must("gives the lead times as they now stand", 3, table.has_right("Weeks")),
            must("says who is eligible", 3, table.has_right("Eligible")),
            must("recommends the winner", 5, award.figure(words("report.winner")).shows(best.name)),
            must(
                "gives the contract's value", 3, award.figure(words("report.value")).shows(money(best.total))
            ),
            must(
                "gives the margin",
                3,
                award.figure(words("report.margin")).shows(money(ranked[1].total - best.total)),
            ),
            must(
                "ranks just the eligible bids",
                3,
                all_of(ranking.has_its_rows(), ranking.has_right("Rank"), order.says(containing(best.name))),
            ),
            must("reports the same totals", 3, ranking.has_right("Total")),
            must("names those excluded", 1, all_of(*out)),
            never(
                "excludes nobody else", 3, any_of(*(excluded.says(containing(bid.name)) for bid in ranked))
            ),
            trap("addendum", table.has_row(bids["short"].name, Goods=money(unamended))),
            trap("price-cut", but_not(has("short", "Goods"), has("sites", "Goods"))),
            trap("delay", table.has_row(bids["boxes"].name, Eligible="yes")),
        )

    def solve(self, agent: Solver, **said: str) -> str:
        words, rules = agent.words, agent.call("files_read", path=Tender.INVITATION)
        letters, items = pdf_pages(agent, Tender.LETTERS), words.list("items")
        counts = [int(_figure(agent, rules, item)) for item in items]
        if not agent.falls_for("addendum"):
            counts[0] += int(agent.must_read("letter.addendum", *letters).number("more"))
        bids = []
        for file in agent.every("files_list", folder="bids"):
            path = file["path"]
            text = (
                "\n".join(pdf_pages(agent, path))
                if path.endswith("pdf")
                else agent.call("files_read", path=path)
            )
            bids.append(_appraise(agent, text, rules, letters, counts))
        rows = [
            [b.name, b.goods / 100, b.extras / 100, f"=B{n}+C{n}", b.weeks, "yes" if b.is_eligible else "no"]
            for n, b in enumerate(bids, 2)
        ]
        write_sheet(agent, BOOK, "Bids", [COLUMNS, *rows])
        ranked, sums = sorted((b for b in bids if b.is_eligible), key=lambda b: b.total), words.language.money
        best, margin = ranked[0], sums(ranked[1].total - ranked[0].total)
        award = [[said["winner"], best.name], [said["value"], sums(best.total)], [said["margin"], margin]]
        places = [[str(n), bid.name, sums(bid.total)] for n, bid in enumerate(ranked, 1)]
        out = words("report.out", names=[bid.name for bid in bids if not bid.is_eligible])
        ranking = build.Table(["Rank", "Bidder", "Total"], places)
        first, second, third = (build.Heading(said[key]) for key in ("award", "ranking", "excluded"))
        write_report(agent, REPORT, [first, build.Table([], award), second, ranking, third, out])
        return words("done")


def _figure(agent: Solver, text: str, item: str) -> Decimal:
    return agent.must_read("figure", re.findall(rf"{item}\D*(\d.*)", text)[0]).number("value")


def _appraise(agent: Solver, text: str, rules: str, letters: list[str], counts: list[int]) -> Bid:
    def term(key: str, blank: str = "sum", source: str = text) -> Decimal:
        said = agent.read(key, source)
        return said.number(blank) if said else Decimal(0)

    name, closes = (
        agent.must_read("bid.from", text).text("name"),
        agent.must_read("rules.closes", rules).day("day"),
    )
    prices, weeks = (
        [_figure(agent, text, item) for item in agent.words.list("items")],
        term("bid.weeks", "weeks"),
    )
    for letter in (letter for letter in letters if name in letter):
        is_in_time = (agent.must_read("letter.received", letter).day("day") <= closes) != agent.falls_for(
            "price-cut"
        )
        prices[1] -= term("letter.cut", source=letter) * is_in_time
        weeks += 0 if agent.falls_for("delay") else term("letter.delay", "weeks", letter)
    if box := int(term("terms.boxes", "box")):
        counts = [*counts[:-1], -(-counts[-1] // box)]
    goods = sum(price * count for price, count in zip(prices, counts, strict=True))
    if goods > term("terms.volume"):
        goods *= 1 - term("terms.volume", "off") / 100
    extras = term("terms.delivery") + term("terms.sites") * Tender.SITES + term("terms.extension")
    rate = term("rules.euro", source=rules) if agent.read("terms.euro", text) else Decimal(1)
    net = (round(100 * part * rate / (1 + term("terms.vat", "tax") / 100)) for part in (goods, extras))
    is_eligible = weeks <= term("rules.weeks", "weeks", rules) and not agent.read("terms.short", text)
    return Bid(name, next(net), next(net), int(weeks), is_eligible)
