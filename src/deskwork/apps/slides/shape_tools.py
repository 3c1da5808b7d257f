"""Tools for what stands on a slide: shapes, connectors, tables, charts and pictures."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from deskwork.apps.editing.arguments import CellEdits, Number, Rows, Widths
from deskwork.apps.editing.markup import check_texts
from deskwork.apps.files.arguments import XmlLine, XmlText
from deskwork.apps.files.opening import checked_picture
from deskwork.apps.slides.arguments import (
    Box,
    ChartKind,
    Connection,
    NewShape,
    Placing,
    Series,
    ShapeFormat,
    ShapeId,
    ShapeIds,
)
from deskwork.apps.slides.deck_tools import Choice, app, editing
from deskwork.world import Context, Line, ToolError

Room = Annotated[
    Box | None, Field(description="In points. By default, an empty placeholder or under the title.")
]


@app.tool(writes=True, slow=True)
def add_shapes(
    ctx: Context,
    path: Line,
    slide: Number,
    shapes: Annotated[Sequence[NewShape], Field(min_length=1, max_length=200)],
) -> str:
    """Add text boxes and shapes, placed in points, and get their ids. Text is as in slides_set_text."""
    from deskwork.apps.slides.shapes import add_shape

    check_texts(shape.text for shape in shapes)
    with editing(ctx, path) as file:
        return f"Added shapes {[add_shape(file, file.slide(slide), shape) for shape in shapes]}."


@app.tool(writes=True, slow=True)
def connect(
    ctx: Context,
    path: Line,
    slide: Number,
    connectors: Annotated[Sequence[Connection], Field(min_length=1, max_length=200)],
) -> str:
    """Draw arrows between shapes, by their ids. They are glued, and follow a shape that moves."""
    from deskwork.apps.slides import shapes

    with editing(ctx, path) as file:
        return f"Added connectors {[shapes.connect(file.slide(slide), one) for one in connectors]}."


@app.tool(writes=True, slow=True)
def table(
    ctx: Context,
    path: Line,
    slide: Number,
    shape: ShapeId | None = None,
    rows: Rows = (),
    box: Room = None,
    total: bool = False,
    widths: Widths = (),
    cells: CellEdits = (),
    after_row: Number | None = None,
    delete_rows: Line | None = None,
) -> str:
    """Add a table, or with `shape` change one. Addresses are those from before the call.

    Args:
        rows: The text of a new table, header first; or rows to add to one that is there.
        total: A new table's last row is a total.
        widths: Of all the columns, in points.
        after_row: Where added rows go. By default, at the end.
        delete_rows: Such as 3 or 3,5-9.
    """
    from deskwork.apps.editing.grids import table_content
    from deskwork.apps.slides.file import shape_on
    from deskwork.apps.slides.tables import TableEditor, add_table

    if shape is not None and (box or total):
        raise ToolError("`box` and `total` are for a new table. Move one with slides_arrange_shapes.")
    with editing(ctx, path) as file:
        page = file.slide(slide)
        if shape is None:
            frame = add_table(file, page, table_content(rows, widths, header=True, total=total), box)
        else:
            frame = shape_on(page, shape)
        editor = TableEditor(file, page, frame)
        editor.edit(cells)
        if rows and shape is not None:
            editor.add_rows(rows, after_row)
        if delete_rows:
            editor.delete_rows(delete_rows)
        if widths:
            editor.set_widths(widths)
        return f"The table is shape {frame.shape_id}, with {len(frame.table.rows)} rows."


@app.tool(writes=True, slow=True)
def chart(
    ctx: Context,
    path: Line,
    slide: Number,
    shape: ShapeId | None = None,
    kind: ChartKind | None = None,
    categories: Annotated[Sequence[XmlLine], Field(max_length=1000)] = (),
    series: Annotated[Sequence[Series], Field(max_length=50)] = (),
    title: XmlLine | None = None,
    labels: bool | None = None,
    box: Room = None,
) -> str:
    """Add an editable chart, or with `shape` replace a chart's data or title and keep its look.

    Args:
        kind: Of a new chart. By default, column.
        labels: Show the values on the chart.
    """
    from deskwork.apps.slides import charts
    from deskwork.apps.slides.file import shape_on

    if shape is not None and (kind or box):
        raise ToolError(
            "`kind` and `box` are for a new chart. Move or delete one with slides_arrange_shapes."
        )
    with editing(ctx, path) as file:
        page = file.slide(slide)
        if shape is None:
            frame = charts.add_chart(file, page, kind or "column", categories, series, box)
        elif not getattr(frame := shape_on(page, shape), "has_chart", False):
            raise ToolError(f"Shape {shape} is not a chart that can be changed here.")
        elif categories or series:
            charts.replace_data(frame.chart, categories, series)
        charts.dress(file, frame.chart, series, title, labels)
        return f"The chart is shape {frame.shape_id}."


@app.tool(writes=True, slow=True)
def add_picture(
    ctx: Context, path: Line, slide: Number, picture: Line, box: Room = None, alt: XmlLine = ""
) -> str:
    """Add a picture from a workspace file, centred in its box and never stretched.

    Args:
        alt: A description for people who cannot see it.
    """
    from deskwork.apps.slides import shapes

    with editing(ctx, path) as file:
        added = shapes.add_picture(file, file.slide(slide), checked_picture(ctx, picture), box, alt)
        return f"The picture is shape {added.shape_id}."


@app.tool(writes=True, slow=True, name="format")
def format_shapes(
    ctx: Context,
    path: Line,
    slides: Choice,
    format: ShapeFormat,
    shapes: ShapeIds = (),
    passage: XmlText = "",
) -> str:
    """Set the fonts, colours, lines or link of shapes. Sizes are in points.

    Args:
        shapes: Their ids. By default, every shape that has text.
        passage: Format or link only this exact text, wherever it occurs in them.
    """
    from deskwork.apps.slides.file import all_shapes, shape_on
    from deskwork.apps.slides.formatting import format_shape

    with editing(ctx, path) as file:
        found = []
        for slide in file.chosen(slides):
            written = (
                shape for shape in all_shapes(slide) if shape._element.xpath("p:txBody//a:t | a:graphic//a:t")
            )
            for shape in [shape_on(slide, key) for key in dict.fromkeys(shapes)] or list(written):
                found.append(format_shape(file, slide, shape, format, passage))
        if passage and not any(found):
            raise ToolError(f"{passage[:80]!r} does not occur there. Copy it exactly from slides_read.")
        return f"Passages formatted: {sum(found)}." if passage else f"Shapes formatted: {len(found)}."


@app.tool(writes=True, slow=True)
def arrange_shapes(
    ctx: Context,
    path: Line,
    slide: Number,
    place: Annotated[Sequence[Placing], Field(max_length=200)] = (),
    group: ShapeIds = (),
    ungroup: ShapeId | None = None,
    delete: ShapeIds = (),
) -> str:
    """Move, resize, turn, restack, group, ungroup or delete shapes, by their ids.

    Args:
        place: In points and degrees. A picture given only a width or a height keeps its proportions.
    """
    from deskwork.apps.slides import geometry, shapes
    from deskwork.apps.slides.file import shape_on

    if not (place or group or delete) and ungroup is None:
        raise ToolError("Pass `place`, `group`, `ungroup` or `delete`.")
    with editing(ctx, path) as file:
        page = file.slide(slide)
        if place:
            geometry.place(page, place)
        going = [shape_on(page, key) for key in delete]
        if ungroup is not None:
            going.append(shape_on(page, ungroup))
            geometry.ungroup(going[-1])
        if going:
            shapes.delete(page, going)
        return f"The group is shape {shapes.group(page, list(group))}." if group else "Done."
