"""Tools for a document's look, tables, pictures and pages."""

from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps.editing.arguments import Align, CellEdits, Number, Rows, Widths, numbers_in
from deskwork.apps.files.arguments import XmlLine, XmlText
from deskwork.apps.files.opening import checked_picture
from deskwork.apps.word.arguments import After, Format, PageSetup
from deskwork.apps.word.text_tools import Choice, app, editing
from deskwork.world import Context, Line, ToolError

Caption = Annotated[XmlLine, Field(description="Its words only: the label and number are added.")]
Sections = Annotated[Line, Field(description="Section numbers, such as 2 or 2-3 or all.")]


@app.tool(writes=True, slow=True, name="format")
def format_text(
    ctx: Context,
    path: Line,
    blocks: Choice,
    style: XmlLine = "",
    format: Format | None = None,
    passage: XmlText = "",
    clear: bool = False,
) -> str:
    """Give paragraphs a style or direct formatting, in points. A table stands for all its paragraphs.

    Args:
        style: Such as Heading 1, List Bullet or List Number. With `passage`, a character style.
        passage: Format only this exact text, wherever it occurs in the blocks.
        clear: First remove direct formatting, so that the style shows.
    """
    from deskwork.apps.word.formatting import format_paragraphs, format_passage

    look = format or Format()
    if look == Format() and not (style or clear):
        raise ToolError("Pass `style`, `format` or `clear`.")
    with editing(ctx, path) as file:
        paragraphs = file.paragraphs(blocks)
        if passage:
            return (
                f"Passages formatted: {format_passage(file, paragraphs, passage, look, style, clear=clear)}."
            )
        format_paragraphs(file, paragraphs, look, style, clear=clear)
        return f"Paragraphs formatted: {len(paragraphs)}."


@app.tool(writes=True, slow=True)
def style(
    ctx: Context,
    path: Line,
    name: Annotated[XmlLine, Field(min_length=1, max_length=250)],
    format: Format,
    based_on: XmlLine | None = None,
) -> str:
    """Change a style, or define a new paragraph style. Direct formatting still overrides it."""
    from deskwork.apps.word.formatting import define_style

    with editing(ctx, path) as file:
        define_style(file, name, format, based_on)
    return f"Saved the style {name}."


@app.tool(writes=True, slow=True)
def add_table(
    ctx: Context,
    path: Line,
    rows: Rows,
    after: After = None,
    caption: Caption = "",
    header: bool = True,
    total: bool = False,
    widths: Widths = (),
    style: XmlLine | None = None,
) -> str:
    """Insert a table. Cells are text, with the inline marks of word_insert.

    Args:
        header: The first row is a header, repeated on every page.
        total: The last row is a total.
        widths: Of the columns, in points. By default they fill the line.
        style: A table style, such as Table Grid.
    """
    from deskwork.apps.editing import grids
    from deskwork.apps.word import blocks, tables

    content = grids.table_content(rows, widths, header=header, total=total)
    with editing(ctx, path) as file:
        anchor = file.anchor(after)
        table = tables.new_table(file, content, anchor, style)
        nodes = [blocks.caption(file, "Table", caption, anchor), table] if caption else [table]
        blocks.add(file, nodes, anchor)
        return f"Inserted {file.numbers_of(nodes)}. The table is block {file.number_of(table)}."


@app.tool(writes=True, slow=True)
def edit_table(
    ctx: Context,
    path: Line,
    table: Number,
    cells: CellEdits = (),
    add_rows: Rows = (),
    after_row: Annotated[int, Field(ge=0)] | None = None,
    delete_rows: Line | None = None,
    widths: Widths = (),
    header_rows: Annotated[int, Field(ge=0)] | None = None,
) -> str:
    """Set, shade and merge a table's cells, and add or delete rows. Addresses are those from before the call.

    Args:
        table: Its block number.
        add_rows: New rows, which look like their neighbour.
        after_row: Where they go. By default, at the end.
        delete_rows: Such as 3 or 3,5-9.
        widths: Of all the columns, in points.
        header_rows: How many rows repeat on every page.
    """
    from deskwork.apps.word.tables import TableEditor

    with editing(ctx, path) as file:
        editor = TableEditor(file, file.block(table, "tbl"))
        editor.edit(cells)
        if add_rows:
            editor.add_rows(add_rows, after_row)
        if delete_rows:
            editor.delete_rows(numbers_in(delete_rows, len(editor.rows), "row"))
        if widths:
            editor.set_widths(widths)
        if header_rows is not None:
            editor.set_header_rows(header_rows)
        return f"The table is now {file.numbers_of([file.block(table)])}."


