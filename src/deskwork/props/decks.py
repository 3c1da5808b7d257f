"""The slides of a long company deck, for a scenario to work on or to put around its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

from deskwork.documents import build
from deskwork.documents.build.workbook import ChartKind
from deskwork.grading.check import Check, all_of
from deskwork.grading.office.selection import Selection
from deskwork.grading.wordings import worded
from deskwork.language.phrases import Phrasebook
from deskwork.tasks.stage import Stage

Kind = Literal["divider", "list", "table", "chart", "flow", "picture"]

_PHRASES = Phrasebook(Path(__file__).with_suffix(".toml"))
_CHAPTERS = ("customers", "logistics", "people", "plans")
_CHARTS: Sequence[ChartKind] = ("column", "bar", "line")
_WITH_FLOW = ("logistics", "plans")
_PASTED = (
    *[build.Run("")] * 3,
    build.Run("", size=22),
    build.Run("", font="Verdana", size=18),
    build.Run("", colour="404040"),
)


@dataclass(frozen=True)
class StockSlide:
    """A slide, and what it says in plain values."""

    kind: Kind
    title: str
    slide: build.Slide | build.TitleSlide
    lines: Sequence[str] = ()
    """A list's four points, a flow's steps, a table's header, a chart's series or a divider's subtitle."""
    figure: int = 0
    """What a list gives in its first point, and again in the first line of its notes."""
    rows: dict[str, list[int]] = field(default_factory=dict)
    """Of a table or a chart."""

    def with_note(self, line: str) -> "StockSlide":
        return replace(self, slide=replace(self.slide, notes=f"{self.slide.notes}\n{line}".strip()))

    @property
    def grid(self) -> list[list[str]]:
        """A table's texts, header first."""
        return [[*self.lines], *([name, *map(str, row)] for name, row in self.rows.items())]

    @property
    def shapes(self) -> Sequence[build.Shape]:
        """A flow's steps, or the line that gives a table's source."""
        return self.slide.shapes if isinstance(self.slide, build.Slide) else ()

    def with_parts(self, **parts: Any) -> "StockSlide":
        """With other fields of its `build.Slide`."""
        return replace(self, slide=replace(self.slide, **parts))

    def revised(self, step: int) -> "StockSlide":
        """Another version: a list's figure, or the first of a table or chart, is higher by `step`."""
        if self.kind == "list":
            figure, old = self.figure + step, str(self.figure)
            first, notes = (text.replace(old, str(figure)) for text in (self.lines[0], self.slide.notes))
            new = replace(self, figure=figure, lines=[first, *self.lines[1:]])
            return new.with_parts(body=[build.Bullets(new.lines)], notes=notes)
        name, (value, *others) = next(iter(self.rows.items()))
        new = replace(self, rows=self.rows | {name: [value + step, *others]})
        if isinstance(self.slide, build.Slide) and isinstance(chart := self.slide.body[0], build.Chart):
            series = build.Series(self.lines[0], [value for (value,) in new.rows.values()])
            return new.with_parts(body=[replace(chart, series=[series])])
        return new.with_parts(body=[build.Table(self.lines, new.grid[1:])])

    def stands_on(self, page: Selection) -> Check:
        """That slide has its words and figures, in native form. Notes and pictures are not looked at."""
        if self.kind == "chart":
            values = [value for (value,) in self.rows.values()]
            return page.plots({self.lines[0]: values}, by=[*self.rows], in_order=True)
        if self.kind == "table":
            cells = page.select(kind="cell").reads(*(worded(text) for row in self.grid for text in row))
            return all_of(cells, *(page.select(exactly=build.bare(s.text)).exists() for s in self.shapes))
        if self.kind == "flow":
            steps = [page.select(exactly=line) for line in self.lines]
            return all_of(*(step.points_to(following) for step, following in pairwise(steps)))
        return page.bullets().reads(*map(worded, self.lines))


