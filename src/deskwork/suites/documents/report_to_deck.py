"""Boil a long report down to a deck and a page. Some entries in finance's log correct its figures."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from deskwork.authoring import (
    Check, Deliverable, Listing, Rubric, Rule, Scenario, Selection, Solver, Stage, all_of, any_of, build,
    but_not, containing, gate, money, must, never, satisfying, stating, trap,
)  # fmt: skip
from deskwork.props.manuscripts import Manuscript
from deskwork.props.outlines import outline
from deskwork.props.paperwork import write_report
from deskwork.props.presenting import Presenter, slide_titled

REPORT, BOOK, DECK, SUMMARY = "report.docx", "finance-log.xlsx", "board.pptx", "summary.docx"
TITLES = ("headlines", "chart", "profit", "corrections", "decisions")
HEADINGS, LONGEST = ("results", "decisions"), 1500
# Of each entry in date order: its branch, measure, kind and status.
LOG = (
    (0, "sales", "restated", "posted"), (1, "costs", "added", "posted"), (2, "sales", "restated", "posted"),
    (3, "costs", "added", "proposed"), (4, "sales", "removed", "posted"), (2, "sales", "restated", "posted"),
    (5, "sales", "removed", "rejected"), (2, "sales", "removed", "posted"), (1, "costs", "added", "posted"),
)  # fmt: skip
Figures = dict[str, dict[str, int]]
"""Each branch's sales and costs, in minor units."""


