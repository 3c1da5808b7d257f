"""A scholarly index of invented papers, whose texts are written from their facts."""

from deskwork.apps.papers import history as history
from deskwork.apps.papers.citing import cite
from deskwork.apps.papers.collecting import create_reading_list
from deskwork.apps.papers.publishing import Manuscript, publish, retract
from deskwork.apps.papers.study import FIELDS, Study, draw_study
from deskwork.apps.papers.tables import app, authors, citations, papers, reading_lists, sections

__all__ = [
    "FIELDS", "Manuscript", "Study", "app", "authors", "citations", "cite", "create_reading_list",
    "draw_study", "papers", "publish", "reading_lists", "retract", "sections",
]  # fmt: skip
