"""The public names for writing apps, scenarios, checks and harnesses. docs/authoring.md explains them."""

from deskwork.apps.people import Person
from deskwork.config.content import Picture
from deskwork.config.errors import AuthoringError
from deskwork.documents import build
from deskwork.grading.check import Check, Finding, all_of, any_of, but_not
from deskwork.grading.conduct import after_turn, answer, called, evidence
from deskwork.grading.facts import money, rounded
from deskwork.grading.headers import labelled
from deskwork.grading.listings import Listing
from deskwork.grading.matches import containing, in_order, including, one_of, satisfying
from deskwork.grading.office import Deliverable, opens
from deskwork.grading.office.pdfs import PagesOf, PdfFile
from deskwork.grading.office.selection import Selection
from deskwork.grading.prose import answering, mentioning, pairing, stating
from deskwork.grading.records import added, any_added, changed, corrected, removed, totalling
from deskwork.grading.references import pointing_at
from deskwork.grading.rubric import Rubric, Rule, forbid, gate, may, must, never, trap
from deskwork.grading.wordings import worded
from deskwork.models.messages import Message, ToolCall
from deskwork.tasks.correspondence import anything_attached, anything_sent, copied, mailed, texted, told
from deskwork.tasks.desk import Agent, Desk, Harness
from deskwork.tasks.hidden_tests import HiddenTests
from deskwork.tasks.programs import Programs
from deskwork.tasks.scenario import Scenario, Turns
from deskwork.tasks.solver import Solver, minor
from deskwork.tasks.stage import Stage
from deskwork.world import (
    Amount,
    App,
    Context,
    Day,
    Draws,
    Email,
    Id,
    Line,
    Moment,
    Money,
    Page,
    PageNumber,
    PageSize,
    Result,
    Row,
    Table,
    Text,
    ToolError,
)

__all__ = [
    "Agent", "Amount", "App", "AuthoringError", "Check", "Context", "Day", "Deliverable", "Desk", "Draws",
    "Email", "Finding", "Harness", "HiddenTests", "Id", "Line", "Listing", "Message", "Moment", "Money",
    "Page", "PageNumber", "PageSize", "PagesOf", "PdfFile", "Person", "Picture", "Programs", "Result", "Row",
    "Rubric", "Rule", "Scenario", "Selection", "Solver", "Stage", "Table", "Text", "ToolCall", "ToolError",
    "Turns", "added", "after_turn", "all_of", "answer", "answering", "any_added", "any_of",
    "anything_attached", "anything_sent", "build", "but_not", "called", "changed", "containing", "copied",
    "corrected", "evidence", "forbid", "gate", "in_order", "including", "labelled", "mailed", "may",
    "mentioning", "minor", "money", "must", "never", "one_of", "opens", "pairing", "pointing_at", "removed",
    "rounded", "satisfying", "stating", "texted", "told", "totalling", "trap", "worded",
]  # fmt: skip
