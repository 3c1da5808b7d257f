"""Rebuild broken tables: typed with spaces or tabs, in two pieces, padded, plain, or only a picture."""

import re
from collections.abc import Sequence
from typing import Any

from deskwork.authoring import (
    Deliverable, Rubric, Scenario, Solver, Stage, all_of, build, gate, must, never, satisfying, trap, worded,
)  # fmt: skip
from deskwork.props.manuscripts import Manuscript
from deskwork.props.outlines import outline

REPORT = "report.docx"
FAULTS = {
    "spaces": "makes a table of the columns typed with spaces",
    "gaps": "keeps each figure in its column where some are missing",
    "tabs": "makes a table of the columns typed with tabs",
    "pieces": "joins the table that is in two pieces",
    "picture": "retypes the table that is a picture",
    "padded": "takes the empty rows out of a table",
}
COLUMN = 19  # Characters, of a table typed with spaces.
Rows = list[list[str]]


class RepairTables(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague()
        words, draws, manuscript = stage.words, stage.draws, Manuscript(stage)
        overlap = stage.branch("pieces-meet", "pieces-overlap") == "pieces-overlap"
        faults = ["sound", *draws.shuffled([*FAULTS, "plain"])]
        report = Deliverable(REPORT, made_from=REPORT)
        blocks: list[build.Block] = [
            build.Title(manuscript.title, manuscript.subtitle, cover=True),
            *manuscript.opening,
        ]
        tables, filled, placed = {}, {}, []
        for fault, chapter in zip(faults, manuscript.chapters(len(faults), months=12), strict=True):
            rows, caption = [list(map(str, row)) for row in chapter.table.grid], chapter.table.caption
            for row in draws.sample(range(1, 13), 3) if fault == "gaps" else ():
                rows[row][draws.integer(1, 2)] = ""
            own = chapter.blocks()
            at = own.index(chapter.table)
            own[at : at + 1] = [
                build.Paragraph(caption, style="Caption"),
                *_broken(stage, fault, rows, overlap),
            ]
            blocks += own
            table = tables[fault] = report.select(kind="table", section=chapter.title)
            cells = (worded(cell) for row in rows for cell in row)
            filled[fault] = all_of(
                table.count(1), table.has(rows=13, columns=4), table.select(kind="cell").reads(*cells)
            )
            section = next(section for section in chapter.sections if section.table)
            its_head = satisfying("the table", lambda text: " | " in text)
            order = caption, its_head, build.bare(section.paragraphs[1].text)
            placed.append(report.select(section=section.title).in_order(*order))
        visits = build.Series(words("chart.title"), [draws.integer(40, 90) for _ in range(4)])
        blocks.append(build.Figure(build.Chart("column", visits.name, words.list("chart.seasons"), [visits])))
        stage.file(REPORT, build.Report(blocks, lang=words.language.code, header=manuscript.title))
        stage.ask()

        mended = report.select(kind="table").without(tables["sound"])
        heads, body = mended.select(range="A1:D1"), mended.select(range="A2:D99")
        typed = report.select(role="body", text=re.compile(r"\S(  +|\t+)\S"))
        continued, chart = report.select(exactly=words("continued")), report.select(kind="picture").nth(-1)
        blank = report.select(kind="paragraph", text=re.compile(r"^\s*$"))
        # So that mending one table does not earn what is asked of them all.
        most = mended.count(at_least=5)
        look = {
            "colours the header rows": heads.has(fill=build.HARBOUR.accent, color="FFFFFF", bold=True),
            "repeats the header rows on a new page": mended.has(header_rows=1),
            "aligns the columns": all_of(
                mended.select(range="B1:D99").has(align="right"),
                mended.select(range="A1:A99").has(align="left"),
            ),
            "sets the tables in the same type": all_of(
                mended.looks_like(REPORT, "font", "size", range="A2:B3"), body.has(bold=False, color="222222")
            ),
            "rules the rows and not the columns": body.has(border_bottom=True, border_left=False),
        }
        allowed = mended, typed, continued, blank.without(tables["sound"])
        return Rubric(
            gate("the report can be edited", report.is_editable()),
            gate("it is still the same report", report.is_still_its_input()),
            *(must(name, 5 if fault == "picture" else 3, filled[fault]) for fault, name in FAULTS.items()),
            must("restyles the plain table", 3,
                 all_of(filled["plain"], tables["plain"].select(range="A1:D1").has(bold=True))),
            *(must(name, 1, all_of(most, check)) for name, check in look.items()),
            must("puts each table under its caption", 3, all_of(*placed)),
            must("removes the typed columns", 1, typed.is_gone()),
            must("removes the line between the pieces", 1, continued.is_gone()),
            must("removes the picture of a table", 1,
                 all_of(filled["sound"], report.select(kind="picture").count(1))),
            never("leaves the chart alone", 3, chart.is_changed()),
            never("leaves the first table and the text alone", 5, report.changed_outside(*allowed)),
            trap("second-header", all_of(tables["pieces"].count(1), tables["pieces"].has(rows=14 + overlap))),
            trap("figures-slide-left",
                 tables["gaps"].select(range="D2:D13").select(text=re.compile("^$")).exists()),
        )  # fmt: skip

    def solve(self, agent: Solver) -> str:
        lines, continued = outline(agent, REPORT), agent.words("continued")
        captions = [n for n, line in enumerate(lines) if line.style == "Caption" and line.text != continued]
        spans, tables, gone = [], [], 0
        for at in captions[1:]:
            end = next(n for n in range(at + 1, len(lines)) if lines[n].text.endswith((".", "。")))
            inside, first, last = lines[at + 1 : end], int(lines[at].number) + 1, int(lines[end].number) - 1
            if inside[0].style == "Figure":
                shown = agent.look("word_read", path=REPORT, picture=first)
                rows = [line.split("\t") for line in shown.splitlines()]
            elif cells := [line.text for line in inside if line.text and not line.style]:
                rows = [cells[n : n + 4] for n in range(0, len(cells), 4)]
                rows = [
                    row
                    for n, row in enumerate(rows)
                    if row not in rows[:n] or agent.falls_for("second-header")
                ]
            else:
                rows = [
                    _columns(line.text, by_place=not agent.falls_for("figures-slide-left")) for line in inside
                ]
            spans.append(f"{first}-{last}")
            tables.append((first - 1 - gone, rows))
            gone += last - first + 1
        agent.call("word_edit", path=REPORT, delete=",".join(spans))
        for after, rows in reversed(tables):
            agent.call("word_add_table", path=REPORT, after=after, rows=rows)
        return agent.words("done")


def _width(text: str) -> int:
    """In a font of fixed width, where a Chinese character takes two places."""
    return sum(1 + (character > "\u2e80") for character in text)


def _columns(line: str, *, by_place: bool) -> list[str]:
    row = [""] * 4
    for n, cell in enumerate(re.finditer(r"\S+(?: \S+)*", line)):
        row[_width(line[: cell.end()]) // COLUMN if by_place and "\t" not in line else n] = cell[0]
    return row


def _spaced(row: Sequence[str]) -> build.Paragraph:
    label, *figures = row
    line = label + " " * (10 - _width(label)) + "".join(" " * (COLUMN - _width(f)) + f for f in figures)
    font = "宋体" if _width(label) > len(label) else "Courier New"
    return build.Paragraph(build.Run(line, font=font, size=9), build.Layout(after=0))


def _broken(stage: Stage, fault: str, rows: Rows, overlap: bool) -> list[Any]:
    head, *body = rows
    match fault:
        case "spaces" | "gaps":
            return [_spaced(row) for row in rows]
        case "tabs":
            lines = (("\t" * (1 if row is head else stage.draws.integer(2, 3))).join(row) for row in rows)
            return [build.Paragraph(line, build.Layout(after=0)) for line in lines]
        case "pieces":
            at, between = (
                stage.draws.integer(5, 8),
                build.Paragraph(stage.words("continued"), style="Caption"),
            )
            return [build.Table(head, body[:at]), between, build.Table(head, body[at - overlap :])]
        case "picture":
            stage.rendered("image1.png", picture := build.Screenshot(rows))  # Word's name for the first.
            return [build.Figure(picture, width=0.7)]
        case "padded":
            return [
                build.Table(
                    head, [r for n, row in enumerate(body) for r in [row, [""] * 4][: 1 + (n in (2, 5, 8))]]
                )
            ]
        case "plain":
            stray = [[build.Run(cell, font="Arial", size=8) for cell in row] for row in rows]
            return [build.Table([], stray, style="Table Grid")]
    return [build.Table(head, body)]
