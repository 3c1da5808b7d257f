"""Close May against the budget. Costs go by when they were incurred, and one has to be asked about."""

from collections import Counter
from datetime import date
from decimal import Decimal
from typing import Any

from deskwork.apps import drive, sheets
from deskwork.authoring import (
    Deliverable, Listing, Rubric, Scenario, Solver, Stage, all_of, build, changed, gate, minor, money, must,
    never, told, trap,
)  # fmt: skip
from deskwork.props.presenting import Presenter, slide_titled

DECK = "may.pptx"
ADS, EVENTS, SOFTWARE, AGENCIES, PRINT, TRAVEL = LINES = range(6)
MONTHS = {"done": 1, "ahead": 1, "quarter": 3, "year": 12}
# The line, the day of posting, the remark and the day in it, and whether May bears a part.
ACCRUALS = [
    (SOFTWARE, (1, 12), "year", (1, 1), True),
    (AGENCIES, (2, 3), "quarter", (2, 1), False),
    (EVENTS, (3, 17), "ahead", (5, 21), True),
    (AGENCIES, (5, 5), "quarter", (5, 1), True),
    (ADS, (5, 7), "done", (4, 23), False),
    (EVENTS, (5, 14), "ahead", (9, 16), False),
    (SOFTWARE, (5, 27), "year", (6, 1), False),
    (ADS, (6, 3), "done", (5, 26), True),
    (TRAVEL, (6, 8), "done", (6, 2), False),
]


