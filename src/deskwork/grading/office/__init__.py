"""Checks on delivered documents, workbooks, decks and PDFs. docs/document-checks.md describes them."""

from deskwork.grading.office.deliverable import Deliverable
from deskwork.grading.office.soundness import opens

__all__ = ["Deliverable", "opens"]
