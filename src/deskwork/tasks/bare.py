"""A context with no world behind it, for the tools that only work on files."""

from datetime import datetime

import apsw

from deskwork.language.codes import Lang
from deskwork.language.locales import LANGUAGES
from deskwork.world import Context, Draws
from deskwork.world.context import Computer
from deskwork.world.database import Database


def bare_context(lang: Lang, now: datetime, computer: Computer | None = None) -> Context:
    language = LANGUAGES[lang]
    empty = Database(apsw.Connection(":memory:"), language.zone, {})
    return Context(empty, language, now, Draws(), "", computer)
