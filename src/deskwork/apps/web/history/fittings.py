"""What many sites share: their links to each other, their forms, and dates in the past."""

from datetime import timedelta
from pathlib import Path

from deskwork.apps import people
from deskwork.apps.web.publishing import publish_form
from deskwork.apps.web.submitting import WORDS
from deskwork.apps.web.views import FormField
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row

SHARED = Phrasebook(Path(__file__).with_name("shared.toml"))


def days_ago(ctx: Context, fewest: int, most: int) -> Context:
    return ctx.at(ctx.now - timedelta(ctx.draws.integer(fewest, most)))


def neighbours(ctx: Context) -> dict[str, str]:
    """The blanks with which one site's text links to another's."""
    words = SHARED(ctx.language)
    domains = {key: words(f"domains.{key}") for key in ("government", "encyclopedia", "newspaper", "stays")}
    domains |= {f"rival{n}": domain for n, domain in enumerate(WORDS(ctx.language).list("rivals.domains"), 1)}
    links = {
        key: f"https://{domain}" for key, domain in (domains | {"own": people.company_domain(ctx)}).items()
    }
    return links | {"company": people.company_name(ctx)}


def add_form(ctx: Context, url: str, kind: str, **own_fields: Row) -> None:
    """It asks for a name and an address, then for its own fields, whose labels are in shared.toml."""
    words = SHARED(ctx.language)
    asked = {"name": {}, "email": {"kind": "email"}} | own_fields
    fields = [FormField(name=name, label=words(f"labels.{name}"), **traits) for name, traits in asked.items()]
    publish_form(ctx, url, words(f"forms.{kind}.title"), fields, words(f"forms.{kind}.confirmation"))
