"""A native chart for each of twelve blocks, like a pictured one. Hardly two blocks are laid out alike."""

from typing import Any, Literal

from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Selection, Solver, Stage, all_of, any_of, build, gate, must, never,
    one_of, satisfying, trap,
)  # fmt: skip
from deskwork.props.manuscripts import Manuscript

BOOK, EXAMPLE = "depots.xlsx", "example.png"
SHEETS, PITCH = ("North", "Centre", "South"), 22
LAYOUTS = {
    "plain": "a plain block",
    "total": "a block without its total",
    "long": "all of a long block",
    "short": "no more than a short block",
    "shuffled": "a block whose columns are in another order",
    "across": "a block whose months run across",
    "across total": "a block without its column of totals",
    "indented": "a block that starts further right",
    "older": "this year's figures, not last year's",
    "footnote": "a block without the note below it",
    "remark": "a block with a remark beside it",
}


class Example(build.Chart):
    @property
    def legible(self) -> str:
        return f"{self.kind}\n{super().legible}"


class ChartPerBlock(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague("sales")
        draws, words = stage.draws, stage.words
        kinds: dict[str, Literal["column", "line", "bar"]] = {
            "column": "column",
            "line": "line",
            "bar": "bar",
        }
        kind, labelled = kinds[stage.branch(*kinds)], draws.chance(0.6)
        measures, sites, wording = words.list("measures"), Manuscript(stage).sites(12), draws.integer(0, 2)
        shown = draws.sample(measures, 2)
        others = [name for name in measures if name not in shown]
        colours = {name: build.HARBOUR.colour(n) for n, name in enumerate([*shown, *others])}
        sample = [build.Series(name, [draws.integer(40, 300) for _ in range(5)]) for name in shown]
        title = words("titles", wording, site=words("sample"))
        stage.file(EXAMPLE, Example(kind, title, words.list("months")[:5], sample, labels=labelled))

        book = Deliverable(BOOK, made_from=BOOK)
        charts = book.select(kind="chart")
        grids: dict[str, list[list[Any]]] = {name: [] for name in SHEETS}
        plots: dict[str, Check] = {}
        titles, places, summed = [], [], []
        for n, (site, layout) in enumerate(zip(sites, draws.shuffled([*LAYOUTS, "total"]), strict=True)):
            months = words.list("months")[: {"long": 12, "short": 4}.get(layout, 6)]
            figures = {name: [draws.integer(40, 300) for _ in months] for name in measures}
            sheet, top = SHEETS[n // 4], n % 4 * PITCH + 1
            rows = _block(stage, site, layout, months, figures, colours)
            grids[sheet] += [*rows, *[[]] * (PITCH - len(rows))]
            near = book.select(kind="sheet", sheet=sheet).select(kind="chart")
            data = near.plots(
                {name: figures[name] for name in shown}, by=months, in_order=True, from_cells=True
            )
            plots[layout] = all_of(data, plots[layout]) if layout in plots else data
            title = words("titles", wording, site=site)
            titles.append(near.plots({name: figures[name] for name in shown}, title=title))
            own = near.where(title=satisfying(f"naming {site}", _naming(site)))
            places.append(own.has(anchor=one_of(*(f"{x}{top}" for x in "FGHIJKLMNOPQRSTUVWXYZ"))))
            summed.append(near.plots({name: [*figures[name], sum(figures[name])] for name in shown}))
        sheets = [build.Sheet(name, [], rows) for name, rows in grids.items()]
        stage.file(BOOK, build.Workbook(sheets, lang=words.language.code))
        stage.ask()

        def series(*names: str) -> Selection:
            return charts.select(kind="series", exactly=names)

        labels = satisfying("of values alone", lambda parts: parts == ("value",)) if labelled else None
        return Rubric(
            gate("the workbook can be edited", book.is_editable()),
            *(must(f"plots {name}", 3, plots[layout]) for layout, name in LAYOUTS.items()),
            must("draws one chart a block", 1, charts.count(len(sites))),
            must("takes the example's type", 3, charts.has(type=kind, stacked=None, three_d=None)),
            must("words each title like the example's", 3, all_of(*titles)),
            must("puts the legend below", 1, charts.has(legend="bottom")),
            must("labels values only if the example does", 1, series(*shown).has(labels=labels)),
            must("colours series like their heads", 3,
                 all_of(*(series(s).has(color=colours[s]) for s in shown))),
            must("starts each chart level with its block", 1, all_of(*places)),
            must("covers no cell", 3, charts.covers_no_cells()),
            never("lets no charts overlap", 1, book.has_flaws("overlap")),
            never("changes no cell", 3, book.changed_outside(charts.may_be_added())),
            trap("plots-totals", any_of(*summed)),
            trap("one-column", charts.has(anchor=satisfying("in column G", lambda cell: cell[0] == "G"))),
        )  # fmt: skip

    def solve(self, agent: Solver) -> str:
        kind, title, heads, first, *_ = agent.look("files_read", path=EXAMPLE).splitlines()
        months = agent.words.list("months") + [agent.words("total")] * agent.falls_for("plots-totals")
        agent.run(
            _draw, path=BOOK, kind=kind, title=title.replace(agent.words("sample"), "{}"), months=months,
            names=heads.split("\t")[1:], labels="\t" in first, pitch=PITCH,
            clear=not agent.falls_for("one-column"),
        )  # fmt: skip
        return agent.words("done")


def _naming(site: str) -> Any:
    return lambda title: site.casefold() in title.casefold()


def _block(
    stage: Stage,
    site: str,
    layout: str,
    months: list[str],
    figures: dict[str, list[int]],
    colours: dict[str, str],
) -> list[list[Any]]:
    words, total = stage.words, "total" in layout
    columns: list[list[Any]] = [
        [build.Cell(name, bold=True, fill=colours[name], colour="FFFFFF"), *values, *[sum(values)] * total]
        for name, values in figures.items()
    ]
    if layout == "shuffled":
        columns.reverse()
    if layout == "older":
        earlier = (
            [words("older", name=name), *(stage.draws.integer(40, 300) for _ in months)] for name in figures
        )
        columns = [*earlier, *columns]
    columns.insert(0, [build.Cell(words("month"), bold=True), *months, *[words("total")] * total])
    rows = columns if "across" in layout else [list(row) for row in zip(*columns, strict=True)]
    if layout == "remark":
        rows[3] += [None, None, words("remark")]
    rows = [[build.Cell(site, bold=True)], *rows, *[[words("footnote")]] * (layout == "footnote")]
    return [[None, None, *row] for row in rows] if layout == "indented" else rows


def _draw(
    path: str,
    kind: str,
    title: str,
    months: list[str],
    names: list[str],
    labels: bool,
    pitch: int,
    clear: bool,
) -> None:
    import openpyxl
    from openpyxl.chart import BarChart, LineChart, Reference
    from openpyxl.chart.label import DataLabelList
    from openpyxl.chart.series_factory import SeriesFactory

    book: Any = openpyxl.load_workbook(path)
    for sheet in book:
        for top in range(1, sheet.max_row, pitch):
            cells = [cell for row in sheet[top : top + pitch - 1] for cell in row if cell.value is not None]
            dated = [cell for cell in cells if cell.value in months]
            first, last, across = dated[0], dated[-1], dated[0].row == dated[-1].row
            chart: Any = LineChart() if kind == "line" else BarChart(barDir=kind[:3])
            for head in (cell for name in names for cell in cells if cell.value == name):
                end = (last.column, head.row) if across else (head.column, last.row)
                line = SeriesFactory(Reference(sheet, head.column, head.row, *end), title_from_data=True)
                paint = line.graphicalProperties.line if kind == "line" else line.graphicalProperties
                paint.solidFill, line.smooth = head.fill.fgColor.rgb[2:], False
                if labels:
                    unshown = dict.fromkeys(
                        ("showSerName", "showCatName", "showLegendKey", "showPercent"), False
                    )
                    line.dLbls = DataLabelList(showVal=True, **unshown)
                chart.series.append(line)
            chart.set_categories(Reference(sheet, first.column, first.row, last.column, last.row))
            chart.title, chart.legend.position = title.format(cells[0].value), "b"
            chart.x_axis.delete = chart.y_axis.delete = chart.title.overlay = False
            column = max(cell.column for cell in cells) + 2 if clear else 7
            sheet.add_chart(chart, sheet.cell(top, column).coordinate)
    book.save(path)