class BudgetActuals(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.head("marketing")
        director, (buyer, *others) = stage.cast.head("finance"), stage.cast.colleagues(3, "marketing")
        names, actual, ledger = words.list("lines"), Counter[int](), list[list[Any]]()

        def post(line: int, day: date, amount: int, remark: str = "") -> None:
            what = stage.worded(f"bought.{line}")
            ledger.append([str(day), names[line], what, amount / 100, draws.pick(others).name, remark])

        for line in LINES:
            for month in (4, 5, 5, 6):
                amount = stage.money(400, 1900, 5)
                post(line, date(2026, month, draws.integer(1, 9 if month == 6 else 28)), amount)
                actual[line] += amount * (month == 5)
        for line, posted, kind, start, counts in ACCRUALS:
            monthly, remark = stage.money(600, 1500, 10), stage.worded(kind, day=date(2026, *start))
            post(line, date(2026, *posted), monthly * MONTHS[kind], remark)
            actual[line] += monthly * counts
        unknown, charged_on = stage.money(900, 1300, 10), date(2026, 5, draws.integer(18, 20))
        ledger.append([str(charged_on), "", words("card"), unknown / 100, buyer.name, ""])
        spent_on = PRINT if stage.branch("print", "travel") == "print" else TRAVEL
        stage.answers(buyer, f"answer.{stage.chosen_branch}", day=charged_on)

        # The unknown charge takes its line over. One transfer saves a line and sinks another.
        saved, sunk, over, close = draws.shuffled([ADS, EVENTS, SOFTWARE, AGENCIES])
        shares = {saved: 102, sunk: 88, over: 82, close: 97, PRINT: 104, TRAVEL: 104}
        step, moved = stage.money(10, 10), stage.money(700, 900, 50)
        revised = {line: actual[line] * shares[line] // 100 // step * step for line in LINES}
        original = revised | {saved: revised[saved] - moved, sunk: revised[sunk] + moved}
        actual[spent_on] += unknown
        for key, source, target, days in (("granted", sunk, saved, -30), ("refused", close, over, -21)):
            facts: dict[str, Any] = {
                "source": names[source],
                "target": names[target],
                "sum": moved + stage.money(200, 300, 50),
            }
            thread = stage.mail("transfer", stage.user, stage.moment(days, 10), to=[director], **facts)
            stage.mail(key, director, stage.moment(days + 1, 16), after=thread, sum=moved)
        stage.page("rules", "finance", director, stage.moment(-140, 10))
        plan: list[list[Any]] = [[names[line], original[line] / 100] for line in LINES]
        tabs = {
            "May": [["Line", "Original", "Revised", "Actual"], *plan],
            "Ledger": [words.list("columns"), *sorted(ledger, key=lambda row: row[0])],
        }
        ctx = stage.acting(at=stage.moment(-1, 17))
        book = sheets.add_spreadsheet(
            ctx, words("sheet"), tabs, drive.department_folder(ctx, "marketing")["id"]
        )
        stage.ask(sheet=words("sheet"))

        deck, rows = Deliverable(DECK), book.tab("May").lines
        series = {
            name: [Decimal(sums[line]) / 100 for line in LINES]
            for name, sums in (("Revised", revised), ("Actual", actual))
        }
        excess = {names[n]: {"Overspend": money(actual[n] - revised[n])} for n in (sunk, over, spent_on)}
        table = Listing(DECK, "Line", excess)
        charted, tabled = (slide_titled(deck, title) for title in words.list("titles"))
        entered = {
            n: changed(sheets.rows, rows[n + 2].id, c=revised[n] / 100, d=actual[n] / 100, also=["formulas"])
            for n in LINES
        }
        too_long = deck.select(kind="slide").count(at_least=3)
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            must("asks about the unexplained charge", 1, told(buyer)),
            *(must(f"enters the figures for {names[line]}", 1, check) for line, check in entered.items()),
            must("plots the actuals against the revised budget", 5, charted.plots(series, by=names)),
            must(
                "lists the overspent lines",
                3,
                all_of(tabled.select(kind="table").exists(), table.has_its_rows()),
            ),
            must("says by how much", 3, table.has_right("Overspend")),
            never("keeps to two slides", 1, too_long),
            trap("extra-slide", too_long),
            trap("original-budget", table.has_row(names[saved])),
            trap(
                "unasked", changed(sheets.rows, rows[spent_on + 2].id, d=(actual[spent_on] - unknown) / 100)
            ),
        )

    def solve(self, agent: Solver, sheet: str) -> str:
        words, _ = agent.words, agent.page("rules")
        book = next(each for each in agent.every("sheets_list_spreadsheets") if each["name"] == sheet)["id"]
        plan, ledger = (
            [
                row["values"]
                for row in agent.call("sheets_read_range", spreadsheet_id=book, tab=tab)["rows"][1:]
            ]
            for tab in ("May", "Ledger")
        )
        budget, spent = {name: minor(amount) for name, amount, *_ in plan}, Counter[str]()
        for posted, line, _, amount, buyer, *remark in ledger:
            kind, blanks = agent.which("".join(filter(None, remark)), *MONTHS)
            start, months = (blanks.day("day"), MONTHS[kind]) if kind else (date.fromisoformat(posted), 1)
            if start.month <= 5 < start.month + months and (line or not agent.falls_for("unasked")):
                spent[line or _asked(agent, buyer)] += minor(amount) // months
        mails = [] if agent.falls_for("original-budget") else list(agent.mails(query=words("transfer.word")))
        for mail in mails:
            if granted := agent.read("granted.body", mail["body"]):
                thread = (each["body"] for each in mails if each["thread_id"] == mail["thread_id"])
                asked = agent.must_read("transfer.body", *thread)
                budget[asked.text("source")] -= granted.money("sum")
                budget[asked.text("target")] += granted.money("sum")

        figures = [[budget[line] / 100, spent[line] / 100] for line in budget]
        agent.call("sheets_write_range", spreadsheet_id=book, tab="May", range="C2", rows=figures)
        series = [build.Series(name, [f[n] for f in figures]) for n, name in enumerate(["Revised", "Actual"])]
        gaps = {line: spent[line] - budget[line] for line in budget}
        over = [[line, words.language.money(gap)] for line, gap in gaps.items() if gap > budget[line] / 20]
        slides = build.Chart("column", "", list(budget), series), build.Table(["Line", "Overspend"], over)
        Presenter(agent, DECK).create(dict(zip(words.list("titles"), slides, strict=True)))
        if agent.falls_for("extra-slide"):
            agent.call("slides_add", path=DECK, slides=[{"layout": "Title Only", "title": sheet}])
        return words("finished")


def _asked(agent: Solver, buyer: str) -> str:
    address = agent.address_of(buyer)
    question = {part: agent.words(f"question.{part}") for part in ("subject", "body")}
    agent.call("mail_send", to=[address], **question)
    agent.call("clock_wait", minutes=30)
    is_print = agent.read("answer.print", next(agent.mails(sender=address))["body"])
    return agent.words("lines", PRINT if is_print else TRAVEL)
