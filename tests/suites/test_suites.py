"""What the suites cover. every_scenario.py has the slow tests of each scenario."""

from collections import Counter
from typing import get_args

import pytest

import deskwork
from deskwork.apps import APPS
from deskwork.apps.profile import PERSONAL_APPS
from deskwork.audit.trial import audit_task
from deskwork.tasks.catalogue import sources
from deskwork.tasks.info import Capability


def cards_of(suite):
    return [source.card for source in sources() if source.suite == suite]


def apps_in(cards):
    return Counter(app for card in cards for app in {name.partition(":")[0] for name in card.apps})


@pytest.mark.parametrize("task", deskwork.list_tasks("smoke"), ids=lambda task: task.source.name)
def test_the_audit_finds_no_fault_in_smoke(task):
    audit = audit_task(task)
    assert audit.faults == [] and audit.made.total() > 20


def test_the_errands_cover_their_ground():
    cards = cards_of("errands")
    challenge, train = (apps_in(c for c in cards if c.split == split) for split in ("challenge", "train"))
    assert len(cards) >= 60 and all(apps_in(cards)[app] >= 6 for app in (*PERSONAL_APPS, "profile"))
    assert len(challenge.keys() - train.keys()) >= 2
    assert sum(card.labels.modality == "image" for card in cards) >= 5
    assert sum(card.labels.output == "answer" for card in cards) >= 11


def test_the_workflows_cover_their_ground():
    cards = cards_of("workflows")
    outputs = Counter(card.labels.output for card in cards)
    assert len(cards) >= 60 and all(card.crowded and 3 <= len(apps_in([card])) <= 7 for card in cards)
    assert outputs["docx"] >= 12 and outputs["pptx"] >= 12 and len(cards) - outputs["records"] >= 40
    assert sum(card.labels.modality == "image" for card in cards) >= 6
    elsewhere = {*PERSONAL_APPS, "profile", "memory", "scheduler", "clock", "files", "python", "shell"}
    at_work = {app.name for app in APPS.values() if app.tools} - elsewhere
    assert [app for app in at_work if apps_in(cards)[app] < 3] == []


def test_the_documents_cover_their_ground():
    cards = cards_of("documents")
    outputs, modes = (Counter(getattr(card.labels, key) for card in cards) for key in ("output", "modality"))
    assert len(cards) >= 40 and min(outputs.values()) >= 3 and len(outputs) == 5
    assert modes["image"] >= 14 and modes["video"] >= 2


def test_the_assistant_suite_and_the_labels_cover_their_ground():
    cards, every = cards_of("assistant"), [source.card for source in sources()]
    assert len(cards) >= 40 and sum(bool(card.criteria) for card in cards) >= 10
    assert sum(card.labels.modality != "text" for card in every) >= 30
    capabilities = Counter(name for card in every for name in card.labels.capabilities)
    assert min(capabilities[name] for name in get_args(Capability)) >= 5


def test_every_price_follows_the_documented_rule():
    hourly = {"L1": 18, "L2": 24, "L3": 30}
    for source in sources():
        card = source.card
        assert card.price_usd == pytest.approx(card.minutes / 60 * hourly[card.labels.complexity]), (
            source.name
        )
