"""The search engine."""

import re
from collections import defaultdict
from itertools import pairwise
from math import ceil

from deskwork.apps.web.addresses import Url, domain_of
from deskwork.apps.web.tables import app, pages
from deskwork.apps.web.views import Hit
from deskwork.language.folding import fold
from deskwork.world import Context, Day, Line, Page, PageNumber, PageSize, Query, Row, ToolError
from deskwork.world.search import MAX_TERMS, match_expression
from deskwork.world.snippets import snippet, term_patterns

_SITE = re.compile(r"\bsite:(\S+)")
_TERM = re.compile(r'"[^"]+"|[^\s"]+')
_HAN_RUNS = re.compile(r"([\u3400-\u9fff]+)")


@app.tool()
def search(
    ctx: Context,
    query: Line,
    site: Url | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 10,
) -> Page[Hit]:
    """Search the web, best match first. If no page has every word, those with many of them are shown.

    "Quoted words" must stand together. A snippet may be older than its page, and not every page is listed.

    Args:
        site: Only this domain.
        since: The earliest day on which a page was published or last updated.
    """
    if named := _SITE.search(query):
        site, query = site or named[1], _SITE.sub("", query)
    terms = [term for term in _TERM.findall(query) if match_expression(term) != '""']
    if not 0 < len(terms) <= MAX_TERMS:
        raise ToolError(f"Give from 1 to {MAX_TERMS} words to search for.")
    scope = (
        pages.where()
        .where_given("site = ?", domain_of(site) if site else None)
        .where_given("coalesce(updated_on, published_on) >= ?", since)
        .where_given("coalesce(updated_on, published_on) <= ?", until)
    )
    exact = _ranked(ctx, scope, terms, len(terms))
    if not exact:
        terms = [piece for term in terms for piece in _pieces(term)][:MAX_TERMS]
    # Many pairs of characters straddle two words, so fewer of them need be found.
    share = 3 if _HAN_RUNS.search(query) else 2
    found = exact or _ranked(ctx, scope, terms, ceil(len(terms) / share))
    patterns = [pattern for term in terms for pattern in term_patterns(term)]

    def hit(url: str) -> Hit:
        row = ctx.db.get(pages, url)
        title, _, text = row["crawled"].partition("\n")
        return Hit(
            url=row["url"],
            title=title,
            date=row["updated_on"] or row["published_on"],
            snippet=snippet(text, patterns),
            has_every_word=bool(exact),
        )

    return Page.cut_from(found, page, page_size, hit)


def _ranked(ctx: Context, scope: Query, terms: list[str], fewest: int) -> list[str]:
    """By the number of terms found, then by how many are in the title, then by BM25."""
    matches = defaultdict[str, list[Row]](list)
    for term in terms:
        patterns = term_patterns(term)
        for row in ctx.db.all(
            "SELECT url, title, rank FROM web_pages_search(?) AS hit"
            f" CROSS JOIN web_pages ON web_pages.rowid = hit.rowid {scope.where_clause}",
            match_expression(term),
            *scope.values,
        ):
            matches[row["url"]].append(row | {"titled": any(p.search(fold(row["title"])) for p in patterns)})
    scores = {
        url: (-len(rows), -sum(row["titled"] for row in rows), sum(round(row["rank"] * 1000) for row in rows))
        for url, rows in matches.items()
        if len(rows) >= fewest
    }
    return sorted(scores, key=scores.__getitem__)


def _pieces(term: str) -> list[str]:
    """Chinese is typed without spaces, so a phrase that finds nothing is cut into pairs of characters."""
    if term.startswith('"'):
        return [term]
    pieces: list[str] = []
    for run in _HAN_RUNS.split(term):
        pieces += map("".join, pairwise(run)) if len(run) > 1 and _HAN_RUNS.fullmatch(run) else [run]
    return [piece for piece in pieces if match_expression(piece) != '""']
