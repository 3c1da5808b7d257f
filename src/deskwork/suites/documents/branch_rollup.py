"""Roll two dozen branch returns into one table. Nearly every manager has bent the form in another way."""

import re
from decimal import Decimal
from itertools import accumulate
from typing import Any

from deskwork.authoring import (
    Deliverable, Listing, Rubric, Scenario, Solver, Stage, all_of, build, gate, must, never, trap,
)  # fmt: skip
from deskwork.props.sheet_dumps import sheets_of

RETURNS, ROLLUP, SCAN = "returns.xlsx", "rollup.xlsx", "post/return.png"
LINES, REGIONS = ("Sales", "Wages", "Rent"), ("North", "South", "West")
HABITS = {
    "plain": "the returns that keep to the form",
    "moved": "a table that was moved and reordered",
    "renamed": "lines under other names",
    "turned": "months that run downwards",
    "text": "numbers stored as text",
    "thousands": "figures in thousands",
    "negative": "costs written as negative numbers",
    "running": "running totals",
    "extra": "only the quarter's months",
    "stale": "the months, not a stale total",
    "parts": "wages given in two parts",
    "corrected": "a correction in a note",
    "twice": "the later of two returns",
    "scan": "the return that came on paper",
}


class BranchRollup(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague("finance")
        draws, level = stage.draws, stage.words.language.price_level
        copy_is_later = stage.branch("resubmitted", "old-copy") == "resubmitted"

        def drawn() -> list[list[int]]:
            spans = (400, 900), (90, 190), (20, 60)
            return [[draws.integer(*span) * 100 * level for _ in range(3)] for span in spans]

        twice_over = [
            "plain",
            "plain",
            "plain",
            "moved",
            "renamed",
            "turned",
            "text",
            "thousands",
            "running",
            "extra",
        ]
        habits = {f"BR{101 + n}": habit for n, habit in enumerate(draws.shuffled([*HABITS, *twice_over]))}
        regions = dict(zip(habits, draws.shuffled(REGIONS * 8), strict=True))
        sheets = [build.Sheet("List", ["Branch", "Region"], list(regions.items()))]
        rows: dict[str, dict[str, int]] = {}
        piled_up: dict[str, int] = {}
        for code, habit in habits.items():
            figures = drawn()
            piled_up[code] = sum(accumulate(figures[0]))
            sales, wages, rent = map(sum, figures)
            rows[code] = {"Sales": sales, "Wages": wages, "Rent": rent, "Profit": sales - wages - rent}
            if habit == "scan":
                _post(stage, code, figures)
            elif habit == "twice":
                both = [(drawn(), -8), (figures, -2)][:: 1 if copy_is_later else -1]
                for name, (sent, day) in zip((code, f"{code} (2)"), both, strict=True):
                    sheets.append(_return(stage, name, "plain", sent, day))
            else:
                sheets.append(_return(stage, code, habit, figures, -draws.integer(2, 8)))
        stage.file(RETURNS, build.Workbook(sheets, lang=stage.words.language.code))
        stage.ask()

        book = Deliverable(ROLLUP)
        table = Listing(
            ROLLUP, "Branch", {c: {"Region": regions[c], **row} for c, row in rows.items()}, sheet="Branches"
        )
        profits = {r: sum(row["Profit"] for c, row in rows.items() if regions[c] == r) for r in REGIONS}
        summary = Listing(ROLLUP, "Region", {r: {"Profit": p} for r, p in profits.items()}, sheet="Regions")
        having = {habit: [code for code in habits if habits[code] == habit] for habit in HABITS}
        plain, scaled, running = (having[habit][0] for habit in ("plain", "thousands", "running"))
        branches, raised = book.select(sheet="Branches"), rows[plain]["Sales"] + 777
        change = {branches.figure(plain, under="Sales"): raised}
        follows = all_of(
            table.has_row(plain, Profit=rows[plain]["Profit"] + 777),
            summary.has_row(regions[plain], Profit=profits[regions[plain]] + 777),
        )
        return Rubric(
            gate("the workbook can be edited", book.is_editable()),
            must("lists each branch once", 1, table.has_its_rows()),
            must("gives each its region", 1, table.has_right("Region")),
            *(must(f"reads {HABITS[h]}", 3, table.has_right_rows(having[h], *LINES)) for h in HABITS),
            must("works out each profit", 3, table.has_right("Profit", *LINES)),
            must("adds up the regions", 3, all_of(summary.has_its_rows(), summary.has_right("Profit"))),
            must("keeps the profits live", 3, book.after(change, follows)),
            never("shows no errors", 1, book.has_flaws("errors")),
            trap("units", table.has_row(scaled, Sales=Decimal(rows[scaled]["Sales"]) / 1000)),
            trap("running-totals", table.has_row(running, Sales=piled_up[running])),
        )  # fmt: skip

    def solve(self, agent: Solver) -> str:
        words = agent.words
        listed, *sheets = ([[*filter(None, r)] for r in s if any(r)] for s in sheets_of(agent, RETURNS))
        photo = [line.split("\t") for line in agent.look("files_read", path=SCAN).splitlines()]
        paper = [
            [_number(line[1]) for line in photo if line[0].startswith(name)] for name in words.list("lines")
        ]
        totals = {re.findall(r"BR\d+", photo[0][0])[0]: [Decimal(sum(line)) for line in paper]}
        for title, sent, *rows in sorted(
            sheets, key=lambda sheet: agent.must_read("sent", sheet[1][0]).day("day")
        ):
            totals[re.findall(r"BR\d+", title[0])[0]] = _read(agent, [sent, *rows])
        table = [
            [code, region, *map(float, totals[code]), f"=C{n}-D{n}-E{n}"]
            for n, (code, region) in enumerate(listed[1:], 2)
        ]
        sums = [[name, f"=SUMIF(Branches!B:B,A{n},Branches!F:F)"] for n, name in enumerate(REGIONS, 2)]
        agent.call("excel_create", path=ROLLUP, sheets=["Branches", "Regions"])
        agent.call(
            "excel_write",
            path=ROLLUP,
            sheet="Branches",
            rows=[["Branch", "Region", *LINES, "Profit"], *table],
        )
        agent.call("excel_write", path=ROLLUP, sheet="Regions", rows=[["Region", "Profit"], *sums])
        return words("done")


def _post(stage: Stage, code: str, figures: list[list[int]]) -> None:
    words = stage.words
    lines: list[Any] = [words("title", code=code)]
    for name, row in zip(words.list("lines"), figures, strict=True):
        months = zip(words.list("months")[1:], row, strict=True)
        lines += [(f"{name} · {month}", words.language.number(figure)) for month, figure in months]
    stage.file(SCAN, build.Scan(lines, paper="note", seed=stage.draws.integer(0, 99)))


def _return(stage: Stage, name: str, habit: str, figures: list[list[int]], day: int) -> build.Sheet:
    words, draws = stage.words, stage.draws
    february, *months = words.list("months")
    labels, head = words.list("renamed" if habit == "renamed" else "lines"), [words("line"), *months]
    cells: list[list[Any]] = [list(row) for row in figures]
    notes = [stage.worded(f"notes.{habit}" if habit in ("thousands", "running") else "notes.idle")]
    match habit:
        case "text":
            cells = [[words.language.number(figure) for figure in row] for row in figures]
        case "thousands":
            cells = [[Decimal(figure) / 1000 for figure in row] for row in figures]
        case "negative":
            cells[1:] = [[-figure for figure in row] for row in figures[1:]]
        case "running":
            cells = [list(accumulate(row)) for row in figures]
        case "extra":
            head, cells = [head[0], february, *months], [[row[1] + 300, *row] for row in figures]
        case "stale":
            head, cells = [*head, words("total")], [[*row, sum(row[:2])] for row in figures]
        case "parts":
            labels = [labels[0], *words.list("parts"), labels[2]]
            cells[1:2] = [[figure * share // 4 for figure in figures[1]] for share in (3, 1)]
        case "corrected":
            cells[0][1] += draws.integer(11, 90) * 100
            notes.append(words("notes.corrected", amount=figures[0][1] * 100))
    rows: list[list[Any]] = [[label, *row] for label, row in zip(labels, cells, strict=True)]
    rows.insert(1, [words("visitors"), *(draws.integer(900, 4000) for _ in head[1:])])
    if habit in ("turned", "moved"):
        rows.reverse()
    if habit == "turned":
        head, *rows = map(list, zip(head, *rows, strict=True))
    if habit == "moved":
        head, rows = ["", *head], [[None, *row] for row in rows]
    title, sent = words("title", code=name.split()[0]), words("sent", day=stage.day(day))
    return build.Sheet(name, head, rows, title=title, subtitle=sent, notes=notes)


def _number(value: object) -> Decimal:
    return Decimal(re.sub(r"\D", "", value) if isinstance(value, str) else str(value))


def _read(agent: Solver, sheet: list[list[Any]]) -> list[Decimal]:
    words, prose = agent.words, "\n".join(row[0] for row in sheet if not row[1:])
    months, table = words.list("months")[1:], [row for row in sheet if row[1:]]
    head, *rows = table if months[0] in table[0] else list(zip(*table, strict=True))
    names = [[*pair] for pair in zip(words.list("lines"), words.list("renamed"), strict=True)]
    names[1] += words.list("parts")
    figures = [
        [sum(abs(_number(row[head.index(month)])) for row in rows if row[0] in known) for month in months]
        for known in names
    ]
    if correction := agent.read("notes.corrected", prose):
        figures[0][1] = correction.number("amount")
    scale = 1000 if agent.read("notes.thousands", prose) and not agent.falls_for("units") else 1
    is_running = agent.read("notes.running", prose) and not agent.falls_for("running-totals")
    return [Decimal(row[-1] if is_running else sum(row)) * scale for row in figures]
