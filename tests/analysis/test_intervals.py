from itertools import product
from random import Random

import pytest

from benchmarks.coverage import Design, covers_difference, covers_rate, finds, share
from deskwork.analysis.intervals import difference_interval, holm, pass_interval, sign_flip_p


def test_many_independent_tasks_give_wilsons_interval():
    # Newcombe's worked example, 81 of 263. Student's t adds a little width.
    assert pass_interval([[1]] * 81 + [[0]] * 182) == pytest.approx((0.2553, 0.3662), abs=0.0004)


def test_seeds_that_always_agree_add_nothing():
    assert pass_interval([[1] * 9] * 6 + [[0] * 9] * 4) == pytest.approx(pass_interval([[1]] * 6 + [[0]] * 4))


@pytest.mark.parametrize("scenarios", [1, 2, 7, 200])
def test_the_ends_keep_a_width(scenarios):
    low, high = pass_interval([[0, 0, 0]] * scenarios)
    assert low == 0 < 3 / (scenarios + 3) < high < 1
    assert pass_interval([[1, 1, 1]] * scenarios) == pytest.approx((1 - high, 1))
    low, high = difference_interval([[0, 0, 0]] * scenarios)
    assert low == -high < 0
    assert difference_interval([[1]] * scenarios)[1] == 1


@pytest.mark.parametrize(
    "design",
    [
        Design(5, (1,), 0.02, 0),
        Design(3, (9,), 0.5, 0.5),
        Design(10, (1,), 0.3, 0),
        Design(30, (9,), 0.05, 0.5),
        Design(12, (1, 3, 9), 0.9, 0.7),
    ],
    ids=repr,
)
def test_intervals_cover_where_simpler_ones_fail(design):
    assert share(covers_rate, design, 1500) >= 0.93
    assert share(covers_difference, design, 500) >= 0.93


def test_intervals_are_not_needlessly_wide():
    assert 0.93 <= share(covers_rate, Design(60, (3,), 0.5, 0.3), 1500) <= 0.98


def test_equal_agents_are_seldom_told_apart_and_unequal_ones_are():
    design = Design(24, (3,), 0.5, 0.5)
    assert share(finds(0, 0), design, 1500) <= 0.055
    assert share(finds(0, 0, 0, 0), design, 400) <= 0.055
    assert share(finds(0, 0.8), design, 200) >= 0.85


def test_the_p_value_is_that_of_trying_every_flip():
    random = Random(0)
    for _ in range(40):
        totals = [random.randint(-6, 9) for _ in range(random.randint(1, 9))]
        flips = list(product(*[(total, -total) for total in totals]))
        expected = sum(abs(sum(flip)) >= abs(sum(totals)) for flip in flips) / len(flips)
        assert sign_flip_p([[total / 3] for total in totals]) == pytest.approx(expected)


def test_holm_steps_down_and_keeps_the_order():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
