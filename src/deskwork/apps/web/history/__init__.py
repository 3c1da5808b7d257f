"""The sites that every episode starts with. A site that links to another comes after it."""

from deskwork.apps import people
from deskwork.apps.web.browsing import save_bookmark
from deskwork.apps.web.history import firms, reference, stays
from deskwork.apps.web.tables import app, sites
from deskwork.world import Context


@app.history
def sites_and_bookmarks(ctx: Context) -> None:
    firms.write_shops(ctx)
    firms.write_partners(ctx)
    reference.write_government(ctx)
    reference.write_encyclopedia(ctx)
    reference.write_newspaper(ctx)
    stays.write(ctx)
    domains = [site["domain"] for site in ctx.db.all(sites.where())]
    for person in people.employees(ctx):
        for domain in ctx.draws.sample(domains, ctx.draws.integer(0, 3)):
            save_bookmark(ctx.as_user(person.email), domain)
