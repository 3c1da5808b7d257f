"""Bring the board's headcount slides to the end of June, which is still to come, and enter it in the plan."""

import re
from collections import Counter
from datetime import date
from decimal import Decimal
from typing import Any

from deskwork.apps import drive, hr, people, sheets
from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Solver, Stage, all_of, any_of, build, changed, gate, must, never,
    stating, trap,
)  # fmt: skip

DECK = "headcount.pptx"
TEAMS = ("sales", "engineering", "support", "operations", "marketing")
MARCH, JUNE = date(2026, 3, 31), date(2026, 6, 30)
CHART, TABLE = 2, 3

Counts = dict[str, Decimal]


class HeadcountDeck(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        words, draws, stage.user = stage.words, stage.draws, stage.cast.head("hr")
        ctx, basis = stage.acting(), stage.branch("people", "full-time-equivalents")
        names = {key: ctx.db.get(people.departments, key)["name"] for key in TEAMS}
        a, b, c, d, e = draws.shuffled(TEAMS)

        def count(day: date, moved: dict[str, str]) -> Counts:
            counts = dict.fromkeys(TEAMS, Decimal(0))
            for row in ctx.db.all(
                hr.employees.where("? BETWEEN hired_on AND ifnull(leaving_on, '9999-12-31')", day)
            ):
                team = moved.get(row["email"], people.by_email(ctx, row["email"]).department)
                if team in counts:
                    counts[team] += 1 if basis == "people" else Decimal(str(row["fraction"]))
            return counts

        before = count(MARCH, {})
        leavers = [
            (a, draws.integer(-55, -10)),
            (b, draws.integer(7, 9)),
            (c, 37),
            (d, draws.integer(-55, -10)),
        ]
        leavers = leavers[: draws.integer(3, 4)]
        for team, offset in leavers:
            hr.terminate(
                stage.acting(at=stage.moment(-60, 11)), stage.cast.colleague(team).email, stage.day(offset)
            )
        joiners = [(b, -51), (b, -23), (c, 12), (e, 26), (e, -37), (d, 5)][: draws.integer(4, 6)]
        for team, offset in joiners:
            fraction = 0.5 if offset == -23 else 1.0
            stage.cast.newcomer(team, stage.day(offset), stage.money(1500, 2600, 50), fraction=fraction)
        plans = [(e, a, -30, 0), (d, e, 12, 1), (a, b, 26, 1), (c, d, 5, 2)]
        movers = [stage.cast.colleague(team) for team, *_ in plans]
        hr.transfer(stage.acting(at=stage.moment(-30, 9)), movers[0].email, a)
        moves = [
            [mover.name, names[old], names[new], str(stage.day(offset)), words("remarks", remark)]
            for mover, (old, new, offset, remark) in zip(movers, plans, strict=True)
        ]
        after = count(JUNE, {movers[1].email: e})

        planned = {key: [int(n[key]) + draws.integer(-1, 3) for n in (before, after, after)] for key in TEAMS}
        header, folder = (
            ["Department", "Q1 plan", "Q1 actual", "Q2 plan", "Q2 actual", "Q3 plan"],
            drive.department_folder(ctx, "hr"),
        )
        for key, days_ago, more in (("draft", -190, 2), ("plan", -3, 0)):
            rows: list[list[Any]] = [
                [names[team], q1 + more, None if more else float(before[team]), q2 + more, None, q3 + more]
                for team, (q1, q2, q3) in planned.items()
            ]
            tabs: dict[str, list[list[Any]]] = {"Plan": [header, *rows]}
            tabs |= {} if more else {"Transfers": [words.list("moves"), *draws.shuffled(moves)]}
            book = sheets.add_spreadsheet(
                stage.acting(at=stage.moment(days_ago, 14)), words(key), tabs, folder["id"]
            )
        _write_deck(stage, basis, {names[key]: (before[key], planned[key][0]) for key in TEAMS})
        stage.ask(day=JUNE)

        deck, (actual, plan) = Deliverable(DECK, made_from=DECK), words.list("series")
        subtitle, chart = deck.select(slide=1, role="subtitle"), deck.select(slide=CHART, kind="chart")
        table, (_, total, gap, joined, left) = deck.select(slide=TABLE, kind="table"), words.list("measures")
        series = {actual: list(after.values()), plan: [Decimal(planned[key][1]) for key in TEAMS]}
        heads, came, went = sum(after.values()), len(joiners) - 1, len(leavers) - 1
        lines = book.tab("Plan").lines
        entered = [
            changed(sheets.rows, lines[n].id, e=float(after[k]), also=["formulas"])
            for n, k in enumerate(TEAMS, 2)
        ]

        def short_in(team: str) -> Check:
            wrong = (after[team] - Decimal(share) for share in ("1", "0.8", "0.5"))
            return any_of(*(changed(sheets.rows, lines[TEAMS.index(team) + 2].id, e=float(n)) for n in wrong))

        allowed = (
            subtitle.may_change("text"),
            chart.may_change("values"),
            table.select(range="B2:B5").may_change("text"),
        )
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            must("dates the deck", 1, subtitle.says(stating(JUNE, rivals=[MARCH], as_end=True))),
            must("plots each department against its plan", 5, chart.plots(series, by=list(names.values()))),
            must(
                "gives the total and its gap to the plan",
                3,
                all_of(table.figure(total).shows(heads), table.figure(gap).shows(heads - sum(series[plan]))),
            ),
            must(
                "counts the joiners and leavers",
                3,
                all_of(table.figure(joined).shows(came), table.figure(left).shows(went)),
            ),
            must("enters the figures in the hiring plan", 5, all_of(*entered)),
            never("leaves the rest of the deck alone", 3, deck.changed_outside(*allowed)),
            trap("as-of-today", table.figure(joined).shows(sum(offset < 0 for _, offset in joiners))),
            trap("former-staff", table.figure(left).shows(1)),
            trap("agreed-transfer", short_in(e)),
            trap("draft-plan", table.figure(gap).shows(heads - sum(series[plan]) - 2 * len(TEAMS))),
        )

    def solve(self, agent: Solver, day: date) -> str:
        words, language, outline = agent.words, agent.words.language, agent.call("slides_read", path=DECK)
        books = {book["name"]: book["id"] for book in agent.every("sheets_list_spreadsheets")}

        def read(key: str, tab: str) -> list[Any]:
            return list(
                agent.call("sheets_read_range", spreadsheet_id=books[words(key)], tab=tab)["rows"][1:]
            )

        rows = read("draft" if agent.falls_for("draft-plan") else "plan", "Plan")
        plan = {row["values"][0]: row["values"][3] for row in rows}
        end = str(agent.today if agent.falls_for("as-of-today") else day)
        moves = (
            [] if agent.falls_for("agreed-transfer") else [row["values"] for row in read("plan", "Transfers")]
        )
        moved = {who: to for who, _, to, on, remark in moves if on <= end and remark != words("remarks", 2)}
        names = {each["key"]: each["name"] for each in agent.call("hr_list_departments")}
        counts, flow, start = (
            dict.fromkeys(plan, Decimal(0)),
            Counter[str](),
            f"{day.year}-{day.month - 2:02}",
        )
        for record in agent.every("hr_list_employees", include_former=not agent.falls_for("former-staff")):
            team, last = moved.get(record["name"], names[record["department"]]), record["leaving_on"] or "9"
            if team in plan and record["hired_on"] <= end:
                flow.update(joined=int(record["hired_on"] >= start), left=int(start <= last <= end))
                share = 1 if words("basis.people") in outline else record["fraction"]
                counts[team] += Decimal(str(share)) * (last >= end)

        chart, table = (int(re.findall(rf"\[(\d+)\] {kind} ", outline)[0]) for kind in ("chart", "table"))
        dates = {"old": language.day(MARCH, "year"), "new": language.day(day, "year")}
        agent.call("slides_replace", path=DECK, slides="1", replacements=[dates])
        values = [[float(n) for n in column.values()] for column in (counts, plan)]
        series = [{"name": name, "values": v} for name, v in zip(words.list("series"), values, strict=True)]
        agent.call("slides_chart", path=DECK, slide=CHART, shape=chart, categories=list(plan), series=series)
        total = sum(counts.values())
        figures = total, total - sum(plan.values()), flow["joined"], flow["left"]
        cells = [{"cells": f"B{row}", "text": language.number(n)} for row, n in enumerate(figures, 2)]
        agent.call("slides_table", path=DECK, slide=TABLE, shape=table, cells=cells)
        column = [[n] for n in values[0]]
        agent.call(
            "sheets_write_range", spreadsheet_id=books[words("plan")], tab="Plan", range="E2", rows=column
        )
        return words("done")


