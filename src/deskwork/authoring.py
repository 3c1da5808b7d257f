"""The public names for writing apps, scenarios, checks and harnesses. docs/authoring.md explains them."""

from deskwork.apps import calendar, contacts, hr, mail, pay, people, wiki
from deskwork.apps.people import Person
from deskwork.config.content import Picture
from deskwork.config.errors import AuthoringError
from deskwork.documents import build
from deskwork.grading.check import Check, Finding, all_of, any_of
from deskwork.grading.conduct import after_turn, answer, called, evidence
from deskwork.grading.facts import money, rounded
from deskwork.grading.listings import Listing
from deskwork.grading.matches import containing, including, one_of, satisfying
from deskwork.grading.office import Deliverable, opens
from deskwork.grading.prose import answering, mentioning, pairing, stating
from deskwork.grading.records import added, any_added, changed, removed
from deskwork.grading.rubric import Rubric, Rule, forbid, gate, may, must, never, trap
from deskwork.models.messages import Message, ToolCall
from deskwork.tasks.correspondence import mailed
from deskwork.tasks.desk import Agent, Desk, Harness
from deskwork.tasks.meetings import meets
from deskwork.tasks.scenario import Scenario, Turns
from deskwork.tasks.solver import Solver, minor
from deskwork.tasks.stage import Stage
from deskwork.world import (
    Amount,
    App,
    Context,
    Day,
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
    "Agent",
    "Amount",
    "App",
    "AuthoringError",
    "Check",
    "Context",
    "Day",
    "Deliverable",
    "Desk",
    "Email",
    "Finding",
    "Harness",
    "Id",
    "Line",
    "Listing",
    "Message",
    "Moment",
    "Money",
    "Page",
    "PageNumber",
    "PageSize",
    "Person",
    "Picture",
    "Result",
    "Row",
    "Rubric",
    "Rule",
    "Scenario",
    "Solver",
    "Stage",
    "Table",
    "Text",
    "ToolCall",
    "ToolError",
    "Turns",
    "added",
    "after_turn",
    "all_of",
    "answer",
    "answering",
    "any_added",
    "any_of",
    "build",
    "calendar",
    "called",
    "changed",
    "contacts",
    "containing",
    "evidence",
    "forbid",
    "gate",
    "hr",
    "including",
    "mail",
    "mailed",
    "may",
    "meets",
    "mentioning",
    "minor",
    "money",
    "must",
    "never",
    "one_of",
    "opens",
    "pairing",
    "pay",
    "people",
    "removed",
    "rounded",
    "satisfying",
    "stating",
    "trap",
    "wiki",
]
