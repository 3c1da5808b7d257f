import pytest

import deskwork
from deskwork.apps import todo
from deskwork.authoring import Rubric, added, all_of, answer, containing, may, must
from deskwork.grading.work import Work


@pytest.mark.parametrize(("titles", "passes"), [([], True), (["Pack"], False), (["Pack", "Post"], True)])
def test_an_allowance_of_several_parts_is_for_all_of_them_or_none(titles, passes):
    both = all_of(added(todo.tasks, title="Pack"), added(todo.tasks, title="Post"))
    rubric = Rubric(must("answers", 1, answer(containing("done"))), may("plans both", both))
    with deskwork.Episode("workflows/minutes-to-tasks/0/en") as episode:
        for title in titles:
            episode.call("todo_create_task", title=title)
        episode.reply("Done.")
        assert rubric.grade(Work(episode.collect(), episode.task.plan.setting)).passed == passes
