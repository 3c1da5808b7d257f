import pytest

import deskwork
from deskwork.tasks.solver import Performance

FILLED = "fills in the welcome letter"


@pytest.mark.parametrize(("order", "is_right"), [(1, True), (-1, False)])
def test_each_value_counts_only_beside_its_own_label(order, is_right):
    (task,) = deskwork.list_tasks("workflows/onboarding/0/en")
    with deskwork.Episode(task, sandbox="none") as episode:

        def call(tool, arguments):
            if pairs := arguments.get("replacements"):
                texts = [pair["new"] for pair in pairs][::order]
                arguments["replacements"] = [p | {"new": t} for p, t in zip(pairs, texts, strict=True)]
            return episode.call(tool, **arguments)

        verdict = episode.grade(Performance(task, call).next_answer())
    assert {check.name for check in verdict.checks if not check.ok} == (set() if is_right else {FILLED})
