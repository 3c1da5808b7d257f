"""From an address to what is there. Only the world's tables are ever consulted: nothing is fetched."""

from typing import Annotated
from urllib.parse import unquote, urlsplit

from pydantic import Field

from deskwork.apps.web.tables import files, pages, redirects, sites
from deskwork.world import Context, Row, ToolError

MAX_REDIRECTS = 10

Url = Annotated[str, Field(max_length=2000)]


def canonical(url: str) -> str:
    """One spelling for each address: https, and no www, fragment or final slash."""
    text = url.strip()
    try:
        parts = urlsplit(text if "://" in text.partition("?")[0] else f"https://{text}")
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ToolError(f"{url!r} is not a web address. Give a whole one, such as https://site.example/page.")
    query = f"?{parts.query}" if parts.query else ""
    return f"https://{parts.hostname.removeprefix('www.')}{unquote(parts.path).rstrip('/')}{query}"


def domain_of(url: str) -> str:
    return canonical(url).removeprefix("https://").partition("/")[0].partition("?")[0]


def destination(ctx: Context, url: str) -> str:
    """Where an address leads, once redirects are followed."""
    address = canonical(url)
    for _ in range(MAX_REDIRECTS):
        moved = ctx.db.first(redirects.where("url = ?", address))
        if moved is None:
            return address
        address = moved["target"]
    raise ToolError(f"{url} redirects too many times. The site is broken: look for another source.")


def page_at(ctx: Context, url: str) -> Row:
    address = destination(ctx, url)
    if page := ctx.db.first(pages.where("url = ?", address)):
        return page
    if ctx.db.first(files.where("url = ?", address)):
        raise ToolError(f"{address} is a file, not a page. Save it with web_download.")
    raise not_found(ctx, address)


def not_found(ctx: Context, address: str) -> ToolError:
    domain = domain_of(address)
    if ctx.db.first(sites.where("domain = ?", domain)):
        return ToolError(f"404: there is nothing at {address}. Try https://{domain}, or web_search.")
    return ToolError(f"The site {domain} cannot be reached. Find sites with web_search.")
