"""Rebuild pasted pictures of tables and charts as real ones. The notes ask for changes to some."""

import json
from dataclasses import replace
from typing import Any, Literal

from deskwork.authoring import (
    Deliverable, Rubric, Scenario, Solver, Stage, all_of, any_of, build, gate, must, never, satisfying, trap,
    worded,
)  # fmt: skip
from deskwork.props.deck_scripts import print_deck
from deskwork.props.decks import StockDeck

DECK = "review.pptx"
KINDS: tuple[Literal["column", "bar", "line"], ...] = ("column", "bar", "line")


class NativeExhibits(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, words, draws = stage.cast.colleague("finance"), stage.words, stage.draws
        stock, wish = StockDeck(stage), stage.branch("column", "pie")
        plain, mended, *plotted = tables = stock.drawn("table")
        kinds = dict(zip((slide.title for slide in stock.drawn("chart")), KINDS, strict=False))
        charts = [slide for slide in stock.slides if slide.title in kinds]
        row = draws.pick([*mended.rows])
        value = mended.rows[row][1] - draws.integer(11, 29)
        remarks = {
            s.title: stage.worded(f"wish.{wish}", first=s.lines[1], second=s.lines[2]) for s in plotted
        }
        remarks[mended.title] = stage.worded("mend", row=row, column=mended.lines[2], value=value)
        remarks[plain.title] = stage.worded("second_thoughts")
        pasted = {}
        for slide in tables:
            source = build.bare(slide.shapes[0].text)
            figure = build.Figure(build.Screenshot(_with_total(slide.grid, words("total"))), source, 0.6)
            pasted[slide.title] = slide.with_parts(body=[figure], shapes=[]).with_note(remarks[slide.title])
        for slide in charts:
            series = build.Series(slide.lines[0], [value for (value,) in slide.rows.values()])
            picture = build.Chart(kinds[slide.title], series.name, [*slide.rows], [series])
            beside = [build.Bullets(words.list("beside"))] * (slide is charts[1])
            pasted[slide.title] = slide.with_parts(body=[*beside, build.Figure(picture, width=1)])
        slides, plan = [pasted.get(slide.title, slide) for slide in stock.slides], stock.floor_plan(0)
        slides.insert(draws.integer(3, 20), plan)
        file = stock.file(stock.cover, *slides)
        stage.file(DECK, file)
        stage.script.pictures |= file.legible_figures
        stage.ask()

        deck, exhibits = Deliverable(DECK, made_from=DECK), [*pasted]
        on, every = {title: deck.slides(title) for title in exhibits}, deck.slides(*exhibits)
        corrected = replace(mended, rows=mended.rows | {row: [mended.rows[row][0], value]})
        made, pictures = every.select(kind=("table", "chart")), every.select(kind="picture", hidden=None)
        titles, rules = every.select(kind="shape", role="title"), []
        for slide in (plain, corrected):
            *body, total = _with_total(slide.grid, words("total"))
            cells, texts = on[slide.title].select(range="A1:Z6"), [text for line in body for text in line]
            rules += [
                must(f"tabulates “{slide.title}”", 3, cells.reads(*map(worded, texts))),
                must(
                    f"totals “{slide.title}”",
                    1,
                    on[slide.title].select(range="A7:Z99").reads(*map(worded, total)),
                ),
            ]
        for slide in plotted:
            columns = {
                name: [row[x] for row in slide.rows.values()] for x, name in enumerate(slide.lines[1:])
            }
            shown = columns if wish == "column" else columns[slide.lines[2]]
            legend = on[slide.title].select(kind="chart").has(legend=True)
            named = (
                on[slide.title]
                .select(kind="series")
                .has(labels=_with("category" if wish == "pie" else "series"))
            )
            rules += [
                must(f"charts “{slide.title}”", 3, on[slide.title].plots(shown, by=[*slide.rows], type=wish)),
                must(f"explains the colours of “{slide.title}”", 1, any_of(legend, named)),
            ]
        for slide in charts:
            # Bars are drawn from the bottom up, so their data may well be entered backwards.
            values, is_ordered = [n for (n,) in slide.rows.values()], kinds[slide.title] != "bar"
            data = on[slide.title].plots(values, by=[*slide.rows], in_order=is_ordered)
            rules.append(must(f"redraws “{slide.title}”", 3, data))
        readable = made.has(width=_at_least(240), height=_at_least(120))
        in_place = (
            slide.select(kind=("table", "chart")).takes_place_of(slide.select(kind="picture"))
            for slide in on.values()
        )
        drawn = [(slide, on[slide.title].select(kind="chart")) for slide in charts]
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            *rules,
            must("keeps each chart's type", 3, all_of(*(c.has(type=kinds[s.title]) for s, c in drawn))),
            must("keeps each chart's title", 1, all_of(*(c.has(title=s.lines[0]) for s, c in drawn))),
            must("shows the values", 1, every.select(kind="series").has(labels=_with("value"))),
            must(
                "puts one exhibit for each picture", 3, all_of(pictures.is_gone(), made.count(len(exhibits)))
            ),
            must("keeps them under the title", 1, all_of(made.is_in_bounds(), made.stands("below", titles))),
            must("gives them about the pictures' place and size", 1, all_of(readable, *in_place)),
            never("covers nothing", 3, deck.has_flaws("overlap")),
            never(
                "leaves the rest alone",
                5,
                deck.changed_outside(pictures.may_be_removed(), made.may_be_added()),
            ),
            trap("speaker-notes", on[plotted[0].title].select(kind="table").exists()),
            trap("totals-row", every.select(kind="chart").says(words("total"))),
            trap("old-total", on[mended.title].cell("C7").shows(sum(row[1] for row in mended.rows.values()))),
        )

    def solve(self, agent: Solver) -> str:
        slides, total, exhibits = json.loads(agent.run(print_deck, path=DECK)), agent.words("total"), []
        for number, shape in json.loads(agent.run(print_pictures, path=DECK)):
            seen = agent.look("slides_read", path=DECK, slides=str(number), picture=shape)
            (kind,), *rows = (line.split("\t") for line in seen.splitlines())
            notes = "" if agent.falls_for("speaker-notes") else slides[number - 1]["notes"]
            asked, said = agent.which(notes, "wish.column", "wish.pie", "mend")
            if kind in KINDS:
                (title,), _, *points = rows
                exhibits.append([number, shape, kind, [[title, title], *points], title])
            elif asked.startswith("wish"):
                rows = rows if agent.falls_for("totals-row") else rows[:-1]
                rows = [row[::2] for row in rows] if asked == "wish.pie" else rows
                exhibits.append([number, shape, asked.removeprefix("wish."), rows, ""])
            elif kind == "Screenshot":
                for row in (row for row in rows if asked and row[0] == said.text("row")):
                    row[rows[0].index(said.text("column"))] = said.text("value")
                rows = rows if agent.falls_for("old-total") else _with_total(rows[:-1], total)
                exhibits.append([number, shape, "table", rows, ""])
        agent.run(rebuild, path=DECK, exhibits=exhibits)
        return agent.words("done")


