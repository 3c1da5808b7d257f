from types import SimpleNamespace

import pytest

from deskwork.audit.shortcuts import _careless_additions
from deskwork.grading.outcome import Outcome
from deskwork.world import Change


def chatted(key, text, *to):
    row = {"id": key, "text": text, "to": [*to], "is_deleted": False}
    return Outcome((Change("chat_messages", None, row, "agent", 1),))


@pytest.mark.parametrize(("to", "is_candidate"), [(["ann"], False), (["bob"], True), ([], True)])
def test_a_chat_message_that_the_reference_corrects_is_no_candidate(to, is_candidate):
    subject = SimpleNamespace(
        reference=chatted(1, "It is 5", "ann"),
        careless={"slip": chatted(2, "It is 6", *to)},
        row_id=lambda change: change.row["id"],
    )
    assert bool(_careless_additions(subject)) == is_candidate
