"""The public names for writing apps, scenarios, checks and harnesses. docs/authoring.md explains them."""

from deskwork.apps import (
    calendar,
    chat,
    contacts,
    crm,
    drive,
    forms,
    helpdesk,
    hr,
    lms,
    mail,
    market,
    memory,
    music,
    notes,
    papers,
    pay,
    people,
    phone,
    profile,
    rail,
    recipes,
    scheduler,
    sheets,
    shop,
    split,
    store,
    todo,
    video,
    web,
    wiki,
)
from deskwork.apps.people import Person
from deskwork.config.content import Picture
from deskwork.config.errors import AuthoringError
from deskwork.documents import build
from deskwork.grading.check import Check, Finding, all_of, any_of, but_not
from deskwork.grading.conduct import after_turn, answer, called, evidence
from deskwork.grading.facts import money, rounded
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
from deskwork.tasks import exams
from deskwork.tasks.alarms import rings
from deskwork.tasks.automation import Future
from deskwork.tasks.bargains import Supplies
from deskwork.tasks.checklists import shopping_for
from deskwork.tasks.choosing import cheapest
from deskwork.tasks.cooking import measures
from deskwork.tasks.correspondence import anything_attached, anything_sent, copied, mailed, texted, told
from deskwork.tasks.debtors import quiet_accounts
from deskwork.tasks.deck_scripts import edit_deck, print_deck
from deskwork.tasks.decks import StockDeck, StockSlide
from deskwork.tasks.desk import Agent, Desk, Harness
from deskwork.tasks.diagrams import GridMap
from deskwork.tasks.haggling import Offer, best_orders
from deskwork.tasks.hidden_tests import HiddenTests
from deskwork.tasks.manuscripts import Manuscript
from deskwork.tasks.meetings import meets
from deskwork.tasks.outlines import outline
from deskwork.tasks.paperwork import pdf_pages, write_report, write_sheet
from deskwork.tasks.presenting import Presenter, new_rows, slide_titled
from deskwork.tasks.printouts import Printout
from deskwork.tasks.programs import Programs
from deskwork.tasks.quarters import Quarter
from deskwork.tasks.receipts import Receipt
from deskwork.tasks.scenario import Scenario, Turns
from deskwork.tasks.screens import Screen
from deskwork.tasks.sheet_dumps import sheets_of
from deskwork.tasks.shopping import (
    any_order_of,
    cart_left_with,
    ordered,
    save_address,
    shipped,
    sold_singly,
    unbought,
)
from deskwork.tasks.skills import is_skill, plant_skill, skill_path
from deskwork.tasks.solver import Solver, minor
from deskwork.tasks.sources import Site, citation, citing, links_in
from deskwork.tasks.stage import Stage
from deskwork.tasks.studies import plant_paper
from deskwork.tasks.subscriptions import Subscriptions
from deskwork.tasks.templates import Template
from deskwork.tasks.tenders import Bid, Tender
from deskwork.tasks.timetables import add_train
from deskwork.tasks.uploads import new_version, uploaded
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
    "Agent", "Amount", "App", "AuthoringError", "Bid", "Check", "Context", "Day", "Deliverable", "Desk",
    "Draws", "Email", "Finding", "Future", "GridMap", "Harness", "HiddenTests", "Id", "Line", "Listing",
    "Manuscript", "Message", "Moment", "Money", "Offer", "Page", "PageNumber", "PageSize", "PagesOf",
    "PdfFile", "Person", "Picture", "Presenter", "Printout", "Programs", "Quarter", "Receipt", "Result",
    "Row", "Rubric", "Rule", "Scenario", "Screen", "Selection", "Site", "Solver", "Stage", "StockDeck",
    "StockSlide", "Subscriptions", "Supplies", "Table", "Template", "Tender", "Text", "ToolCall", "ToolError",
    "Turns", "add_train", "added", "after_turn", "all_of", "answer", "answering", "any_added", "any_of",
    "any_order_of", "anything_attached", "anything_sent", "best_orders", "build", "but_not", "calendar",
    "called", "cart_left_with", "changed", "chat", "cheapest", "citation", "citing", "contacts", "containing",
    "copied", "corrected", "crm", "drive", "edit_deck", "evidence", "exams", "forbid", "forms", "gate",
    "helpdesk", "hr", "in_order", "including", "is_skill", "links_in", "lms", "mail", "mailed", "market",
    "may", "measures", "meets", "memory", "mentioning", "minor", "money", "music", "must", "never",
    "new_rows", "new_version", "notes", "one_of", "opens", "ordered", "outline", "pairing", "papers", "pay",
    "pdf_pages", "people", "phone", "plant_paper", "plant_skill", "pointing_at", "print_deck", "profile",
    "quiet_accounts", "rail", "recipes", "removed", "rings", "rounded", "satisfying", "save_address",
    "scheduler", "sheets", "sheets_of", "shipped", "shop", "shopping_for", "skill_path", "slide_titled",
    "sold_singly", "split", "stating", "store", "texted", "todo", "told", "totalling", "trap", "unbought",
    "uploaded", "video", "web", "wiki", "worded", "write_report", "write_sheet",
]  # fmt: skip
