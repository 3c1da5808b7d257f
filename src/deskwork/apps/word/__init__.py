"""Word documents. The tools load the modules that need python-docx on first use."""

from deskwork.apps.word import layout_tools as layout_tools
from deskwork.apps.word.text_tools import app

__all__ = ["app"]