class StockDeck:
    """A half-year review in up to four `chapters`, drawn in any order. No two slides share a title.

    A chapter is a divider and then, shuffled, three lists, a table, a chart and in two of them a flow.
    """

    def __init__(self, stage: Stage, chapters: int = 4, charts: Sequence[ChartKind] = _CHARTS) -> None:
        self._stage, self._draws, self._charts = stage, stage.draws, charts
        self._words = _PHRASES(stage.words.language)
        self.theme = stage.draws.pick(build.THEMES)
        self.cover = build.TitleSlide(self._words("title"), self._words("subtitle"))
        self.footer = self._words("footer")
        self.chapters = [self._chapter(name) for name in stage.draws.sample(_CHAPTERS, chapters)]

    @property
    def slides(self) -> list[StockSlide]:
        return [slide for chapter in self.chapters for slide in chapter]

    def drawn(self, kind: Kind) -> list[StockSlide]:
        """The slides of one kind, shuffled."""
        return self._draws.shuffled([slide for slide in self.slides if slide.kind == kind])

    def file(self, *slides: StockSlide | build.Slide | build.TitleSlide, footer: str = "") -> build.Deck:
        """A deck of just these slides, by the user."""
        return build.Deck(
            [slide.slide if isinstance(slide, StockSlide) else slide for slide in slides],
            lang=self._words.language.code,
            theme=self.theme,
            footer=footer or self.footer,
            author=self._stage.user.name,
        )

    def floor_plan(self, number: int) -> StockSlide:
        """One of two further slides, each with a picture of some rooms."""
        title, *rooms = self._words.list(f"floor_plan.{'ab'[number]}")
        wall = self._draws.integer(200, 300, 10)
        boxes = (10, 10, wall, 250), (10 + wall, 10, 460 - wall, 110), (10 + wall, 120, 460 - wall, 140)
        shapes = [
            build.Shape(room, box, kind="rectangle", fill="EDE9E0")
            for room, box in zip(rooms, boxes, strict=True)
        ]
        figure = build.Figure(build.Sketch(shapes, size=(480, 270)))
        return StockSlide("picture", title, build.Slide(title, [figure], notes=self._any("aside")))

    def filmed(self, slide: StockSlide, caption: str) -> build.Sketch:
        """A frame of a recording, from the slide's plain values: its title, its body, and then a caption."""
        heading = build.Run(slide.title, size=30, bold=True, colour=self.theme.accent)
        title = build.Shape(heading, (54, 170 if slide.kind == "divider" else 28, 852, 74), kind="text")
        bar = build.Shape(build.Run(caption, size=18), (0, 490, 960, 50), kind="rectangle", fill="202020")
        arrows = [build.Connector(n, n + 1) for n in range(1, len(slide.lines)) if slide.kind == "flow"]
        return build.Sketch([title, *_drawn_body(slide, self.theme), bar], arrows)

    def _chapter(self, name: str) -> list[StockSlide]:
        title, subtitle = self._words.list(f"{name}.divider")
        divider = StockSlide("divider", title, build.TitleSlide(title, subtitle, section=True), [subtitle])
        slides = [*(self._list(f"{name}.{key}") for key in "abc"), self._table(name), self._chart(name)]
        return [divider, *self._draws.shuffled([*slides, self._flow(name)] if name in _WITH_FLOW else slides)]

    def _list(self, key: str) -> StockSlide:
        """Some look pasted from elsewhere, and each point is split into runs, as editing leaves it."""
        figure, look = self._draws.integer(23, 89), self._draws.pick(_PASTED)
        title, *points = (line.format(figure=figure) for line in self._words.list(key))
        cuts = [len(point) * self._draws.integer(2, 8) // 10 for point in points]
        items = [
            [replace(look, text=point[:cut]), replace(look, text=point[cut:])]
            for point, cut in zip(points, cuts, strict=True)
        ]
        notes = f"{self._any('cue').format(figure=figure)}\n{self._any('aside')}"
        return StockSlide(
            "list", title, build.Slide(title, [build.Bullets(items)], notes=notes), points, figure
        )

    def _table(self, chapter: str) -> StockSlide:
        title, *names = self._words.list(f"{chapter}.table")
        totals = zip(self._draws.shuffled(names[3:]), self._draws.sample(range(140, 480, 7), 5), strict=True)
        rows = {name: [total, total - self._draws.integer(5, 60)] for name, total in totals}
        table = build.Table(names[:3], [[name, *map(str, row)] for name, row in rows.items()])
        source = build.Run(self._any("source"), size=self._draws.pick([11, 12, 14]), italic=True)
        remark = build.Shape(source, (54, self._draws.integer(400, 450), 420, 28), kind="text")
        return StockSlide("table", title, build.Slide(title, [table], shapes=[remark]), names[:3], rows=rows)

    def _chart(self, chapter: str) -> StockSlide:
        (title, name), months = self._words.list(f"{chapter}.chart"), self._words.list("months")
        values = self._draws.sample(range(40, 190, 3), len(months))
        chart = build.Chart(self._draws.pick(self._charts), "", months, [build.Series(name, values)])
        rows = {month: [value] for month, value in zip(months, values, strict=True)}
        return StockSlide(
            "chart", title, build.Slide(title, [chart], notes=self._any("aside")), [name], rows=rows
        )

    def _flow(self, chapter: str) -> StockSlide:
        title, *steps = self._words.list(f"{chapter}.flow")
        boxes = [
            build.Shape(s, (61 + 225 * n, 250, 160, 80), fill=self.theme.accent) for n, s in enumerate(steps)
        ]
        arrows = [build.Connector(n, n + 1) for n in range(len(steps) - 1)]
        return StockSlide("flow", title, build.Slide(title, shapes=boxes, connectors=arrows), steps)

    def _any(self, key: str) -> str:
        return self._draws.pick(self._words.list(key))


def _drawn_body(slide: StockSlide, theme: build.Theme) -> Iterator[build.Shape]:
    """A chart is drawn as columns, each with its category and then its value."""
    if slide.kind == "table":
        for y, row in enumerate(slide.grid):
            for x, text in enumerate(row):
                box, fill = (54 + 284 * x, 122 + 44 * y, 284, 44), theme.tint if y else theme.accent
                yield build.Shape(build.Run(text, size=20), box, kind="rectangle", fill=fill)
    elif slide.kind == "chart":
        yield build.Shape(slide.lines[0], (54, 100, 400, 26), kind="text")
        for x, (name, (value,)) in enumerate(slide.rows.items()):
            left, top = 110 + 155 * x, 440 - 1.5 * value
            yield build.Shape("", (left, top, 100, 440 - top), kind="rectangle", fill=theme.accent)
            yield build.Shape(build.Run(name, size=18), (left, 444, 130, 28), kind="text")
            yield build.Shape(build.Run(str(value), size=20), (left + 26, top - 30, 70, 28), kind="text")
    elif slide.kind == "flow":
        yield from slide.shapes
    else:
        for y, line in enumerate(slide.lines):
            text, top = (f"•  {line}", 122 + 48 * y) if slide.kind == "list" else (line, 250)
            yield build.Shape(build.Run(text, size=22), (54, top, 852, 46), kind="text")
