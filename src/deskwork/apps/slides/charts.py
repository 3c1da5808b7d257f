"""Native charts, each with a workbook of its own. They take their colours from the deck's theme."""

from collections.abc import Sequence
from typing import Any

from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION, XL_LEGEND_POSITION, XL_TICK_LABEL_POSITION
from pptx.util import Pt

from deskwork.apps.editing.nodes import remove
from deskwork.apps.files.opening import library_errors
from deskwork.apps.slides.arguments import Box, Series
from deskwork.apps.slides.file import DeckFile
from deskwork.apps.slides.formatting import set_fill
from deskwork.apps.slides.shapes import room_for, take_over
from deskwork.apps.slides.text import Writer
from deskwork.documents.build.themes import RULE
from deskwork.documents.package.nodes import local
from deskwork.world import ToolError

MAX_POINTS = 10_000

_LABEL_POSITIONS = {"lineChart": XL_LABEL_POSITION.ABOVE, "pieChart": XL_LABEL_POSITION.OUTSIDE_END}
_TYPES = {
    "column": XL_CHART_TYPE.COLUMN_CLUSTERED,
    "bar": XL_CHART_TYPE.BAR_CLUSTERED,
    "line": XL_CHART_TYPE.LINE,
    "pie": XL_CHART_TYPE.PIE,
    "doughnut": XL_CHART_TYPE.DOUGHNUT,
    "area": XL_CHART_TYPE.AREA,
    "stacked_column": XL_CHART_TYPE.COLUMN_STACKED,
    "stacked_bar": XL_CHART_TYPE.BAR_STACKED,
}


def add_chart(
    file: DeckFile,
    slide: Any,
    kind: str,
    categories: Sequence[str],
    series: Sequence[Series],
    box: Box | None,
) -> Any:
    if kind == "pie" and len(series) > 1:
        raise ToolError("A pie shows one series.")
    room, holder = room_for(file, slide, box, "chart")
    shape = slide.shapes.add_chart(_TYPES[kind], *map(Pt, room[:4]), _data(categories, series, []))
    chart, round_ = shape.chart, kind in ("pie", "doughnut")
    chart.font.size, chart.has_title, chart.has_legend = Pt(14), False, round_ or len(series) > 1
    if chart.has_legend:
        chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.BOTTOM, False
    plot = chart.plots[0]
    plot.vary_by_categories = round_
    if "column" in kind or "bar" in kind:
        plot.gap_width = 70
    if not round_:
        chart.value_axis.has_major_gridlines = True
        set_fill(chart.value_axis.major_gridlines.format.line.fill, RULE)
        set_fill(chart.value_axis.format.line.fill, "none")
        chart.category_axis.tick_label_position = XL_TICK_LABEL_POSITION.LOW
        chart.category_axis.reverse_order = "bar" in kind
    take_over(shape, holder)
    return shape


def replace_data(chart: Any, categories: Sequence[str], series: Sequence[Series]) -> None:
    space = chart._chartSpace
    if space.xpath("//c:scatterChart | //c:bubbleChart"):
        raise ToolError("The data of a scatter or bubble chart cannot be replaced here.")
    data = _data(categories, series, space.xpath("//c:ser/c:val//c:formatCode/text()"))
    if (key := space.xlsx_part_rId) and (key not in chart.part.rels or chart.part.rels[key].is_external):
        remove(space.externalData)  # The new figures are no longer those of the linked workbook.
    with library_errors("The chart", "changed"):
        chart.replace_data(data)


def dress(
    file: DeckFile, chart: Any, series: Sequence[Series], title: str | None, labels: bool | None
) -> None:
    if title is not None:
        new, chart.has_title = not chart.has_title, bool(title)
        if title:
            frame = chart.chart_title.text_frame
            Writer(file, chart.part).set_text(frame._txBody, title)
            for run in frame.paragraphs[0].runs if new else ():
                run.font.size, run.font.bold = Pt(16), True
    with library_errors("The chart", "changed"):
        drawn = list(chart.series) if series or labels is not None else []
    for one, given in zip(drawn, series, strict=False):
        if given.color:
            as_line = local(one._element.getparent()) in ("lineChart", "radarChart")
            set_fill(one.format.line.fill if as_line else one.format.fill, given.color)
    for one in drawn if labels is not None else ():
        one._element.get_or_add_dLbls().get_or_add_showVal().val = labels
        position = _LABEL_POSITIONS.get(local(one._element.getparent()))
        if labels and position is not None and one.data_labels.position is None:
            one.data_labels.position = position


def _data(categories: Sequence[str], series: Sequence[Series], formats: Sequence[str]) -> Any:
    if not categories or not series or any(len(one.values) != len(categories) for one in series):
        raise ToolError("Give `categories`, and `series` that each have one value for each category.")
    if len(categories) * len(series) > MAX_POINTS:
        raise ToolError(f"A chart holds at most {MAX_POINTS:,} values.")
    if any(name.startswith(("=", "{=")) for name in (*categories, *(one.name for one in series))):
        raise ToolError("A name cannot begin with =, which the chart's workbook would take for a formula.")
    data_class: Any = CategoryChartData
    data = data_class()
    data.categories = categories
    for index, one in enumerate(series):
        # The library writes a format into XML as it stands.
        code = formats[min(index, len(formats) - 1)] if formats else "General"
        data.add_series(one.name, one.values, "General" if set(code) & set("<&") else str(code))
    return data
