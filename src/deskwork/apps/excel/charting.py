"""Tools that put charts and pictures on a sheet."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from deskwork.apps.excel.arguments import SheetName, app, require_few
from deskwork.apps.excel.formatting import NumberFormat
from deskwork.apps.excel.stored import drawings
from deskwork.apps.excel.stored.book import Book, editing
from deskwork.apps.excel.stored.drafts import drafted_part
from deskwork.apps.excel.stored.formulas import absolute
from deskwork.apps.files.arguments import Argument, Color, XmlLine
from deskwork.apps.files.opening import checked_picture
from deskwork.documents import Area
from deskwork.world import Context, Line, ToolError

Side = Annotated[float, Field(ge=10, le=3000)]
Anchor = Annotated[XmlLine, Field(description="The cell under its top left corner.")]

MAX_SLICES_COLOURED = 50
_ROUND = ("pie", "doughnut")
_STACKABLE = ("column", "bar", "line", "area")
# XlsxWriter takes a title that starts with = or looks like a reference for one. This mark prevents that.
_TITLE_MARK = "\ue000"


class Series(Argument):
    values: XmlLine = Field(description="One row or column, such as B2:B13 or Data!B2:B13.")
    name: XmlLine = Field(
        "", description="Text, or a cell such as =B1. By default the cell before the values."
    )
    color: Color | None = None
    as_line: bool = Field(False, description="Draw it as a line in a column chart.")
    secondary_axis: bool = False


@app.tool(writes=True, slow=True)
def add_chart(
    ctx: Context,
    path: Line,
    kind: Literal["column", "bar", "line", "area", "pie", "doughnut", "scatter", "radar"],
    categories: XmlLine,
    series: Annotated[Sequence[Series], Field(min_length=1, max_length=30)],
    anchor: Anchor,
    sheet: SheetName = "",
    title: XmlLine = "",
    category_title: XmlLine = "",
    value_title: XmlLine = "",
    stacked: Literal["stacked", "percent"] | None = None,
    labels: Literal["value", "percentage"] | None = None,
    legend: Literal["bottom", "right", "top", "left", "none"] | None = None,
    number_format: NumberFormat | None = None,
    minimum: float | None = None,
    maximum: float | None = None,
    width: Side = 440,
    height: Side = 260,
) -> str:
    """Add a native chart that follows its cells. To change one, remove it with excel_clear and add it again.

    Args:
        categories: The cells with the labels, or with a scatter chart's x values, such as A2:A13.
        number_format: Of the value axis and the labels. `minimum` and `maximum` are also that axis's.
        width: In points, as is `height`.
    """
    from deskwork.documents.build.themes import RULE

    _check_choices(kind, series, stacked, labels)
    font = {"size": 10, "bold": False}
    grid = {"visible": True, "line": {"color": f"#{RULE}"}}
    category_axis = {"name": _literal(category_title), "name_font": font, "reverse": kind == "bar"}
    value_axis: dict[str, object] = {"name": _literal(value_title), "name_font": font}
    value_axis |= {"num_format": number_format} if number_format else {}
    value_axis |= {"min": minimum, "max": maximum, "major_gridlines": grid, "line": {"none": True}}
    if kind == "bar":
        category_axis["crossing"] = "max"  # Keeps the values' axis below, though the first bar is on top.
    legend = legend or ("bottom" if len(series) > 1 or kind in _ROUND else "none")
    with editing(ctx, path) as book:
        target, at = book.locate(sheet, anchor)
        plotted = [_plotted(book, target.name, kind, categories, one, n) for n, one in enumerate(series)]

        def draw(draft: Any, page: Any) -> None:
            subtype = {"stacked": "stacked", "percent": "percent_stacked"}.get(stacked or "")
            chart = draft.add_chart({"type": kind} | ({"subtype": subtype} if subtype else {}))
            lines = draft.add_chart({"type": "line"})
            for one, options in zip(series, plotted, strict=True):
                shown = {labels: True, "num_format": None if one.secondary_axis else number_format}
                (lines if one.as_line else chart).add_series(
                    options | ({"data_labels": shown} if labels else {})
                )
            if lines.series:
                chart.combine(lines)
            chart.set_title({"name": _literal(title), "name_font": {"size": 13}} if title else {"none": True})
            chart.set_legend({"none": True} if legend == "none" else {"position": legend})
            across, up = (value_axis, category_axis) if kind == "bar" else (category_axis, value_axis)
            chart.set_x_axis(across)
            chart.set_y_axis(up)
            page.insert_chart(0, 0, chart)
            # Given data, XlsxWriter does not look for the cells in the draft.
            for each in (chart, lines):
                each.formula_data[:] = [data or [] for data in each.formula_data]

        markup = drafted_part("xl/charts/chart1.xml", draw).replace(_TITLE_MARK.encode(), b"")
        drawings.add_chart(target, at, (width, height), markup, title)
    return _placed(book, target.name, "chart")


@app.tool(writes=True, slow=True)
def add_picture(
    ctx: Context,
    path: Line,
    picture: Line,
    anchor: Anchor,
    sheet: SheetName = "",
    width: Side | None = None,
    alt: XmlLine = "",
) -> str:
    """Put a picture from the workspace on a sheet, in proportion. `width` is in points."""
    image = checked_picture(ctx, picture)
    longest = max(image.width, image.height)
    scale = min(width / image.width, 3000 / longest) if width else min(0.75, 400 / longest)
    with editing(ctx, path) as book:
        target, at = book.locate(sheet, anchor)
        drawings.add_picture(target, at, (image.width * scale, image.height * scale), image.data, alt)
    return _placed(book, target.name, "picture")


def _check_choices(kind: str, series: Sequence[Series], stacked: str | None, labels: str | None) -> None:
    if stacked and kind not in _STACKABLE:
        raise ToolError(f"Only these can be stacked: {', '.join(_STACKABLE)}.")
    if labels == "percentage" and kind not in _ROUND:
        raise ToolError("Only a pie or a doughnut has `percentage` labels.")
    if kind == "pie" and len(series) > 1:
        raise ToolError("A pie has one series.")
    if any(one.as_line for one in series) and kind not in ("column", "area"):
        raise ToolError("`as_line` is for a column or area chart.")
    if any(one.secondary_axis for one in series) and kind not in (*_STACKABLE, "scatter"):
        raise ToolError(f"A {kind} chart has no secondary axis.")
    if all(one.as_line or one.secondary_axis for one in series):
        raise ToolError("One series at least must be without `as_line` and `secondary_axis`.")


def _plotted(book: Book, home: str, kind: str, categories: str, series: Series, index: int) -> dict[str, Any]:
    from deskwork.documents.build.themes import HARBOUR

    (labelled, labels), (sheet, values) = _line(book, home, categories), _line(book, home, series.values)
    if labels.size != values.size:
        raise ToolError(f"{series.values} has {values.size} cells, but the categories have {labels.size}.")
    row, column = (values.top - 1, values.left) if values.width == 1 else (values.top, values.left - 1)
    name = _literal(series.name)
    if series.name.startswith("="):
        name = "=" + absolute(*_line(book, sheet, series.name))
    elif not name and row and column:
        name = "=" + absolute(sheet, Area(row, column, row, column))
    paint = {"color": f"#{series.color or HARBOUR.colour(index)}"}
    look: dict[str, Any] = {"fill": paint, "gap": 70}
    if kind in _ROUND:
        slices = range(min(values.size, MAX_SLICES_COLOURED))
        look = {"points": [{"fill": {"color": f"#{_slice_color(n, HARBOUR.palette)}"}} for n in slices]}
    elif kind == "scatter":
        look = {"marker": {"type": "circle", "size": 7, "fill": paint, "border": paint}}
    elif series.as_line or kind in ("line", "radar"):
        look = {"line": paint | {"width": 2.25}}
    return look | {
        "name": name,
        "categories": "=" + absolute(labelled, labels),
        "values": "=" + absolute(sheet, values),
        "y2_axis": series.secondary_axis,
    }


def _slice_color(index: int, palette: Sequence[str]) -> str:
    """Lighter each time round the palette, and never so dark as to hide a label."""
    from deskwork.documents.drawing.theme import tinted

    turn, place = divmod(index + 1, len(palette))
    return tinted(palette[place], 1 - 0.6**turn)


def _line(book: Book, home: str, reference: str) -> tuple[str, Area]:
    sheet, area = book.locate(home, reference)
    area = sheet.clipped(area)
    require_few(area.size)
    if area.width > 1 and area.height > 1:
        raise ToolError(f"{reference} must be one row or one column.")
    return sheet.name, area


def _literal(text: str) -> str | None:
    return _TITLE_MARK + text.replace("!", f"!{_TITLE_MARK}") if text else None


def _placed(book: Book, sheet: str, kind: str) -> str:
    grid = next(grid for grid in book.settle().grids if grid.name == sheet)
    *others, added = (e for e in (grid.element.children if grid.element else ()) if "anchor" in e.props)
    area = Area.parse(added.props["range"])
    hidden = [cell.address for cell in grid.cells() if area.holds(cell.row, cell.column)][:5]
    hidden += [
        f"the {e.kind} at {e.props['anchor']}" for e in others if area.overlap(Area.parse(e.props["range"]))
    ]
    return f"Added a {kind} over {area} on {sheet}." + (f" It covers {', '.join(hidden)}." if hidden else "")
