from collections import Counter

import pytest

from deskwork import UsageError, list_tasks
from deskwork.tasks.catalogue import find_task, sources, spread


def ids(*selectors, **options):
    return [task.id for task in list_tasks(*selectors, **options)]


def test_a_selector_is_an_id_its_beginning_or_a_glob():
    dinners = [f"errands/settle-dinner/{seed}/en" for seed in range(3)]
    assert ids("errands/settle-dinner") == ids("*dinner") == ids("*/settle-d*/") == dinners
    assert ids("errands/settle-dinner/77/zh", seeds="1", lang="ru") == ["errands/settle-dinner/77/zh"]
    assert ids("errands/settle-dinner/77", lang="ru,zh") == [
        f"errands/settle-dinner/77/{lang}" for lang in ("ru", "zh")
    ]
    assert ids("*dinner", "errands/settle-dinner/1") == dinners
    assert {task.info.suite for task in list_tasks("errands")} == {"errands"}


@pytest.mark.parametrize(
    ("seeds", "expected"), [("7", [7]), ("0-2, 9", [0, 1, 2, 9]), (range(4, 6), [4, 5]), (0, [0])]
)
def test_seeds(seeds, expected):
    assert [task.seed for task in list_tasks("*dinner", seeds=seeds)] == expected


def test_the_named_sets_and_the_filters():
    assert {(task.seed, len(task.plan.script.messages)) for task in list_tasks("smoke")} == {(0, 1)}
    assert {task.info.split for task in list_tasks("standard")} == {"test", "challenge"}
    assert {task.info.split for task in list_tasks(split="dev")} == {"dev"}
    mathematical = list_tasks(labels={"capabilities": "maths", "complexity": "L1"})
    assert mathematical and all("maths" in task.info.labels["capabilities"] for task in mathematical)


def test_a_sample_is_even_and_repeatable():
    count = len(sources())
    sample = list_tasks(seeds="0-9", lang="all", sample=2 * count)
    assert set(Counter(task.source for task in sample).values()) == {2}
    assert sample == list_tasks(seeds="0-9", lang="all", sample=2 * count)
    assert len({task.info.suite for task in spread(list_tasks())[:3]}) > 1


@pytest.mark.parametrize(
    ("selector", "options", "message"),
    [
        ("errands/setle-dinner", {}, "Did you mean errands/settle-dinner"),
        ("settle-dinner", {}, "Did you mean errands/settle-dinner"),
        ("smok", {}, "Did you mean smoke"),
        ("acme/example/0/en", {}, "is selected as pack:PATH"),
        ("errands/settle-dinner/x", {}, "An id is suite/scenario/seed/lang"),
        ("errands/settle-dinner/0/fr", {}, "No task matches"),
        ("errands/settle-dinner/0/en/more", {}, "No task matches"),
        ("errands", {"seeds": "3-1"}, "Seeds are written like"),
        ("errands", {"seeds": [-1]}, "whole number from 0"),
        ("errands", {"seeds": "0-99999999999"}, "more than 1,000,000"),
        ("errands", {"lang": "de"}, "Languages are en, ru, zh"),
        ("errands", {"split": "val"}, "Splits: train"),
        ("errands", {"labels": {"level": "L1"}}, "Labels: domain"),
        ("errands", {"labels": {"complexity": "L9"}}, "only L1"),
        ("errands", {"sample": 0}, "at least 1"),
    ],
)
def test_a_wrong_selection_says_why(selector, options, message):
    with pytest.raises(UsageError, match=message):
        list_tasks(selector, **options)


def test_one_task_needs_a_whole_id():
    with pytest.raises(UsageError, match="such as errands/settle-dinner/0/en"):
        find_task("errands/settle-dinner")
