"""Editable charts, each with its own workbook. Word and PowerPoint store them in the same form."""

from typing import Any

from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION, XL_LEGEND_POSITION, XL_TICK_LABEL_POSITION
from pptx.oxml.ns import qn
from pptx.util import Pt

from deskwork.documents.build.pictures import Chart
from deskwork.documents.build.themes import INK, RULE, Theme

_TYPES = {
    "column": XL_CHART_TYPE.COLUMN_CLUSTERED,
    "bar": XL_CHART_TYPE.BAR_CLUSTERED,
    "line": XL_CHART_TYPE.LINE,
    "pie": XL_CHART_TYPE.PIE,
}
rgb: Any = RGBColor.from_string


def chart_source(chart: Chart) -> tuple[XL_CHART_TYPE, Any]:
    data_class: Any = CategoryChartData
    data = data_class()
    data.categories = chart.categories
    for series in chart.series:
        data.add_series(series.name, [float(value) for value in series.values])
    return _TYPES[chart.kind], data


def detached_chart(chart: Chart, theme: Theme) -> tuple[bytes, bytes, str]:
    """A chart's XML, its workbook, and the relation id by which the one names the other."""
    scratch: Any = Presentation()
    kind, data = chart_source(chart)
    native = scratch.slides.add_slide(scratch.slide_layouts[6]).shapes.add_chart(kind, 0, 0, 1, 1, data).chart
    style_chart(native, chart, theme, size=9)
    space = native._chartSpace
    if space.find("{*}roundedCorners") is None:  # Word rounds the frame's corners unless told not to.
        corners = space.makeelement(qn("c:roundedCorners"), val="0")
        space.insert(len(space.findall("{*}date1904")), corners)
    return native.part.blob, native.part.chart_workbook.xlsx_part.blob, space.xlsx_part_rId


def style_chart(native: Any, chart: Chart, theme: Theme, *, size: int) -> None:
    theme = chart.theme or theme
    native.font.size, native.font.color.rgb = Pt(size), rgb(INK)
    native.has_title = bool(chart.title)
    if chart.title:
        run = native.chart_title.text_frame.paragraphs[0].add_run()
        run.text, run.font.size, run.font.bold = chart.title, Pt(size + 2), True
    native.has_legend = chart.kind == "pie" or len(chart.series) > 1
    if native.has_legend:
        native.legend.position, native.legend.include_in_layout = XL_LEGEND_POSITION.BOTTOM, False
    plot = native.plots[0]
    plot.vary_by_categories = chart.kind == "pie"
    for index, series in enumerate(plot.series):
        if chart.kind == "line":
            series.format.line.color.rgb, series.smooth = rgb(theme.colour(index)), False
        elif chart.kind == "pie":
            for place, point in enumerate(series.points):
                _fill(point, theme.colour(place))
        else:
            _fill(series, theme.colour(index))
            plot.gap_width, series.invert_if_negative = 70, False
        if chart.labels:
            series.data_labels.show_value = True
            beyond = XL_LABEL_POSITION.ABOVE if chart.kind == "line" else XL_LABEL_POSITION.OUTSIDE_END
            series.data_labels.position = beyond
    if chart.kind != "pie":
        native.value_axis.major_gridlines.format.line.color.rgb = rgb(RULE)
        native.value_axis.format.line.fill.background()
        native.category_axis.format.line.color.rgb = rgb(RULE)
        native.category_axis.tick_label_position = XL_TICK_LABEL_POSITION.LOW
        native.category_axis.reverse_order = chart.kind == "bar"


def _fill(target: Any, colour: str) -> None:
    target.format.fill.solid()
    target.format.fill.fore_color.rgb = rgb(colour)
