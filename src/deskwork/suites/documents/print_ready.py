"""Set up a pack of stock sheets for printing. Heads, widths and lengths differ, and some have workings."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Selection, Solver, Stage, all_of, build, gate, must, never, one_of,
    satisfying, trap,
)  # fmt: skip
from deskwork.props.manuscripts import Manuscript

BOOK = "stock.xlsx"
MARGINS = ("margin_left", "margin_right", "margin_top", "margin_bottom")
SET_UP = ("orientation", "paper", "scale", "fit_width", "fit_height", "print_area", "print_titles", *MARGINS)


class PrintReady(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague("finance")
        draws, words = stage.draws, stage.words
        paper = stage.branch("A4", "A3")
        sheets = [_counts(stage, site, n) for n, site in enumerate(Manuscript(stage).sites(12))]
        wide, narrow = sheets[::3], [sheet for n, sheet in enumerate(sheets) if n % 3]
        cover = build.Sheet("Cover", [], [[words("cover")]], title=words("title"), print_area="A1:F9")
        stage.file(BOOK, build.Workbook([cover, *draws.shuffled(sheets)], lang=words.language.code))
        margin = draws.pick([2, 3])
        stage.ask(paper=paper, margin=margin)
        book = Deliverable(BOOK, made_from=BOOK)

        def tab(sheet: build.Sheet) -> Selection:
            return book.select(kind="sheet", sheet=sheet.name)

        def each(some: Iterable[build.Sheet], **wanted: Any) -> Check:
            return all_of(*(tab(sheet).has(**wanted) for sheet in some))

        def areas(some: Iterable[build.Sheet]) -> Check:
            return all_of(*(tab(sheet).has(print_area=_area(sheet)) for sheet in some))

        def repeats(some: Iterable[build.Sheet]) -> Check:
            return all_of(*(tab(s).has(print_titles=f"{s.first_row - 1}:{s.first_row - 1}") for s in some))

        def margins(kind: str, texts: Callable[[build.Sheet], list[str]]) -> Check:
            def says(sheet: build.Sheet, options: list[str]) -> Check:
                match = satisfying(" or ".join(options), lambda text: any(word in text for word in options))
                return tab(sheet).has_header(match) if kind == "header" else tab(sheet).has_footer(match)

            return all_of(*(says(sheet, texts(sheet)) for sheet in sheets))

        # Excel's dialog rounds centimetres to inches.
        near = satisfying(f"{margin} cm", lambda points: abs(points - margin * 28.35) < 1)
        allowed = [tab(sheet).may_change(*SET_UP) for sheet in sheets]
        lines = [tab(sheet).select(kind=("header", "footer")) for sheet in sheets]
        return Rubric(
            gate("the workbook can be edited", book.is_editable()),
            gate("it is still the same workbook", book.is_still_its_input()),
            must("turns the wide sheets sideways", 3,
                 all_of(each(wide, orientation="landscape"), each(narrow, orientation="portrait"))),
            must("puts the wide sheets on their paper", 1, each(wide, paper=paper)),
            must("puts the others on A4", 1, each(narrow, paper="A4")),
            must("fits each to one page across", 3, each(sheets, fit_width=1)),
            must("lets each run on downwards", 3, each(sheets, fit_width=True, fit_height=0)),
            must("sets the margins", 1, each(sheets, **dict.fromkeys(MARGINS, near))),
            must("prints the plain tables whole", 1, areas(sheets[:4])),
            must("leaves workings off the page", 3, areas(sheets[4:7])),
            must("prints the notes under a table", 3, areas(sheets[7:10])),
            must("replaces print areas that are too short", 3, areas(sheets[10:])),
            must("repeats heads that follow a title", 1, repeats(sheets[::2])),
            must("repeats heads that stand lower", 3, repeats(sheets[1::2])),
            must("names the sheet at the top", 1, margins("header", lambda sheet: ["&[Tab]", sheet.name])),
            must("numbers the pages", 1, margins("footer", lambda _: ["&[Page]"])),
            must("gives the number of pages", 1, margins("footer", lambda _: ["&[Pages]"])),
            must("dates the printout", 1, margins("footer", lambda _: ["&[Date]"])),
            never("leaves the cover alone", 3, tab(cover).is_changed()),
            never("changes no cell", 3, book.changed_outside(*allowed, *lines, tab(cover))),
            trap("one-page", each(sheets, fit_height=1)),
            trap("used-range", tab(sheets[4]).has(print_area=satisfying("to column H", lambda a: ":H" in a))),
        )  # fmt: skip

    def solve(self, agent: Solver, paper: str, margin: int) -> str:
        tall, trim = int(agent.falls_for("one-page")), not agent.falls_for("used-range")
        agent.run(_set_up, path=BOOK, paper=paper, margin=margin, tall=tall, trim=trim)
        return agent.words("done")


def _counts(stage: Stage, site: str, number: int) -> build.Sheet:
    draws, words = stage.draws, stage.words
    weeks = [words("week", number=n + 1) for n in range(4 if number % 3 else draws.integer(8, 10))]
    goods = draws.sample(words.list("goods"), draws.integer(7, 12))
    rows: list[list[Any]] = [
        [f"K{310 + 7 * n}", name, *(draws.integer(0, 240) for _ in weeks)] for n, name in enumerate(goods)
    ]
    header: list[str | build.Column] = [*words.list("heads"), *weeks]
    sheet = build.Sheet(site, header, rows, title=site, subtitle=words("title") * (number % 2), fitted=False)
    if 4 <= number < 7:
        gap = build.Column("", width=4)
        rows = [[*row, None, sum(row[2:])] for row in rows]
        return replace(sheet, header=[*header, gap, words("workings")], rows=rows)
    if 7 <= number < 10:
        return replace(sheet, notes=words.list("notes")[: number - 6])
    return replace(sheet, print_area="A1:D8" * (number >= 10))


def _area(sheet: build.Sheet) -> object:
    names = [*(column.name for column in sheet.columns), ""]
    right = chr(ord("A") + names.index("") - 1)
    bottom = sheet.first_row + len(sheet.rows) - 1 + bool(sheet.notes) + len(sheet.notes)
    return one_of(f"A1:{right}{bottom}", f"A:{right}")


def _set_up(path: str, paper: str, margin: int, tall: int, trim: bool) -> None:
    from itertools import takewhile

    import openpyxl

    book: Any = openpyxl.load_workbook(path)
    for sheet in book.worksheets[1:]:
        heads = next(row for row in sheet.rows if row[1].value)
        printed = list(takewhile(lambda cell: cell.value, heads)) if trim else heads
        wide, setup = len(printed) > 8, sheet.page_setup
        setup.orientation = "landscape" if wide else "portrait"
        setup.paperSize = sheet.PAPERSIZE_A3 if wide and paper == "A3" else sheet.PAPERSIZE_A4
        sheet.sheet_properties.pageSetUpPr.fitToPage, setup.fitToWidth, setup.fitToHeight = True, 1, tall
        sheet.print_area = f"A1:{printed[-1].column_letter}{sheet.max_row}"
        sheet.print_title_rows = f"{heads[0].row}:{heads[0].row}"
        for side in ("left", "right", "top", "bottom"):
            setattr(sheet.page_margins, side, margin / 2.54)
        sheet.oddHeader.center.text, sheet.oddFooter.center.text = "&A", "&P / &N, &D"
    book.save(path)
