"""Using the Office libraries from several threads."""

import threading
from importlib import import_module

from lxml import etree

_thread = threading.local()


def prepare_thread(*libraries: str) -> None:
    """Call it before using python-docx, python-pptx or openpyxl, naming those that may not be imported."""
    # lxml gives a thread the table of names of the first parser that it uses. Each library shares one parser
    # among all threads, which would then write to one table at once: tags get mixed up, or Python crashes.
    if not hasattr(_thread, "is_prepared"):
        etree.fromstring(b"<own/>", etree.XMLParser())
        _thread.is_prepared = True
    # Two threads that first enter a package by different modules can deadlock, and leave it half loaded.
    for name in libraries:
        import_module(name)
