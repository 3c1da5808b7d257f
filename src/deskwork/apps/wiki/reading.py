"""Tools that find and read pages and their old versions."""

from deskwork.apps.wiki.tables import app, revisions
from deskwork.apps.wiki.tree import SpaceKey, ancestors, open_spaces, space_key, visible_page, visible_pages
from deskwork.apps.wiki.views import Article, Branch, Hit, Revision, RevisionHeading, Space
from deskwork.language.folding import fold
from deskwork.world import Context, Id, Line, Page, PageNumber, PageSize, Row, ToolError
from deskwork.world.snippets import snippet, term_patterns

ARCHIVED = "This page is ARCHIVED: it is no longer kept up to date, and may not apply."


@app.tool()
def list_spaces(ctx: Context) -> list[Space]:
    """List the spaces that are open to you. `only_for` names the department that one is limited to."""
    return [Space.model_validate(space) for space in ctx.db.all(open_spaces(ctx))]


@app.tool()
def search(
    ctx: Context,
    query: Line | None = None,
    space: SpaceKey | None = None,
    label: Line | None = None,
    include_archived: bool = False,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Hit]:
    """List or search pages: matches in the title first, then the latest edited. Each has only a snippet.

    Args:
        query: Words that must all occur in the title, text or labels. Put a phrase in double quotes.
            Comments and old versions are not searched.
    """
    found = (
        visible_pages(ctx)
        .matching(query)
        .where("? OR NOT is_archived", include_archived)
        .where_given("space = ?", space_key(ctx, space) if space else None)
        .where_given("? IN (SELECT value FROM json_each(labels))", fold(label) if label else None)
    )
    terms = term_patterns(query or "")
    rows = ctx.db.all(found.order_by("updated_at DESC"))
    rows.sort(key=lambda row: -sum(bool(term.search(row["title"])) for term in terms))
    return Page.cut_from(rows, page, page_size, lambda row: Hit(**row, snippet=snippet(row["body"], terms)))


@app.tool()
def get_page(ctx: Context, page_id: Id) -> Article:
    """Read a page in full. `path` has the titles above it; `children` and `comments` are counts."""
    row = visible_page(ctx, page_id)
    return Article(
        **row,
        warning=ARCHIVED if row["is_archived"] else None,
        path=[above["title"] for above in ancestors(ctx, row)],
        children=_children(ctx, row, include_archived=row["is_archived"]),
        comments=ctx.db.value("SELECT count(*) FROM wiki_comments WHERE page_id = ?", page_id),
    )


@app.tool()
def list_children(
    ctx: Context,
    page_id: Id | None = None,
    space: SpaceKey | None = None,
    include_archived: bool = False,
    page: PageNumber = 1,
    page_size: PageSize = 50,
) -> Page[Branch]:
    """List the pages directly under a page, or else at the top of a space, oldest first."""
    if page_id is not None:
        parent = visible_page(ctx, page_id)
        found = visible_pages(ctx).where("parent_id = ?", page_id)
        include_archived = include_archived or parent["is_archived"]
    elif space:
        found = visible_pages(ctx).where("parent_id IS NULL AND space = ?", space_key(ctx, space))
    else:
        raise ToolError("Give a `page_id` or a `space`.")
    rows = ctx.db.all(found.where("? OR NOT is_archived", include_archived).order_by("created_at"))
    return Page.cut_from(
        rows, page, page_size, lambda row: Branch(**row, children=_children(ctx, row, include_archived))
    )


@app.tool()
def list_revisions(
    ctx: Context, page_id: Id, page: PageNumber = 1, page_size: PageSize = 20
) -> Page[RevisionHeading]:
    """List the versions of a page's title and text, from the present one back."""
    visible_page(ctx, page_id)
    found = revisions.where("page_id = ?", page_id).order_by("version DESC")
    return ctx.db.page(RevisionHeading, found, page, page_size)


@app.tool()
def get_revision(ctx: Context, page_id: Id, version: Id) -> Revision:
    """Read a page as it was in one of its versions."""
    present = visible_page(ctx, page_id)
    revision = ctx.db.first(revisions.where("page_id = ? AND version = ?", page_id, version))
    if revision is None:
        raise ToolError(f"This page has versions from 1 to {present['version']}.")
    if version < present["version"]:
        return Revision(
            **revision, warning=f"This is an OLD version. The present one is {present['version']}."
        )
    return Revision(**revision, warning=ARCHIVED if present["is_archived"] else None)


def _children(ctx: Context, page: Row, include_archived: bool) -> int:
    count = "SELECT count(*) FROM wiki_pages WHERE parent_id = ? AND (? OR NOT is_archived)"
    return int(ctx.db.value(count, page["id"], include_archived))
