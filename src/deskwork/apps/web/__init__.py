"""A simulated web, with a search engine and a browser. Nothing here reaches a network."""

from deskwork.apps.web import history as history
from deskwork.apps.web.addresses import canonical, destination, page_at
from deskwork.apps.web.browsing import save_bookmark
from deskwork.apps.web.publishing import (
    publish_file,
    publish_form,
    publish_page,
    publish_site,
    redirect,
    revise_page,
    take_down,
)
from deskwork.apps.web.searching import search
from deskwork.apps.web.shops import rival_shops, set_offer
from deskwork.apps.web.tables import app, bookmarks, files, forms, offers, pages, sites, submissions
from deskwork.apps.web.views import FormField

__all__ = [
    "FormField", "app", "bookmarks", "canonical", "destination", "files", "forms", "offers", "page_at",
    "pages", "publish_file", "publish_form", "publish_page", "publish_site", "redirect", "revise_page",
    "rival_shops", "save_bookmark", "search", "set_offer", "sites", "submissions", "take_down",
]  # fmt: skip
