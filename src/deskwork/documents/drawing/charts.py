"""Native charts: their type, titles, series and axes."""

from collections.abc import Callable

from deskwork.documents.drawing.paint import fill_color, stated_fill
from deskwork.documents.drawing.theme import Theme
from deskwork.documents.model import Element, Props, Value, present
from deskwork.documents.package.nodes import (
    Node,
    attribute,
    child,
    children,
    content,
    descendants,
    first,
    flag,
    local,
    number,
)
from deskwork.documents.package.parts import Part

#: The current values of a reference. In a workbook these count, and the copy saved in the chart does not.
Lookup = Callable[[str], tuple[Value, ...]]

_SIDES = {"l": "left", "r": "right", "t": "top", "b": "bottom", "tr": "top_right"}
_LABELS = {"showVal": "value", "showPercent": "percent", "showCatName": "category", "showSerName": "series"}
_DRAWN_AS_LINES = ("line", "scatter", "radar")


class ChartReader:
    def __init__(self, part: Part, theme: Theme, lookup: Lookup | None) -> None:
        self._part, self._theme, self._lookup = part, theme, lookup

    def fill(self, element: Element) -> None:
        chart = child(self._part.root, "chart")
        area = child(chart, "plotArea")
        plots = [node for node in children(area) if local(node).endswith("Chart")]
        axes = [node for node in children(area) if local(node).endswith("Ax")]
        for plot in plots:
            for series in children(plot, "ser"):
                self._add_series(element, series, plot, secondary=_axis_ids(plot) != _axis_ids(plots[0]))
        all_series = list(element.children)
        for axis in axes:
            self._add_axis(element, axis, plots)
        # Waterfalls, funnels and the like have a schema of their own, of which only the type is read.
        types = {_type(plot) for plot in plots} or {
            node.get("layoutId", "") for node in descendants(area, "series")
        }
        grouping, legend = attribute(child(first(*plots), "grouping")), child(chart, "legend")
        title = self._title(chart)
        if not title and len(all_series) == 1 and child(chart, "title") is not None:
            title = all_series[0].text
        element.props |= present(
            {
                "type": "combo" if len(types) > 1 else next(iter(types), None),
                "three_d": any("3D" in local(plot) for plot in plots),
                "stacked": {"stacked": "stacked", "percentStacked": "percent"}.get(grouping or ""),
                "title": title,
                "legend": legend is not None and _SIDES.get(attribute(child(legend, "legendPos")) or "r"),
            }
        )
        categories = all_series[0].props.get("categories", ()) if all_series else ()
        words = [
            title,
            *(part.text for part in element.children),
            *(c for c in categories if isinstance(c, str)),
        ]
        words += (text for series in all_series for text in series.props.get("label_texts", ()))
        element.text = "\n".join(dict.fromkeys(filter(None, words)))

    def _add_series(self, chart: Element, node: Node, plot: Node, *, secondary: bool) -> None:
        kind, name = _type(plot), child(node, "tx")
        labels = first(child(node, "dLbls"), child(plot, "dLbls"))
        shown = tuple(word for tag, word in _LABELS.items() if flag(child(labels, tag), default=True))
        props: Props = {
            "type": kind,
            "secondary": secondary,
            "name_ref": _reference(name),
            "color": self._color(node, kind),
            "point_colors": {
                str(int(number(child(point, "idx")) or 0) + 1): color
                for point in children(node, "dPt")
                if (color := self._color(point, kind))
            }
            or None,
            "labels": shown or None,
            "label_texts": tuple(filter(None, map(_typed_text, descendants(node, "dLbl")))) or None,
            "trendline": attribute(child(node, "trendline/trendlineType")),
        }
        for key, tags in (
            ("categories", ("cat", "xVal")),
            ("values", ("val", "yVal")),
            ("sizes", ("bubbleSize",)),
        ):
            data = first(*(child(node, tag) for tag in tags))
            props |= {key: self._values(data) or None, f"{key}_ref": _reference(data)}
        if chart.children and kind not in ("scatter", "bubble"):  # The first series labels the axis for all.
            props["categories"] = chart.children[0].props.get("categories")
        chart.add("series", self._part.source(node), self._words(name), props)

    def _add_axis(self, chart: Element, node: Node, plots: list[Node]) -> None:
        identity, title = attribute(child(node, "axId")), self._title(node)
        plot = next((plot for plot in plots if identity in _axis_ids(plot)), None)
        if plot is None:
            return
        code = child(node, "numFmt")
        props = {
            "secondary": _axis_ids(plot) != _axis_ids(plots[0]),
            "removed": flag(child(node, "delete"), default=True),
            "min": number(child(node, "scaling/min")),
            "max": number(child(node, "scaling/max")),
            "step": number(child(node, "majorUnit")),
            "reversed": attribute(child(node, "scaling/orientation")) == "maxMin",
            "logarithmic": child(node, "scaling/logBase") is not None,
            "gridlines": child(node, "majorGridlines") is not None,
            "number_format": None if flag(code, "sourceLinked") else attribute(code, "formatCode"),
        }
        if props["number_format"] == "General":
            del props["number_format"]
        role = ("category", "value", "depth")[min(_axis_ids(plot).index(identity), 2)]
        chart.add("axis", self._part.source(node), title, props, role=role)

    def _color(self, node: Node, kind: str) -> str | None:
        paint = child(node, "spPr/ln" if kind in _DRAWN_AS_LINES else "spPr")
        return fill_color(stated_fill([paint]), self._theme)

    def _title(self, owner: Node | None) -> str:
        text = child(owner, "title/tx")
        return _typed_text(text) or self._words(text)

    def _words(self, node: Node | None) -> str:
        return content(child(node, "v")) or " ".join(str(v) for v in self._values(node) if v is not None)

    def _values(self, data: Node | None) -> tuple[Value, ...]:
        reference = _reference(data)
        if reference and self._lookup:
            values = self._lookup(reference)
        else:
            # Of categories on several levels, the innermost comes first.
            point = next(descendants(data, "pt"), None)
            saved = {
                int(pt.get("idx", 0)): pt
                for pt in children(None if point is None else point.getparent(), "pt")
            }
            size = max(saved, default=-1) + 1
            self._part.package.count_elements(size // 10)
            numeric = first(child(data, "numRef"), child(data, "numLit")) is not None
            values = tuple(_point(content(child(saved.get(index), "v")), numeric) for index in range(size))
        return values


def _typed_text(node: Node | None) -> str:
    return "\n".join("".join(map(content, descendants(line, "t"))) for line in descendants(node, "p")).strip()


def _point(text: str, numeric: bool) -> Value:
    try:
        value = float(text) if numeric else None
    except ValueError:
        value = None
    if value is None or value != value:
        return text or None
    return int(value) if value.is_integer() else float(f"{value:.15g}")


def _reference(data: Node | None) -> str:
    return content(child(data, "*/f")).strip()


def _axis_ids(plot: Node) -> list[str | None]:
    return [node.get("val") for node in children(plot, "axId")]


def _type(plot: Node) -> str:
    kind = local(plot).removesuffix("Chart").removesuffix("3D")
    if kind == "bar" and attribute(child(plot, "barDir")) != "bar":
        return "column"
    return "pie" if kind == "ofPie" else kind
