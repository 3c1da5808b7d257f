"""What the suites cover. every_scenario.py has the slow tests of each scenario."""

from collections import Counter

import pytest

import deskwork
from deskwork.apps import APPS
from deskwork.apps.profile import PERSONAL_APPS
from deskwork.audit.trial import audit_task
from deskwork.tasks.catalogue import sources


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
