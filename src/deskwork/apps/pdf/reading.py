"""Tools that read PDFs."""

from itertools import groupby
from typing import Annotated, Any

from pydantic import Field

from deskwork import documents
from deskwork.apps.files.opening import document_from, guarded_bytes, library_errors, read_document
from deskwork.apps.files.viewing import Offset, part_from
from deskwork.apps.pdf.arguments import Pages, app, page_numbers
from deskwork.apps.pdf.confined import run_job
from deskwork.config.content import Picture
from deskwork.documents import Document, Element
from deskwork.world import Context, Line, Result

MAX_LISTED = 300


@app.tool(slow=True)
def describe(ctx: Context, path: Line) -> dict[str, Any]:
    """Give a PDF's pages with their sizes in points, its bookmarks, comments and form fields."""
    data = guarded_bytes(ctx, path, "pdf")
    document = document_from(ctx, path, data)
    pages = _pages(document)
    sizes = []
    for size, run in groupby(
        pages, lambda p: {k: p.props[k] for k in ("width", "height", "rotation") if k in p.props}
    ):
        first, *rest = (page.place.page for page in run)
        sizes.append({"pages": f"{first}-{rest[-1]}" if rest else str(first), **size})
    has_form = any(element.kind == "form_field" for element in document.elements)
    lists = {
        "sizes": sizes,
        "pages_without_text": [page.place.page for page in pages if not page.text.strip()],
        "bookmarks": [
            {"title": e.text, "page": e.props.get("to_page"), "level": e.props["level"]}
            for e in document.root.children
            if e.kind == "bookmark"
        ],
        "comments": [
            {"page": e.place.page, "author": e.props.get("author"), "text": e.text[:1000]}
            for e in document.elements
            if e.kind == "comment" and e.text
        ],
        "form_fields": run_job("forms:describe", path, len(data), data, path) if has_form else [],
        "problems": document.problems,
    }
    more = {f"more_{key}": len(found) - MAX_LISTED for key, found in lists.items() if len(found) > MAX_LISTED}
    return {"pages": len(pages)} | {key: found[:MAX_LISTED] for key, found in lists.items() if found} | more


@app.tool(slow=True)
def read(ctx: Context, path: Line, pages: Pages = "", positions: bool = False, offset: Offset = 0) -> str:
    """Read the text of a PDF's pages, line by line.

    Args:
        positions: Start each line with its y and height, and follow each word with @x, in points from the
            top left corner. This tells a table's columns apart.
    """
    found = _pages(read_document(ctx, path, "pdf"))
    wanted = dict.fromkeys(page_numbers(pages, len(found)))
    text = "\n".join(f"[Page {n} of {len(found)}]\n{_text(found[n - 1], positions)}" for n in wanted)
    return part_from(text, offset)


@app.tool(slow=True)
def view(
    ctx: Context,
    path: Line,
    page: Annotated[int, Field(ge=1, le=100_000)] = 1,
    dpi: Annotated[int, Field(ge=30, le=200)] = 100,
) -> Result:
    """Look at one page as a picture: for scans, charts and layout."""
    data = guarded_bytes(ctx, path, "pdf")
    with library_errors(path):
        picture = documents.render_pdf_page(data, page, dpi=dpi, name=path)
    return Result(f"Page {page} of {path}.", (Picture(picture),))


def _pages(document: Document) -> list[Element]:
    return [element for element in document.root.children if element.kind == "page"]


def _text(page: Element, positions: bool) -> str:
    lines = []
    for element in page.children:
        props = element.props
        if element.kind == "paragraph" and positions:
            words = " ".join(f"{word}@{x:.0f}" for word, x, _ in props["words"])
            lines.append(f"y={props['y']:.0f} h={props['height']:.0f}: {words}")
        elif element.kind == "paragraph":
            lines.append(element.text)
        elif element.kind == "form_field" and not element.hidden and (element.text or "choice" in props):
            lines.append(f"[Field {props.get('name')}: {element.text or props['choice']}]")
        elif element.kind == "comment" and not element.hidden and element.text:
            lines.append(f"[Comment: {element.text}]")
    return "\n".join(lines) or "[No text. If this is a scan, look at it with pdf_view.]"
