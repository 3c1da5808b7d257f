"""How the history and scenarios put things on the web. Each is dated `ctx.today`."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from deskwork.apps.web.addresses import canonical, domain_of
from deskwork.apps.web.tables import files, forms, pages, redirects, sites
from deskwork.apps.web.views import FormField
from deskwork.config.errors import AuthoringError
from deskwork.world import Context, Row, Table

_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_MARKS = re.compile(r"^[#>-]+ |\*\*|\|(?:-+\|)*", re.MULTILINE)


def publish_site(ctx: Context, domain: str, name: str, menu: Mapping[str, str] | None = None) -> str:
    """`menu` has the labels and addresses shown on every page. Returns the home page's address."""
    home = canonical(domain)
    links = " | ".join(link(label, url) for label, url in {name: home, **(menu or {})}.items())
    _put(ctx, sites, domain_of(home), name=name, menu=_absolute(links, home))
    return home


def publish_page(ctx: Context, url: str, title: str, body: str, *, listed: bool = True) -> Row:
    """Add a page or replace it. Its body is Markdown, where a link may start with `/`.

    Search does not find a page that is not `listed`.
    """
    address, site = canonical(url), domain_of(url)
    if not ctx.db.value("SELECT 1 FROM web_sites WHERE domain = ?", site):
        raise AuthoringError(f"There is no site {site}. Make it with publish_site first.")
    page = {
        "title": title,
        "body": _absolute(body, address),
        "crawled": _crawl(title, body) if listed else None,
    }
    if ctx.db.value("SELECT 1 FROM web_pages WHERE url = ?", address):
        return ctx.db.update(pages, address, **page, updated_on=ctx.today)
    return ctx.db.insert(pages, url=address, site=site, **page, published_on=ctx.today)


def revise_page(ctx: Context, url: str, old: str, new: str, *, recrawl: bool = True) -> Row:
    """Replace some text. Without `recrawl`, search goes on showing the page as it was."""
    page = ctx.db.get(pages, canonical(url))
    if old not in page["body"]:
        raise AuthoringError(f"{url} does not say {old!r}.")
    body = _absolute(page["body"].replace(old, new), page["url"])
    crawled = page["crawled"] and (_crawl(page["title"], body) if recrawl else page["crawled"])
    return ctx.db.update(pages, page["url"], body=body, crawled=crawled, updated_on=ctx.today)


def publish_file(ctx: Context, url: str, data: bytes) -> str:
    """Add a file or replace it. Returns its address, for a page to link to."""
    return str(_put(ctx, files, canonical(url), data=data)["url"])


def publish_form(
    ctx: Context,
    url: str,
    title: str,
    fields: Sequence[FormField],
    confirmation: str,
    closes_on: date | None = None,
) -> Row:
    """Put a form on a page, or replace the one with that title. It takes answers through `closes_on`."""
    place = {"url": ctx.db.get(pages, canonical(url))["url"], "title": title}
    form = {
        "fields": [field.model_dump() for field in fields],
        "confirmation": confirmation,
        "closes_on": closes_on,
    }
    if known := ctx.db.first(forms.where("url = ? AND title = ?", *place.values())):
        return ctx.db.update(forms, known["id"], **form)
    return ctx.db.insert(forms, **place, **form)


def take_down(ctx: Context, url: str) -> None:
    """Leave a 404 where a page, a file or a redirect was. Links to it stay."""
    for table in (pages, files, redirects):
        ctx.db.delete(table, canonical(url))


def redirect(ctx: Context, url: str, target: str) -> None:
    take_down(ctx, url)
    ctx.db.insert(redirects, url=canonical(url), target=canonical(target))


def link(label: str, url: str) -> str:
    return f"[{label}]({url})"


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def grid(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    first, *rest = (f"| {' | '.join(map(str, row))} |" for row in (heading, *rows))
    return "\n".join([first, "|" + "---|" * len(heading), *rest])


def csv_bytes(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([heading, *rows])
    return text.getvalue().encode()


def _absolute(markdown: str, base: str) -> str:
    return markdown.replace("](/", f"](https://{domain_of(base)}/") if "](/" in markdown else markdown


def _crawl(title: str, body: str) -> str:
    return title + "\n" + " ".join(_MARKS.sub(" ", _LINK.sub(r"\1", body)).split())


def _put(ctx: Context, table: Table, key: str, **columns: object) -> Row:
    if ctx.db.first(table.where(f"{table.key} = ?", key)):
        return ctx.db.update(table, key, **columns)
    return ctx.db.insert(table, **{table.key: key}, **columns)