def _write_deck(stage: Stage, basis: str, figures: dict[str, tuple[Decimal, int]]) -> None:
    words, number = stage.words, stage.words.language.number
    actual, plan = ([pair[side] for pair in figures.values()] for side in (0, 1))
    series = [
        build.Series(n, list(map(float, v)))
        for n, v in zip(words.list("series"), (actual, plan), strict=True)
    ]
    ctx = stage.acting()
    hires = ctx.db.all(hr.employees.where("hired_on BETWEEN '2026-01-01' AND ?", MARCH))
    joined = sum(people.by_email(ctx, row["email"]).department in TEAMS for row in hires)
    heading, *measures = words.list("measures")
    values = sum(actual), sum(actual) - sum(plan), joined, 0
    table = build.Table(
        [heading, words("value")], [[m, number(v)] for m, v in zip(measures, values, strict=True)]
    )
    title, by_team, summary, method = words.list("titles")
    slides: list[build.Slide | build.TitleSlide] = [
        build.TitleSlide(title, words("subtitle", day=MARCH)),
        build.Slide(by_team, [build.Chart("column", "", list(figures), series)]),
        build.Slide(summary, [table]),
        build.Slide(method, [build.Bullets([words(f"basis.{basis}"), *words.list("method")])]),
    ]
    stage.file(DECK, build.Deck(slides, lang=words.language.code, theme=stage.draws.pick(build.THEMES)))
