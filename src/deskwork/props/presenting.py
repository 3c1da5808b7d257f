"""Slides that a request names by their titles: finding them in a rubric, and making them in a solution."""

import re
from collections.abc import Mapping, Sequence

from deskwork.documents.build import Chart, Table
from deskwork.grading.matches import containing
from deskwork.grading.office.changes import Allowance
from deskwork.grading.office.selection import Selection
from deskwork.tasks.solver import Solver


def slide_titled(deck: Selection, title: str) -> Selection:
    """Wherever it stands. Its title may say more."""
    return deck.select(kind="slide").where(title=containing(title))


def new_rows(tables: Selection) -> tuple[Allowance, ...]:
    """For `changed_outside`: these tables may get other rows, and must keep their look."""
    return (
        tables.may_change("text", "order", "rows", "height"),
        tables.may_be_added(),
        tables.may_be_removed(),
    )


class Presenter:
    """A solution's work on one deck, through the slides tools."""

    def __init__(self, agent: Solver, path: str) -> None:
        self._agent, self._path = agent, path

    def create(self, slides: Mapping[str, Table | Chart | str]) -> None:
        """A new deck, with a slide for each title."""
        self._call("slides_create")
        pages = [
            {"layout": "Title and Content", "title": title, "bodies": [body] * isinstance(body, str)}
            for title, body in slides.items()
        ]
        self._call("slides_add", slides=pages)
        for number, body in enumerate(slides.values(), 1):
            if isinstance(body, Table):
                self._call("slides_table", slide=number, rows=[body.header, *body.rows])
            elif isinstance(body, Chart):
                self._call("slides_chart", slide=number, kind=body.kind, labels=True, **_data(body))

    def text(self, slide: int) -> str:
        """Its outline, with each paragraph bare on its line."""
        return re.sub(
            r"(?m)^ *(- )?", "", self._agent.call("slides_read", path=self._path, slides=str(slide))
        )

    def replace(self, texts: Mapping[str, str]) -> None:
        self._call("slides_replace", replacements=[{"old": old, "new": new} for old, new in texts.items()])

    def replot(self, slide: int, chart: Chart) -> None:
        self._call("slides_chart", slide=slide, shape=self._first("chart", slide), **_data(chart))

    def refill(self, slide: int, rows: Sequence[Sequence[str]]) -> None:
        """Have these rows under the header of a slide's table, in place of those that are there."""
        had = len(re.findall(r"\bA\d+:", self.text(slide))) - 1
        cells = [
            {"cells": f"{chr(ord('A') + column)}{number}", "text": text}
            for number, row in enumerate(rows[:had], 2)
            for column, text in enumerate(row)
        ]
        changes: dict[str, object] = {"rows": rows[had:]} if len(rows) > had else {}
        changes |= {"delete_rows": f"{len(rows) + 2}-{had + 1}"} if len(rows) < had else {}
        self._call("slides_table", slide=slide, shape=self._first("table", slide), cells=cells, **changes)

    def _first(self, kind: str, slide: int) -> int:
        return int(re.findall(rf"\[(\d+)\] {kind} ", self.text(slide))[0])

    def _call(self, tool: str, **arguments: object) -> None:
        self._agent.call(tool, path=self._path, **arguments)


def _data(chart: Chart) -> dict[str, object]:
    series = [{"name": each.name, "values": each.values} for each in chart.series]
    return {"categories": chart.categories, "series": series}