def print_pictures(path: str) -> None:
    """As JSON: each one's slide and id."""
    import json

    import pptx

    slides: Any = enumerate(pptx.Presentation(path).slides, 1)
    print(json.dumps([(n, s.shape_id) for n, slide in slides for s in slide.shapes if hasattr(s, "image")]))


def rebuild(path: str, exhibits: list[list[Any]]) -> None:
    import pptx
    from pptx.chart.data import CategoryChartData
    from pptx.enum.chart import XL_CHART_TYPE
    from pptx.util import Pt

    deck: Any = pptx.Presentation(path)
    types = {"column": "COLUMN_CLUSTERED", "bar": "BAR_CLUSTERED", "line": "LINE", "pie": "PIE"}
    for number, shape_id, kind, rows, title in exhibits:
        shapes = deck.slides[number - 1].shapes
        picture = next(shape for shape in shapes if shape.shape_id == shape_id)
        box = picture.left, picture.top, picture.width, picture.height
        shapes.element.remove(picture.element)
        if kind == "table":
            table = shapes.add_table(len(rows), len(rows[0]), *box).table
            for cell, text in zip(table.iter_cells(), (text for row in rows for text in row), strict=True):
                cell.text = text
                cell.text_frame.paragraphs[0].runs[0].font.size = Pt(12)  # Or the rows outgrow the picture.
            continue
        data_class: Any = CategoryChartData
        data, ((_, *categories), *columns) = data_class(), zip(*rows, strict=True)
        data.categories = categories
        for name, *values in columns:
            data.add_series(name, map(int, values))
        chart = shapes.add_chart(XL_CHART_TYPE[types[kind]], *box, data).chart
        chart.has_legend, chart.has_title = not title, bool(title)
        if title:
            chart.chart_title.text_frame.text = title
        else:
            chart.legend.include_in_layout = False
        for series in chart.series:
            series.data_labels.show_value = True
    deck.save(path)


def _with_total(grid: list[list[str]], label: str) -> list[list[str]]:
    return [*grid, [label, *(str(sum(int(row[x]) for row in grid[1:])) for x in (1, 2))]]


def _with(label: str) -> Any:
    return satisfying(f"that give the {label}", lambda shown: label in shown)


def _at_least(points: int) -> Any:
    return satisfying(f"at least {points}", lambda length: length >= points)
