"""PowerPoint decks. The tools load the modules that need python-pptx on first use."""

from deskwork.apps.slides import shape_tools as shape_tools
from deskwork.apps.slides import show_tools as show_tools
from deskwork.apps.slides.deck_tools import app

__all__ = ["app"]
