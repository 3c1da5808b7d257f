"""Retype a month of a PDF bank statement as one Word table, without what only belongs to its pages."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from itertools import groupby
from typing import Any

from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Solver, Stage, all_of, build, but_not, gate, money, must, never,
    one_of, satisfying, trap, worded,
)  # fmt: skip
from deskwork.props.outlines import outline

STATEMENT, REPORT = "statement.pdf", "report.docx"
SHEETS, PER_SHEET = 5, 15
WIDTHS = (62, 196, 64, 64, 73)
EDGES = [68 + sum(WIDTHS[:n]) for n in range(1, 5)]  # Between the columns, in points from the left.
GAP, BLANK = "______", re.compile(r"^\s*$")
ANYTHING = satisfying("anything", lambda _: True)


@dataclass(frozen=True)
class Entry:
    day: date
    details: str
    wraps: bool
    amount: int
    balance: int = 0
    opens_day: bool = False
    ends_day: bool = False


class StatementTable(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague("finance")
        words, fault = stage.words, stage.branch("a-sheet-twice", "runs-into-june")
        opening = stage.money(6000, 9000, 0.01)
        entries = _entries(stage, opening, in_june=6 * (fault == "runs-into-june"))
        order = sorted([*range(SHEETS), *[stage.draws.integer(1, 3)] * (fault == "a-sheet-twice")])
        blocks = [block for sheet in order for block in _sheet(stage, entries, sheet)][:-1]
        stage.file(STATEMENT, build.Pdf(blocks, lang=words.language.code, footer=words("bank.footer")))
        story: list[build.Block] = [
            build.Title(words("title"), words("subtitle")), build.Heading(words("summary.title")),
            words("summary.text"), words("summary.figures", opening=opening, closing=GAP),
            build.Heading(words("list.title")), words("list.text"),
            build.Heading(words("review.title")), words("review.text"),
        ]  # fmt: skip
        stage.file(REPORT, build.Report(story, lang=words.language.code))
        stage.ask()

        may = [entry for entry in entries if entry.day.month == 5]
        report, last, heads = Deliverable(REPORT, made_from=REPORT), len(may) + 1, words.list("columns")
        table = report.select(kind="table")
        columns = {letter: table.select(range=f"{letter}2:{letter}{last}") for letter in "ABCDE"}
        nothing = one_of("", "-", worded("0"))

        def column(letter: str, value: Callable[[Entry], object], among: Callable[[Entry], object]) -> Check:
            return columns[letter].reads(*(value(entry) if among(entry) else ANYTHING for entry in may))

        def details(entry: Entry) -> Any:
            """Chinese has no spaces, so one that is left at a line's end changes no word."""
            joined = satisfying(entry.details, lambda text: "".join(text.split()) == entry.details)
            return one_of(entry.details, joined)

        twin = next(entry for entry in may if sum(other.details == entry.details for other in may) > 1)
        single, cells = (
            [entry for entry in may if entry.details != twin.details],
            table.select(range="B2:B200"),
        )
        paid_in, paid_out = (sum(max(0, sign * entry.amount) for entry in may) for sign in (1, -1))
        summary, total = report.select(role="body", section=words("summary.title")).nth(2), words("total")
        closing = words("summary.figures", opening=opening, closing=words.language.money(may[-1].balance))
        carried = [report.select(text=words(f"bank.{key}")) for key in ("brought", "carried")]
        listed = report.select(kind="paragraph", section=words("list.title"))
        complete = table.has(rows=last + 1, columns=5)
        return Rubric(
            gate("the report can be edited", all_of(report.is_editable(), report.is_still_its_input())),
            must("puts one table after the text under its heading", 1,
                 all_of(table.count(1), report.select(kind="table", section=words("list.title")).exists(),
                        listed.nth(2).reads(words("list.text")))),
            must("heads the columns", 1, table.select(range="A1:E1").reads(*heads)),
            must("repeats the header row on every page", 1, table.has(header_rows=1)),
            must("has a row for each of May's transactions and no other", 5, complete),
            must("lists the short entries in order", 3,
                 cells.in_order(*(details(entry) for entry in single if not entry.wraps))),
            must("joins the wrapped entries", 5, but_not(
                cells.in_order(*(details(entry) for entry in single if entry.wraps)),
                table.select(kind="cell", range="B2:B200", text=re.compile(r"\S\s*\n\s*\S")).exists())),
            must("keeps both of two like payments", 3,
                 column("B", details, lambda entry: entry.details == twin.details)),
            must("gives the printed dates", 3, column("A", lambda e: e.day, lambda e: e.opens_day)),
            must("carries each date down", 3, column("A", lambda e: e.day, lambda e: not e.opens_day)),
            must("gives the sums paid out", 5,
                 column("C", lambda e: money(-e.amount) if e.amount < 0 else nothing, bool)),
            must("gives the sums paid in", 5,
                 column("D", lambda e: money(e.amount) if e.amount > 0 else nothing, bool)),
            must("copies the balances", 3, column("E", lambda e: money(e.balance), lambda e: e.ends_day)),
            must("works out the other balances", 3,
                 column("E", lambda e: money(e.balance), lambda e: not e.ends_day)),
            must("totals what went out", 3, table.figure(total, under=heads[2]).shows(money(paid_out))),
            must("totals what came in", 3, table.figure(total, under=heads[3]).shows(money(paid_in))),
            must("ends with the total row, in bold", 1,
                 all_of(complete, table.select(range=f"A{last + 1}:E{last + 1}").has(bold=True))),
            must("aligns the sums on the right", 1, table.select(
                kind="paragraph", range="C2:E200").has(align="right")),
            must("gives the closing balance in the summary", 3, summary.reads(worded(closing))),
            never("leaves the rest of the report alone", 3, report.changed_outside(
                table, summary.may_change("text"), report.select(text=BLANK, kind="paragraph"))),
            trap("carried-rows", all_of(*(rows.exists() for rows in carried))),
            trap("takes-every-line", table.has(rows=satisfying("too many", lambda rows: rows > last + 1))),
            trap("twin-dropped", table.has(rows=last)),
        )  # fmt: skip

    def solve(self, agent: Solver) -> str:
        words, entries, sheets, day, balance = agent.words, list[Any](), list[Any](), "", 0
        for page in range(1, 1 + agent.call("pdf_read", path=STATEMENT).count(words("bank.title"))):
            shown = agent.call("pdf_read", path=STATEMENT, pages=str(page), positions=True)
            rows = _rows(shown, "" if words.language.code == "zh" else " ")
            if rows not in sheets or agent.falls_for("takes-every-line"):
                sheets.append(rows)
        may = re.sub(r"\b1\b|(?<=月)1", r"\\d+", words.language.day(date(agent.today.year, 5, 1)))
        for printed, text, *sums in (row for sheet in sheets for row in sheet):
            out, into, stated = (int(re.sub(r"\D", "", figure) or 0) for figure in sums)
            day, balance = printed or day, stated or balance + into - out
            wanted = (out or into or agent.falls_for("carried-rows")) and re.fullmatch(may, day)
            if wanted or ((out or into) and agent.falls_for("takes-every-line")):
                entries.append((day, text, out, into, balance))
        if agent.falls_for("twin-dropped"):
            entries = list({entry[:4]: entry for entry in entries}.values())
        closing = entries[-1][4]
        entries.append((words("total"), "", *(sum(entry[n] for entry in entries) for n in (2, 3)), 0))
        rows = [[*entry[:2], *(_figure(words, minor) for minor in entry[2:])] for entry in entries]
        after = next(int(line.number) for line in outline(agent, REPORT) if line.text == words("list.text"))
        agent.call(
            "word_replace", path=REPORT, replacements=[{"old": GAP, "new": words.language.money(closing)}]
        )
        agent.call(
            "word_add_table", path=REPORT, after=after, rows=[words.list("columns"), *rows], total=True
        )
        return words("done")