class ReportToDeck(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, words = stage.cast.head("operations"), stage.words
        stage.branch("leader-falls", "leader-stays")
        reported, pending, settled = _write_report(stage)
        final = _write_log(stage, reported)
        stage.ask(
            afresh=False, **{key: words(f"title.{key}") for key in (*TITLES, "results")}, longest=LONGEST
        )

        deck, summary = Deliverable(DECK), Deliverable(SUMMARY)
        on = {key: slide_titled(deck, words(f"title.{key}")) for key in TITLES}
        results, asks = (summary.select(section=words(f"title.{key}")) for key in HEADINGS)
        was, now = _profits(reported), _profits(final)
        sales, best = sum(row["sales"] for row in final.values()), max(now, key=now.__getitem__)
        order = sorted(final, key=lambda site: -final[site]["sales"])
        name, *heads = words.list("columns")

        def listing(path: str, columns: list[str], rows: Mapping[str, Any]) -> Listing:
            return Listing(
                path, name, {k: dict(zip(columns, map(money, v), strict=True)) for k, v in rows.items()}
            )

        profit = listing(DECK, heads[:3], {site: (*row.values(), now[site]) for site, row in final.items()})
        changes = listing(DECK, heads[3:5], {s: (was[s], now[s]) for s in now if was[s] != now[s]})
        shown, written = (
            listing(path, heads[5:], {s: [n] for s, n in pending.items()}) for path in (DECK, SUMMARY)
        )

        def states(where: str, text: Selection, *, alone: bool = False) -> Iterator[Rule]:
            names = text.says(stating(best, rivals=[*now]))
            if alone:
                names = but_not(names, any_of(*(text.says(site) for site in now if site != best)))
            yield must(f"{where} gives total sales", 3, text.says(money(sales)))
            yield must(f"{where} gives total profit", 3, text.says(money(sum(now.values()))))
            yield must(f"{where} names the most profitable branch", 1, names)

        def has_rows(key: str, table: Listing, column: str) -> Check:
            return all_of(table.has_its_rows(), on[key].select(kind="table").says(containing(column)))

        bars = [final[site]["sales"] // 100 for site in order]
        titles = deck.select(kind="slide").in_order(*(containing(words(f"title.{key}")) for key in TITLES))
        is_long = satisfying(f"over {LONGEST} characters", lambda text: len("".join(text.split())) > LONGEST)
        return Rubric(
            gate("the deck or the summary can be edited", any_of(deck.is_editable(), summary.is_editable())),
            must("has the five slides in order", 1, titles),
            *states("the deck", on["headlines"], alone=True),
            must("plots the corrected sales", 3, on["chart"].plots(bars, by=order)),
            must(
                "plots the highest first", 1, on["chart"].plots(bars, by=order, in_order=True, type="column")
            ),
            must("tabulates every branch", 1, has_rows("profit", profit, heads[2])),
            must("tabulates the sales", 3, profit.has_right(heads[0])),
            must("tabulates the costs", 3, profit.has_right(heads[1])),
            must("tabulates the profits", 3, profit.has_right(heads[2])),
            must("lists just the corrected branches", 1, has_rows("corrections", changes, heads[3])),
            must("gives their profits before and after", 3, changes.has_right(*heads[3:5])),
            must("shows just the undecided requests", 3, has_rows("decisions", shown, heads[5])),
            must("shows what they ask for", 1, shown.has_right(heads[5])),
            *states("the summary", results),
            must(
                "the summary has the same requests",
                3,
                all_of(written.has_its_rows(), written.has_right(heads[5]), asks.says(containing(heads[5]))),
            ),
            never("keeps the summary to a page", 3, summary.says(is_long)),
            never("leaves no empty frame", 1, all_of(deck.opens(), deck.has_flaws("placeholders"))),
            trap("uncorrected", on["headlines"].says(money(sum(row["sales"] for row in reported.values())))),
            trap("unposted", changes.has_row([*reported][3])),
            trap("already-decided", shown.has_row(settled)),
            trap("too-long", summary.says(is_long)),
        )

    def solve(self, agent: Solver, longest: int, **titles: str) -> str:
        words, reported, asked = agent.words, Figures(), dict[str, int]()
        for line in (report := outline(agent, REPORT)):
            kind, said = agent.which(line.text, "sales", "costs", "ask", "decided")
            if kind == "ask":
                asked[said.text("site")] = said.money("sum")
            elif kind == "decided" and not agent.falls_for("already-decided"):
                del asked[said.text("site")]
            elif kind in ("sales", "costs"):
                reported.setdefault(said.text("site"), {})[kind] = said.money("sum")
        final = {site: dict(row) for site, row in reported.items()}
        rows = [[*row.values()] for row in agent.call("excel_read", path=BOOK)["rows"]]
        entries = sorted(row for row in rows if re.match(r"\d{4}-", str(row[0])))
        for _, site, measure, entry, amount, status in [] if agent.falls_for("uncorrected") else entries:
            if status == words("log.posted") or agent.falls_for("unposted"):
                key = agent.which(measure, "log.sales", "log.costs")[0][4:]
                kind = agent.which(entry, "log.restated", "log.added", "log.removed")[0][4:]
                final[site][key] = _corrected(final[site][key], kind, 100 * amount)
        was, now, sums = _profits(reported), _profits(final), words.language.money
        name, *heads = words.list("columns")

        def table(columns: list[str], rows: Mapping[str, Any]) -> build.Table:
            return build.Table([name, *columns], [[site, *map(sums, row)] for site, row in rows.items()])

        order = sorted(final, key=lambda site: -final[site]["sales"])
        totals = {"sales": sum(row["sales"] for row in final.values()), "profit": sum(now.values())}
        lines = [words("headlines", n, best=max(now, key=now.__getitem__), **totals) for n in range(3)]
        requests = table(heads[5:], {site: [amount] for site, amount in asked.items()})
        bodies: list[Any] = [
            "\n".join(lines),
            build.Chart(
                "column", "", order, [build.Series(heads[0], [final[s]["sales"] // 100 for s in order])]
            ),
            table(heads[:3], {site: (*row.values(), now[site]) for site, row in final.items()}),
            table(heads[3:5], {site: (was[site], now[site]) for site in now if was[site] != now[site]}),
            requests,
        ]
        Presenter(agent, DECK).create({titles[key]: body for key, body in zip(TITLES, bodies, strict=True)})
        first, second = (build.Heading(titles[key]) for key in HEADINGS)
        padding = [line.text for line in report[: longest // 15] if agent.falls_for("too-long")]
        write_report(agent, SUMMARY, [first, *lines, second, requests, *padding])
        return words("done")


def _profits(figures: Figures) -> dict[str, int]:
    return {site: row["sales"] - row["costs"] for site, row in figures.items()}


def _corrected(figure: int, kind: str, amount: int) -> int:
    return {"restated": amount, "added": figure + amount, "removed": figure - amount}[kind]


def _write_report(stage: Stage) -> tuple[Figures, dict[str, int], str]:
    """Gives its figures, the requests that await a decision, and a branch whose request has had one."""
    words, draws, manuscript = stage.words, stage.draws, Manuscript(stage)
    chapters, reported = manuscript.chapters(7), Figures()
    levels = draws.shuffled(range(900, 2900, 300))  # Far enough apart for no correction to make a tie.
    for n, (chapter, level) in enumerate(zip(chapters, levels, strict=True)):
        sales = stage.money(level * 1000, (level + 40) * 1000, 100)
        profit = stage.money(
            *((330_000, 350_000) if n == 0 else (280_000, 300_000) if n == 6 else (150_000, 230_000)), 100
        )
        reported[chapter.site] = {"sales": sales, "costs": sales - profit}
    asked = {chapter.site: stage.money(12_000, 95_000, 500) for chapter in draws.sample(chapters, 5)}
    blocks: list[build.Block] = [build.Title(manuscript.title, manuscript.subtitle), *manuscript.opening]
    for chapter in draws.shuffled(chapters):
        own, site = chapter.blocks(), chapter.site
        budget = stage.money(20_000, 90_000, 1000)
        own[1:2] = [
            stage.worded(key, site=site, sum=n, other=n + budget) for key, n in reported[site].items()
        ]
        blocks += own + ([stage.worded("ask", site=site, sum=asked[site])] if site in asked else [])
    settled = [*asked][:2]
    blocks += [build.Heading(words("postscript")), *(stage.worded("decided", site=site) for site in settled)]
    stage.file(REPORT, build.Report(blocks, lang=words.language.code))
    return reported, {site: amount for site, amount in asked.items() if site not in settled}, settled[0]


def _write_log(stage: Stage, reported: Figures) -> Figures:
    """Gives the figures once it is applied."""
    words, sites, rows = stage.words, [*reported], list[list[Any]]()
    final = {site: dict(row) for site, row in reported.items()}
    for day, (index, measure, kind, status) in enumerate(LOG, -len(LOG)):
        row, amount = final[sites[index]], stage.money(4000, 12_000, 100)
        if index == 0 and stage.chosen_branch == "leader-falls":
            amount = stage.money(85_000, 110_000, 100)
        amount = row[measure] - amount if kind == "restated" else amount
        row[measure] = _corrected(row[measure], kind, amount) if status == "posted" else row[measure]
        measured, entry, state = words(f"log.{measure}"), stage.worded(f"log.{kind}"), words(f"log.{status}")
        rows.append([stage.day(day), sites[index], measured, entry, amount // 100, state])
    header = [
        build.Column(text, format="#,##0" * (n == 4)) for n, text in enumerate(words.list("log.columns"))
    ]
    sheet = build.Sheet(
        "Log", header, stage.draws.shuffled(rows), title=words("log.title"), subtitle=words("log.rule")
    )
    stage.file(BOOK, build.Workbook([sheet], lang=words.language.code))
    return final
