"""Native charts, by the values that they plot."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from deskwork.config.errors import AuthoringError
from deskwork.documents import Element, Value, describe
from deskwork.documents.xlsx.values import seen
from deskwork.grading.check import Check, quoted
from deskwork.grading.facts import Day, Fact, as_fact
from deskwork.grading.matches import Match, as_match
from deskwork.grading.office.expectations import spelt
from deskwork.grading.office.query import Query
from deskwork.grading.setting import Setting
from deskwork.grading.work import Work

TYPES = ("area", "bar", "bubble", "column", "combo", "doughnut", "line", "pie", "radar", "scatter", "stock")

Series = Mapping[Any, Sequence[object]] | Sequence[object]


class Plot:
    """What a chart should show."""

    def __init__(
        self,
        series: Series,
        categories: Sequence[object] | None,
        types: str | Collection[str],
        title: str | Match | None,
        *,
        in_order: bool,
        from_cells: bool,
    ) -> None:
        named: Mapping[Any, Sequence[object]] = series if isinstance(series, Mapping) else {None: series}
        self._series = {_fact(name): [_fact(value) for value in values] for name, values in named.items()}
        self._categories = None if categories is None else [as_fact(name) for name in categories]
        self._types = sorted([types] if isinstance(types, str) else types)
        self._title = None if title is None else as_match(title)
        self._in_order, self._from_cells = in_order, from_cells
        lengths = {len(values) for values in (*named.values(), *([] if categories is None else [categories]))}
        if not named or len(lengths) > 1 or 0 in lengths:
            raise AuthoringError("A chart needs at least one series, with one value for each category.")
        if set(self._types) - set(TYPES):
            raise AuthoringError(f"A chart's type is one of {', '.join(TYPES)}, not {types!r}.")

    def __str__(self) -> str:
        series = (f"{name or 'one series'} [{', '.join(map(str, v))}]" for name, v in self._series.items())
        parts = (
            f"a {' or '.join(self._types) or 'native'} chart",
            self._title and f"titled {self._title.expected}",
            f"of {' and '.join(series)}",
            self._categories and f"by {', '.join(map(str, self._categories))}",
            self._in_order and "in that order",
            self._from_cells and "drawn from cells",
        )
        return " ".join(part for part in parts if isinstance(part, str))

    def faults(self, chart: Element, setting: Setting) -> Iterator[str]:
        kind, title = chart.props.get("type"), chart.props.get("title")
        if self._types and kind not in self._types:
            yield f"is a {kind} chart"
        if self._title and not self._title.holds(title or "", setting):
            yield f"is titled {quoted(title)}" if title else "has no title"
        drawn = [part for part in chart.children if part.kind == "series"]
        names = quoted(", ".join(series.text or "unnamed" for series in drawn[:20]))
        if len(drawn) != len(self._series):
            yield f"has {len(drawn)} series: {names}"
            return
        for name, facts in self._series.items():
            series = next((s for s in drawn if name is None or name.fills(s.text, setting)), None)
            if series is None:
                yield f"has no series {name}, but {names}"
            else:
                yield from self._series_faults(series, facts, setting)

    def _series_faults(self, series: Element, facts: list[Fact | None], setting: Setting) -> Iterator[str]:
        labels, values = series.props.get("categories", ()), series.props.get("values", ())
        if self._from_cells and "values_ref" not in series.props:
            yield "holds typed numbers, not references to cells"
        places = self._places(labels, setting) if self._categories else list(range(len(facts)))
        if places is None:
            yield f"has the categories {quoted(spelt(tuple(labels)))}"
            return
        padded = [*values, *[None] * (len(facts) - len(values))]
        right = (_is_plotted(fact, padded[place], setting) for fact, place in zip(facts, places, strict=True))
        if len(values) > len(facts) or not all(right):
            as_text = ", some of it text" * any(isinstance(value, str) for value in values)
            yield f"plots {quoted(spelt(tuple(values)))} for {quoted(series.text or 'its series')}{as_text}"

    def _places(self, labels: Sequence[Value], setting: Setting) -> list[int] | None:
        """Where each wanted category stands."""
        wanted, free, places = self._categories or [], list(range(len(labels))), []
        if len(labels) != len(wanted):
            return None
        for fact in wanted:
            choices = free[:1] if self._in_order else free
            place = next((n for n in choices if _names(labels[n], fact, setting)), None)
            if place is None:
                return None
            free.remove(place)
            places.append(place)
        return places


def plots(query: Query, plot: Plot) -> Check:
    def faults(work: Work) -> list[str]:
        sight, elements = query.found(work)
        held = sight.with_contents(elements)
        charts = {part: list(plot.faults(part, work.setting)) for part in held if part.kind == "chart"}
        if not charts:
            return ["no native chart" + ", only a picture" * any(part.kind == "picture" for part in held)]
        nearest = min(charts, key=lambda chart: len(charts[chart]))
        return [f"{describe(nearest)} {fault}" for fault in charts[nearest]]

    return query.check(str(plot), faults)


def _fact(value: object) -> Fact | None:
    return None if value is None else as_fact(value)


def _is_plotted(fact: Fact | None, value: Value, setting: Setting) -> bool:
    """Text that looks like a number is drawn as zero."""
    return value is None if fact is None else not isinstance(value, str) and fact.fills(value, setting)


def _names(label: Value, fact: Fact, setting: Setting) -> bool:
    if isinstance(fact, Day) and isinstance(label, int):
        label = seen(float(label), "yyyy-mm-dd")  # A chart's own copy holds dates as numbers.
    return fact.fills(label, setting)
