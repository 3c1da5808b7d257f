"""Tools that find and read papers."""

from typing import Literal

from deskwork.apps.papers.tables import app, authors, papers, sections
from deskwork.apps.papers.views import Author, Discipline, Paper, PaperSummary, Part, Reference, Section
from deskwork.world import Context, Day, Id, Line, Page, PageNumber, PageSize, Row

ORDERS = {"newest": "published_on DESC", "oldest": "published_on", "most_cited": "cited_by DESC"}
BY_AUTHOR = "? IN (SELECT value FROM json_each(author_ids))"


@app.tool()
def search(
    ctx: Context,
    query: Line | None = None,
    field: Discipline | None = None,
    author_id: Id | None = None,
    doi: Line | None = None,
    since: Day | None = None,
    until: Day | None = None,
    is_preprint: bool | None = None,
    sort: Literal["newest", "oldest", "most_cited"] = "newest",
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[PaperSummary]:
    """Search the index, retracted papers too. A preprint and its published version are two papers.

    Args:
        query: Words that must all occur in the title, abstract, authors or venue.
        since: The first day of publication to include.
        until: The last day of publication to include.
    """
    found = (
        papers.where()
        .where_given("field = ?", field)
        .where_given(BY_AUTHOR, author_id)
        .where_given("doi = ?", doi[max(0, doi.find("10.")) :].strip().lower() if doi else None)
        .where_given("published_on >= ?", since)
        .where_given("published_on <= ?", until)
        .where_given("is_preprint = ?", is_preprint)
        .matching(query)
    )
    return ctx.db.page(PaperSummary, found.order_by(ORDERS[sort]), page, page_size)


@app.tool()
def get_paper(ctx: Context, paper_id: Id) -> Paper:
    """Get a paper's details: its abstract, DOI, other version and any notice of retraction."""
    return Paper.model_validate(indexed(ctx, paper_id))


@app.tool()
def read(ctx: Context, paper_id: Id, section: Part | None = None) -> list[Section]:
    """Read a paper's full text, or one section. Numbers such as [3] are those of papers_list_references."""
    found = sections.where("paper_id = ?", indexed(ctx, paper_id)["id"]).where_given("part = ?", section)
    return [Section.model_validate(row) for row in ctx.db.all(found)]


@app.tool()
def list_references(ctx: Context, paper_id: Id) -> list[Reference]:
    """List the papers in the index that a paper cites, numbered as in its text."""
    rows = ctx.db.all(
        "SELECT paper.*, number FROM papers_citations JOIN papers_papers paper ON paper.id = cited"
        " WHERE citing = ? ORDER BY number",
        indexed(ctx, paper_id)["id"],
    )
    return [Reference.model_validate(row) for row in rows]


@app.tool()
def list_citing_papers(
    ctx: Context, paper_id: Id, page: PageNumber = 1, page_size: PageSize = 20
) -> Page[PaperSummary]:
    """List the papers that cite a paper, newest first."""
    citing = "id IN (SELECT citing FROM papers_citations WHERE cited = ?)"
    found = papers.where(citing, indexed(ctx, paper_id)["id"]).order_by(ORDERS["newest"])
    return ctx.db.page(PaperSummary, found, page, page_size)


@app.tool()
def get_author(ctx: Context, author_id: Id) -> Author:
    """Get an author's affiliation and figures, counting every version. papers_search lists their papers."""
    author = ctx.db.get(authors, author_id, find_with="papers_get_paper")
    written = ctx.db.all(papers.where(BY_AUTHOR, author_id).order_by(ORDERS["most_cited"]))
    counts = [paper["cited_by"] for paper in written]
    h_index = sum(count >= rank for rank, count in enumerate(counts, 1))
    return Author(**author, papers=len(counts), citations=sum(counts), h_index=h_index)


def indexed(ctx: Context, paper_id: int) -> Row:
    return ctx.db.get(papers, paper_id, find_with="papers_search")
