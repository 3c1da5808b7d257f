"""Tools that read pages, save files and keep bookmarks."""

from typing import Annotated

from pydantic import Field

from deskwork.apps.files import save_copy
from deskwork.apps.web.addresses import Url, canonical, destination, not_found, page_at
from deskwork.apps.web.tables import app, bookmarks, files, forms, pages, sites
from deskwork.apps.web.views import Bookmark, Form, Passage, WebPage
from deskwork.language.folding import fold
from deskwork.world import Context, Id, Line, Page, PageNumber, PageSize, ToolError
from deskwork.world.snippets import snippet, term_patterns

PART_LENGTH = 5000
LONGEST_PASSAGE = 600


@app.tool(name="open")
def open_page(ctx: Context, url: Url, part: Annotated[int, Field(ge=1)] = 1) -> WebPage:
    """Open a page as Markdown, with its links and forms. Redirects are followed. A long page has `parts`."""
    page = page_at(ctx, url)
    site, parts = ctx.db.get(sites, page["site"]), _parts(page["body"])
    if part > len(parts):
        raise ToolError(f"This page ends with part {len(parts)}.")
    return WebPage(
        **page | {"site": site["name"]},
        redirected_from=None if canonical(url) == page["url"] else canonical(url),
        menu=site["menu"],
        part=part,
        parts=len(parts),
        text=parts[part - 1],
        forms=[Form.model_validate(form) for form in ctx.db.all(forms.where("url = ?", page["url"]))],
    )


@app.tool()
def find_in_page(
    ctx: Context, url: Url, text: Line, page: PageNumber = 1, page_size: PageSize = 20
) -> Page[Passage]:
    """Find the paragraphs and table rows that hold a text, in all parts of a page. Case is ignored."""
    if not (wanted := fold(text)):
        raise ToolError("Give a text to find.")
    found = [
        Passage(
            part=number,
            text=line if len(line) <= LONGEST_PASSAGE else snippet(line, term_patterns(f'"{text}"')),
        )
        for number, part in enumerate(_parts(page_at(ctx, url)["body"]), 1)
        for line in part.splitlines()
        if wanted in fold(line)
    ]
    return Page.cut_from(found, page, page_size)


@app.tool(writes=True, slow=True)
def download(ctx: Context, url: Url, path: Line | None = None) -> str:
    """Save a file from the web in the workspace.

    Args:
        path: Where to save it. By default, under its own name.
    """
    address = destination(ctx, url)
    if (file := ctx.db.first(files.where("url = ?", address))) is None:
        if ctx.db.first(pages.where("url = ?", address)):
            raise ToolError(f"{address} is a page, not a file. Read it with web_open.")
        raise not_found(ctx, address)
    return save_copy(ctx, path or address.partition("?")[0].rpartition("/")[2], file["data"])


@app.tool()
def list_bookmarks(
    ctx: Context, query: Line = "", page: PageNumber = 1, page_size: PageSize = 20
) -> Page[Bookmark]:
    """List your bookmarks, oldest first, or those whose title, address or folder holds `query`."""
    own = map(Bookmark.model_validate, ctx.db.all(bookmarks.where("owner = ?", ctx.user)))
    found = [mark for mark in own if fold(query) in fold(f"{mark.title} {mark.url} {mark.folder}")]
    return Page.cut_from(found, page, page_size)


@app.tool(writes=True)
def save_bookmark(ctx: Context, url: Url, title: Line | None = None, folder: Line | None = None) -> Bookmark:
    """Bookmark a page, or rename or refile the bookmark that you have for it.

    Args:
        title: By default, the page's own.
    """
    own = bookmarks.where("owner = ?", ctx.user)
    if known := ctx.db.first(own.where("url IN (?, ?)", canonical(url), destination(ctx, url))):
        filed = {"title": title or known["title"], "folder": known["folder"] if folder is None else folder}
        return Bookmark.model_validate(ctx.db.update(bookmarks, known["id"], **filed))
    page = page_at(ctx, url)
    row = ctx.db.insert(
        bookmarks, owner=ctx.user, url=page["url"], title=title or page["title"], folder=folder or ""
    )
    return Bookmark.model_validate(row)


@app.tool(writes=True)
def delete_bookmark(ctx: Context, bookmark_id: Id) -> str:
    """Delete a bookmark."""
    title = ctx.db.get(bookmarks, bookmark_id, owner=ctx.user, find_with="web_list_bookmarks")["title"]
    ctx.db.delete(bookmarks, bookmark_id)
    return f"Deleted the bookmark {title}."


def _parts(body: str) -> list[str]:
    """Cut between lines only, so that no link or row is broken."""
    parts = [""]
    for line in body.splitlines(keepends=True):
        if parts[-1] and len(parts[-1]) + len(line) > PART_LENGTH:
            parts.append("")
        parts[-1] += line
    return parts
