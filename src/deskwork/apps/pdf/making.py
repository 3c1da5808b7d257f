"""Tools that make and change PDFs."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from deskwork.apps.files.arguments import XmlLine, XmlText
from deskwork.apps.files.opening import checked_picture, document_from, guarded_bytes, require_new
from deskwork.apps.pdf.arguments import Answer, Bookmark, Source, Stamp, app
from deskwork.apps.pdf.confined import run_job
from deskwork.world import Context, Line, ToolError
from deskwork.world.workspace import MAX_FILE_BYTES

MAX_PICTURES = 50
MAX_SOURCE_BYTES = 2 * MAX_FILE_BYTES
# Typesetting a character takes about as long as copying this many bytes of a PDF.
_BYTES_PER_CHARACTER = 4

SaveAs = Annotated[Line, Field(description="A new file for the result. By default the file itself changes.")]


@app.tool(writes=True, slow=True)
def create(
    ctx: Context,
    path: Line,
    markdown: XmlText,
    header: XmlLine = "",
    footer: XmlLine = "{page}",
    landscape: bool = False,
    overwrite: bool = False,
) -> str:
    """Make an A4 PDF from Markdown: headings, **bold**, *italic*, links, lists, tables and
    ![caption](picture.png). A single # at the start is the title. Line breaks are kept. A paragraph of just
    [contents] makes a table of contents, and [pagebreak] starts a page.

    Args:
        footer: It and `header` may hold {page} and {pages}.
    """
    require_new(ctx, path, "pdf", overwrite=overwrite)
    size = len(markdown) * _BYTES_PER_CHARACTER
    paths = run_job("markdown:picture_paths", "The content", size, markdown) if "![" in markdown else []
    if len(paths) > MAX_PICTURES:
        raise ToolError(f"A PDF made here holds at most {MAX_PICTURES} pictures.")
    pictures = {}
    for name in paths:
        pictures[name] = checked_picture(ctx, name).data
        _require_small(size := size + len(pictures[name]))
    arguments = markdown, pictures, (header, footer), ctx.language.code, landscape
    data, pages = run_job("pages:typeset", "The content", size, *arguments)
    return f"Created {ctx.computer.workspace.write(path, data)}. Pages: {pages}."


@app.tool(writes=True, slow=True)
def assemble(
    ctx: Context,
    path: Line,
    sources: Annotated[Sequence[Source], Field(min_length=1, max_length=200)],
    overwrite: bool = False,
) -> str:
    """Make a PDF of pages from others, in the order given: to merge, split, reorder, drop or rotate pages.

    Args:
        path: The file to make. With `overwrite` it may be one of the sources.
    """
    require_new(ctx, path, "pdf", overwrite=overwrite)
    files, size = {}, 0
    for name in dict.fromkeys(source.path for source in sources):
        files[name] = guarded_bytes(ctx, name, "pdf")
        _require_small(size := size + len(files[name]))
    subject = sources[0].path if len(files) == 1 else "One of the sources"
    data, pages = run_job("pages:assemble", subject, size, files, sources)
    return f"Created {_save(ctx, path, data)}. Pages: {pages}."


@app.tool(writes=True, slow=True)
def fill_form(
    ctx: Context,
    path: Line,
    fields: Annotated[Sequence[Answer], Field(min_length=1, max_length=500)],
    save_as: SaveAs = "",
) -> str:
    """Fill in form fields, named as in pdf_describe. A checkbox takes true or false, a choice an option."""
    return f"Filled in {_change(ctx, path, save_as, 'forms:fill', fields)}."


@app.tool(writes=True, slow=True)
def stamp(
    ctx: Context,
    path: Line,
    stamps: Annotated[Sequence[Stamp], Field(min_length=1, max_length=100)],
    save_as: SaveAs = "",
) -> str:
    """Write text over pages: page numbers, a header, an entry at x and y in points, or a watermark (try
    center, size 60, opacity 0.2, angle 45). What is beneath stays in the file."""
    return f"Stamped {_change(ctx, path, save_as, 'stamping:stamp', stamps)}."


@app.tool(writes=True, slow=True)
def set_bookmarks(
    ctx: Context,
    path: Line,
    bookmarks: Annotated[Sequence[Bookmark], Field(max_length=2000)],
    keep_existing: bool = False,
    save_as: SaveAs = "",
) -> str:
    """Replace a PDF's bookmarks, or add to them. One of level 2 nests under the level 1 before it."""
    saved = _change(ctx, path, save_as, "pages:set_bookmarks", bookmarks, keep_existing)
    return f"Set the bookmarks of {saved}."


def _change(ctx: Context, path: str, save_as: str, job: str, *arguments: object) -> str:
    workspace = ctx.computer.workspace
    if save_as and workspace.relative(save_as) != workspace.relative(path):
        if workspace.exists(save_as):
            raise ToolError(f"{save_as} already exists. Delete it first, or choose another name.")
        require_new(ctx, save_as, "pdf", overwrite=False)
    data = guarded_bytes(ctx, path, "pdf")
    return _save(ctx, save_as or path, run_job(job, path, len(data), data, path, *arguments))


def _save(ctx: Context, path: str, data: bytes) -> str:
    document_from(ctx, f"The resulting {path}", data)  # pypdf copies pages that no viewer can show.
    return ctx.computer.workspace.write(path, data)


def _require_small(size: int) -> None:
    if size > MAX_SOURCE_BYTES:
        raise ToolError(f"The files come to more than {MAX_SOURCE_BYTES >> 20} MB together.")
