"""Surveys and sign-up forms.

A scenario plants with `create_form`, `open_form` and `record_response`, which send no notice.
"""

from deskwork.apps.forms import history as history
from deskwork.apps.forms import results as results
from deskwork.apps.forms.answering import record_response
from deskwork.apps.forms.editing import create_form, update_form
from deskwork.apps.forms.publishing import close, open_form, publish, remind
from deskwork.apps.forms.questions import Question
from deskwork.apps.forms.tables import app, forms, reminders, responses

__all__ = [
    "Question", "app", "close", "create_form", "forms", "open_form", "publish", "record_response", "remind",
    "reminders", "responses", "update_form",
]  # fmt: skip