def _entries(stage: Stage, balance: int, in_june: int) -> list[Entry]:
    draws, count, drawn = stage.draws, SHEETS * PER_SHEET - 1, []
    days = sorted(date(2026, 5, draws.integer(1, 29)) for _ in range(count - in_june))
    days += sorted(date(2026, 6, draws.integer(1, 3)) for _ in range(in_june))
    for day, number in zip(days, draws.sample(range(2000, 9900), count), strict=True):
        way, wraps = draws.weighted({"out": 2, "in": 1}), draws.chance(0.4)
        text = stage.worded(f"{way}.{'long' if wraps else 'short'}", code=f"R{number}")
        amount = stage.money(20, 380, 0.01) if way == "in" else -stage.money(4, 160, 0.01)
        drawn.append(Entry(day, text, wraps, amount))
    twin = draws.integer(5, 50)
    drawn[twin : twin + 1] = [Entry(days[twin], stage.words("twin"), False, -stage.money(3, 9))] * 2
    entries = []
    for _, group in groupby(drawn, lambda entry: entry.day):
        for n, entry in enumerate(own := list(group)):
            balance += entry.amount
            entries.append(replace(entry, balance=balance, opens_day=n == 0, ends_day=n == len(own) - 1))
    return entries


def _figure(words: Any, minor: int) -> str:
    return str(words.language.number(Decimal(minor).scaleb(-2))) if minor > 0 else ""


def _sheet(stage: Stage, entries: Sequence[Entry], sheet: int) -> list[build.Block]:
    words, own = stage.words, entries[sheet * PER_SHEET : (sheet + 1) * PER_SHEET]
    rows = [["", words("bank.brought"), "", "", _figure(words, own[0].balance - own[0].amount)]]
    for entry in own:
        sums = (-entry.amount, entry.amount, entry.balance * entry.ends_day)
        day = words.language.day(entry.day) * entry.opens_day
        rows.append([day, entry.details, *(_figure(words, minor) for minor in sums)])
    rows.append(["", words("bank.carried"), "", "", _figure(words, own[-1].balance)])
    table = build.Table(words.list("bank.columns"), rows, total=True, widths=WIDTHS)
    return [
        build.Heading(words("bank.title")),
        words("bank.sheet", sheet=sheet + 1),
        table,
        build.PageBreak(),
    ]


def _rows(page: str, joint: str) -> list[list[str]]:
    """A row's sums stand level with the middle of its details, so each line goes to the nearest sum."""
    pieces = [
        (int(y), sum(int(x) > edge for edge in EDGES), word)
        for y, line in re.findall(r"(?m)^y=(\d+) h=\d+: (.*)$", page)
        for word, x in re.findall(r"(\S+)@(\d+)", line)
    ]
    levels = sorted({y for y, column, word in pieces if column > 1 and re.search(r"\d[.,]\d\d$", word)})
    rows: dict[int, list[list[str]]] = {}
    for y, column, word in (piece for piece in pieces if levels[0] - 6 < piece[0] < levels[-1] + 6):
        level = min(levels, key=lambda level: abs(level - y))
        rows.setdefault(level, [[] for _ in WIDTHS])[column].append(word)
    return [[joint.join(cell) for cell in rows[level]] for level in sorted(rows)]
