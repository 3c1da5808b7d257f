"""What every built-in scenario must live up to. `make scenarios` runs these, and `make test` does not."""

import pytest

import deskwork
from deskwork.language.codes import LANGS
from deskwork.tasks.catalogue import sources
from deskwork.tasks.seeded import SeededTask
from tests.solving import failures, solved
from tests.suites.pins import PINS, pin

every_scenario = pytest.mark.parametrize("source", sources(), ids=lambda source: source.name)


@every_scenario
@pytest.mark.parametrize(("seed", "lang"), list(enumerate(LANGS)))
def test_the_reference_passes_in_the_sandbox_and_idling_scores_nothing(source, seed, lang):
    task = SeededTask(source, seed, lang)
    assert failures(solved(task, sandbox="auto")) == []
    with deskwork.Episode(task) as episode:
        assert episode.grade("").score == 0


@every_scenario
def test_the_default_tasks_take_several_branches_are_alike_in_all_languages_and_are_as_pinned(source):
    def problem(task):
        # A name differs between languages, and these do not.
        cast = [(person.female, person.birthday, person.department) for person in task.plan.setting.cast]
        return task.plan.script.branch, tuple(cast), tuple((r.kind, r.weight) for r in task.plan.rubric.rules)

    problems = [{problem(SeededTask(source, seed, lang)) for lang in LANGS} for seed in range(3)]
    assert [len(alike) for alike in problems] == [1, 1, 1]
    assert len({alike.pop()[0] for alike in problems}) >= 2

    pinned = [
        line for line in PINS.read_text().splitlines() if line.startswith(f"{source.suite}/{source.name}/")
    ]
    built = [pin(SeededTask(source, seed, lang)) for seed in range(3) for lang in LANGS]
    assert built == pinned, "If the change is meant, run `make pins`."


@every_scenario
def test_it_shows_no_more_tools_than_every_provider_takes(source):
    shown = len(SeededTask(source, 0, "en").tools)
    assert shown <= 128 and (source.suite != "workflows" or shown >= 112)
