"""The documents suite's files open in LibreOffice, and right work survives it. `make audit` runs this."""

import pytest

import deskwork
from deskwork.audit.subject import Subject
from deskwork.language.codes import LANGS
from tests.suites.libreoffice import failed_once_saved_again

SCENARIOS = [task.id.split("/")[1] for task in deskwork.list_tasks("documents", seeds=0)]
DROPPED = {"expense-summary": {"has bold, frozen heads"}, "kiosk-deck": {"ignores stray touches"}}
"""The checks on what LibreOffice really drops. docs/suites.md lists them."""


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_every_file_opens_and_the_deliverables_still_pass(scenario, tmp_path_factory):
    turn = SCENARIOS.index(scenario) % len(LANGS)
    subject = Subject(deskwork.list_tasks(f"documents/{scenario}/{turn}/{LANGS[turn]}")[0])
    failed = failed_once_saved_again(subject, tmp_path_factory)
    assert set(failed) == DROPPED.get(scenario, set()), failed
