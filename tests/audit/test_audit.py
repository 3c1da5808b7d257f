import pytest

from deskwork.audit.batch import audit_tasks
from deskwork.audit.trial import ROWS, audit_task
from tests.audit.broken import task_with

FLAWS = [
    ("unsolvable", "reference", "failed 'asks'"),
    ("stumbles", "reference", "met an error in mail_read"),
    ("free points", "idle", "met the requirement 'is alive'"),
    ("rewards any file", "idle", "unrelated files"),
    ("unchecked effect", "left out", "the answer without"),
    ("unchecked amount", "wrong value", "pay_requests.amount"),
    ("unchecked figure", "wrong value", "lease.docx: paragraph"),
    ("allows strays", "damage", "a stray mail"),
    ("unguarded clauses", "damage", "Pets are welcome"),
    ("fixed answer", "another seed", "the calls of seed 1"),
    ("accepts lists", "every candidate", " or "),
    ("harmless trap", "traps", "falling for nothing"),
    ("one spelling", "another way", "the answer with"),
    ("dead check", "checks flip", "stays off the moon"),
]


@pytest.mark.parametrize(("flaw", "row", "words"), FLAWS, ids=[flaw for flaw, _, _ in FLAWS])
def test_each_row_objects_to_its_flaw(flaw, row, words):
    faults = audit_task(task_with(flaw), sample=None).faults
    assert any(fault.row == row and words in f"{fault.attempt} {fault.problem}" for fault in faults), faults


def test_a_sound_task_passes_every_row_and_one_that_depends_on_the_time_zone_does_not():
    sound, shifting = audit_tasks([task_with("none"), task_with("time zone")], sample=4)
    assert sound.faults == [] and all(sound.made[row] for row in ROWS)
    assert sound.made["another way"] < sound.possible["another way"]
    assert [fault.row for fault in shifting.faults] == ["same digest"]


def test_every_row_has_a_flaw_that_tests_it():
    assert {row for _, row, _ in FLAWS} | {"same digest"} == set(ROWS)
