"""PDF files in the workspace."""

from deskwork.apps.pdf import making, reading
from deskwork.apps.pdf.arguments import app

__all__ = ["app", "making", "reading"]
