"""Checks that are made of others, and matches on whatever an agent passes."""

from datetime import UTC, datetime

import pytest

from deskwork.grading.check import Check, Claim, Finding, all_of, but_not
from deskwork.grading.matches import as_match, in_order, including
from deskwork.grading.outcome import Outcome
from deskwork.grading.work import Work
from tests.grading.settings import setting

ROW, WORK = ("notes", 1), Work(Outcome(), setting())


def changing(column):
    return Check(column, lambda work: Finding(True, "", {ROW: Claim(frozenset([column]))}), ("a.docx",))


def test_two_checks_on_one_row_allow_the_columns_of_both():
    assert all_of(changing("title"), changing("body"))(WORK).claims[ROW].columns == {"title", "body"}


def test_but_not_allows_what_its_first_check_does():
    check = but_not(changing("title"), changing("body"))
    assert (check(WORK).claims[ROW].columns, check.paths) == ({"title"}, ("a.docx",))


def test_a_repeated_item_is_counted():
    assert as_match(["a", "b", "a"]).holds(["A", "a", "b"], setting())
    assert not as_match(["a", "a"]).holds(["a", "b"], setting())


@pytest.mark.parametrize("match", [as_match(datetime(2026, 6, 1, tzinfo=UTC)), including([1]), in_order([1])])
@pytest.mark.parametrize("value", ["tomorrow", 5])
def test_a_value_of_the_wrong_sort_is_only_a_miss(match, value):
    assert not match.holds(value, setting())
