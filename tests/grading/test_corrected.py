import pytest

import deskwork
from deskwork.tasks.solver import Performance


@pytest.mark.parametrize("deletes", [True, False])
def test_a_new_row_corrects_an_old_one_only_if_that_is_deleted(deletes):
    (task,) = deskwork.list_tasks("errands/bill-audit/0/en")
    with deskwork.Episode(task, sandbox="none") as episode:

        def call(tool, arguments):
            if tool != "split_update_expense":
                return episode.call(tool, **arguments)
            old = episode.call("split_get_expense", expense_id=arguments.pop("expense_id"))
            if deletes:
                episode.call("split_delete_expense", expense_id=old["id"])
            return episode.call(
                "split_create_expense", description="Again", group_id=old["group_id"], **arguments
            )

        assert episode.grade(Performance(task, call).next_answer()).passed == deletes
