"""The simulated company's apps, a package each.

An app's package holds `tables.py` (the `App` and its tables), `views.py` (what tools return), its tools
by topic, `history.py` (its past in the base world) and `words.toml`.
"""

from functools import cache
from importlib import import_module
from pathlib import Path

import deskwork.language
import deskwork.world
from deskwork.apps import code
from deskwork.config.errors import UsageError, did_you_mean
from deskwork.language.codes import Lang
from deskwork.language.locales import LANGUAGES
from deskwork.world import App, Tool
from deskwork.world.base import Base, load_base

# In the order in which their histories are written: an app may rely on those before it.
_PACKAGES = (
    "people", "clock", "files", "excel", "word", "slides", "pdf",
    "mail", "calendar", "contacts", "profile", "pay", "hr", "wiki",
    "store", "helpdesk", "crm", "market", "rail", "lms", "video", "papers", "recipes", "warehouse",
    "drive", "sheets", "forms", "todo", "chat", "web",
    "shop", "split", "music", "phone", "notes", "memory", "scheduler",
)  # fmt: skip

APPS: dict[str, App] = {
    app.name: app
    for app in (*(import_module(f"{__name__}.{name}").app for name in _PACKAGES), code.python, code.shell)
}


def find_app(name: str) -> App:
    offered = [app.name for app in APPS.values() if app.tools]
    if name not in offered:
        raise UsageError(
            f"There is no app {name!r}.{did_you_mean(name, offered)} Apps: {', '.join(offered)}."
        )
    return APPS[name]


def tools_named(name: str) -> list[Tool]:
    """All of an app's tools, or for `app:group` that group's and those in no group."""
    app_name, _, group = name.partition(":")
    return find_app(app_name).tools_in(group)


@cache
def base_world(lang: Lang) -> Base:
    sources = [Path(*__path__), Path(*deskwork.world.__path__), Path(*deskwork.language.__path__)]
    return load_base(list(APPS.values()), LANGUAGES[lang], sources)
