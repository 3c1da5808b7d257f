import pytest

from deskwork.audit.written import following


@pytest.mark.parametrize(
    ("held", "old", "new", "result"),
    [
        pytest.param([1, 2], [1, 9, 2], [9, 2], [2], id="an addition left out stays out"),
        pytest.param([1, 2], [], [8, 9], [8, 9, 1, 2], id="a clearing left out leaves the items"),
        pytest.param([1, 2], [2], [2, 1], [1, 2], id="no item comes twice"),
        pytest.param([1, 2], [1, 2], [2, 1], [2, 1], id="a new order holds where nothing was left out"),
        pytest.param("draft", "sent", "paid", "paid", id="a plain value is overwritten"),
        pytest.param([{"n": 1}], [{"n": 2}], [{"n": 3}], [{"n": 3}], id="so is a list of records"),
    ],
)
def test_a_later_change_follows_one_that_is_left_out(held, old, new, result):
    assert following(held, old, new) == result