@app.tool(writes=True, slow=True)
def add_picture(
    ctx: Context,
    path: Line,
    picture: Line,
    after: After = None,
    width: Annotated[float, Field(ge=1)] | None = None,
    caption: Caption = "",
    alt: XmlLine = "",
) -> str:
    """Insert a picture from a workspace file, centred and in its own proportions.

    Args:
        width: In points. By default it fits the page.
        alt: A description for people who cannot see it.
    """
    from deskwork.apps.word import blocks
    from deskwork.apps.word.nodes import put

    with editing(ctx, path) as file:
        anchor = file.anchor(after)
        nodes = [blocks.picture_paragraph(file, checked_picture(ctx, picture), anchor, width, alt or caption)]
        if caption:
            put(nodes[0], "pPr/keepNext")
            nodes.append(blocks.caption(file, "Figure", caption, anchor))
        blocks.add(file, nodes, anchor)
        return f"Inserted {file.numbers_of(nodes)}."


@app.tool(writes=True, slow=True)
def header_footer(
    ctx: Context,
    path: Line,
    header: XmlLine | None = None,
    footer: XmlLine | None = None,
    sections: Sections = "all",
    pages: Literal["default", "first", "even"] = "default",
    align: Align | None = None,
) -> str:
    """Set the text of headers or footers; an empty text clears one. Their pictures stay.

    {page} is the page number and {pages} the count. Tabs part a line into left, centre and right.
    """
    from deskwork.apps.word.pages import chosen_sections, set_margin_text

    if header is None and footer is None:
        raise ToolError("Pass `header` or `footer`.")
    with editing(ctx, path) as file:
        for kind, text in (("header", header), ("footer", footer)):
            if text is not None:
                set_margin_text(file, chosen_sections(file, sections), kind, pages, text, Format(align=align))
    return "Done."


@app.tool(writes=True, slow=True)
def page_setup(
    ctx: Context,
    path: Line,
    setup: PageSetup | None = None,
    sections: Sections = "all",
    break_after: Number | None = None,
) -> str:
    """Set the paper, margins (in points), columns and page numbering of sections, or begin a new section.

    Args:
        break_after: Begin a section after this block. `setup` then applies to it alone.
    """
    from deskwork.apps.word.pages import chosen_sections, set_up, split_section

    if not (setup or break_after):
        raise ToolError("Pass `setup` or `break_after`.")
    with editing(ctx, path) as file:
        chosen = [split_section(file, break_after)] if break_after else chosen_sections(file, sections)
        for section in chosen:
            set_up(section, setup or PageSetup())
        numbers = [str(n) for n, section in enumerate(file.sections(), 1) if section in chosen]
        return f"Set up section {', '.join(numbers)} of {len(file.sections())}."


@app.tool(writes=True, slow=True)
def contents(
    ctx: Context,
    path: Line,
    after: Annotated[int, Field(ge=0)] = 0,
    depth: Annotated[int, Field(ge=1, le=9)] = 3,
    title: XmlLine = "",
) -> str:
    """Insert a live table of contents of the headings, or refresh the one that is there, in its place.
    Its page numbers are estimates until Word updates the field.

    Args:
        after: The block that a new one follows; 0 is the start.
        depth: The deepest heading level to list.
        title: A heading over a new one.
    """
    from deskwork.apps.word.contents import existing_contents, write_contents

    with editing(ctx, path) as file:
        entries = write_contents(file, existing_contents(file), after, depth, title)
        return f"The entries are {file.numbers_of(entries)}."
